/* What every kernel uses. NVRTC has no headers, so nothing here needs one. */
#ifdef __CUDACC_RTC__
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned uint32_t;
typedef unsigned long uint64_t;
#ifndef UINT32_MAX
#define UINT32_MAX 0xffffffffu
#endif
#define KERNEL_LINKAGE extern "C"
#else
#define KERNEL_LINKAGE
#endif

/* No automaton or net uses every constant. */
#pragma nv_diag_suppress 177

/* A kernel takes one structure, named `call`. An emulator may bring its own definition. */
#ifndef KERNEL
#define KERNEL(name, most_threads, Argument) \
    KERNEL_LINKAGE __global__ void __launch_bounds__(most_threads) name(const Argument call)
#endif
#define DEVICE __device__ __forceinline__
#define TABLE static __device__ constexpr
/* For loops that unrolling would only make slower to compile. */
#define ROLLED _Pragma("unroll 1")

extern __shared__ uint64_t shared_memory[];

constexpr int WARP = 32;

DEVICE int lane() {
    return threadIdx.x % WARP;
}

DEVICE float from_lane_xor(float x, int mask) {
    return __shfl_xor_sync(0xffffffffu, x, mask);
}

/* The sum over each `WIDTH` neighbouring lanes. All of them get the same bits. */
template <int WIDTH = WARP, class Number> DEVICE Number lane_sum(Number x) {
#pragma unroll
    for (int mask = WIDTH / 2; mask > 0; mask /= 2)
        x = x + from_lane_xor(x, mask);
    return x;
}

/* By a block. A thread's loads go out together, so that it waits for memory once. */
template <class Item> DEVICE void block_copy(Item *to, const Item *from, int count) {
    constexpr int AT_ONCE = 6;
    const int threads = blockDim.x;
    ROLLED for (int first = threadIdx.x; first < count; first += AT_ONCE * threads) {
        Item items[AT_ONCE];
#pragma unroll
        for (int i = 0; i < AT_ONCE; i++)
            items[i] = from[min(first + i * threads, count - 1)];
#pragma unroll
        for (int i = 0; i < AT_ONCE; i++)
            if (first + i * threads < count)
                to[first + i * threads] = items[i];
    }
}
