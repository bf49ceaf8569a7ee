#include "emit/monitor/tuples.h"

#include "base/memory.h"

#include <string.h>

static uint32_t *slot_of(const Tuples *tuples, const uint32_t *tuple) {
    uint64_t hash = 0;
    for (size_t i = 0; i < tuples->width; i++)
        hash = (hash + tuple[i] + 1) * 0x9e3779b97f4a7c15u;
    for (size_t at = hash >> 32;; at++) {
        uint32_t *slot = &tuples->slots[at & (tuples->slot_count - 1)];
        if (!*slot || !memcmp(tuples_at(tuples, *slot - 1), tuple, tuples->width * sizeof *tuple))
            return slot;
    }
}

static void grow(Tuples *tuples) {
    free(tuples->slots);
    tuples->slot_count = tuples->slot_count ? 2 * tuples->slot_count : 4;
    tuples->slots = allocate(tuples->slot_count, sizeof *tuples->slots);
    tuples->items =
        reallocate(tuples->items, tuples->slot_count / 2 * tuples->width, sizeof *tuples->items);
    for (uint32_t i = 0; i < tuples->count; i++)
        *slot_of(tuples, tuples_at(tuples, i)) = i + 1;
}

uint32_t tuples_intern(Tuples *tuples, const uint32_t *tuple) {
    if (2 * (size_t)tuples->count >= tuples->slot_count)
        grow(tuples);
    uint32_t *slot = slot_of(tuples, tuple);
    if (!*slot) {
        memcpy(tuples->items + tuples->count * tuples->width, tuple, tuples->width * sizeof *tuple);
        *slot = ++tuples->count;
    }
    return *slot - 1;
}

void tuples_free(Tuples *tuples) {
    free(tuples->items);
    free(tuples->slots);
    *tuples = (Tuples){.width = tuples->width};
}
