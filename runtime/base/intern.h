/* Finds again what was stored before, so that equal things get one number. The owner keeps the
 * things, in any form; the table keeps only their numbers and hashes. */
#ifndef BASE_INTERN_H
#define BASE_INTERN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define INTERN_ABSENT UINT32_MAX

typedef struct {
    uint32_t hash;
    uint32_t entry; /* a number plus one, or 0 */
} InternSlot;

/* Zero is empty. */
typedef struct {
    InternSlot *slots;
    size_t slot_count, count;
} InternTable;

/* Whether the owner's thing of this number equals `key`. */
typedef bool InternMatch(const void *owner, uint32_t number, const void *key);

typedef struct {
    const void *key;
    uint32_t hash;
    InternMatch *matches;
    const void *owner;
} InternQuery;

static inline uint32_t hash_words(const uint32_t *words, size_t count) {
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = (hash + words[i] + 1) * 0x9e3779b97f4a7c15u;
    return (uint32_t)(hash >> 32);
}

/* FNV-1a. */
static inline uint32_t hash_string(const char *string) {
    uint64_t hash = 0xcbf29ce484222325u;
    for (const char *c = string; *c; c++)
        hash = (hash ^ (unsigned char)*c) * 0x100000001b3u;
    return (uint32_t)(hash ^ hash >> 32);
}

void intern_grow(InternTable *table);
void intern_free(InternTable *table);

/* Inline, like its two callers, so that `matches` is called directly. */
static inline InternSlot *intern_slot(const InternTable *table, InternQuery query) {
    for (size_t at = query.hash;; at++) {
        InternSlot *slot = &table->slots[at & (table->slot_count - 1)];
        if (!slot->entry ||
            (slot->hash == query.hash && query.matches(query.owner, slot->entry - 1, query.key)))
            return slot;
    }
}

static inline uint32_t intern_find(const InternTable *table, InternQuery query) {
    return table->slot_count ? intern_slot(table, query)->entry - 1 : INTERN_ABSENT;
}

/* The number of the key. A new key gets `fresh`, and the owner must then store it there. */
static inline uint32_t intern_add(InternTable *table, InternQuery query, uint32_t fresh) {
    if (2 * table->count >= table->slot_count)
        intern_grow(table);
    InternSlot *slot = intern_slot(table, query);
    if (!slot->entry) {
        *slot = (InternSlot){query.hash, fresh + 1};
        table->count++;
    }
    return slot->entry - 1;
}

#endif
