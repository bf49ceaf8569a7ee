#ifndef EMIT_THEORY_RULES_H
#define EMIT_THEORY_RULES_H

#include "emit/theory/plan.h"

/* Appends rules.c, and adds to the plan the tables, lists and indexes that it uses. */
void theory_print_rules(Text *out, TheoryPlan *plan, const char *banner);

#endif
