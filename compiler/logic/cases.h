/* From a comparison to a formula. Automata can read a comparison of signals, or of `oneof`
 * variables at one step. Any other is split into a case for each value that its variables can give.
 */
#ifndef LOGIC_CASES_H
#define LOGIC_CASES_H

#include "logic/spec.h"

enum { MAX_CASES = 100000 };

/* Fails only if it takes more than MAX_CASES. Follow with spec_derive_variables. */
bool formula_of_comparison(Spec *spec, Expr comparison, Formula *formula);

#endif
