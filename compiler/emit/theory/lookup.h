/* How a loop finds the rows that may pass a guard without trying them all. A lookup only has to
 * leave none out: the guard is tested on whatever it finds. */
#ifndef EMIT_THEORY_LOOKUP_H
#define EMIT_THEORY_LOOKUP_H

#include "logic/knowledge.h"

typedef enum {
    QUANTITY_NONE,
    QUANTITY_NUMBER,  /* some arithmetic */
    QUANTITY_PLACE,   /* a term's row */
    QUANTITY_FEATURE, /* the first number of a term's vector */
} QuantityKind;

typedef struct {
    QuantityKind kind;
    Expr expr;
    const KbTerm *term;
    bool negated;
} Quantity;

enum { MAX_BOUNDS = 8, MAX_BOUND_PARTS = 32 };

/* The key is at most, or at least, the sum of the parts. */
typedef struct {
    bool upper;
    size_t count;
    Quantity parts[MAX_BOUND_PARTS];
} Bound;

/* By facts if it has an atom, else by a key if it has one, else by trying every row. */
typedef struct {
    const KbFormula *atom;  /* of a given predicate, */
    uint32_t known, wanted; /* and two of its arguments */
    Quantity key;           /* reads only this loop */
    size_t bound_count;
    Bound bounds[MAX_BOUNDS];
} Lookup;

/* For one loop of the quantifier, inside the loops `outside`. Gives whether it found a way. */
bool lookup_plan(const KnowledgeBase *kb, const KbFormula *quantifier, KbLoops loop,
                 KbLoops outside, Lookup *lookup);

#endif
