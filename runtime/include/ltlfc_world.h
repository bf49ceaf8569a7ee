/* What the generated rules of a Real Logic theory see while they run. C99.
 *
 * Every value of a term is a row of its domain. The rules first collect: they walk their instances
 * and `need` each term and atom. The runtime computes just those, a symbol at a time. Then the
 * rules walk again, to read the atoms' truths and to add to their gradients. */
#ifndef LTLFC_WORLD_H
#define LTLFC_WORLD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* No row: an empty cell, or a number that names no constant. */
#define LTLFC_NONE UINT32_MAX
#define LTLFC_ROWS(...) ((const uint32_t[]){__VA_ARGS__})

/* Lets the C compiler move what a loop reads out of it. */
#ifdef __GNUC__
#define LTLFC_PURE __attribute__((pure))
#else
#define LTLFC_PURE
#endif

enum { LTLFC_MAX_KEY = 16 };

typedef struct {
    const uint32_t *items;
    size_t count;
} ltlfc_rows;

/* Numbers tuples of rows in their order of arrival. */
typedef struct {
    uint32_t *direct; /* a number plus one for every possible tuple; NULL if they are hashed */
    size_t sizes[LTLFC_MAX_KEY];
    struct ltlfc_tuples *tuples;
} ltlfc_map;

typedef struct {
    float truth, gradient;
} ltlfc_atom;

/* A symbol on the tuples of arguments that were needed: its cells. */
typedef struct {
    ltlfc_map cells;
    size_t classes;    /* atoms in a cell: 1, unless the last argument picks a net's output */
    ltlfc_atom *atoms; /* a predicate's */
    uint32_t *rows;    /* a function's results */
} ltlfc_table;

typedef struct {
    ltlfc_rows rows;       /* that a variable ranges over */
    const uint32_t *named; /* the row of each constant in the theory's text */
    const double *numbers; /* what its constants stand for in arithmetic */
} ltlfc_space;

typedef struct {
    ltlfc_space *spaces;
    ltlfc_table *predicates, *terms;
    const uint32_t **columns; /* by function, then by row */
    double progress;          /* of training, from 0 to 1 */
} ltlfc_world;

LTLFC_PURE uint32_t ltlfc_find_hashed(const ltlfc_map *map, const uint32_t *tuple);

static inline uint32_t ltlfc_find(const ltlfc_map *map, size_t width, const uint32_t *tuple) {
    if (!map->direct)
        return ltlfc_find_hashed(map, tuple);
    size_t at = 0;
    for (size_t i = 0; i < width; i++)
        at = at * map->sizes[i] + tuple[i];
    return map->direct[at] - 1;
}

/* The first atom of a cell, and a function's result, once they have been needed. */
static inline ltlfc_atom *ltlfc_atoms(const ltlfc_table *table, size_t width,
                                      const uint32_t *rows) {
    return table->atoms + ltlfc_find(&table->cells, width, rows) * table->classes;
}

/* The same for one argument whose domain no function adds to, which is never hashed. */
static inline ltlfc_atom *ltlfc_row_atoms(const ltlfc_table *table, size_t classes, uint32_t row) {
    return table->atoms + (size_t)(table->cells.direct[row] - 1) * classes;
}

static inline uint32_t ltlfc_term(const ltlfc_table *table, size_t width, const uint32_t *rows) {
    return table->rows[ltlfc_find(&table->cells, width, rows)];
}

/* The first of the truest classes. */
static inline uint32_t ltlfc_argmax(const ltlfc_atom *atoms, size_t classes) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < classes; i++)
        best = atoms[i].truth > atoms[best].truth ? i : best;
    return best;
}

/* Training has as many equal stages as a schedule has values. */
static inline double ltlfc_scheduled(const ltlfc_world *world, size_t count, const double *values) {
    size_t stage = (size_t)(world->progress * (double)count);
    return values[stage < count ? stage : count - 1];
}

/* The only number of a row's vector; and the constant that a number names, or LTLFC_NONE. */
LTLFC_PURE double ltlfc_row_number(const ltlfc_world *world, uint32_t domain, uint32_t row);
LTLFC_PURE uint32_t ltlfc_numbered(const ltlfc_world *world, uint32_t domain, double number);

/* What no training changes can be had at any time, without needing it. */
LTLFC_PURE float ltlfc_fixed_truth(const ltlfc_world *world, uint32_t predicate,
                                   const uint32_t *rows);
LTLFC_PURE double ltlfc_fixed_distance(const ltlfc_world *world, uint32_t function,
                                       const uint32_t *rows);
LTLFC_PURE double ltlfc_first_feature(const ltlfc_world *world, uint32_t domain, uint32_t row);

/* Collecting. */

void ltlfc_need_atoms(ltlfc_world *world, uint32_t predicate, const uint32_t *rows);
uint32_t ltlfc_need_term(ltlfc_world *world, uint32_t table, const uint32_t *rows);

/* Each counts what a loop is about to visit. False means that there is too much: stop. */
bool ltlfc_ground(ltlfc_world *world, size_t clauses);
bool ltlfc_scan(ltlfc_world *world, size_t candidates);

/* Whether the list for these values of the outer variables has yet to be made, by ltlfc_keep. */
bool ltlfc_start_list(ltlfc_world *world, uint32_t list, const uint32_t *key);
void ltlfc_keep(ltlfc_world *world, uint32_t list, const uint32_t *rows);
/* `count` tuples, one after another. */
LTLFC_PURE ltlfc_rows ltlfc_listed(const ltlfc_world *world, uint32_t list, const uint32_t *key);

/* Where a key must lie. A bound is a sum, and gets room for its rounding. */
typedef struct {
    double low, high;
} ltlfc_window;

/* The key of a row that no window holds. */
double ltlfc_no_key(void);
ltlfc_window ltlfc_anywhere(void);
void ltlfc_at_least(ltlfc_window *window, size_t count, const double *parts);
void ltlfc_at_most(ltlfc_window *window, size_t count, const double *parts);
ltlfc_rows ltlfc_within(ltlfc_world *world, uint32_t index, ltlfc_window window);
/* The rows that share a fact with this one, in the batch or not. */
ltlfc_rows ltlfc_related(ltlfc_world *world, uint32_t index, uint32_t row);

#endif
