#include "nn/backend_kernels.h"

const Backend FAST_BACKEND = {BACKEND_FIELDS};

const Backend *best_backend(void) {
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return &PORTABLE_BACKEND;
#endif
    return &FAST_BACKEND;
}
