/* Crisp questions to a spec's automaton. */
#ifndef DATA_AUTOMATON_H
#define DATA_AUTOMATON_H

#include "data/dataset.h"

/* Whether the spec has symbols to learn. */
bool check_symbols(const ltlfc_spec *spec, Error *error);

/* The symbols of all classifiers, in turn, before this one's; with classifier_count, all. */
uint32_t symbols_before(const ltlfc_spec *spec, uint32_t classifier);

static inline const ltlfc_classifier *stream_classifier(const ltlfc_spec *spec, uint32_t stream) {
    return &spec->classifiers[spec->streams[stream].classifier];
}

/* The symbol for a value of a `oneof` stream's variable; they differ only under `like`. */
uint32_t stream_symbol(const ltlfc_spec *spec, uint32_t stream, uint32_t value);

/* What a stream shows in a step whose variables have these values. */
Reading stream_reading(const ltlfc_spec *spec, uint32_t stream, const uint32_t *values);

/* The state after a step with these values of the variables. */
uint32_t automaton_step(const ltlfc_automaton *automaton, uint32_t state, const uint32_t *values);

/* The cells in a step of a trace: for each stream its variable's value or its Booleans' bits, and
 * then for each given its value. */
static inline size_t trace_width(const ltlfc_spec *spec) {
    return (size_t)spec->stream_count + spec->given_count;
}

/* A stream's cell, from a reading that it can have. */
Reading stream_cell(const ltlfc_spec *spec, uint32_t stream, Reading reading);

/* NO_LABEL if the spec accepts the trace. Else the step after which it rejects whatever follows,
 * or failing that, the length. */
uint32_t trace_lost_at(const ltlfc_spec *spec, const Reading *trace, uint32_t length);

static inline bool trace_accepted(const ltlfc_spec *spec, const Reading *trace, uint32_t length) {
    return trace_lost_at(spec, trace, length) == NO_LABEL;
}

/* The length of a shortest trace with this label, or 0 if there is none. */
uint32_t shortest_trace(const ltlfc_automaton *automaton, bool accepted);

/* For each length in 0..longest, whether some trace is rejected and whether some is accepted:
 * [length][2]. Release with free. */
bool *possible_labels(const ltlfc_automaton *automaton, uint32_t longest);

/* The first step whose mark no reading of the images can bring about under the sequence's givens.
 * If there is none: its length where that is so of its label, else NO_LABEL. */
uint32_t first_impossible_step(const ltlfc_spec *spec, const Dataset *data, Sequence sequence);

#endif
