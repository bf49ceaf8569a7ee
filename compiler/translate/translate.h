/* From formulas to minimal automata. Past a limit these fail with STATUS_LIMIT. */
#ifndef TRANSLATE_TRANSLATE_H
#define TRANSLATE_TRANSLATE_H

#include "automata/dfa.h"
#include "automata/limits.h"
#include "logic/spec.h"

/* The conjunction of `rules`, whose formulas are in the spec's pool; of none, `true`. They need
 * not be the spec's own. A limit's message names the rule that grew, and the flag to raise or the
 * window to shorten. A window in time is refused, with STATUS_INPUT. */
bool translate_rules(const Spec *spec, const Rule *rules, size_t count, Limits limits, Dfa *dfa,
                     Error *error);

static inline bool translate_spec(const Spec *spec, Limits limits, Dfa *dfa, Error *error) {
    return translate_rules(spec, spec->rules.items, spec->rules.count, limits, dfa, error);
}

#endif
