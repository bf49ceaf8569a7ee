/* The code of its own that a rule has, where one automaton of the whole rule is not the way: for
 * its verdict, to count its failures, or both. A conjunction has a part for each conjunct. */
#ifndef EMIT_MONITOR_PART_PART_H
#define EMIT_MONITOR_PART_PART_H

#include "emit/monitor/part/reader.h"

enum { LONGEST_UNROLLED_WINDOW = 16 }; /* in steps */
#define NO_TALLY UINT32_MAX

/* How the steps are found at which the `p` of `G p` fails. */
typedef enum {
    COUNTING_NONE,
    COUNTING_INVARIANT, /* p looks only back */
    COUNTING_DEADLINE, /* p has one window ahead: a ring or a queue holds the steps that await it */
    COUNTING_INSTANCES, /* a copy of p's automaton starts at each step; a tally for each state */
} Counting;

typedef struct {
    Wire window;   /* the until; negated if it is what must not happen */
    Wire asked;    /* p at this step waits for the window */
    bool once;     /* the formula is p itself, read at the first step only */
    uint32_t size; /* of the ring in bits, or of the queue */
} Deadline;

typedef struct {
    uint32_t rule;
    Formula formula;
    Network network;

    bool judges; /* it gives a verdict: `judge`'s, or if there is none, that of the counting */
    bool exact;  /* that verdict is the minimal automaton's at every step */
    Reader judge;
    const uint32_t *waiting; /* [state], for a judge on the tape: see waiting.h */
    bool depends;            /* some of those are VERDICT_DEPENDS */
    bool peeks;              /* and the tape is short enough to play to its end at each step */

    Counting counting;
    Wire holds; /* p, for an invariant; for a deadline, p if the window turns out well */
    Deadline deadline;
    Reader counter;

    /* The plan sets these. */
    uint32_t tally; /* its place among the monitor's tallies, or NO_TALLY */
    bool is_told;   /* NAME_failures gives that tally */
} Part;

typedef struct {
    const char *const *names; /* the `let` of each of the spec's formulas, or NULL */
    Limits limits;
    uint32_t capacity;
    bool judge;
    bool count, count_at_end; /* the second: also failures that only the trace's end brings */
} PartRequest;

/* For the excerpt's formula: the rule's, or one of its conjuncts. A part that was only to count may
 * find nothing to do. The caller frees the part even on failure. */
bool part_plan(const Excerpt *excerpt, uint32_t rule, PartRequest request, Arena *arena, Part *part,
               Error *error);
void part_free(Part *part);

/* Whether its verdict may reject a trace that would be accepted. */
static inline bool part_is_unsure(const Part *part) {
    return part->depends && !part->peeks;
}

/* How many of the latest events decide the state of a part that only counts, while nothing fails;
 * UNBOUNDED if no number does. */
uint64_t part_memory(const Part *part);
/* Whether any gate that it uses looks back. */
bool part_looks_back(const Part *part);
/* Whether a window in time can hold more than there is room for: so that the part must stop, or so
 * that only its deadline's queue loses requests. */
bool part_may_stop(const Part *part);
bool part_has_queue(const Part *part);
/* Whether it takes no more events once its verdict is final, which spares it a needless overflow.
 */
static inline bool part_may_rest(const Part *part) {
    return part_may_stop(part) && part->counting == COUNTING_NONE;
}

#endif
