/* Allocation. Whatever can grow large (automata, images, weights) comes from allocate_large, which
 * reports failure. Bookkeeping whose size a stated limit already bounds comes from the rest, which
 * treat an exhausted heap like an overflowed stack and abort. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include "base/error.h"

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed and aligned to a cache line; release with free. `what` completes "no memory for". */
void *allocate_large(size_t count, size_t size, const char *what, Error *error);

/* Zeroed; release with free. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *reallocate(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
char *copy_string(const char *string) __attribute__((returns_nonnull));

/* A growing array. Zero is empty; release with free(vector.items). */
#define VEC(Type)               \
    struct {                    \
        Type *items;            \
        size_t count, capacity; \
    }

#define VEC_PUSH(vector, ...)                                                          \
    do {                                                                               \
        if ((vector).count == (vector).capacity) {                                     \
            (vector).capacity = (vector).capacity ? 2 * (vector).capacity : 8;         \
            (vector).items =                                                           \
                reallocate((vector).items, (vector).capacity, sizeof *(vector).items); \
        }                                                                              \
        (vector).items[(vector).count] = (__VA_ARGS__);                                \
        (vector).count++;                                                              \
    } while (0)

/* Many small blocks with one lifetime. Zero is empty. */
typedef struct {
    struct ArenaChunk *newest;
} Arena;

void *arena_allocate(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
char *arena_copy(Arena *arena, const char *bytes, size_t length); /* adds a NUL */
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
void arena_free(Arena *arena);

#endif
