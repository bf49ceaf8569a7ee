#include "base/tuples.h"

#include "base/memory.h"

#include <string.h>

static bool is_tuple(const void *owner, uint32_t number, const void *key) {
    const Tuples *tuples = owner;
    return memcmp(tuples_at(tuples, number), key, tuples->width * sizeof *tuples->items) == 0;
}

static InternQuery query_for(const Tuples *tuples, const uint32_t *tuple) {
    return (InternQuery){tuple, hash_words(tuple, tuples->width), is_tuple, tuples};
}

uint32_t tuples_find(const Tuples *tuples, const uint32_t *tuple) {
    return intern_find(&tuples->table, query_for(tuples, tuple));
}

uint32_t tuples_append(Tuples *tuples, const uint32_t *tuple) {
    if (tuples->count == tuples->capacity) {
        tuples->capacity = tuples->capacity ? 2 * tuples->capacity : 2;
        tuples->items =
            reallocate(tuples->items, tuples->capacity * tuples->width + 1, sizeof *tuple);
    }
    for (size_t i = 0; i < tuples->width; i++)
        tuples->items[tuples->count * tuples->width + i] = tuple[i];
    return tuples->count++;
}

uint32_t tuples_intern(Tuples *tuples, const uint32_t *tuple) {
    uint32_t number = intern_add(&tuples->table, query_for(tuples, tuple), tuples->count);
    return number < tuples->count ? number : tuples_append(tuples, tuple);
}

void tuples_clear(Tuples *tuples) {
    enum { SMALL_TABLE = 1024, SPARSE = 16 };
    if (tuples->table.slot_count > SMALL_TABLE + SPARSE * tuples->table.count)
        intern_free(&tuples->table);
    else if (tuples->table.count > 0)
        memset(tuples->table.slots, 0, tuples->table.slot_count * sizeof *tuples->table.slots);
    tuples->table.count = tuples->count = 0;
}

void tuples_free(Tuples *tuples) {
    free(tuples->items);
    intern_free(&tuples->table);
    *tuples = (Tuples){.width = tuples->width};
}
