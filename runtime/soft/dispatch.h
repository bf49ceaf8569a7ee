/* DISPATCHED(name, body, Job) defines name(const Job *job), which runs body(job, native) in the
 * best instruction set that this processor has; `native` says whether its vectors hold all the
 * lanes. With -DLTLFC_BASELINE that is always the set that the compiler's flags name. */
#ifndef SOFT_DISPATCH_H
#define SOFT_DISPATCH_H

#include "soft/lanes.h"

#if LANES > 1 && !defined(__clang__)
/* In its ISO modes, GCC fuses no multiply-add unless told to. */
#define COMPILED \
    __attribute__((noinline, optimize("fp-contract=fast", "no-tree-loop-distribute-patterns")))
#define RARELY_RUN __attribute__((noinline, cold, optimize("O1"))) /* quicker to compile */
#elif LANES > 1
#define COMPILED __attribute__((noinline))
#define RARELY_RUN COMPILED
#else
#define COMPILED
#endif

#if LANES == 8 && !defined(__AVX2__) && !defined(LTLFC_BASELINE)
#define DISPATCHED(name, body, Job)                                                        \
    COMPILED __attribute__((target("avx2,fma"))) static void name##_avx2(const Job *job) { \
        body(job, true);                                                                   \
    }                                                                                      \
    RARELY_RUN static void name##_baseline(const Job *job) {                               \
        body(job, false);                                                                  \
    }                                                                                      \
    static void name(const Job *job) {                                                     \
        const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); \
        (avx2 ? name##_avx2 : name##_baseline)(job);                                       \
    }
#elif LANES == 8 && !defined(__AVX2__)
#define DISPATCHED(name, body, Job)             \
    COMPILED static void name(const Job *job) { \
        body(job, false);                       \
    }
#else
#define DISPATCHED(name, body, Job)             \
    COMPILED static void name(const Job *job) { \
        body(job, true);                        \
    }
#endif

#endif
