/* Boolean functions of finite-domain variables, as diagrams: equal functions are equal references.
 */
#ifndef TRANSLATE_FUNCTIONS_H
#define TRANSLATE_FUNCTIONS_H

#include "translate/unique.h"

typedef struct {
    Diagram condition, then, otherwise, result;
} Choice;

typedef struct {
    Forest forest;
    Unique unique;
    VEC(Choice) cache; /* a power of two; an entry overwrites another with its hash */
} Functions;

static inline Diagram function_branch(Functions *functions, uint32_t level, Diagram low,
                                      Diagram high) {
    return unique_branch(&functions->unique, &functions->forest, level, low, high);
}

/* From the children pushed on the forest. */
static inline Diagram function_finish(Functions *functions, uint32_t level) {
    return unique_finish(&functions->unique, &functions->forest, level);
}

/* If `condition` then `then` else `otherwise`. */
Diagram function_choose(Functions *functions, Diagram condition, Diagram then, Diagram otherwise);

/* A function or its negation, so that negating copies nothing. */
typedef struct {
    Diagram diagram;
    bool negated;
} Signed;

#define SIGNED_FALSE ((Signed){DIAGRAM_FALSE, false})
#define SIGNED_TRUE ((Signed){DIAGRAM_TRUE, false})

static inline Signed signed_flip(Signed f, bool flip) {
    return (Signed){f.diagram, f.negated != flip};
}

static inline Signed signed_not(Signed f) {
    return signed_flip(f, true);
}

/* True where the level has this value. */
Signed signed_literal(Functions *functions, uint32_t level, uint32_t value);
Signed signed_and(Functions *functions, Signed f, Signed g);
Signed signed_or(Functions *functions, Signed f, Signed g);
Signed signed_xor(Functions *functions, Signed f, Signed g);
Diagram signed_diagram(Functions *functions, Signed f);

typedef struct {
    Signed function;
    bool filter; /* it only rules letters out */
    /* Scratch space: */
    uint32_t level, place;
    uint64_t cost;
} Link;

typedef Signed Connective(Functions *functions, Signed f, Signed g);

/* Joins one link or more, which it overwrites, in whatever order is cheap. */
Signed signed_chain(Functions *functions, Connective *join, Link *links, size_t count);

void functions_free(Functions *functions);

#endif
