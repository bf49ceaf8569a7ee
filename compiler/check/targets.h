/* The events that could be a constraint's target, indexed so that each activation finds the nearest
 * that suits it without trying them all. */
#ifndef CHECK_TARGETS_H
#define CHECK_TARGETS_H

#include "check/case.h"
#include "logic/model.h"

#define NOWHERE UINT32_MAX

enum { MAX_AXES = 8 };

/* Zero is empty. Its room is kept from one case to the next. */
typedef struct {
    const Case *c;
    const Condition *condition;
    const Window *window;
    bool ahead;
    /* What the tree sorts by: a part of the condition each, or NULL for the time. */
    const Condition *axes[MAX_AXES];
    size_t axis_count;
    VEC(struct Candidate) candidates;   /* by what `same` compares, then as the tree has them */
    VEC(struct Coordinate) coordinates; /* by candidate and axis */
    VEC(struct Range) ranges;           /* by node and axis */
    VEC(uint32_t) newest;               /* by node: the position admitted last, or NOWHERE */
    VEC(uint32_t) slots;                /* in `candidates`, in the order of the case */
    size_t admitted;
} Targets;

/* Whether the condition, which may be NULL, holds of these two events. */
bool condition_holds(const Condition *condition, const Case *c, uint32_t activation,
                     uint32_t target);

/* Takes the events that are this argument of the constraint. */
void targets_gather(Targets *targets, const Constraint *constraint, int argument, const Case *c);
/* Starts a series of searches, all ahead or all back. */
void targets_begin(Targets *targets, bool ahead);
/* The activation's first target from `first` to `last` or, searching back, its last; else NOWHERE.
 * Searches ahead come with `first` falling, and searches back with `last` rising. */
uint32_t targets_find(Targets *targets, uint32_t activation, uint32_t first, uint32_t last);
void targets_free(Targets *targets);

#endif
