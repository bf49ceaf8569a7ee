/* What translation has in hand between its passes, as text for someone who studies it. */
#ifndef TRANSLATE_DUMP_H
#define TRANSLATE_DUMP_H

#include "translate/schedule.h"

#include <stdio.h>

/* In the order in which they are reached. The last is the emitter's. */
typedef enum { STAGE_FORMULA, STAGE_TERMS, STAGE_FACTORS, STAGE_DFA, STAGE_PLAN } Stage;

/* Ends with NULL. */
extern const char *const STAGE_NAMES[];

/* Zero dumps nothing. */
typedef struct {
    FILE *file;
    uint32_t stages; /* a bit for each */
} Dump;

/* Each of these does nothing unless its stage is wanted. The first prints the stage's heading. */
bool dump_begin(Dump dump, Stage stage);
void dump_formulas(Dump dump, const Spec *spec, const Rule *rules, size_t count);
void dump_terms(Dump dump, const Terms *terms);
void dump_factors(Dump dump, const Factors *factors, const Rule *rules);
void dump_dfa(Dump dump, const Dfa *dfa);

#endif
