/* A partition of states into blocks that only ever split. The largest part of a block keeps its
 * number, so a state changes block at most log n times (Hopcroft's argument). */
#ifndef TRANSLATE_PARTITION_H
#define TRANSLATE_PARTITION_H

#include "translate/budget.h"

/* The members start .. end - 1, of which the first `marked` are marked. */
typedef struct {
    uint32_t start, end, marked;
} Block;

typedef struct {
    uint32_t key;
    uint32_t size, next;
} Group;

typedef struct {
    Budget *budget;
    Numbers members;            /* the states, block by block */
    Numbers place_of, block_of; /* by state */
    VEC(Block) blocks;
    Numbers touched; /* the blocks with a mark */
    Numbers moved;   /* the states that changed block in the last split */
    /* Scratch space for splitting one block: */
    VEC(Group) groups;
    Numbers slots, group_of, unsorted;
} Partition;

/* One block of all the states. */
bool partition_init(Partition *partition, Budget *budget, uint32_t state_count);

static inline bool partition_is_alone(const Partition *partition, uint32_t state) {
    const Block *block = &partition->blocks.items[partition->block_of.items[state]];
    return block->end - block->start == 1;
}

/* At most once for each state between splits. States that are alone are passed over. */
void partition_mark(Partition *partition, uint32_t state);
void partition_mark_all(Partition *partition);

typedef uint32_t StateKey(void *context, uint32_t state);

/* Parts the marked states from the unmarked, and from each other by their keys. Clears the marks.
 */
void partition_split(Partition *partition, StateKey *key, void *context);
void partition_free(Partition *partition);

#endif
