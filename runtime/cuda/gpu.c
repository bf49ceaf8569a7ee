#include "cuda/gpu.h"

#include "base/memory.h"
#include "base/signals.h"

#include <dlfcn.h>

#define DRIVER_POINTER(name, ...) CUresult (*name)(__VA_ARGS__); /* NOLINT: it declares a name */

struct Gpu {
    EACH_DRIVER_FUNCTION(DRIVER_POINTER)
    CUdevice device;
    CUcontext context;
    CUmodule module;
    GpuTraits traits;
    VEC(CUdeviceptr) blocks;
    Error failure; /* with STATUS_OK until there is one */
};

static void note(Gpu *gpu, const char *function, CUresult result) {
    const char *text = NULL;
    if (result == 0)
        return;
    gpu->cuGetErrorString(result, &text);
    error_set(&gpu->failure, STATUS_SYSTEM, "%s: %s (CUDA error %d)", function,
              text ? text : "failed", result);
}

#define CALL(gpu, function, ...) \
    ((gpu)->failure.status ? (void)0 : note(gpu, #function, (gpu)->function(__VA_ARGS__)))

/* The driver starts threads of its own, so it is never unloaded. */
static bool load_driver(Gpu *gpu, Error *error) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library)
        return fail(error, STATUS_SYSTEM, "NVIDIA's driver is missing (%s)", dlerror());
    bool whole = true;
#define FIND(name, ...) whole = whole && (*(void **)&gpu->name = dlsym(library, #name));
    EACH_DRIVER_FUNCTION(FIND)
    return whole || fail(error, STATUS_SYSTEM, "NVIDIA's driver is too old (%s)", dlerror());
}

static int attribute(Gpu *gpu, CUdevice_attribute which) {
    int value = 0;
    CALL(gpu, cuDeviceGetAttribute, &value, which, gpu->device);
    return value;
}

static bool open_device(Gpu *gpu, Error *error) {
    int version = 0;
    CALL(gpu, cuInit, 0);
    CALL(gpu, cuDriverGetVersion, &version);
    CALL(gpu, cuDeviceGet, &gpu->device, 0);
    CALL(gpu, cuDevicePrimaryCtxRetain, &gpu->context, gpu->device);
    CALL(gpu, cuCtxSetCurrent, gpu->context);
    gpu->traits.architecture = 10 * attribute(gpu, DEVICE_MAJOR) + attribute(gpu, DEVICE_MINOR);
    gpu->traits.driver_major = version / 1000;
    gpu->traits.shared_bytes = (size_t)attribute(gpu, DEVICE_SHARED_BYTES);
    return !gpu->failure.status ||
           fail(error, STATUS_SYSTEM, "no GPU is usable: %s", gpu->failure.message);
}

Gpu *gpu_open(Error *error) {
    Gpu *gpu = allocate(1, sizeof *gpu);
    sigset_t before = signals_hold(); /* so that Ctrl-C does not go to the driver's threads */
    bool ok = load_driver(gpu, error) && open_device(gpu, error);
    signals_release(&before);
    if (ok)
        return gpu;
    gpu_close(gpu);
    return NULL;
}

void gpu_close(Gpu *gpu) {
    if (!gpu)
        return;
    for (size_t i = 0; i < gpu->blocks.count; i++)
        gpu->cuMemFree_v2(gpu->blocks.items[i]);
    if (gpu->module)
        gpu->cuModuleUnload(gpu->module);
    if (gpu->context)
        gpu->cuDevicePrimaryCtxRelease_v2(gpu->device);
    free(gpu->blocks.items);
    free(gpu);
}

bool gpu_check(const Gpu *gpu, Error *error) {
    if (gpu->failure.status)
        *error = gpu->failure;
    return !gpu->failure.status;
}

GpuTraits gpu_traits(const Gpu *gpu) {
    return gpu->traits;
}

size_t gpu_unused_bytes(Gpu *gpu) {
    size_t unused = 0, total = 0;
    CALL(gpu, cuMemGetInfo_v2, &unused, &total);
    return unused;
}

DeviceAddress gpu_allocate(Gpu *gpu, size_t count, size_t size, const char *what) {
    CUdeviceptr address = 0;
    size_t bytes;
    if (gpu->failure.status || count == 0 || size == 0)
        return 0;
    CUresult result = __builtin_mul_overflow(count, size, &bytes)
                          ? DRIVER_OUT_OF_MEMORY
                          : gpu->cuMemAlloc_v2(&address, bytes);
    if (result == DRIVER_OUT_OF_MEMORY)
        error_set(&gpu->failure, STATUS_SYSTEM,
                  "no memory on the GPU for %s, which needs %.1f MB with %.1f MB free; try a "
                  "smaller --batch, fewer --restarts, or --device cpu",
                  what, (double)count * (double)size / 1e6, (double)gpu_unused_bytes(gpu) / 1e6);
    else
        note(gpu, "cuMemAlloc", result);
    if (result != 0)
        return 0;
    VEC_PUSH(gpu->blocks, address);
    CALL(gpu, cuMemsetD8_v2, address, 0, bytes);
    return address;
}

void gpu_upload(Gpu *gpu, DeviceAddress to, const void *from, size_t bytes) {
    if (bytes > 0)
        CALL(gpu, cuMemcpyHtoD_v2, to, from, bytes);
}

void gpu_download(Gpu *gpu, void *to, DeviceAddress from, size_t bytes) {
    if (bytes > 0)
        CALL(gpu, cuMemcpyDtoH_v2, to, from, bytes);
}

void gpu_load(Gpu *gpu, const void *image) {
    CALL(gpu, cuModuleLoadData, &gpu->module, image);
}

GpuKernel gpu_kernel(Gpu *gpu, const char *name, unsigned threads, size_t shared_bytes) {
    GpuKernel kernel = {NULL, threads, (unsigned)shared_bytes};
    CALL(gpu, cuModuleGetFunction, &kernel.function, gpu->module, name);
    CALL(gpu, cuFuncSetAttribute, kernel.function, FUNCTION_SHARED_BYTES, (int)shared_bytes);
    return kernel;
}

void gpu_launch(Gpu *gpu, const GpuKernel *kernel, size_t columns, size_t rows, void *argument) {
    if (columns > 0 && rows > 0)
        CALL(gpu, cuLaunchKernel, kernel->function, (unsigned)columns, (unsigned)rows, 1,
             kernel->threads, 1, 1, kernel->shared_bytes, NULL, &argument, NULL);
}
