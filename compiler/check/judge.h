/* Judges a case by every rule of a spec. Each rule has its own automaton: no product is built. */
#ifndef CHECK_JUDGE_H
#define CHECK_JUDGE_H

#include "check/encoder.h"
#include "check/outcome.h"
#include "translate/translate.h"

typedef struct Judge Judge;

/* `model` is NULL for a spec that came from none. Borrows all three; NULL on failure. */
Judge *judge_create(const Spec *spec, const Model *model, Encoder *encoder, Limits limits,
                    Error *error);

/* Whether the rule has activations: a template's, or p in G(p -> ...) where p is about one step. */
bool judge_counts_activations(const Judge *judge, size_t rule);

/* An outcome per rule, valid until the next call. Unless the case is `open` it has ended, and
 * every verdict is VERDICT_SATISFIED or VERDICT_VIOLATED. */
const Outcome *judge_case(Judge *judge, const Case *c, bool open);

/* Why the case that was judged last does not satisfy the rule. This takes a pass over the case. */
Cause judge_cause(Judge *judge, const Case *c, size_t rule);

void judge_free(Judge *judge);

#endif
