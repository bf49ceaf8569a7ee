/* Where rules of the form G p failed, as text and as JSON. */
#ifndef CHECK_SIGNALS_FAILURES_H
#define CHECK_SIGNALS_FAILURES_H

#include "base/json.h"
#include "check/signals/rules.h"

/* "step 12 (line 13, t = 1100 ms): speed = 131.5 (was 120.0), brake = false" */
void failure_print(Text *out, const Vocabulary *vocabulary, const RunRule *rule,
                   const Failure *failure);
/* A paragraph for each rule that has failures. */
void failures_print(Text *out, const RunRules *rules);
/* Sets "failures" and "first_failures". */
void failures_add_json(json_t *constraint, const RunRules *rules, size_t number);

#endif
