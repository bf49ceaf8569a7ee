/* Crisp questions to a spec's automaton. */
#ifndef DATA_AUTOMATON_H
#define DATA_AUTOMATON_H

#include "data/dataset.h"

/* Whether the spec has symbols to learn, and no more than a Reading holds. */
bool check_symbols(const ltlfc_spec *spec, Error *error);

/* The symbols of all classifiers, in turn, before this one's; with classifier_count, all. */
uint32_t symbols_before(const ltlfc_spec *spec, uint32_t classifier);

static inline const ltlfc_classifier *stream_classifier(const ltlfc_spec *spec, uint32_t stream) {
    return &spec->classifiers[spec->streams[stream].classifier];
}

/* Whether the spec accepts a trace of [length][streams] readings. */
bool trace_accepted(const ltlfc_spec *spec, const Reading *trace, uint32_t length);

/* The length of a shortest trace with this label, or 0 if there is none. */
uint32_t shortest_trace(const ltlfc_automaton *automaton, bool accepted);

/* For each length in 0..longest, whether some trace is rejected and whether some is accepted:
 * [length][2]. Release with free. */
bool *possible_labels(const ltlfc_automaton *automaton, uint32_t longest);

#endif
