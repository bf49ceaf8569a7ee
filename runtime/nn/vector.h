/* The vectors that kernels are written in. On x86-64 they have eight lanes and need AVX2 and FMA,
 * whatever the compiler's flags. On other machines, or if VECTOR_PORTABLE is defined, they have
 * four lanes and need nothing special: they become NEON or SSE2. */
#ifndef NN_VECTOR_H
#define NN_VECTOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Under sanitizers, an unrolled convolution takes half a minute to compile and runs forty times
 * slower. Files of specialised kernels opt out; the same source is checked in the backends. */
#ifdef VECTOR_SPECIALISED
#define VECTOR_CHECKS __attribute__((no_sanitize("address", "undefined")))
#else
#define VECTOR_CHECKS
#endif

#if defined(__x86_64__) && !defined(VECTOR_PORTABLE)
#define LANES 8
#define VECTOR_FUNCTION static VECTOR_CHECKS __attribute__((target("avx2,fma")))
#define EACH_LANE(F) F(0), F(1), F(2), F(3), F(4), F(5), F(6), F(7)
#else
#define LANES 4
#define VECTOR_FUNCTION static VECTOR_CHECKS
#define EACH_LANE(F) F(0), F(1), F(2), F(3)
#endif

/* Always inlined, so that constant arguments shape its code. */
#define VECTOR_INLINE VECTOR_FUNCTION inline __attribute__((always_inline))

/* A loop whose count is a small constant once inlined, and one that must stay a loop. */
#ifdef __clang__
#define FOR_UNROLLED(...) _Pragma("clang loop unroll(full)") for (__VA_ARGS__)
#define FOR_ROLLED(...) _Pragma("clang loop unroll(disable)") for (__VA_ARGS__)
#else
#define FOR_UNROLLED(...) _Pragma("GCC unroll 16") for (__VA_ARGS__)
#define FOR_ROLLED(...) _Pragma("GCC unroll 1") for (__VA_ARGS__)
#endif

typedef float Vector __attribute__((vector_size(4 * LANES), may_alias));
typedef int32_t Integers __attribute__((vector_size(4 * LANES), may_alias));
typedef uint32_t Words __attribute__((vector_size(4 * LANES), may_alias));
/* One that may lie at any address. */
typedef float LooseVector __attribute__((vector_size(4 * LANES), may_alias, aligned(1)));

VECTOR_INLINE Vector splat(float x) {
    return x - (Vector){0};
}

/* sum + a * b, in place and from registers. Left to themselves, compilers load operands twice or
 * move sums about until they spill, which costs a full tile a third of its speed. */
VECTOR_INLINE Vector accumulate(Vector sum, Vector a, Vector b) {
#if LANES == 8
    __asm__ volatile("vfmadd231ps %2, %1, %0" : "+x"(sum) : "x"(a), "x"(b));
    return sum;
#else
    return sum + a * b;
#endif
}

/* Keeps the compiler from tracking many addresses that derive from this one offset. */
VECTOR_INLINE size_t unforeseen(size_t offset) {
    __asm__("" : "+r"(offset));
    return offset;
}

/* A mask is the result of a comparison. */
VECTOR_INLINE Vector keep_where(Integers mask, Vector v) {
    return (Vector)(mask & (Integers)v);
}

/* `b` where either is not a number. */
VECTOR_INLINE Vector larger(Vector a, Vector b) {
#if LANES == 8
    return __builtin_ia32_maxps256(a, b);
#else
    Integers mask = a > b;
    return (Vector)((mask & (Integers)a) | (~mask & (Integers)b));
#endif
}

VECTOR_INLINE Vector lesser(Vector a, Vector b) {
#if LANES == 8
    return __builtin_ia32_minps256(a, b);
#else
    return -larger(-a, -b);
#endif
}

VECTOR_INLINE Vector square_root(Vector v) {
#if LANES == 8
    return __builtin_ia32_sqrtps256(v);
#else
    return (Vector){__builtin_sqrtf(v[0]), __builtin_sqrtf(v[1]), __builtin_sqrtf(v[2]),
                    __builtin_sqrtf(v[3])};
#endif
}

/* larger(relu_floor(relu), x) applies a ReLU, or nothing. */
VECTOR_INLINE Vector relu_floor(bool relu) {
    return splat(relu ? 0 : -__builtin_inff());
}

/* From each lane, the byte that came `index`th in memory. */
VECTOR_INLINE Integers byte_of(Integers words, int index) {
    int place = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? index : 3 - index;
    return (Integers)((Words)words >> 8 * place & 0xff);
}

VECTOR_INLINE Vector to_floats(Integers v) {
    return __builtin_convertvector(v, Vector);
}

/* Rounds towards zero. */
VECTOR_INLINE Integers to_integers(Vector v) {
    return __builtin_convertvector(v, Integers);
}

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (Integers){__VA_ARGS__})
#endif

/* a[p], b[p], a[q], b[q], within each four lanes. */
#if LANES == 8
#define WEAVE(a, b, p, q) \
    SHUFFLE(a, b, p, 8 + (p), q, 8 + (q), 4 + (p), 12 + (p), 4 + (q), 12 + (q))
#else
#define WEAVE(a, b, p, q) SHUFFLE(a, b, p, 4 + (p), q, 4 + (q))
#endif

/* Exchanges vector i's lane j with vector j's lane i. */
VECTOR_INLINE void transpose(Vector rows[LANES]) {
    FOR_UNROLLED(int i = 0; i < LANES; i += 4) {
        Vector a = WEAVE(rows[i], rows[i + 2], 0, 1);
        Vector b = WEAVE(rows[i + 1], rows[i + 3], 0, 1);
        Vector c = WEAVE(rows[i], rows[i + 2], 2, 3);
        Vector d = WEAVE(rows[i + 1], rows[i + 3], 2, 3);
        rows[i] = WEAVE(a, b, 0, 1);
        rows[i + 1] = WEAVE(a, b, 2, 3);
        rows[i + 2] = WEAVE(c, d, 0, 1);
        rows[i + 3] = WEAVE(c, d, 2, 3);
    }
#if LANES == 8
    FOR_UNROLLED(int i = 0; i < 4; i++) {
        Vector low = SHUFFLE(rows[i], rows[i + 4], 0, 1, 2, 3, 8, 9, 10, 11);
        rows[i + 4] = SHUFFLE(rows[i], rows[i + 4], 4, 5, 6, 7, 12, 13, 14, 15);
        rows[i] = low;
    }
#endif
}

#endif
