#include "theory/lists.h"

#include <math.h>

/* Far more than the rounding of a sum of a few doubles, as a share of their sizes. */
#define ROUNDING_ROOM 1e-12

void lists_init(Lists *lists, const ltlfc_list *spec) {
    *lists = (Lists){.width = spec->width};
    map_init(&lists->keys, spec->key_width, NULL);
}

void lists_clear(Lists *lists) {
    map_clear(&lists->keys);
    lists->ends.count = lists->rows.count = 0;
}

void lists_free(Lists *lists) {
    map_free(&lists->keys);
    free(lists->ends.items);
    free(lists->rows.items);
}

bool lists_start(Lists *lists, const uint32_t *key) {
    if (map_intern(&lists->keys, key) < lists->ends.count)
        return false;
    VEC_PUSH(lists->ends, lists->rows.count / lists->width);
    return true;
}

void lists_add(Lists *lists, const uint32_t *tuple) {
    for (size_t i = 0; i < lists->width; i++)
        VEC_PUSH(lists->rows, tuple[i]);
    lists->ends.items[lists->ends.count - 1]++;
}

ltlfc_rows lists_find(const Lists *lists, const uint32_t *key) {
    uint32_t list = lists->keys.direct ? 0 : ltlfc_find_hashed(&lists->keys, key);
    size_t start = list ? lists->ends.items[list - 1] : 0, count = lists->ends.items[list] - start;
    return (ltlfc_rows){count ? lists->rows.items + start * lists->width : NULL, count};
}

void index_add(Index *index, double key, uint32_t row) {
    if (!isnan(key))
        VEC_PUSH(index->entries, (IndexEntry){key, row});
}

static int compare_entries(const void *left, const void *right) {
    const IndexEntry *a = left, *b = right;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : (a->row > b->row) - (a->row < b->row);
}

void index_sort(Index *index) {
    IndexEntry *entries = index->entries.items;
    if (index->entries.count > 0)
        qsort(entries, index->entries.count, sizeof *entries, compare_entries);
    for (size_t i = 0; i < index->entries.count; i++) {
        size_t kept = index->rows.count;
        if (kept > 0 && compare_entries(&entries[kept - 1], &entries[i]) == 0)
            continue;
        entries[kept] = entries[i];
        VEC_PUSH(index->rows, entries[i].row);
    }
    index->entries.count = index->rows.count;
    index->sorted = true;
}

/* How many keys are below the bound, or with `inclusive`, not above it. */
static size_t count_before(const Index *index, double bound, bool inclusive) {
    size_t low = 0, high = index->entries.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        double key = index->entries.items[middle].key;
        if (inclusive ? key <= bound : key < bound)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

ltlfc_rows index_find(const Index *index, ltlfc_window window) {
    size_t first = count_before(index, window.low, false),
           end = count_before(index, window.high, true);
    return first < end ? (ltlfc_rows){index->rows.items + first, end - first}
                       : (ltlfc_rows){NULL, 0};
}

void index_clear(Index *index) {
    index->entries.count = index->rows.count = 0;
    index->sorted = false;
}

void index_free(Index *index) {
    free(index->entries.items);
    free(index->rows.items);
}

double ltlfc_no_key(void) {
    return NAN;
}

ltlfc_window ltlfc_anywhere(void) {
    return (ltlfc_window){-INFINITY, INFINITY};
}

/* A sum with no value narrows nothing, since fmin and fmax pass over it. */
static double loose_sum(size_t count, const double *parts, double direction) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += parts[i] + direction * ROUNDING_ROOM * fabs(parts[i]);
    return sum;
}

void ltlfc_at_least(ltlfc_window *window, size_t count, const double *parts) {
    window->low = fmax(window->low, loose_sum(count, parts, -1));
}

void ltlfc_at_most(ltlfc_window *window, size_t count, const double *parts) {
    window->high = fmin(window->high, loose_sum(count, parts, 1));
}
