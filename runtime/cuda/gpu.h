/* One GPU, through a driver that is loaded on demand. The first call that fails is remembered and
 * all later ones do nothing, so a run of calls needs one gpu_check at its end. */
#ifndef CUDA_GPU_H
#define CUDA_GPU_H

#include "base/error.h"
#include "cuda/api.h"

#include <stdint.h>

typedef struct Gpu Gpu;
typedef uint64_t DeviceAddress;

typedef struct {
    int architecture;    /* 90 for sm_90 */
    int driver_major;    /* of the newest CUDA that the driver runs */
    size_t shared_bytes; /* the most that a block can have */
} GpuTraits;

typedef struct {
    CUfunction function;
    unsigned threads, shared_bytes;
} GpuKernel;

/* The first device that CUDA_VISIBLE_DEVICES leaves. On failure, says what is missing. */
Gpu *gpu_open(Error *error);
/* Releases the module and all the memory too. */
void gpu_close(Gpu *gpu);
bool gpu_check(const Gpu *gpu, Error *error);

GpuTraits gpu_traits(const Gpu *gpu);
size_t gpu_unused_bytes(Gpu *gpu);

/* Zeroed. `what` completes "no memory on the GPU for". */
DeviceAddress gpu_allocate(Gpu *gpu, size_t count, size_t size, const char *what);
/* Both wait for the kernels that have been launched. */
void gpu_upload(Gpu *gpu, DeviceAddress to, const void *from, size_t bytes);
void gpu_download(Gpu *gpu, void *to, DeviceAddress from, size_t bytes);

/* Once, before gpu_kernel. */
void gpu_load(Gpu *gpu, const void *image);
GpuKernel gpu_kernel(Gpu *gpu, const char *name, unsigned threads, size_t shared_bytes);
/* Queues a grid of blocks, and does not wait. The kernel takes a copy of `*argument`. */
void gpu_launch(Gpu *gpu, const GpuKernel *kernel, size_t columns, size_t rows, void *argument);

#endif
