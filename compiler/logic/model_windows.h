/* Declare's time windows as formulas with windows in time, which monitors take. */
#ifndef LOGIC_MODEL_WINDOWS_H
#define LOGIC_MODEL_WINDOWS_H

#include "logic/model.h"

/* False where one activity is both arguments, and the target must be another event than the
 * activation: a window cannot tell the two apart. */
bool window_has_formula(const Constraint *constraint);

/* Adds the signal `time` if any constraint has a window: in ms, unless some window is finer. */
void model_add_clock(const Model *model, Vocabulary *vocabulary);

/* Of a constraint with a window. `a` and `b` are its arguments, with their conditions. */
Formula window_formula(Spec *spec, const Constraint *constraint, Formula a, Formula b);

#endif
