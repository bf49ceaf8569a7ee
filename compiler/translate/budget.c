#include "translate/budget.h"

#include "automata/pages.h"

#include <string.h>

/* Keeps every offset into a vector, doubled and tagged, within a 32-bit reference. */
enum { MAX_ITEMS = INT32_MAX - 1 };

void *budget_grow(Budget *budget, void *block, size_t *capacity, size_t needed, size_t size) {
    size_t most = *capacity + budget_room(budget) / size, wanted = 2 * *capacity + 16;
    most = most < MAX_ITEMS ? most : MAX_ITEMS;
    if (needed > most) {
        budget_stop(budget, STOP_MEMORY);
        return block;
    }
    if (wanted > needed + (most - needed) / 4) /* leaves room for the other vectors */
        wanted = needed + (most - needed) / 4;
    if (wanted < needed)
        wanted = needed;
    void *grown = pages_resize(block, *capacity * size, wanted * size);
    if (!grown) {
        budget_stop(budget, STOP_SYSTEM);
        return block;
    }
    budget->bytes += (wanted - *capacity) * size;
    *capacity = wanted;
    return grown;
}

void *budget_zeros(Budget *budget, size_t count, size_t size) {
    if (count > budget_room(budget) / size) {
        budget_stop(budget, STOP_MEMORY);
        return NULL;
    }
    void *block = pages_allocate(count * size);
    if (block)
        budget->bytes += count * size;
    else
        budget_stop(budget, STOP_SYSTEM);
    return block;
}

size_t budget_pad(void *block, size_t count, size_t capacity, size_t needed, size_t size) {
    size_t padded = needed + 1024 < capacity ? needed + 1024 : capacity;
    memset((char *)block + count * size, 0, (padded - count) * size);
    return padded;
}

void *budget_trim(Budget *budget, void *block, size_t *capacity, size_t count, size_t size) {
    void *trimmed = pages_resize(block, *capacity * size, count * size);
    if (!trimmed) {
        budget_stop(budget, STOP_SYSTEM);
        return block;
    }
    budget->bytes -= (*capacity - count) * size;
    *capacity = count;
    return trimmed;
}

void budget_release(Budget *budget, void *block, size_t bytes) {
    budget->bytes -= bytes;
    pages_free(block, bytes);
}
