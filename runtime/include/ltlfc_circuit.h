/* The automaton and its arithmetic, as tables. */
#ifndef LTLFC_CIRCUIT_H
#define LTLFC_CIRCUIT_H

#include <stdbool.h>
#include <stddef.h>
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
    uint32_t slot_count, length;
    uint32_t inner_length; /* the runs after this many words fill no operand of another */
    const uint32_t *words;
} ltlfc_tape;

/* q is the weight of each state, p that of each value of each variable in turn, and d_x the
 * gradient of x. The exact step has only sums and dots, and each of its paths from a q to an output
 * takes one p of every variable. */
typedef struct {
    bool exact; /* else fuzzy */
    uint32_t weight_count, state_count;
    uint32_t slot_count;       /* enough for any of the tapes */
    ltlfc_tape step;           /* q, p         -> next */
    ltlfc_tape step_gradient;  /* q, p, d_next -> d_q, d_p */
    ltlfc_tape judge;          /* q            -> outcome: rejection, acceptance */
    ltlfc_tape judge_gradient; /* q, d_outcome -> d_q */
} ltlfc_circuit;

/* The circuit as code for one instruction set. The arguments are arrays of its vectors. */
typedef struct {
    size_t lane_count;
    void (*step)(const void *q, const void *p, void *next);
    /* Turns d from the gradient of `next` into that of q. */
    void (*step_gradient)(const void *q, const void *p, void *d, void *d_p);
    void (*judge)(const void *q, void *outcome);
    void (*judge_gradient)(const void *q, const void *d_outcome, void *d); /* adds to d */
    /* The first two again, where q and next have exponents, and d is the gradient of their
     * mantissas. The gradient finds `next` after q. NULL in a fuzzy circuit. */
    void (*rescaled_step)(const void *q, const void *p, void *next);
    void (*rescaled_gradient)(const void *q, const void *p, void *d, void *d_p);
} ltlfc_routines;

typedef struct {
    bool boolean;
    uint32_t size;   /* of the domain; a Boolean's values are 0 and 1 */
    uint32_t column; /* of value 0, the others following; a Boolean has one, for true */
    bool given;      /* known, not learned, so that `stay` does not apply to it */
} ltlfc_variable;

typedef struct {
    uint32_t from, to;
    const char *guard;
} ltlfc_edge;

/* The minimal automaton. State 0 is initial. Each state's transition is a decision diagram: an odd
 * reference r is the state r / 2; an even one is the node at words[r / 2], which holds a variable
 * and then a reference for each of its values. Children come before their parents. */
typedef struct {
    uint32_t variable_count, state_count, word_count;
    uint32_t width; /* columns in one step's probabilities */
    const ltlfc_variable *variables;
    const uint8_t *accepting;
    const uint32_t *transitions;
    const uint32_t *words;
    uint32_t edge_count; /* edges are for drawing; 0 when there are too many to draw */
    const ltlfc_edge *edges;
    const ltlfc_circuit *circuit;
    /* For the baseline, AVX2 and AVX-512. Where one is NULL, the tapes are interpreted. */
    const ltlfc_routines *routines[3];
} ltlfc_automaton;

#endif
