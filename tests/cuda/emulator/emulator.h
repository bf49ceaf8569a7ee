/* A GPU on the host, as strict as we can make it. It is a library named libcuda.so.1, which the
 * real host code loads, and it runs kernels that were compiled by g++ with device.cuh.
 *
 * EMULATED_ORDER    seeds the order of blocks, warps and lanes, which changes at every barrier
 * EMULATED_MEMORY   bytes of device memory (default 1 GB)
 * EMULATED_SHARED   the most bytes of shared memory in a block (default 64 KB, as on sm_75)
 * EMULATED_DEVICES  how many there are (default 1)
 * EMULATED_UNIFIED  if 1, kernels may be given the host's memory
 * EMULATED_TRACE    a file that gets a line for each allocation, copy and launch */
#ifndef EMULATOR_H
#define EMULATOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    unsigned x, y, z;
} Index3;

/* What the KERNEL macro makes of a kernel. */
typedef struct {
    const char *name;
    unsigned most_threads;
    size_t argument_bytes;
    void (*run)(const void *argument);
} EmulatedKernel;

/* What a running thread can see. */
typedef struct {
    Index3 thread, block, block_size, grid_size;
} EmulatedThread;

extern EmulatedThread emulated;
extern uint64_t (*emulated_shared)[];

/* `site` tells one call from another: all the threads must meet at the same. */
void emulator_meet_block(int site);
/* Returns the value that the lane `source` brought. */
uint32_t emulator_meet_warp(int site, uint32_t value, unsigned source);

/* False if a real device would refuse the launch. */
bool emulator_launch(const EmulatedKernel *kernel, Index3 grid, Index3 block, size_t shared_bytes,
                     const void *argument, const void *stream);

/* Device memory starts as NaN, ends at a page that cannot be touched, and is out of the host's
 * reach except within launches and copies. NULL when it is used up. */
void *emulator_allocate(size_t bytes);
void emulator_free(void *start);
size_t emulator_unused_bytes(void);
void emulator_copy(void *to, const void *from, size_t bytes, bool to_device);
void emulator_fill(void *to, int value, size_t bytes);
void emulator_expose_memory(bool exposed);
/* Whether a word is the address of some memory of the host's. */
bool emulator_is_host_address(uintptr_t word);

size_t emulator_setting(const char *name, size_t usual);
void emulator_trace(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* For what would be undefined on a real device. */
void emulator_fault(const char *format, ...) __attribute__((format(printf, 1, 2), noreturn));

#ifdef __cplusplus
}
#endif

#endif
