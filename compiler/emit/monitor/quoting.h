/* Formulas and terms for comments, as the user wrote them: with `let`s by name. */
#ifndef EMIT_MONITOR_QUOTING_H
#define EMIT_MONITOR_QUOTING_H

#include "base/text.h"
#include "logic/spec.h"

typedef struct {
    const Spec *spec;
    Spec named; /* shares all but a few arrays, in which a `let` is a variable or a signal */
} Quoter;

/* It lasts as long as the arena. */
Quoter quoter_of(const Spec *spec, Arena *arena);
/* These spell out the whole, even if it has a name. A long formula is cut short. */
void quote_formula(Text *out, Quoter *quoter, Formula formula);
void quote_term(Text *out, Quoter *quoter, Expr expr);

#endif
