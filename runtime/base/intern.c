#include "base/intern.h"

#include "base/memory.h"

void intern_grow(InternTable *table) {
    size_t slot_count = table->slot_count ? 2 * table->slot_count : 8;
    InternSlot *slots = allocate(slot_count, sizeof *slots);
    for (size_t i = 0; i < table->slot_count; i++) {
        if (!table->slots[i].entry)
            continue;
        size_t at = table->slots[i].hash & (slot_count - 1);
        while (slots[at].entry)
            at = (at + 1) & (slot_count - 1);
        slots[at] = table->slots[i];
    }
    free(table->slots);
    table->slots = slots;
    table->slot_count = slot_count;
}

void intern_free(InternTable *table) {
    free(table->slots);
    *table = (InternTable){0};
}
