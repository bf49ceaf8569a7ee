/* The inside of an ltlfc_map. */
#ifndef THEORY_MAP_H
#define THEORY_MAP_H

#include "base/tuples.h"
#include "ltlfc_world.h"

/* A map keeps its tuples in order here, and hashes them unless it is direct. */
struct ltlfc_tuples {
    Tuples all;
};

/* `sizes` bounds each row of a tuple; with NULL they are unbounded. */
void map_init(ltlfc_map *map, size_t width, const size_t *sizes);
void map_free(ltlfc_map *map);
/* Takes time for the tuples that it held, not for those that it could. */
void map_clear(ltlfc_map *map);

/* The tuple's number. A new one gets the next. */
uint32_t map_intern(ltlfc_map *map, const uint32_t *tuple);

static inline uint32_t map_count(const ltlfc_map *map) {
    return map->tuples->all.count;
}

static inline const uint32_t *map_tuple(const ltlfc_map *map, size_t number) {
    return tuples_at(&map->tuples->all, (uint32_t)number);
}

#endif
