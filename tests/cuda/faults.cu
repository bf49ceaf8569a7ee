/* Kernels with the mistakes that the emulator must expose. Usage: faults NUMBER. Each thread of a
 * block is to put its neighbour's number in `out`; the program says which did not. */
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    NONE,
    NO_BARRIER,
    UNWRITTEN_SHARED,
    PAST_SHARED,
    PAST_GLOBAL,
    DIVERGENT_BARRIER,
    DIVERGENT_SHUFFLE,
    HOST_POINTER,
    HOST_READS_DEVICE,
    TOO_MANY_THREADS,
    TOO_MUCH_SHARED,
};

constexpr int THREADS = 128;

struct Call {
    int *out;
    int fault;
};

extern __shared__ uint64_t shared_memory[];

KERNEL(pass_on, THREADS, Call) {
    int *numbers = (int *)shared_memory, own = threadIdx.x;
    if (call.fault != UNWRITTEN_SHARED || own != 5)
        numbers[own + (call.fault == PAST_SHARED)] = own;
    if (call.fault != NO_BARRIER && (call.fault != DIVERGENT_BARRIER || own < 64))
        __syncthreads();
    if (call.fault == DIVERGENT_SHUFFLE && own % 2)
        own = __shfl_xor_sync(0xffffffffu, own, 2);
    call.out[own + (call.fault == PAST_GLOBAL)] = numbers[(own + 1) % THREADS];
}

int main(int, char **argv) {
    int results[THREADS];
    Call call = {results, atoi(argv[1])};
    void *arguments[] = {&call};
    if (call.fault != HOST_POINTER)
        cudaMalloc((void **)&call.out, sizeof results);
    if (cudaLaunchKernel(&pass_on, dim3(1), dim3(THREADS << (call.fault == TOO_MANY_THREADS)),
                         arguments, call.fault == TOO_MUCH_SHARED ? 49 << 10 : sizeof results,
                         nullptr) != cudaSuccess)
        return 1;
    cudaMemcpy(results, call.out, sizeof results, cudaMemcpyDeviceToHost);
    for (int i = 0; i < THREADS; i++)
        if ((call.fault == HOST_READS_DEVICE ? call.out : results)[i] != (i + 1) % THREADS)
            printf("%d is wrong\n", i);
    return 0;
}
