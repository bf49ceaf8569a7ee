/* What a step of a trace is made of: finite-domain variables. A Boolean has the values 0 and 1. */
#ifndef LOGIC_VOCABULARY_H
#define LOGIC_VOCABULARY_H

#include "base/memory.h"

#include <stdint.h>

typedef struct {
    const char *name;
    uint32_t size;             /* of the domain */
    const char *const *values; /* their names; NULL for a Boolean */
    uint32_t classifier;       /* shared by the variables of a `oneof` line, and by all Booleans */
    uint32_t column;           /* its first, with one column per Boolean and per `oneof` value */
    bool open;                 /* its last value stands for any name that is not listed */
} Variable;

/* Zero is empty. Names are borrowed, usually from the spec's arena. */
typedef struct {
    VEC(Variable) variables; /* in declaration order */
    uint32_t classifier_count;
    uint32_t width; /* columns in all */
    bool has_booleans;
    uint32_t boolean_classifier;
} Vocabulary;

static inline bool variable_is_boolean(const Variable *variable) {
    return variable->values == NULL;
}

/* The values from this one on have columns: a Boolean has one, for true. */
static inline uint32_t first_symbol(const Variable *variable) {
    return variable_is_boolean(variable);
}

static inline uint32_t symbol_column(const Variable *variable, uint32_t value) {
    return variable->column + value - first_symbol(variable);
}

/* These return the new variable's index. */
uint32_t vocabulary_add_boolean(Vocabulary *vocabulary, const char *name);
uint32_t vocabulary_add_oneof(Vocabulary *vocabulary, const char *name, const char *const *values,
                              uint32_t size);
/* One more variable of the same `oneof` line as `first`. */
uint32_t vocabulary_add_sibling(Vocabulary *vocabulary, const char *name, uint32_t first);
void vocabulary_free(Vocabulary *vocabulary);

/* A value for every variable at every step. Release with free(trace.values). */
typedef struct {
    size_t length;
    uint32_t *values; /* [length][variables] */
} Trace;

#endif
