#include "emulator.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_BLOCKS = 256, ALIGNMENT = 8 };

/* The pages lie between two that are never accessible, and the block ends where they do. */
typedef struct {
    char *pages, *start;
    size_t page_bytes, bytes;
} Block;

static Block blocks[MOST_BLOCKS];
static size_t block_count, used_bytes;

static size_t round_up(size_t bytes, size_t unit) {
    return (bytes + unit - 1) / unit * unit;
}

static void expose(const Block *block, bool exposed) {
    mprotect(block->pages, block->page_bytes, exposed ? PROT_READ | PROT_WRITE : PROT_NONE);
}

size_t emulator_unused_bytes(void) {
    return emulator_setting("EMULATED_MEMORY", (size_t)1 << 30) - used_bytes;
}

void *emulator_allocate(size_t bytes) {
    if (bytes > emulator_unused_bytes() || block_count == MOST_BLOCKS)
        return NULL;
    size_t page = (size_t)getpagesize(), page_bytes = round_up(bytes, page);
    char *mapped = mmap(NULL, page_bytes + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED)
        return NULL;
    Block *block = &blocks[block_count++];
    *block = (Block){mapped + page, mapped + page + page_bytes - round_up(bytes, ALIGNMENT),
                     page_bytes, bytes};
    used_bytes += bytes;
    emulator_trace("allocate %zu\n", bytes);
    emulator_fill(block->start, 0xff, bytes);
    return block->start;
}

static Block *block_holding(const void *address, size_t bytes) {
    for (Block *block = blocks; block < blocks + block_count; block++) {
        uintptr_t offset = (uintptr_t)address - (uintptr_t)block->start;
        if (offset <= block->bytes && bytes <= block->bytes - offset)
            return block;
    }
    return NULL;
}

static Block *device_range(const void *address, size_t bytes) {
    Block *block = block_holding(address, bytes);
    if (!block)
        emulator_fault("%zu bytes at %p are not within one allocation", bytes, address);
    return block;
}

void emulator_free(void *start) {
    Block *block = device_range(start, 0);
    size_t page = (size_t)getpagesize();
    used_bytes -= block->bytes;
    munmap(block->pages - page, block->page_bytes + 2 * page);
    *block = blocks[--block_count];
}

void emulator_copy(void *to, const void *from, size_t bytes, bool to_device) {
    const Block *block = device_range(to_device ? to : from, bytes);
    emulator_trace("%s %zu\n", to_device ? "upload" : "download", bytes);
    expose(block, true);
    memcpy(to, from, bytes);
    expose(block, false);
}

void emulator_fill(void *to, int value, size_t bytes) {
    const Block *block = device_range(to, bytes);
    expose(block, true);
    memset(to, value, bytes);
    expose(block, false);
}

void emulator_expose_memory(bool exposed) {
    for (size_t i = 0; i < block_count; i++)
        expose(&blocks[i], exposed);
}

/* Heaps, stacks and mappings lie this high, where pairs of small counts do not reach. */
bool emulator_is_host_address(uintptr_t word) {
    size_t page = (size_t)getpagesize();
    return word >> 46 == 1 && !block_holding((const void *)word, 0) &&
           msync((void *)(word / page * page), page, MS_ASYNC) == 0;
}
