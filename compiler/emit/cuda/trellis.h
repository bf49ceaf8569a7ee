/* An automaton's diagrams, with every variable tested on every path. Each level is then a sparse
 * matrix that the threads of a block can share out. templates/cuda/trellis.cuh has the layout. */
#ifndef EMIT_CUDA_TRELLIS_H
#define EMIT_CUDA_TRELLIS_H

#include "automata/dfa.h"

enum { MAX_TRELLIS_ARCS = 1000000 };

#define CROWDED UINT32_MAX

typedef struct {
    uint32_t variable, first_weight;
    uint32_t node_count, first_child;
    uint32_t degree, first_arc;
    uint32_t target_count, first_crowd, crowd_count;
} TrellisLevel;

typedef struct {
    uint32_t node, first_arc, arc_count;
} Crowd;

typedef struct {
    VEC(TrellisLevel) levels;
    VEC(uint32_t) children, arcs;
    VEC(Crowd) crowds;
    uint32_t weight_count, weight_bits; /* a weight for each value of each variable, in turn */
    uint32_t node_count, widest;        /* in all the levels, and in one */
} Trellis;

/* The automaton has a variable. Fails with STATUS_LIMIT. Release the trellis either way. */
bool trellis_build(const Dfa *dfa, Trellis *trellis, Error *error);
void trellis_free(Trellis *trellis);

#endif
