/* A symbol's values on any rows, outside the rules. Each of these clears the world. */
#ifndef THEORY_PROBE_H
#define THEORY_PROBE_H

#include "theory/world.h"

/* Tuples that are made as they are wanted. */
typedef struct {
    size_t count;
    void (*at)(const void *context, size_t index, uint32_t *rows);
    const void *context;
} TupleSource;

/* Every tuple of rows below `sizes`, the last running fastest. */
typedef struct {
    uint32_t arity, sizes[LTLFC_MAX_ARITY];
} Grid;

/* It borrows the grid. */
TupleSource grid_tuples(const Grid *grid);

/* A truth for each tuple, or NULL. Release with free. */
float *probe_predicate(World *world, uint32_t predicate, TupleSource tuples, Error *error);
/* A learned function's vector for each tuple, or NULL. Release with free. */
float *probe_function(World *world, uint32_t function, TupleSource tuples, Error *error);

#endif
