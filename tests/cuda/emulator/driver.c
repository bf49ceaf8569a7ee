/* The driver's functions, over the emulator. A module's image is a shared library. */
#include "emulator.h"

#include "cuda/api.h"

#include <dlfcn.h>
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define DRIVER_PROTOTYPE(name, ...) CUresult name(__VA_ARGS__);
EACH_DRIVER_FUNCTION(DRIVER_PROTOTYPE)
/* Only the Python launcher uses these. */
CUresult cuCtxPushCurrent_v2(CUcontext context);
CUresult cuCtxPopCurrent_v2(CUcontext *context);
/* The real NVRTC asks any driver that it finds for its private functions. */
CUresult cuGetExportTable(const void **table, const void *which);

enum { INVALID_VALUE = 1, NOT_INITIALIZED = 3, NO_DEVICE = 100, INVALID_DEVICE = 101 };
enum { INVALID_IMAGE = 200, INVALID_CONTEXT = 201, INVALID_HANDLE = 400, NOT_FOUND = 500 };
enum { MOST_DEVICES = 4, MOST_FUNCTIONS = 64, USUAL_SHARED_BYTES = 48 << 10 };

struct CUctx_st {
    int users;
};

struct CUfunc_st {
    const EmulatedKernel *kernel;
    CUcontext context;
    size_t shared_bytes;
};

struct CUmod_st {
    void *library;
    int file; /* stays open, since the library is known by its number */
    struct CUfunc_st functions[MOST_FUNCTIONS];
    size_t function_count;
};

static bool initialised;
static struct CUctx_st contexts[MOST_DEVICES];
static _Thread_local CUcontext current, pushed_aside;

static size_t most_shared_bytes(void) {
    return emulator_setting("EMULATED_SHARED", 64 << 10);
}

static bool in_context(void) {
    return current && current->users > 0;
}

CUresult cuInit(unsigned flags) {
    initialised = flags == 0 && emulator_setting("EMULATED_DEVICES", 1) > 0;
    return initialised ? 0 : NO_DEVICE;
}

CUresult cuGetExportTable(const void **table, const void *which) {
    (void)which;
    *table = NULL;
    return NOT_FOUND;
}

CUresult cuDriverGetVersion(int *version) {
    *version = 13000;
    return 0;
}

CUresult cuGetErrorString(CUresult result, const char **text) {
    *text = result == NO_DEVICE ? "no CUDA-capable device is detected" : "refused by the emulator";
    return 0;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
    *device = ordinal;
    if (!initialised)
        return NOT_INITIALIZED;
    return (size_t)ordinal < emulator_setting("EMULATED_DEVICES", 1) ? 0 : INVALID_DEVICE;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
    *value = attribute == DEVICE_MAJOR          ? 7
             : attribute == DEVICE_MINOR        ? 5
             : attribute == DEVICE_SHARED_BYTES ? (int)most_shared_bytes()
                                                : -1;
    return *value < 0 ? INVALID_VALUE : cuDeviceGet(&device, device);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    CUresult result = cuDeviceGet(&device, device);
    if (result == 0)
        (*context = &contexts[device])->users++;
    return result;
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device) {
    return contexts[device].users-- > 0 ? 0 : INVALID_CONTEXT;
}

CUresult cuCtxSetCurrent(CUcontext context) {
    current = context;
    return 0;
}

CUresult cuCtxPushCurrent_v2(CUcontext context) {
    pushed_aside = current;
    return cuCtxSetCurrent(context);
}

CUresult cuCtxPopCurrent_v2(CUcontext *context) {
    *context = current;
    current = pushed_aside;
    return *context ? 0 : INVALID_CONTEXT;
}

CUresult cuMemGetInfo_v2(size_t *unused, size_t *total) {
    *unused = *total = emulator_unused_bytes();
    return in_context() ? 0 : INVALID_CONTEXT;
}

CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t bytes) {
    if (!in_context() || bytes == 0)
        return bytes ? INVALID_CONTEXT : INVALID_VALUE;
    *address = (CUdeviceptr)emulator_allocate(bytes);
    return *address ? 0 : DRIVER_OUT_OF_MEMORY;
}

CUresult cuMemFree_v2(CUdeviceptr address) {
    emulator_free((void *)address);
    return 0;
}

CUresult cuMemsetD8_v2(CUdeviceptr address, unsigned char value, size_t bytes) {
    emulator_fill((void *)address, value, bytes);
    return in_context() ? 0 : INVALID_CONTEXT;
}

CUresult cuMemcpyHtoD_v2(CUdeviceptr to, const void *from, size_t bytes) {
    emulator_copy((void *)to, from, bytes, true);
    return in_context() ? 0 : INVALID_CONTEXT;
}

CUresult cuMemcpyDtoH_v2(void *to, CUdeviceptr from, size_t bytes) {
    emulator_copy(to, (const void *)from, bytes, false);
    return in_context() ? 0 : INVALID_CONTEXT;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    Elf64_Ehdr header;
    char path[64];
    memcpy(&header, image, sizeof header);
    if (!in_context() || memcmp(image, ELFMAG, SELFMAG) != 0 || header.e_machine == EM_CUDA)
        return in_context() ? INVALID_IMAGE : INVALID_CONTEXT;
    size_t bytes = header.e_shoff + (size_t)header.e_shnum * header.e_shentsize;
    int file = memfd_create("module", 0);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    void *library = write(file, image, bytes) == (ssize_t)bytes ? dlopen(path, RTLD_NOW) : NULL;
    if (!library || !(*module = calloc(1, sizeof **module)))
        emulator_fault("cannot load a module: %s", dlerror());
    (*module)->library = library;
    (*module)->file = file;
    return 0;
}

CUresult cuModuleUnload(CUmodule module) {
    dlclose(module->library);
    close(module->file);
    free(module);
    return 0;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    const EmulatedKernel *kernel = dlsym(module->library, name);
    if (!kernel || module->function_count == MOST_FUNCTIONS)
        return NOT_FOUND;
    *function = &module->functions[module->function_count++];
    **function = (struct CUfunc_st){kernel, current, USUAL_SHARED_BYTES};
    return in_context() ? 0 : INVALID_CONTEXT;
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
    if (attribute != FUNCTION_SHARED_BYTES || (size_t)value > most_shared_bytes())
        return INVALID_VALUE;
    function->shared_bytes = (size_t)value;
    return 0;
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **arguments, void **extra) {
    if (!in_context() || function->context != current)
        return in_context() ? INVALID_HANDLE : INVALID_CONTEXT;
    bool launched =
        !extra && shared_bytes <= function->shared_bytes &&
        emulator_launch(function->kernel, (Index3){grid_x, grid_y, grid_z},
                        (Index3){block_x, block_y, block_z}, shared_bytes, arguments[0], stream);
    return launched ? 0 : INVALID_VALUE;
}
