/* The automaton's arithmetic as tables. */
#ifndef LTLFC_CIRCUIT_H
#define LTLFC_CIRCUIT_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    LTLFC_SUM,        /* a + b + ... */
    LTLFC_DOT,        /* a b + c d + ... */
    LTLFC_DIFFERENCE, /* a - b */
    LTLFC_CHOICE      /* a <= b ? c : d */
} ltlfc_operation;

/* A tape refers to slot n as n * LTLFC_SLOT, which an addressing mode can scale to a vector. */
#define LTLFC_SLOT 4

/* Straight-line code over numbered slots: 0 and 1 hold those numbers, the inputs follow, and each
 * instruction fills the next. Instructions come in runs: an operation, the operands that each
 * takes, how many instructions there are, and then their operands. After `length` such words
 * come the slots of the outputs. */
typedef struct {
    uint32_t length;
    const uint32_t *words;
} ltlfc_tape;

/* p is one step's probabilities, q the weight of each state, and d_x the gradient of x. */
typedef struct {
    bool exact; /* else fuzzy */
    uint32_t width, state_count;
    uint32_t slot_count;       /* enough for any of the tapes */
    ltlfc_tape step;           /* q, p         -> next */
    ltlfc_tape step_gradient;  /* q, p, d_next -> d_q, d_p */
    ltlfc_tape judge;          /* q            -> outcome: rejection, acceptance */
    ltlfc_tape judge_gradient; /* q, d_outcome -> d_q */
} ltlfc_circuit;

#endif
