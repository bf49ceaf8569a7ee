/* A comparison as automata see it: a function of one step's variables. */
#ifndef LOGIC_COMPARISON_H
#define LOGIC_COMPARISON_H

#include "logic/formula.h"
#include "logic/vocabulary.h"

/* Whether an OP_COMPARE holds where its derived variable has this value. */
bool comparison_holds_at_value(const Vocabulary *vocabulary, FormulaNode node, uint32_t value);
/* Whether an OP_COMPARE of either kind holds of a value for each variable. */
bool comparison_holds_of_letter(const Vocabulary *vocabulary, FormulaNode node,
                                const uint32_t *letter);

#endif
