#include "automata/budget.h"

/* Keeps every offset into a vector, doubled and tagged, within a 32-bit reference. */
enum { MAX_ITEMS = INT32_MAX - 1 };

static size_t room(const Budget *budget) {
    return (budget->limits.max_memory_mb << 20) - budget->bytes;
}

void *budget_grow(Budget *budget, void *block, size_t *capacity, size_t needed, size_t size) {
    size_t most = *capacity + room(budget) / size, wanted = 2 * *capacity + 16;
    most = most < MAX_ITEMS ? most : MAX_ITEMS;
    if (needed > most) {
        budget_stop(budget, STOP_MEMORY);
        return block;
    }
    if (wanted > needed + (most - needed) / 4) /* leaves room for the other vectors */
        wanted = needed + (most - needed) / 4;
    if (wanted < needed)
        wanted = needed;
    void *grown = realloc(block, wanted * size);
    if (!grown) {
        budget_stop(budget, STOP_SYSTEM);
        return block;
    }
    budget->bytes += (wanted - *capacity) * size;
    *capacity = wanted;
    return grown;
}

void *budget_zeros(Budget *budget, size_t count, size_t size) {
    if (count > room(budget) / size) {
        budget_stop(budget, STOP_MEMORY);
        return NULL;
    }
    void *block = calloc(count ? count : 1, size);
    if (block)
        budget->bytes += count * size;
    else
        budget_stop(budget, STOP_SYSTEM);
    return block;
}

void budget_release(Budget *budget, void *block, size_t bytes) {
    budget->bytes -= bytes;
    free(block);
}
