/* The sums of a check, which every report prints. */
#ifndef CHECK_TALLY_H
#define CHECK_TALLY_H

#include "check/judge.h"
#include "check/signals/rules.h"

enum { VERDICT_COUNT = VERDICT_VIOLATED + 1 };

typedef struct {
    size_t cases[VERDICT_COUNT];
    size_t vacuous; /* of those satisfied, for good or so far: the ones with no activation */
    size_t activations;
    bool counts_activations;
} RuleTally;

typedef struct {
    const Spec *spec;
    const Encoder *encoder;
    Judge *judge;
    const RunRules *failures; /* NULL for a model */
    bool open;
    RuleTally *rules;
    size_t case_count, event_count;
    size_t cases[VERDICT_COUNT];
    size_t violations; /* pairs of a case and a rule */
} Tally;

typedef struct {
    const Case *c;
    const Outcome *outcomes; /* by rule */
    Verdict verdict;         /* the worst of them */
    size_t violations;
    double fitness; /* the share of the rules that are not violated */
} CaseResult;

/* Release with free(tally.rules). */
Tally tally_empty(const Spec *spec, const Encoder *encoder, Judge *judge, bool open);
CaseResult tally_add(Tally *tally, const Case *c, const Outcome *outcomes);
/* The mean over the cases. */
double tally_fitness(const Tally *tally);

static inline bool is_vacuous(const RuleTally *rule, Outcome outcome) {
    return rule->counts_activations & (outcome.activations == 0) &
           (outcome.verdict <= VERDICT_SATISFIED_SO_FAR);
}

/* Cases that have ended have no verdict "so far". */
static inline bool tally_shows(const Tally *tally, Verdict verdict) {
    return tally->open || verdict_is_final(verdict);
}

static inline const char *tally_activity(const Tally *tally, const Event *event) {
    return tally->encoder->needs.activities.list.items[event->activity];
}

#endif
