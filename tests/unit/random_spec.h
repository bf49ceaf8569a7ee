/* Seeded random specs and traces, for property tests. */
#ifndef TESTS_RANDOM_SPEC_H
#define TESTS_RANDOM_SPEC_H

#include "base/random.h"
#include "logic/spec.h"

typedef struct {
    uint32_t booleans; /* p0, p1, ... */
    uint32_t oneofs;   /* x0, x1, ..., each with the values x0v0, x0v1, ... */
    uint32_t values;   /* the most that a oneof has; the least is 2 */
    uint32_t rules;    /* r0, r1, ... */
    uint32_t size;     /* the most operators in a rule */
    bool future_only;
} SpecShape;

/* A small shape: 1 to 3 rules of up to 8 operators over 1 to 5 variables. */
SpecShape random_shape(Random *random);

/* Release with spec_free. Its text is empty. */
Spec random_spec(Random *random, SpecShape shape);

/* A formula of `size` operators of any kind, over the spec's variables. */
Formula random_formula(Random *random, Spec *spec, uint32_t size, bool future_only);

/* Release with free(trace.values). */
Trace random_trace(Random *random, const Vocabulary *vocabulary, size_t length);

#endif
