/* Bit-slicing: 64 small automata step at once, one in each lane of a few words.
 *
 * A rule's state is a number of a few bits, and bit k of all the rules lies in plane k. The next
 * value of a plane is a polynomial (with `and` for times, `xor` for plus) in the planes and in a
 * few input bits. Its coefficients are masks, looked up by the part of the event that most rules
 * read: the key. The input bits carry what else each rule reads. */
#ifndef EMIT_MONITOR_SLICES_H
#define EMIT_MONITOR_SLICES_H

#include "emit/monitor/alphabet.h"
#include "emit/monitor/polynomials.h"

enum { MAX_PLANES = 4 };
#define NOT_SLICED UINT32_MAX

/* Sets an input in some lanes when a variable has a value. */
typedef struct {
    uint32_t input, word, variable, value;
    uint64_t lanes;
} Feed;

enum { OUTPUT_REJECTS, OUTPUT_UNSETTLED, VERDICT_OUTPUTS };

/* Words of one shape. Every rule starts in the state 0, and a spare lane is satisfied. */
typedef struct {
    uint32_t planes, inputs, word_count, rule_count;
    uint32_t first_word;  /* among the words of all banks */
    uint32_t first_plane; /* where its [plane][word] lie among the bits of all banks */
    Polynomials next;     /* an output for each plane, by the key's letter */
    Polynomials verdict;  /* the VERDICT_OUTPUTS, for one letter */
    size_t feed_count;
    const Feed *feeds; /* by input, then by word */
} Bank;

typedef struct {
    Digits key;
    uint32_t bank_count, word_count, plane_count;
    const Bank *banks;
} Slices;

/* Slices the automata that have states, and few enough. Stores each one's lane, counted across all
 * words, or NOT_SLICED. A sliced rule does not tell the empty trace from others: its monitor must.
 */
void slices_plan(const Dfa *automata, size_t count, Arena *arena, Slices *slices, uint32_t *lanes);
/* Between a sliced automaton's states and the numbers that its lane holds. */
uint32_t slices_code(const Dfa *dfa, uint32_t state);
uint32_t slices_state(const Dfa *dfa, uint32_t code);

#endif
