/* Instruction sets, and the choice between them at run time. C99, like all of this folder.
 *
 * Vector code is compiled once for each set, which SIMD_SET names, and gives what it exports a
 * SIMD_NAME. Its callers pick among those with SIMD_BEST. -DLTLFC_BASELINE leaves only the set that
 * the compiler's flags allow, and -DLTLFC_SCALAR does without the vectors of GCC and Clang. */
#ifndef SIMD_DISPATCH_H
#define SIMD_DISPATCH_H

#define SIMD_BASELINE 0
#define SIMD_AVX2 1
#define SIMD_AVX512 2

#define MAX_LANES 16

#if (defined(__clang__) || (defined(__GNUC__) && __GNUC__ >= 9)) && !defined(LTLFC_SCALAR)
#define SIMD_VECTORS 1
#else
#define SIMD_VECTORS 0
#endif

/* Whether there is any set but the baseline. */
#if SIMD_VECTORS && defined(__x86_64__) && !defined(LTLFC_BASELINE)
#define SIMD_DISPATCHES 1
#else
#define SIMD_DISPATCHES 0
#endif

/* The argument that goes with SIMD_SET. */
#define SIMD_BY_SET(baseline, avx2, avx512) SIMD_PICKER(SIMD_SET)(baseline, avx2, avx512)
#define SIMD_PICKER(set) SIMD_PICKER_OF(set)
#define SIMD_PICKER_OF(number) SIMD_PICK_##number
#define SIMD_PICK_0(baseline, avx2, avx512) baseline
#define SIMD_PICK_1(baseline, avx2, avx512) avx2
#define SIMD_PICK_2(baseline, avx2, avx512) avx512

#define SIMD_NAME(name) SIMD_BY_SET(name##_baseline, name##_avx2, name##_avx512)
/* For declarations: `extern const Kernels SIMD_NAMES(kernels);`. */
#define SIMD_NAMES(name) name##_baseline, name##_avx2, name##_avx512

#if SIMD_DISPATCHES
#include <stdlib.h>
#include <string.h>

/* The widest set that this processor has. LTLFC_SIMD=baseline or avx2, in the environment, lowers
 * it. That is read on each call, so choose outside hot loops. */
static inline __attribute__((unused)) int simd_best(void) {
    const char *const limit = getenv("LTLFC_SIMD");
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        (limit && strcmp(limit, "baseline") == 0))
        return SIMD_BASELINE;
    if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512vl") ||
        !__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512dq") ||
        (limit && strcmp(limit, "avx2") == 0))
        return SIMD_AVX2;
    return SIMD_AVX512;
}

/* `name` is a function's, or &object. */
#define SIMD_FOR(set, name) \
    ((set) == SIMD_AVX512 ? name##_avx512 : (set) == SIMD_AVX2 ? name##_avx2 : name##_baseline)
#define SIMD_BEST(name)                \
    __extension__({                    \
        const int best_ = simd_best(); \
        SIMD_FOR(best_, name);         \
    })
#else
#define simd_best() SIMD_BASELINE
#define SIMD_FOR(set, name) ((void)(set), name##_baseline)
#define SIMD_BEST(name) (name##_baseline)
#endif

#endif
