/* As much of CUDA's runtime as a generated launcher and our tests use, over the emulator. */
#ifndef EMULATED_CUDA_RUNTIME_H
#define EMULATED_CUDA_RUNTIME_H

#include "emulator.h"

typedef struct CUstream_st *cudaStream_t;

typedef enum {
    cudaSuccess = 0,
    cudaErrorMemoryAllocation = 2,
    cudaErrorInvalidConfiguration = 9,
    cudaErrorNotSupported = 801
} cudaError_t;

enum cudaMemcpyKind { cudaMemcpyHostToDevice = 1, cudaMemcpyDeviceToHost = 2 };

static inline cudaError_t cudaMalloc(void **block, size_t bytes) {
    return (*block = emulator_allocate(bytes)) ? cudaSuccess : cudaErrorMemoryAllocation;
}

static inline cudaError_t cudaFree(void *block) {
    emulator_free(block);
    return cudaSuccess;
}

static inline cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes,
                                     enum cudaMemcpyKind kind) {
    emulator_copy(to, from, bytes, kind == cudaMemcpyHostToDevice);
    return cudaSuccess;
}

static inline cudaError_t cudaStreamCreate(cudaStream_t *stream) {
    *stream = (cudaStream_t)16;
    return cudaSuccess;
}

#ifdef __cplusplus
struct dim3 : Index3 {
    explicit dim3(unsigned count) : Index3{count, 1, 1} {
    }
};

inline cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                    size_t shared_bytes, cudaStream_t stream) {
    return shared_bytes <= 48 << 10 && emulator_launch((const EmulatedKernel *)kernel, grid, block,
                                                       shared_bytes, arguments[0], stream)
               ? cudaSuccess
               : cudaErrorInvalidConfiguration;
}
#endif

#endif
