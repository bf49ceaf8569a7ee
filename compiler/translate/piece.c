#include "translate/piece.h"

/* Sizes are states plus nodes. */
enum {
    TINY_SIZE = 500,
    LARGE_SIZE = 2000,
    BATCH_STATES = 24,
};

static uint32_t states_of(const Piece *piece) {
    return automaton_state_count(&piece->automaton);
}

void piece_minimise(Piece *piece) {
    if (piece->minimal)
        return;
    budget_blame(piece->automaton.forest.budget, piece->origin);
    automaton_minimise(&piece->automaton);
    piece->minimal = true;
    piece->minimal_size = piece_size(piece);
}

/* Minimising costs about as much as a product, so a piece that has hardly grown is left as it is.
 */
static void minimise_if_grown(Piece *piece) {
    if (piece_size(piece) < TINY_SIZE || piece_size(piece) > piece->minimal_size * 3 / 2)
        piece_minimise(piece);
}

Piece piece_multiply(Piece left, Piece right, ProductKind kind) {
    minimise_if_grown(&left);
    minimise_if_grown(&right);
    Piece product = {.origin = joint_origin(left.origin, right.origin),
                     .minimal_size = left.minimal_size};
    if (right.minimal_size > left.minimal_size)
        product.minimal_size = right.minimal_size;
    budget_blame(left.automaton.forest.budget, product.origin);
    product.automaton = automaton_product(&left.automaton, &right.automaton, kind);
    automaton_free(&left.automaton);
    automaton_free(&right.automaton);
    return product;
}

/* Every product passes over its operands, so the large ones should take part in few. */
static void put_large_last(Pieces *pieces) {
    Pieces large = {0};
    size_t small = 0;
    for (size_t i = 0; i < pieces->count; i++) {
        if (piece_size(&pieces->items[i]) > LARGE_SIZE)
            VEC_PUSH(large, pieces->items[i]);
        else
            pieces->items[small++] = pieces->items[i];
    }
    for (size_t i = 0; i < large.count; i++)
        pieces->items[small + i] = large.items[i];
    free(large.items);
}

/* Multiplies small neighbours, which saves passes over the whole product. Works from the back,
 * where that is at its largest, and returns the place of the first batch. */
static size_t make_batches(Pieces *pieces, ProductKind kind) {
    Piece *items = pieces->items;
    size_t first = pieces->count - 1;
    for (size_t i = first; i-- > 0;) {
        minimise_if_grown(&items[first]);
        if ((uint64_t)states_of(&items[i]) * states_of(&items[first]) <= BATCH_STATES)
            items[first] = piece_multiply(items[i], items[first], kind);
        else
            items[--first] = items[i];
    }
    return first;
}

Piece pieces_multiply(Pieces *pieces, ProductKind kind) {
    put_large_last(pieces);
    size_t first = make_batches(pieces, kind);
    Piece product = pieces->items[first];
    for (size_t i = first + 1; i < pieces->count; i++)
        product = piece_multiply(product, pieces->items[i], kind);
    free(pieces->items);
    *pieces = (Pieces){0};
    return product;
}
