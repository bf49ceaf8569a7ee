/* From a trace of variables, as automata give them, to one with values for the signals. */
#ifndef ANALYSIS_WITNESS_H
#define ANALYSIS_WITNESS_H

#include "automata/dfa.h"
#include "logic/spec.h"

/* That these rules all hold, or that they do not. */
typedef struct {
    const Rule *rules;
    size_t count;
    bool holds;
} Claim;

/* Gives signals to a trace of which the claims are true, so that they stay true. Its derived
 * variables may change. Thresholds alone can always be met, except a clock's; for other comparisons
 * this is a search, and if it fails the trace is as it was. */
bool find_signal_values(const Spec *spec, const Claim *claims, size_t count, Trace *trace);

/* For when that fails: looks for any trace with signals that the automaton accepts, or rejects. It
 * may not be a shortest, and false proves nothing. The vocabulary has derived variables. */
bool explore_with_signals(const Dfa *dfa, bool accepted, Trace *trace);

/* The comparisons that automata take as unrelated to each other. Ends with NULL. */
const char **list_free_comparisons(Arena *arena, const Vocabulary *vocabulary);

#endif
