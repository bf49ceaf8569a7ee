/* Vectors of floats, as wide as the registers of SIMD_SET. A source file chooses that set on its
 * first line, or gets the baseline: SSE2, NEON, or whatever the compiler's flags allow. It may also
 * define LANES there, for narrower vectors, or to try wider ones than its set has registers for. */
#ifndef SIMD_VECTOR_H
#define SIMD_VECTOR_H

#include "simd/dispatch.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifndef SIMD_SET
#define SIMD_SET SIMD_BASELINE
#endif

#if SIMD_VECTORS
#if !defined(LANES) && defined(__AVX2__)
#define LANES SIMD_BY_SET(8, 8, 16)
#elif !defined(LANES)
#define LANES SIMD_BY_SET(4, 8, 16)
#endif
/* Under sanitizers a tile runs forty times slower. A file may opt out, if the same source is also
 * compiled for a set that does not. */
#ifdef SIMD_UNCHECKED
#define SIMD_ATTRIBUTES __attribute__((no_sanitize("address", "undefined")))
#else
#define SIMD_ATTRIBUTES
#endif
/* Marks every function that holds a vector. */
#define VECTOR_CODE                                    \
    SIMD_ATTRIBUTES                                    \
    SIMD_BY_SET(, __attribute__((target("avx2,fma"))), \
                __attribute__((target("avx512f,avx512vl,avx512bw,avx512dq,avx2,fma"))))
/* Always inlined, so that constant arguments shape its code. */
#define INLINE VECTOR_CODE static inline __attribute__((always_inline, unused))
typedef float lanes __attribute__((vector_size(4 * LANES), may_alias));
typedef int32_t int_lanes __attribute__((vector_size(4 * LANES), may_alias));
#define LANE(vector, lane) (vector)[lane]
#define SIMD_CONVERT(vector, Type) __builtin_convertvector(vector, Type)
/* All ones where a comparison holds, and zeros elsewhere. */
#define MASK(comparison) ((int_lanes)(comparison))
#ifdef __clang__
#pragma clang fp contract(fast)
#endif
#else
#define LANES 1
#define VECTOR_CODE
#define INLINE static inline
typedef float lanes;
typedef int32_t int_lanes;
#define LANE(vector, lane) (vector)
#define SIMD_CONVERT(vector, Type) ((Type)(vector))
#define MASK(comparison) (-(int_lanes)(comparison))
#endif

/* A loop whose count is a small constant once inlined, and one that must stay a loop. */
#if !SIMD_VECTORS
#define FOR_UNROLLED(...) for (__VA_ARGS__)
#elif defined(__clang__)
#define FOR_UNROLLED(...) _Pragma("clang loop unroll(full)") for (__VA_ARGS__)
#define FOR_ROLLED(...) _Pragma("clang loop unroll(disable)") for (__VA_ARGS__)
#else
#define FOR_UNROLLED(...) _Pragma("GCC unroll 32") for (__VA_ARGS__)
#define FOR_ROLLED(...) _Pragma("GCC unroll 1") for (__VA_ARGS__)
#endif

INLINE lanes splat(float x) {
    const lanes zero = {0};
    return x - zero;
}

INLINE int_lanes splat_int(int32_t x) {
    const int_lanes zero = {0};
    return x + zero;
}

/* From and to any address. */
INLINE lanes load(const void *from) {
    lanes x;
    memcpy(&x, from, sizeof x);
    return x;
}

INLINE void store(void *to, lanes x) {
    memcpy(to, &x, sizeof x);
}

INLINE int_lanes to_bits(lanes x) {
    int_lanes bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

INLINE lanes from_bits(int_lanes bits) {
    return load(&bits);
}

INLINE lanes to_floats(int_lanes x) {
    return SIMD_CONVERT(x, lanes);
}

/* Rounds towards zero. */
INLINE int_lanes to_integers(lanes x) {
    return SIMD_CONVERT(x, int_lanes);
}

INLINE int_lanes choose_int(int_lanes mask, int_lanes then, int_lanes otherwise) {
    return (mask & then) | (~mask & otherwise);
}

INLINE lanes choose(int_lanes mask, lanes then, lanes otherwise) {
    return from_bits(choose_int(mask, to_bits(then), to_bits(otherwise)));
}

INLINE lanes keep_where(int_lanes mask, lanes x) {
    return from_bits(mask & to_bits(x));
}

/* Both give `b` where either is not a number. */
INLINE lanes maximum(lanes a, lanes b) {
#if SIMD_SET == SIMD_BASELINE
    return choose(MASK(a > b), a, b);
#else
    __asm__("vmaxps %2, %1, %0" : "=v"(a) : "v"(a), "v"(b));
    return a;
#endif
}

INLINE lanes minimum(lanes a, lanes b) {
#if SIMD_SET == SIMD_BASELINE
    return choose(MASK(a < b), a, b);
#else
    __asm__("vminps %2, %1, %0" : "=v"(a) : "v"(a), "v"(b));
    return a;
#endif
}

#endif
