/* For kernels that keep a tile of sums in registers. Needs SIMD_VECTORS. */
#ifndef SIMD_TILES_H
#define SIMD_TILES_H

#include "simd/vector.h"

/* How many vectors fit in registers. */
#ifndef REGISTERS
#ifdef __aarch64__
#define REGISTERS 32
#else
#define REGISTERS SIMD_BY_SET(16, 16, 32)
#endif
#endif

/* sum + a * b, in place and from registers. Left to themselves, compilers load operands twice or
 * move sums about until they spill, which costs a full tile a third of its speed. */
INLINE lanes accumulate(lanes sum, lanes a, lanes b) {
#if SIMD_SET == SIMD_BASELINE
    return sum + a * b;
#else
    __asm__ volatile("vfmadd231ps %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
    return sum;
#endif
}

/* Keeps the compiler from tracking many addresses that derive from this one offset. */
INLINE size_t unforeseen(size_t offset) {
    __asm__("" : "+r"(offset));
    return offset;
}

#endif
