/* The subformulas of a term, and the levels of the diagrams that unfold them. From the root down:
 *
 *   letters      the variables at the step being read
 *   selectors    one for each past operator, to pack what it remembers into a state
 *   end          whether the trace ends after this step
 *   obligations  whether a temporal subformula holds at the next step, then the variables there */
#ifndef TRANSLATE_CLOSURE_H
#define TRANSLATE_CLOSURE_H

#include "translate/order.h"

typedef struct {
    FormulaNode node; /* with operands that are terms over the parts */
    bool owed;        /* some state may ask whether it holds at the next step */
    bool current;     /* its value at this step is needed */
    bool has_past, timeless;
    bool inner;          /* it serves only as a link in a chain of & or of xor */
    Term definition;     /* of an OP_RECURSIVE */
    uint32_t letter;     /* an atom's level at this step */
    uint32_t obligation; /* its level at the next */
} Part;

typedef struct {
    VEC(Part) parts; /* operands first */
    Term root;
    Numbers pasts;    /* the parts that are past operators */
    Numbers arities;  /* by level */
    Numbers meanings; /* by level: a letter's level in the Order, or a part with that obligation */
    uint32_t first_selector, end;
} Closure;

static inline const Part *closure_part(const Closure *closure, Term term) {
    return &closure->parts.items[term_index(term)];
}

Closure closure_of(Terms *terms, const Order *order, Term root);
void closure_free(Budget *budget, Closure *closure);

#endif
