/* Seeded random specs with signals, a clock, windows and patterns, and traces for them. A spec is
 * made as text and then parsed, so `spec.text` shows what failed. */
#ifndef TESTS_RANDOM_TIMED_H
#define TESTS_RANDOM_TIMED_H

#include "base/random.h"
#include "logic/spec.h"

typedef struct {
    uint32_t booleans; /* p0, p1, ...; at least one */
    uint32_t oneofs;   /* n0, n1, ..., each { 0..3 } */
    bool signals;      /* double d0, d1; float f0; int i0, i1 */
    bool clock;        /* time t in ms, and windows in time */
    bool patterns;     /* some rules are `matches` */
    bool past_only;    /* each rule is G of a formula that does not look ahead */
    uint32_t rules;    /* r0, r1, ...; about half are of the form G p */
    uint32_t size;     /* the most operators in a rule */
    uint32_t bound;    /* the most for a window's start, and for its width */
} TimedShape;

/* 1 to 3 rules of up to 5 operators, with bounds up to 6, and any mix of the rest. */
TimedShape random_timed_shape(Random *random);

/* Release with spec_free. */
Spec random_timed_spec(Random *random, TimedShape shape);

/* For any spec. Values often stay as they were, and are mostly small, but include NaN, infinities
 * and the ends of an int. The clock may stand still or leap, and never runs backwards. Derived
 * variables are filled in. Release with trace_free. */
Trace random_timed_trace(Random *random, const Vocabulary *vocabulary, size_t length);

#endif
