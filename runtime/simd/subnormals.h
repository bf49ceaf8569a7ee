/* On x86, arithmetic that gives a subnormal number can be a hundred times slower. */
#ifndef SIMD_SUBNORMALS_H
#define SIMD_SUBNORMALS_H

#include <stdbool.h>

/* Sets whether this thread rounds such results to zero, and gives the setting to restore. */
static inline bool flush_to_zero(bool wanted) {
#if defined(__x86_64__) && defined(__GNUC__)
    const unsigned flag = 0x8000, mode = __builtin_ia32_stmxcsr();
    __builtin_ia32_ldmxcsr(wanted ? mode | flag : mode & ~flag);
    return (mode & flag) != 0;
#else
    return wanted;
#endif
}

#endif
