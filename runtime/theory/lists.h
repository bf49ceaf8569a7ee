/* The instances that pass each guard, and the indexes that find them. */
#ifndef THEORY_LISTS_H
#define THEORY_LISTS_H

#include "theory/data.h"
#include "theory/map.h"

/* One list for each value of the key. */
typedef struct {
    size_t width;
    ltlfc_map keys;
    VEC(size_t) ends; /* of each list among the tuples */
    Rows rows;        /* [tuples][width] */
} Lists;

void lists_init(Lists *lists, const ltlfc_list *spec);
void lists_clear(Lists *lists);
void lists_free(Lists *lists);

/* Whether the key is new; then its list is the one that lists_add adds to. */
bool lists_start(Lists *lists, const uint32_t *key);
void lists_add(Lists *lists, const uint32_t *tuple);
ltlfc_rows lists_find(const Lists *lists, const uint32_t *key);

typedef struct {
    double key;
    uint32_t row;
} IndexEntry;

/* Rows in the order of their keys. Zero is empty. */
typedef struct {
    VEC(IndexEntry) entries;
    Rows rows; /* of the entries, once they are sorted */
    bool sorted;
} Index;

/* A row with a key that is not a number is left out. */
void index_add(Index *index, double key, uint32_t row);
/* Also drops entries that repeat. */
void index_sort(Index *index);
ltlfc_rows index_find(const Index *index, ltlfc_window window);
void index_clear(Index *index);
void index_free(Index *index);

#endif
