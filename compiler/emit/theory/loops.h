/* A quantifier's loops, with each condition tested as soon as its variables have values.
 *
 * Where fixed conditions narrow some loops down, one function lists the tuples that pass, each time
 * that the rows change. Every pass then runs through that list, and so costs what the instances do.
 */
#ifndef EMIT_THEORY_LOOPS_H
#define EMIT_THEORY_LOOPS_H

#include "emit/theory/formulas.h"

/* Prints the listing function of a quantifier that needs one, and notes it in `function`. */
void loops_print_list(Printer *p, Function *function);

typedef struct {
    bool collecting; /* a condition that training changes is then needed, not tested */
    void (*print)(Printer *p, Text *out, int depth, const void *context);
    const void *context;
} Instance;

/* The loops of `function`, which may have none, round the code for one instance. */
void loops_print(Printer *p, Text *out, const Function *function, Instance instance);

/* A function's statements and closing brace. Casts to void the parameters that they do not use. */
void loops_close_function(Printer *p, KbLoops parameters, Text *statements);

#endif
