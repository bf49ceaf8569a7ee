/* A hash table from pairs of numbers to numbers, by open addressing. Zero is empty. */
#ifndef TRANSLATE_PAIR_MAP_H
#define TRANSLATE_PAIR_MAP_H

#include "translate/budget.h"

typedef struct {
    uint32_t first, second;
    uint32_t value; /* plus one; 0 in a free entry */
} PairEntry;

typedef struct {
    VEC(PairEntry) entries; /* a power of two */
    size_t used;
} PairMap;

static inline uint64_t hash_pair(uint32_t first, uint32_t second) {
    return ((uint64_t)first * 0xd6e8feb86659fd93u + (uint64_t)second * 0x9e3779b97f4a7c15u) >> 32;
}

static inline PairEntry *pair_map_entry(const PairMap *map, uint32_t first, uint32_t second) {
    for (size_t at = hash_pair(first, second);; at++) {
        PairEntry *entry = &map->entries.items[at & (map->entries.count - 1)];
        if (!entry->value || (entry->first == first && entry->second == second))
            return entry;
    }
}

static inline bool pair_map_get(const PairMap *map, uint32_t first, uint32_t second,
                                uint32_t *value) {
    uint32_t stored = map->used ? pair_map_entry(map, first, second)->value : 0;
    *value = stored - 1;
    return stored != 0;
}

bool pair_map_grow(Budget *budget, PairMap *map);

/* The pair must be new, and the value below UINT32_MAX. */
static inline void pair_map_put(Budget *budget, PairMap *map, uint32_t first, uint32_t second,
                                uint32_t value) {
    if (8 * map->used >= 5 * map->entries.count && !pair_map_grow(budget, map))
        return;
    *pair_map_entry(map, first, second) = (PairEntry){first, second, value + 1};
    map->used++;
}

void pair_map_free(Budget *budget, PairMap *map);

#endif
