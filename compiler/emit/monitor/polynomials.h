/* Boolean functions of a few bits, one in each lane of some words, as polynomials with `and` for
 * times and `xor` for plus. */
#ifndef EMIT_MONITOR_POLYNOMIALS_H
#define EMIT_MONITOR_POLYNOMIALS_H

#include "base/memory.h"

#include <stdint.h>

enum { LANES = 64 };

typedef struct {
    uint32_t output;
    uint32_t factors; /* a set of bits: the planes, then the inputs */
} Term;

typedef struct {
    uint32_t term_count;
    const Term *terms;     /* by output; each output has at least its constant term */
    const uint64_t *masks; /* [letter][term][word] */
} Polynomials;

/* Truth tables, with a row for each value of the factors. */
typedef struct {
    uint32_t letters, outputs, rows, words;
    uint64_t *cells;   /* [letter][output][row][word] */
    uint64_t *defined; /* [row][word]: the lanes in which the row can occur */
} Functions;

Functions functions_create(uint32_t letters, uint32_t outputs, uint32_t factors, uint32_t words);
/* `outputs` is a set of bits. With a row, a lane must define all whose bits are a subset of its. */
void functions_define(Functions *f, uint32_t letter, uint32_t row, uint32_t lane, uint32_t outputs);
/* Consumes the functions. */
Polynomials functions_to_polynomials(Functions *f, Arena *arena);

#endif
