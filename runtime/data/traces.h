/* Symbolic traces, drawn at random or listed, with the labels that the automaton gives them. */
#ifndef DATA_TRACES_H
#define DATA_TRACES_H

#include "base/random.h"
#include "data/dataset.h"

enum { MAX_LISTED_TRACES = 1000000 };

/* Zero is empty. */
typedef struct {
    VEC(Sequence) sequences;
    Reading *readings; /* [step][trace_width] */
} Traces;

typedef struct {
    const ltlfc_spec *spec;
    uint32_t shortest, longest;
    /* For the symbols of each classifier in turn: a value's relative frequency, or a Boolean's
     * odds of holding. Positive. */
    const double *frequencies;
} TraceSource;

/* Every trace, by length. */
bool traces_list(const TraceSource *source, Traces *traces, Error *error);

/* Lengths are uniform and steps independent, so the labels fall as they may. */
bool traces_draw_uniform(const TraceSource *source, uint32_t count, Random *random, Traces *traces,
                         Error *error);

/* Accepted and rejected in turn. A length is uniform among those that can have the label, and the
 * steps are distributed as above, given the label, however rare that is. */
bool traces_draw_balanced(const TraceSource *source, uint32_t count, Random *random, Traces *traces,
                          Error *error);

void traces_free(Traces *traces);

#endif
