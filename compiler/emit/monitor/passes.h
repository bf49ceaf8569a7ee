/* How NAME_run takes a buffer: in passes, each of which carries some of the automata over all the
 * events. A plain table waits for one load per event; each method here shortens that wait. */
#ifndef EMIT_MONITOR_PASSES_H
#define EMIT_MONITOR_PASSES_H

#include "emit/monitor/alphabet.h"

typedef enum {
    PASS_SHIFT,   /* up to 10 states: a class's column is one word, and a step is one shift */
    PASS_NIBBLES, /* up to 16 states: the same, with a rotation and a mask */
    PASS_PAIRS,   /* a table for two events at a time, while it fits the first cache */
    PASS_STREAMS, /* four parts of the buffer at once, three of them from a guessed state */
    PASS_TABLES,  /* many automata side by side in one table */
    PASS_STEPS,   /* no table is small enough: event by event */
} PassKind;

/* But for the last two kinds, a pass over several automata runs their joint automaton, whose
 * states are the tuples of theirs that can occur. */
typedef struct {
    PassKind kind;
    uint32_t first, count; /* the automata that it carries */
    Table table;
    const uint32_t *tuples; /* [joint state][count], in ascending order; NULL if it has none */
    const uint64_t *words;  /* [class], for shifts and nibbles */
    /* Where one load reads whole events: their number, else 0. For several, shifts and nibbles
     * have a word for each letter that they make together. */
    uint32_t stride, stride_letters;
    const uint64_t *stride_words;
    const uint32_t *pairs; /* [class][next class][state], for pairs */
    uint32_t *offsets;     /* [class][state], for streams: the next state's byte in a row */
    uint32_t *settled;     /* [state], for streams: how many of the automata are in a sink */
} Pass;

typedef VEC(Pass) Passes;

void passes_plan(const Dfa *const *automata, uint32_t count, Arena *arena, Passes *passes);

#endif
