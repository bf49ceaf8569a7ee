#include "base/names.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_SUGGESTION = 128 };

static uint32_t *slot_of(const Names *names, const char *name) {
    uint64_t hash = 0xcbf29ce484222325u; /* FNV-1a */
    for (const char *c = name; *c; c++)
        hash = (hash ^ (unsigned char)*c) * 0x100000001b3u;
    for (size_t at = hash ^ hash >> 32;; at++) {
        uint32_t *slot = &names->slots[at & (names->slot_count - 1)];
        if (*slot == 0 || strcmp(names->list.items[*slot - 1], name) == 0)
            return slot;
    }
}

static void grow(Names *names) {
    free(names->slots);
    names->slot_count = names->slot_count ? 2 * names->slot_count : 16;
    names->slots = allocate(names->slot_count, sizeof *names->slots);
    for (uint32_t i = 0; i < names->list.count; i++)
        *slot_of(names, names->list.items[i]) = i + 1;
}

uint32_t names_intern(Names *names, const char *name) {
    if (2 * names->list.count >= names->slot_count)
        grow(names);
    uint32_t *slot = slot_of(names, name);
    if (*slot == 0) {
        VEC_PUSH(names->list, arena_copy(&names->arena, name, strlen(name)));
        *slot = (uint32_t)names->list.count;
    }
    return *slot - 1;
}

uint32_t names_find(const Names *names, const char *name) {
    return names->slot_count ? *slot_of(names, name) - 1 : NAME_ABSENT;
}

void names_free(Names *names) {
    free(names->list.items);
    free(names->slots);
    arena_free(&names->arena);
    *names = (Names){0};
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, replacements and swaps of neighbours, ignoring case. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][LONGEST_SUGGESTION + 1] = {{0}};
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            row[j] = smaller(smaller(row[j - 1], above[j]) + 1,
                             above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                row[j] = smaller(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

const char *suggest_name(const char *typed, const char *const *candidates, size_t count) {
    size_t length = strlen(typed), to_beat = (length + 1) / 3 + 1;
    const char *best = NULL;
    for (size_t i = 0; i < count && length <= LONGEST_SUGGESTION; i++) {
        size_t other = strlen(candidates[i]);
        if (other > LONGEST_SUGGESTION)
            continue;
        size_t distance = edit_distance(typed, length, candidates[i], other);
        if (distance < to_beat) {
            to_beat = distance;
            best = candidates[i];
        }
    }
    return best;
}
