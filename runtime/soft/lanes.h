/* Vectors with one sequence of the batch in each lane. Without the vector extensions of GCC and
 * Clang, or with -DLTLFC_SCALAR, a vector is one float. */
#ifndef SOFT_LANES_H
#define SOFT_LANES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if (defined(__clang__) || (defined(__GNUC__) && __GNUC__ >= 9)) && !defined(LTLFC_SCALAR)
#ifdef __x86_64__
#define LANES 8
#else
#define LANES 4
#endif
typedef float lanes __attribute__((vector_size(4 * LANES)));
typedef int32_t int_lanes __attribute__((vector_size(4 * LANES)));
#define LANE(vector, lane) (vector)[lane]
#define TO_FLOAT(vector) __builtin_convertvector(vector, lanes)
/* Inlined, each function takes the instruction set of its caller and has no ABI to warn of. GCC has
 * a note on it that no pragma silences, but not under an ABI that passes vectors by reference. */
#if LANES == 8 && !defined(__clang__)
#define INLINE static inline __attribute__((always_inline, unused, ms_abi))
#else
#define INLINE static inline __attribute__((always_inline, unused))
#endif
#pragma GCC diagnostic ignored "-Wpsabi"
#ifdef __clang__
#pragma clang fp contract(fast)
#endif
#else
#define LANES 1
typedef float lanes;
typedef int32_t int_lanes;
#define LANE(vector, lane) (vector)
#define TO_FLOAT(vector) ((float)(vector))
#define INLINE static inline
#endif

INLINE lanes splat(float x) {
    const lanes zero = {0};
    return x - zero;
}

INLINE int_lanes splat_int(int32_t x) {
    const int_lanes zero = {0};
    return x + zero;
}

INLINE int_lanes to_bits(lanes x) {
    int_lanes bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

INLINE lanes from_bits(int_lanes bits) {
    lanes x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* Masks, of all ones or all zeros, come from sign bits: GCC would compile a comparison lane by lane
 * for a processor with shorter vectors. */
INLINE int_lanes is_negative(int_lanes x) {
    return x >> 31;
}

INLINE int_lanes is_zero(int_lanes x) {
    return is_negative((x & INT32_MAX) - 1);
}

INLINE int_lanes choose_int(int_lanes mask, int_lanes then, int_lanes otherwise) {
    return (mask & then) | (~mask & otherwise);
}

INLINE lanes choose(int_lanes mask, lanes then, lanes otherwise) {
    return from_bits(choose_int(mask, to_bits(then), to_bits(otherwise)));
}

INLINE lanes if_at_most(lanes a, lanes b, lanes then, lanes otherwise) {
    return choose(is_negative(to_bits(b - a)), otherwise, then);
}

INLINE lanes minimum(lanes a, lanes b) {
    return if_at_most(a, b, a, b);
}

INLINE lanes maximum(lanes a, lanes b) {
    return if_at_most(b, a, a, b);
}

#endif
