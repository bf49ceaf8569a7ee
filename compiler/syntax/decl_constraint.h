/* The constraint lines of a .decl file, and the names of activities. */
#ifndef SYNTAX_DECL_CONSTRAINT_H
#define SYNTAX_DECL_CONSTRAINT_H

#include "syntax/decl_condition.h"

typedef struct {
    const Source *source;
    Model *model;
    Error *error;
    const World *world; /* set if every constraint must become an automaton */
    Slice line;
    uint32_t line_number;
    size_t declared;  /* the model's first so many activities */
    Slice aliases[2]; /* what the line calls its two events, in the Alloy dialect */
    Text name, plain;
    bool warned_of_dialect;
} DeclReader;

#define fail_on(reader, slice, ...) \
    fail_at((reader)->source, slice_span((reader)->source, slice), (reader)->error, __VA_ARGS__)

bool decl_is_declared(DeclReader *reader, Slice name);
bool decl_add_activity(DeclReader *reader, Slice name, uint32_t *activity);
/* `open` is the line's first '['. */
bool decl_read_constraint(DeclReader *reader, const char *open);

#endif
