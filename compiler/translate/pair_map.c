#include "translate/pair_map.h"

bool pair_map_grow(Budget *budget, PairMap *map) {
    PairMap grown = {.used = map->used};
    size_t size = map->entries.count ? 2 * map->entries.count : 64;
    if (!BUDGET_ZEROS(budget, grown.entries, size))
        return false;
    for (size_t i = 0; i < map->entries.count; i++) {
        PairEntry entry = map->entries.items[i];
        if (entry.value)
            *pair_map_entry(&grown, entry.first, entry.second) = entry;
    }
    pair_map_free(budget, map);
    *map = grown;
    return true;
}

void pair_map_free(Budget *budget, PairMap *map) {
    BUDGET_FREE(budget, map->entries);
    map->used = 0;
}
