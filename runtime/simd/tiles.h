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

/* For the operands of a tile. Left to themselves, compilers load each again for every multiply-add,
 * which costs a full tile a third of its speed. */
INLINE lanes in_register(lanes x) {
#if SIMD_SET != SIMD_BASELINE
    __asm__ volatile("" : "+v"(x));
#endif
    return x;
}

/* Keeps the compiler from tracking many addresses that derive from this one offset. */
INLINE size_t unforeseen(size_t offset) {
    __asm__("" : "+r"(offset));
    return offset;
}

#endif
