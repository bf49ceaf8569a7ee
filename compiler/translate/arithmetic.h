/* Comparisons as decision diagrams. A term is a diagram with numbers at its leaves, and an
 * operation combines two of them node by node, so the work follows the distinct partial results and
 * not the combinations of the variables' values. */
#ifndef TRANSLATE_ARITHMETIC_H
#define TRANSLATE_ARITHMETIC_H

#include "translate/functions.h"

/* Of an OP_COMPARE. `levels` maps each variable that it reads, paired with 0, to its level. */
Diagram function_of_comparison(Functions *functions, const Vocabulary *vocabulary,
                               const PairMap *levels, FormulaNode comparison);

#endif
