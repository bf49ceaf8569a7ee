/* The rows and facts of each step. A batch depends only on the seed and the step's number, so a run
 * can go on from anywhere. */
#ifndef THEORY_BATCHES_H
#define THEORY_BATCHES_H

#include "theory/world.h"

typedef struct {
    World *world;
    size_t size;
    uint64_t seed;
    uint64_t per_epoch; /* 1 if every domain fits in one batch */
    uint64_t epoch;     /* that the orders are shuffled for */
    Rows *orders;       /* by domain: its rows, or none if they fit in one batch */
    Index *facts;       /* by predicate: the side's facts, under the rows that bring them */
} Batches;

/* Over the side that the world is turned to. A size of 0 takes all rows at once. */
void batches_init(Batches *batches, World *world, size_t size, uint64_t seed);
void batches_free(Batches *batches);

/* Sets the rows that variables range over. A smaller domain starts again within an epoch. */
void batches_select(Batches *batches, uint64_t step);

/* Adds the numbers of a predicate's facts in the present batch. A fact comes with its first
 * argument that has batches, or else every time. */
void batches_list_facts(const Batches *batches, uint32_t predicate, Rows *facts);

#endif
