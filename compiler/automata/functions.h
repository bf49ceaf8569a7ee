/* Boolean functions of finite-domain variables, as diagrams: equal functions are equal references.
 */
#ifndef AUTOMATA_FUNCTIONS_H
#define AUTOMATA_FUNCTIONS_H

#include "automata/forest.h"

typedef struct {
    Diagram condition, then, otherwise, result;
} Choice;

typedef struct {
    Forest forest;
    VEC(Choice) cache; /* a power of two; an entry overwrites another with its hash */
} Functions;

/* True where the level has this value. */
Diagram function_literal(Functions *functions, uint32_t level, uint32_t value);

/* If `condition` then `then` else `otherwise`. */
Diagram function_choose(Functions *functions, Diagram condition, Diagram then, Diagram otherwise);

static inline Diagram function_not(Functions *functions, Diagram f) {
    return function_choose(functions, f, DIAGRAM_FALSE, DIAGRAM_TRUE);
}

static inline Diagram function_and(Functions *functions, Diagram f, Diagram g) {
    return function_choose(functions, f, g, DIAGRAM_FALSE);
}

static inline Diagram function_or(Functions *functions, Diagram f, Diagram g) {
    return function_choose(functions, f, DIAGRAM_TRUE, g);
}

void functions_free(Functions *functions);

#endif
