/* Judges a case by every rule of a spec. Each rule has its own automaton: no product is built. */
#ifndef CHECK_JUDGE_H
#define CHECK_JUDGE_H

#include "check/encoder.h"
#include "check/outcome.h"
#include "translate/translate.h"

typedef struct Judge Judge;

/* `model` is NULL for a spec that came from none. Borrows all three. */
Judge *judge_new(const Spec *spec, const Model *model, Encoder *encoder, Limits limits);
/* Builds the automata, before the first case. A spec's rule gets none if it reads signals or has a
 * large window; check/signals/cases.h then completes its outcomes. */
bool judge_translate(Judge *judge, Error *error);
bool judge_has_automaton(const Judge *judge, size_t rule);

/* A template's, or p in G(p -> ...) where p is about one step. */
Activations judge_activations(const Judge *judge, size_t rule);

/* An outcome per rule, valid until the next call. Unless the case is `open` it has ended, and
 * every verdict is VERDICT_SATISFIED or VERDICT_VIOLATED. */
Outcome *judge_case(Judge *judge, const Case *c, bool open);

/* Why the case that was judged last does not satisfy the rule. This takes a pass over the case. */
Cause judge_cause(Judge *judge, const Case *c, size_t rule);
/* For a rule with no automaton: the event, from 1, that judge_cause is to name. */
void judge_blame(Judge *judge, size_t rule, uint32_t event);

void judge_free(Judge *judge);

#endif
