/* Distinct strings, numbered from 0 in order of arrival. Zero is empty. */
#ifndef BASE_NAMES_H
#define BASE_NAMES_H

#include "base/intern.h"
#include "base/memory.h"

#include <stdint.h>

#define NAME_ABSENT INTERN_ABSENT

typedef struct {
    VEC(const char *) list;
    InternTable table;
    Arena arena;
} Names;

/* The name's number; a new name is copied and gets the next one. */
uint32_t names_intern(Names *names, const char *name);
uint32_t names_find(const Names *names, const char *name);
void names_free(Names *names);

/* The candidate that `typed` is most likely a slip for, or NULL if none is close. */
const char *suggest_name(const char *typed, const char *const *candidates, size_t count);

#endif
