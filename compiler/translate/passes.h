/* Translation's passes, in order. */
#ifndef TRANSLATE_PASSES_H
#define TRANSLATE_PASSES_H

#include "translate/dump.h"
#include "translate/lower.h"

typedef struct {
    const Spec *spec;
    const Rule *rules;
    size_t count;
    const Scale *scale; /* NULL for the rules as they are */
    Dump dump;
} Job;

/* The job's minimal automaton, unless the budget stops. */
Dfa run_passes(Job job, Budget *budget);

/* As translate_rules, which it serves. */
bool translate_job(Job job, Limits limits, Dfa *dfa, Error *error);

#endif
