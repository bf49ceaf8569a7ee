#ifndef EMIT_THEORY_DATA_H
#define EMIT_THEORY_DATA_H

#include "emit/theory/plan.h"

/* Each appends a whole file: atoms.h, and once the rules are printed, main.c. */
void theory_print_atoms(Text *out, const TheoryPlan *plan, const char *banner);
void theory_print_main(Text *out, TheoryPlan *plan, const char *banner, const char *name);

#endif
