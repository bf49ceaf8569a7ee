/* Distinct strings, numbered from 0 in order of arrival. Zero is empty. */
#ifndef BASE_NAMES_H
#define BASE_NAMES_H

#include "base/memory.h"

#include <stdint.h>

#define NAME_ABSENT UINT32_MAX

typedef struct {
    VEC(const char *) list;
    uint32_t *slots; /* open addressing; a name's number plus one, or 0 */
    size_t slot_count;
    Arena arena;
} Names;

/* The name's number; a new name is copied and gets the next one. */
uint32_t names_intern(Names *names, const char *name);
uint32_t names_find(const Names *names, const char *name);
void names_free(Names *names);

/* The candidate that `typed` is most likely a slip for, or NULL if none is close. */
const char *suggest_name(const char *typed, const char *const *candidates, size_t count);

#endif
