#include "base/tuples.h"

#include "base/memory.h"

#include <string.h>

static bool is_tuple(const void *owner, uint32_t number, const void *key) {
    const Tuples *tuples = owner;
    return memcmp(tuples_at(tuples, number), key, tuples->width * sizeof *tuples->items) == 0;
}

uint32_t tuples_intern(Tuples *tuples, const uint32_t *tuple) {
    InternQuery query = {tuple, hash_words(tuple, tuples->width), is_tuple, tuples};
    uint32_t number = intern_add(&tuples->table, query, tuples->count);
    if (number < tuples->count)
        return number;
    if (tuples->count == tuples->capacity) {
        tuples->capacity = tuples->capacity ? 2 * tuples->capacity : 2;
        tuples->items = reallocate(tuples->items, tuples->capacity * tuples->width, sizeof *tuple);
    }
    memcpy(tuples->items + number * tuples->width, tuple, tuples->width * sizeof *tuple);
    return tuples->count++;
}

void tuples_free(Tuples *tuples) {
    free(tuples->items);
    intern_free(&tuples->table);
    *tuples = (Tuples){.width = tuples->width};
}
