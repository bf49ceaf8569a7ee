/* A Declare model: constraints with their conditions and time windows, and its spec. */
#ifndef LOGIC_MODEL_H
#define LOGIC_MODEL_H

#include "logic/condition.h"
#include "logic/declare.h"
#include "logic/spec.h"

enum { MAX_ACTIVITY_BYTES = 1000 };

/* In microseconds, with both ends included. */
typedef struct {
    int64_t least, most;
} Window;

typedef struct {
    const char *name; /* its line, without empty fields at the end */
    uint32_t line;
    DeclareKind kind;
    uint32_t activities[2]; /* a and b; a twice if the template takes one */
    /* Further activities that count as a, and as b. */
    struct {
        size_t count;
        const uint32_t *activities;
    } alternatives[2];
    bool strict;                    /* an event is not its own target */
    const Condition *conditions[2]; /* by Role; NULL where there is none */
    /* Between activation and target; for a template with neither, since the case's first event. */
    const Window *window;
} Constraint;

/* Zero is empty. */
typedef struct {
    Names activities, attributes;
    VEC(Constraint) constraints;
    bool dialect_is_known; /* from the user, or from the format */
    Arena arena;
} Model;

/* Whether the activity is the constraint's argument 0 or 1. */
static inline bool constraint_names(const Constraint *constraint, int argument, uint32_t activity) {
    for (size_t i = 0; i < constraint->alternatives[argument].count; i++)
        if (constraint->alternatives[argument].activities[i] == activity)
            return true;
    return constraint->activities[argument] == activity;
}

/* Whether it relates an activation to its target by data. */
bool constraint_pairs_data(const Constraint *constraint);
/* Whether it relates an activation to its target by time or data, which no finite automaton can. */
bool constraint_pairs_events(const Constraint *constraint);

typedef enum {
    WORLD_OPEN,   /* any other activity may occur, and conditions are Booleans */
    WORLD_TIMED,  /* monitoring: the same, and time windows are in the formulas */
    WORLD_CLOSED, /* training: only the model's activities, and no conditions */
} World;

/* What one of the spec's Booleans says of the events of one activity. */
typedef struct {
    uint32_t activity, variable;
    const Comparison *comparison; /* or else: */
    const Window *since_start;
} EventTest;

typedef VEC(EventTest) EventTests;

/* Fills in an empty spec with a rule per constraint. Variable 0 is the activity; no rule depends on
 * a Boolean at an activity for which it has no test. The rule of a constraint that pairs events
 * leaves out its target condition and window, except in WORLD_TIMED. The tests borrow from the
 * model; the spec does not.
 */
void model_to_spec(const Model *model, World world, Spec *spec, EventTests *tests);

/* Time windows as formulas, for WORLD_TIMED: model_windows.c. */

/* False where one activity is both arguments, and the target must be another event than the
 * activation: a window cannot tell the two apart. */
bool window_has_formula(const Constraint *constraint);

/* Adds the signal `time` if any constraint has a window: in ms, unless some window is finer. */
void model_add_clock(const Model *model, Vocabulary *vocabulary);

/* Of a constraint with a window. `a` and `b` are its arguments, with their conditions. */
Formula window_formula(Spec *spec, const Constraint *constraint, Formula a, Formula b);

void declare_model_free(Model *model);

#endif
