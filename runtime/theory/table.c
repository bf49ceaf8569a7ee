#include "theory/table.h"

void *pool_take(Pool *pool, size_t count, size_t size) {
    void *block =
        pool->failed ? NULL : allocate_large(count + 1, size, "the ground atoms", pool->error);
    pool->failed = !block;
    VEC_PUSH(pool->blocks, block);
    return block;
}

void pool_free(Pool *pool) {
    for (size_t i = 0; i < pool->blocks.count; i++)
        free(pool->blocks.items[i]);
    free(pool->blocks.items);
    *pool = (Pool){0};
}
