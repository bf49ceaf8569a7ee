/* What one translation may spend. Running out sets `stop`, after which every operation returns at
 * once with a meaningless result: callers check once, when they are done. */
#ifndef TRANSLATE_BUDGET_H
#define TRANSLATE_BUDGET_H

#include "automata/dfa.h"
#include "automata/limits.h"
#include "base/compare.h"
#include "logic/spec.h"

/* A path through every variable, and some obligations below them. */
enum { MAX_RECURSION = MAX_DIAGRAM_DEPTH + 2000 };

typedef enum {
    STOP_NONE,
    STOP_STATES,
    STOP_MEMORY,
    STOP_DEPTH,
    STOP_SYSTEM, /* the allocator refused before the limit did */
} Stop;

/* What is being built. */
typedef struct {
    uint32_t rule;
    bool with_others; /* its product with other rules, not its own automaton */
} Blame;

typedef struct {
    Limits limits;
    size_t bytes;
    uint32_t most_states; /* of any automaton so far */
    uint32_t depth;       /* of recursion */
    Stop stop;
    Blame blame;
} Budget;

/* Returns false, for `return budget_stop(...)`. The first reason stands. */
static inline bool budget_stop(Budget *budget, Stop reason) {
    if (!budget->stop)
        budget->stop = reason;
    return false;
}

static inline void budget_blame(Budget *budget, Blame blame) {
    if (!budget->stop)
        budget->blame = blame;
}

static inline size_t budget_room(const Budget *budget) {
    return (budget->limits.max_memory_mb << 20) - budget->bytes;
}

/* Brackets a recursive step on a diagram. When it fails, there is nothing to leave. */
static inline bool budget_enter(Budget *budget) {
    if (budget->stop || budget->depth == MAX_RECURSION)
        return budget_stop(budget, STOP_DEPTH);
    budget->depth++;
    return true;
}

static inline void budget_leave(Budget *budget) {
    budget->depth--;
}

/* Vectors (see VEC) whose memory is charged to a budget. Those that add say whether they could.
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

/* Appends zeros until there are `size` items or more. */
#define BUDGET_EXTEND(budget, vector, size)                                                 \
    ((size) <= (vector).count ||                                                            \
     (BUDGET_RESERVE(budget, vector, (size) - (vector).count) &&                            \
      ((vector).count = budget_pad((vector).items, (vector).count, (vector).capacity, size, \
                                   sizeof *(vector).items),                                 \
       true)))

/* Gives back the room after the last item. */
#define BUDGET_TRIM(budget, vector)                                                           \
    ((vector).items = budget_trim(budget, (vector).items, &(vector).capacity, (vector).count, \
                                  sizeof *(vector).items))

#define BUDGET_FREE(budget, vector)                                                      \
    (budget_release(budget, (vector).items, (vector).capacity * sizeof *(vector).items), \
     (vector).items = NULL, (vector).count = (vector).capacity = 0)

/* On failure the block and its capacity stay as they were. */
void *budget_grow(Budget *budget, void *block, size_t *capacity, size_t needed, size_t size);
void *budget_zeros(Budget *budget, size_t count, size_t size);
/* Zeroes the items from `count` to a little past `needed`, and returns the new count. */
size_t budget_pad(void *block, size_t count, size_t capacity, size_t needed, size_t size);
void *budget_trim(Budget *budget, void *block, size_t *capacity, size_t count, size_t size);
void budget_release(Budget *budget, void *block, size_t bytes);

typedef VEC(uint32_t) Numbers;

#endif
