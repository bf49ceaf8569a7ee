/* The automaton of a formula in which some subformulas are inputs, which a network computes. Its
 * letter has a bit for each, so it stays small however large the windows and the vocabulary. */
#ifndef EMIT_MONITOR_PART_READER_H
#define EMIT_MONITOR_PART_READER_H

#include "automata/limits.h"
#include "automata/reach.h"
#include "emit/monitor/part/network.h"

enum { MAX_INPUTS = 32, MOST_TRIED_INPUTS = 6 };

/* What the automaton does itself. A condition on one step is always an input. */
typedef struct {
    uint64_t longest_window; /* in steps */
    bool past;
    Limits limits;
    uint32_t most_states;
} Duties;

/* Without states, there is none. */
typedef struct {
    uint32_t input_count;
    uint32_t places[MAX_INPUTS]; /* in the excerpt */
    Formula sources[MAX_INPUTS]; /* in the spec */
    Wire inputs[MAX_INPUTS];
    uint32_t late_inputs; /* a bit for each that is read from the tape */

    uint32_t state_count, start;
    uint32_t *verdicts; /* [state] */
    /* No verdict is more cautious than the formula's, given that the inputs that read other steps
     * can be anything. `whole` says that there are none of those. */
    bool sharp, whole;
    uint32_t *next;         /* [state][letter]; NULL where that would be large, and then: */
    Diagram *roots, *nodes; /* as in a Dfa */
    uint32_t node_words;
    uint32_t open_count; /* set by reader_put_open_first */
} Reader;

/* Of the excerpt's subformula `root`. The rule is named in messages. */
bool reader_build(const Excerpt *excerpt, const Network *network, const Wire *wires, uint32_t root,
                  const Rule *rule, Duties duties, Arena *arena, Reader *reader, Error *error);

uint32_t reader_next(const Reader *reader, uint32_t state, uint32_t letter);
bool reader_has_verdict(const Reader *reader, Verdict verdict);
/* Numbers first the states that a step can lead to and whose verdict is not final. */
void reader_put_open_first(Reader *reader);

/* Room for the tallies of a counter's copies. C has no empty arrays. */
static inline uint32_t reader_slots(const Reader *reader) {
    return reader->open_count > 0 ? reader->open_count : 1;
}

/* Whether a late reader tries every value of the inputs that it lacks, to see if they matter. */
static inline bool reader_looks_past_unknowns(const Reader *reader) {
    return reader->late_inputs && __builtin_popcount(reader->late_inputs) <= MOST_TRIED_INPUTS;
}

static inline bool verdict_accepts(uint32_t verdict) {
    return verdict <= VERDICT_SATISFIED_SO_FAR;
}

#endif
