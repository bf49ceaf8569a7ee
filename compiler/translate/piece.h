/* The automaton of a part of a spec. Pieces are minimised only when that is likely to pay, and tell
 * the budget which rule to blame if it runs out on them. */
#ifndef TRANSLATE_PIECE_H
#define TRANSLATE_PIECE_H

#include "translate/automaton.h"

typedef struct {
    Automaton automaton;
    Blame origin;
    bool minimal;
    size_t minimal_size; /* of itself, or of its largest operand, when that was last minimised */
} Piece;

typedef VEC(Piece) Pieces;

static inline size_t piece_size(const Piece *piece) {
    return automaton_item_count(&piece->automaton);
}

/* Of a product: the later rule, which is the one that made it grow. */
static inline Blame joint_origin(Blame left, Blame right) {
    return (Blame){right.rule, left.with_others || right.with_others || left.rule != right.rule};
}

void piece_minimise(Piece *piece);

/* Frees both operands. */
Piece piece_multiply(Piece left, Piece right, ProductKind kind);

/* Of one piece or more, in about their order. Frees them and the list. */
Piece pieces_multiply(Pieces *pieces, ProductKind kind);

#endif
