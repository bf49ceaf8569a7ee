#include "theory/map.h"

#include "base/memory.h"

/* Past this, an array of every possible tuple would miss the cache as often as a hash table. */
enum { MOST_DIRECT_TUPLES = 1 << 22 };

void map_init(ltlfc_map *map, size_t width, const size_t *sizes) {
    *map = (ltlfc_map){.tuples = allocate(1, sizeof *map->tuples)};
    map->tuples->all.width = width;
    double possible = 1;
    for (size_t i = 0; sizes && i < width; i++)
        possible *= (double)(map->sizes[i] = sizes[i]);
    if (width == 0 || (sizes && (width == 1 || possible <= MOST_DIRECT_TUPLES)))
        map->direct = allocate((size_t)possible + 1, sizeof *map->direct);
}

void map_free(ltlfc_map *map) {
    if (map->tuples)
        tuples_free(&map->tuples->all);
    free(map->tuples);
    free(map->direct);
    *map = (ltlfc_map){0};
}

static uint32_t *direct_entry(const ltlfc_map *map, const uint32_t *tuple) {
    size_t at = 0;
    for (size_t i = 0; i < map->tuples->all.width; i++)
        at = at * map->sizes[i] + tuple[i];
    return &map->direct[at];
}

void map_clear(ltlfc_map *map) {
    for (uint32_t i = 0; map->direct && i < map_count(map); i++)
        *direct_entry(map, map_tuple(map, i)) = 0;
    tuples_clear(&map->tuples->all);
}

uint32_t map_intern(ltlfc_map *map, const uint32_t *tuple) {
    if (!map->direct)
        return tuples_intern(&map->tuples->all, tuple);
    uint32_t *entry = direct_entry(map, tuple);
    if (*entry == 0)
        *entry = tuples_append(&map->tuples->all, tuple) + 1;
    return *entry - 1;
}

uint32_t ltlfc_find_hashed(const ltlfc_map *map, const uint32_t *tuple) {
    return tuples_find(&map->tuples->all, tuple);
}
