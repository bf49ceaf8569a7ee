/* What `ltlfc explain` found, and its two ways of saying so. */
#ifndef CLI_EXPLAIN_H
#define CLI_EXPLAIN_H

#include "analysis/explain.h"
#include "analysis/grounding.h"
#include "base/json.h"

/* A question left open: its key in the JSON, and why. */
typedef struct {
    const char *key, *reason;
} Gap;

typedef struct {
    const Spec *spec;
    Explanation explanation;
    Answer valid;
    const char **free_comparisons; /* ends with NULL */
    Grounding grounding;
    const char **formulas; /* of each rule, as understood */
    VEC(Gap) gaps;
    Arena arena;
} Findings;

/* NULL if the question is settled. */
const char *gap_reason(const Findings *findings, const char *key);

void print_findings(const Findings *findings);
void print_findings_as_json(const Findings *findings);

/* Of a list that ends with NULL. */
json_t *strings_json(const char **strings);

#endif
