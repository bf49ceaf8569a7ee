/* Guesses at signals that give derived variables the values that are wanted. */
#ifndef ANALYSIS_NUDGE_H
#define ANALYSIS_NUDGE_H

#include "base/random.h"
#include "logic/derive.h"

/* One step's signals, and what comes of them. */
typedef struct {
    const Deriver *deriver; /* has taken the steps before; its `earlier` gets this step's values */
    const Number *earlier;  /* the previous step's signals, or NULL */
    const uint32_t *wanted;
    Number *signals, *saved; /* the second is room for as many */
    uint32_t *letter;
    size_t wrong; /* variables that are not as wanted */
} Guess;

/* From the previous step's signals, and the wanted intervals. */
void guess_begin(Guess *guess);
/* Changes one signal to bring a wrong variable nearer to right. A change for the worse is mostly
 * undone. Where none is wrong, it moves a signal that some comparison reads. */
void guess_again(Guess *guess, Random *random);

#endif
