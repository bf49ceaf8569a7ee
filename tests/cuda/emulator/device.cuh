/* Included before a kernel's source, this lets g++ compile it for the emulator. */
#include "emulator.h"

#define __device__
#define __forceinline__ inline
#define __shared__
#define threadIdx emulated.thread
#define blockIdx emulated.block
#define blockDim emulated.block_size
#define gridDim emulated.grid_size

/* The kernels' `extern __shared__ T shared_memory[]` declares a pointer to the block's. */
#define shared_memory (*emulated_shared)

#define KERNEL(name, most_threads, Argument)                                     \
    static void name##_body(const Argument call);                                \
    extern "C" const EmulatedKernel name = {                                     \
        #name, most_threads, sizeof(Argument),                                   \
        [](const void *argument) { name##_body(*(const Argument *)argument); }}; \
    static void name##_body(const Argument call)

#define __syncthreads() emulator_meet_block(__LINE__)
#define __syncwarp() (void)emulator_meet_warp(__LINE__, 0, 0)
#define __shfl_xor_sync(lanes, value, mask) shuffled(__LINE__, value, threadIdx.x ^ (mask))

template <class T> inline T shuffled(int site, T value, unsigned source) {
    return __builtin_bit_cast(
        T, emulator_meet_warp(site, __builtin_bit_cast(uint32_t, value), source));
}

#define __float_as_int(x) __builtin_bit_cast(int, (float)(x))
#define __int_as_float(x) __builtin_bit_cast(float, (int)(x))

template <class T> inline T min(T a, T b) {
    return a < b ? a : b;
}

template <class T> inline T max(T a, T b) {
    return a > b ? a : b;
}

/* <math.h> takes g++ longer than the kernels do. */
extern "C" {
float expf(float), expm1f(float), logf(float), powf(float, float), sqrtf(float), tanhf(float);
float sinf(float), cosf(float), rintf(float), fabsf(float), fmaf(float, float, float);
float fminf(float, float), fmaxf(float, float);
}
