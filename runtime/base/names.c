#include "base/names.h"

#include "base/compare.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_SUGGESTION = 128 };

static bool is_name(const void *owner, uint32_t number, const void *key) {
    const Names *names = owner;
    return strcmp(names->list.items[number], key) == 0;
}

static InternQuery query_for(const Names *names, const char *name) {
    return (InternQuery){name, hash_string(name), is_name, names};
}

uint32_t names_intern(Names *names, const char *name) {
    uint32_t number =
        intern_add(&names->table, query_for(names, name), (uint32_t)names->list.count);
    if (number == names->list.count)
        VEC_PUSH(names->list, arena_copy(&names->arena, name, strlen(name)));
    return number;
}

uint32_t names_find(const Names *names, const char *name) {
    return intern_find(&names->table, query_for(names, name));
}

void names_free(Names *names) {
    free(names->list.items);
    intern_free(&names->table);
    arena_free(&names->arena);
    *names = (Names){0};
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
