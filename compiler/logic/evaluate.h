/* The meaning of a formula, read straight off its definition: the twin of every automaton.
 * Comparisons read a trace's signals, or if it has none, its derived variables. Windows in time
 * need signals, with a clock that does not run backwards. */
#ifndef LOGIC_EVALUATE_H
#define LOGIC_EVALUATE_H

#include "logic/spec.h"

/* Whether the formula holds at the first step. Nothing holds on the empty trace. */
bool formula_holds(const Spec *spec, Formula formula, const Trace *trace);
/* The same at every step: `holds` has one for each. */
void formula_holds_at_steps(const Spec *spec, Formula formula, const Trace *trace, bool *holds);
bool spec_holds(const Spec *spec, const Trace *trace);
/* Whether all of these rules hold. `verdicts`, unless NULL, gets the answer for each. */
bool rules_hold(const Spec *spec, const Rule *rules, size_t count, const Trace *trace,
                bool *verdicts);

#endif
