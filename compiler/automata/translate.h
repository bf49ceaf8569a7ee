/* From formulas to minimal automata. Past a limit these fail with STATUS_LIMIT. */
#ifndef AUTOMATA_TRANSLATE_H
#define AUTOMATA_TRANSLATE_H

#include "automata/dfa.h"
#include "logic/spec.h"

enum { DEFAULT_MAX_STATES = 4000000, DEFAULT_MAX_MEMORY_MB = 1024 };

/* The most variables that the rules may mention. It bounds recursion over a Dfa's diagrams. */
enum { MAX_DIAGRAM_DEPTH = 10000 };

typedef struct {
    uint64_t max_states; /* of any automaton built on the way */
    uint64_t max_memory_mb;
} Limits;

#define DEFAULT_LIMITS ((Limits){DEFAULT_MAX_STATES, DEFAULT_MAX_MEMORY_MB})

/* The conjunction of `rules`, whose formulas are in the spec's pool; of none, `true`. They need
 * not be the spec's own. A limit's message names the rule that grew and the flag to raise. */
bool translate_rules(const Spec *spec, const Rule *rules, size_t count, Limits limits, Dfa *dfa,
                     Error *error);

static inline bool translate_spec(const Spec *spec, Limits limits, Dfa *dfa, Error *error) {
    return translate_rules(spec, spec->rules.items, spec->rules.count, limits, dfa, error);
}

#endif
