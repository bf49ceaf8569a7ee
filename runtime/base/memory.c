#include "base/memory.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { CACHE_LINE = 64, CHUNK_BYTES = 16384, LAZY_BYTES = 2 << 20 };

struct ArenaChunk {
    struct ArenaChunk *older;
    size_t used, capacity;
    max_align_t bytes[];
};

static bool too_large(size_t count, size_t size) {
    return size != 0 && count > SIZE_MAX / 2 / size;
}

static void *require(void *block) {
    if (!block) {
        fputs("out of memory\n", stderr);
        abort();
    }
    return block;
}

/* The whole pages of a big block go back to the kernel, which zeroes each on first use. A buffer
 * sized for the worst case then costs only the part that is touched. */
static void *zero(char *block, size_t bytes) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), head = -(uintptr_t)block % page;
    size_t whole = bytes < LAZY_BYTES ? 0 : (bytes - head) / page * page;
    if (whole == 0 || madvise(block + head, whole, MADV_DONTNEED) != 0)
        return memset(block, 0, bytes);
    memset(block + head + whole, 0, bytes - head - whole);
    return memset(block, 0, head);
}

void *allocate_large(size_t count, size_t size, const char *what, Error *error) {
    size_t bytes = (count * size / CACHE_LINE + 1) * CACHE_LINE;
    void *block = too_large(count, size) ? NULL : aligned_alloc(CACHE_LINE, bytes);
    if (!block) {
        error_set(error, STATUS_SYSTEM, "no memory for %s (%.0f MB)", what,
                  (double)count * (double)size / 1e6);
        return NULL;
    }
    return zero(block, bytes);
}

void *allocate(size_t count, size_t size) {
    return require(calloc(count ? count : 1, size ? size : 1));
}

void *reallocate(void *block, size_t count, size_t size) {
    return require(too_large(count, size) ? NULL : realloc(block, count * size + 1));
}

char *copy_string(const char *string) {
    return require(strdup(string));
}

void *arena_allocate(Arena *arena, size_t count, size_t size) {
    require(too_large(count, size) ? NULL : arena);
    size_t unit = _Alignof(max_align_t), bytes = (count * size + unit - 1) / unit * unit;
    struct ArenaChunk *chunk = arena->newest;
    if (!chunk || chunk->capacity - chunk->used < bytes) {
        size_t capacity = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
        chunk = allocate(1, sizeof *chunk + capacity);
        chunk->older = arena->newest;
        chunk->capacity = capacity;
        arena->newest = chunk;
    }
    chunk->used += bytes;
    return (char *)chunk->bytes + chunk->used - bytes;
}

char *arena_copy(Arena *arena, const char *bytes, size_t length) {
    return memcpy(arena_allocate(arena, length + 1, 1), bytes, length);
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list measuring, printing;
    va_start(measuring, format);
    va_copy(printing, measuring);
    size_t size = (size_t)vsnprintf(NULL, 0, format, measuring) + 1;
    char *string = arena_allocate(arena, size, 1);
    vsnprintf(string, size, format, printing);
    va_end(printing);
    va_end(measuring);
    return string;
}

void arena_free(Arena *arena) {
    while (arena->newest) {
        struct ArenaChunk *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
}
