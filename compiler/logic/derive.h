/* From a step's signals to the values of the derived variables, which are what automata read. */
#ifndef LOGIC_DERIVE_H
#define LOGIC_DERIVE_H

#include "logic/vocabulary.h"

/* Follows one trace. Start with deriver_new. */
typedef struct {
    const Vocabulary *vocabulary;
    Number *values; /* of every expression, at the latest step */
    Number *earlier, *inputs;
    bool started; /* clear it to begin another trace */
} Deriver;

Deriver deriver_new(const Vocabulary *vocabulary);
/* Reads the signals and the declared variables of `letter`, and fills in its derived ones. */
void deriver_step(Deriver *deriver, const Number *signals, uint32_t *letter);
void deriver_free(Deriver *deriver);

/* Holds the clock where it runs backwards, and fills in the derived variables of every step. */
void trace_derive(const Vocabulary *vocabulary, Trace *trace);

#endif
