/* What one translation may spend. Running out sets `stop`, after which every operation returns at
 * once with a meaningless result: callers check once, when they are done. */
#ifndef AUTOMATA_BUDGET_H
#define AUTOMATA_BUDGET_H

#include "automata/translate.h"

typedef enum {
    STOP_NONE,
    STOP_TURN, /* the work reached the deadline; not a failure */
    STOP_STATES,
    STOP_MEMORY,
    STOP_DEPTH,
    STOP_SYSTEM, /* the allocator refused before the limit did */
} Stop;

typedef struct {
    Limits limits;
    size_t bytes;
    uint64_t work, deadline; /* in diagram nodes visited, so that every run decides alike */
    uint32_t depth;          /* of recursion */
    Stop stop;
} Budget;

/* Returns false, for `return budget_stop(...)`. The first reason stands. */
static inline bool budget_stop(Budget *budget, Stop reason) {
    if (!budget->stop)
        budget->stop = reason;
    return false;
}

/* Brackets a recursive step on a diagram. When it fails, there is nothing to leave. */
static inline bool budget_enter(Budget *budget) {
    if (budget->stop || ++budget->work > budget->deadline)
        return budget_stop(budget, STOP_TURN);
    if (budget->depth == MAX_DIAGRAM_DEPTH)
        return budget_stop(budget, STOP_DEPTH);
    budget->depth++;
    return true;
}

static inline void budget_leave(Budget *budget) {
    budget->depth--;
}

/* Vectors (see VEC) whose memory is charged to a budget. All but the last say whether they could.
 */

/* Makes room for `more` items after the last. */
#define BUDGET_RESERVE(budget, vector, more)                                         \
    ((vector).count + (more) <= (vector).capacity ||                                 \
     ((vector).items = budget_grow(budget, (vector).items, &(vector).capacity,       \
                                   (vector).count + (more), sizeof *(vector).items), \
      (vector).count + (more) <= (vector).capacity))

#define BUDGET_PUSH(budget, vector, ...) \
    (BUDGET_RESERVE(budget, vector, 1) && ((vector).items[(vector).count++] = (__VA_ARGS__), true))

/* Turns an empty vector into `size` zeros. */
#define BUDGET_ZEROS(budget, vector, size)                                \
    ((vector).items = budget_zeros(budget, size, sizeof *(vector).items), \
     (vector).count = (vector).capacity = (vector).items ? (size) : 0, (vector).items != NULL)

#define BUDGET_FREE(budget, vector)                                                      \
    (budget_release(budget, (vector).items, (vector).capacity * sizeof *(vector).items), \
     (vector).items = NULL, (vector).count = (vector).capacity = 0)

/* On failure the block and its capacity stay as they were. */
void *budget_grow(Budget *budget, void *block, size_t *capacity, size_t needed, size_t size);
void *budget_zeros(Budget *budget, size_t count, size_t size);
void budget_release(Budget *budget, void *block, size_t bytes);

typedef VEC(uint32_t) Numbers;

#endif
