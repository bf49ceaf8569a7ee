/* A symmetry gives every state and every node one image: the same decision, about the permuted
 * symbols. Swapping Booleans upsets the order of the tests, so an image need not be a node of the
 * automaton; a child's image comes from fixing one variable in its parent's. */
#include "analysis/symmetry.h"

#include "base/intern.h"

#include <string.h>

#define NO_IMAGE UINT32_MAX

/* What making or finding a node costs beside visiting an edge. */
enum { LOOKUP_STEPS = 4 };

typedef struct {
    uint32_t call;
    Diagram result;
} Memo;

struct Checker {
    Board *board;
    VEC(uint32_t) words; /* the automaton's, then the nodes made for images */
    VEC(Memo) memos;     /* beside each word */
    InternTable nodes;
    uint32_t call;
    VEC(Diagram) children; /* of the nodes being made */
    Diagram *state_images, *node_images;
    VEC(Diagram) pending; /* have an image, which their children do not yet */
};

static uint32_t arity_of(const Checker *checker, uint32_t variable) {
    return checker->board->dfa->vocabulary->variables.items[variable].size;
}

static bool is_node(const void *owner, Diagram known, const void *key) {
    const Checker *checker = owner;
    const uint32_t *other = checker->words.items + diagram_offset(known), *node = key;
    return other[0] == node[0] &&
           memcmp(other + 1, node + 1, arity_of(checker, node[0]) * sizeof *node) == 0;
}

static Diagram intern_node(Checker *checker, const uint32_t *node) {
    uint32_t size = 1 + arity_of(checker, node[0]);
    Diagram fresh = 2 * (uint32_t)checker->words.count;
    InternQuery query = {node, hash_words(node, size), is_node, checker};
    Diagram found = intern_add(&checker->nodes, query, fresh);
    for (uint32_t i = 0; found == fresh && i < size; i++) {
        VEC_PUSH(checker->words, node[i]);
        VEC_PUSH(checker->memos, (Memo){0});
    }
    return found;
}

/* `node` is a variable and then its children. */
static Diagram make_node(Checker *checker, const uint32_t *node) {
    uint32_t alike = 1, arity = arity_of(checker, node[0]);
    while (alike < arity && node[1 + alike] == node[1])
        alike++;
    return alike == arity ? node[1] : intern_node(checker, node);
}

/* Recurses once for each variable at most. */
static Diagram fix_variable(Checker *checker, Diagram diagram, uint32_t variable, uint32_t value) {
    if (diagram_is_leaf(diagram))
        return diagram;
    uint32_t at = diagram_offset(diagram), tested = checker->words.items[at];
    if (tested == variable)
        return checker->words.items[at + 1 + value];
    if (checker->memos.items[at].call == checker->call)
        return checker->memos.items[at].result;
    uint32_t arity = arity_of(checker, tested);
    if (!board_spend(checker->board, (size_t)LOOKUP_STEPS * (1 + arity)))
        return diagram;
    size_t base = checker->children.count;
    VEC_PUSH(checker->children, tested);
    for (uint32_t i = 0; i < arity; i++) {
        Diagram child = fix_variable(checker, checker->words.items[at + 1 + i], variable, value);
        VEC_PUSH(checker->children, child);
    }
    Diagram result = make_node(checker, checker->children.items + base);
    checker->children.count = base;
    checker->memos.items[at] = (Memo){checker->call, result};
    return result;
}

Checker *checker_new(Board *board) {
    const Dfa *dfa = board->dfa;
    Checker *checker = allocate(1, sizeof *checker);
    *checker = (Checker){.board = board,
                         .state_images = allocate(dfa->state_count, sizeof(Diagram)),
                         .node_images = allocate(dfa->word_count, sizeof(Diagram))};
    for (Diagram node = 0; node < diagram_end(dfa); node = diagram_after(dfa, node))
        intern_node(checker, dfa->words + diagram_offset(node));
    return checker;
}

void checker_free(Checker *checker) {
    free(checker->words.items);
    free(checker->memos.items);
    intern_free(&checker->nodes);
    free(checker->children.items);
    free(checker->state_images);
    free(checker->node_images);
    free(checker->pending.items);
    free(checker);
}

static Diagram *image_of(const Checker *checker, Diagram diagram) {
    return diagram_is_leaf(diagram) ? &checker->state_images[diagram_state(diagram)]
                                    : &checker->node_images[diagram_offset(diagram)];
}

static bool pair(Checker *checker, Diagram diagram, Diagram image) {
    const bool *accepting = checker->board->dfa->accepting;
    if (*image_of(checker, diagram) != NO_IMAGE)
        return *image_of(checker, diagram) == image;
    *image_of(checker, diagram) = image;
    VEC_PUSH(checker->pending, diagram);
    if (diagram_is_leaf(diagram) && diagram_is_leaf(image))
        return accepting[diagram_state(diagram)] == accepting[diagram_state(image)];
    return diagram_is_leaf(diagram) == diagram_is_leaf(image);
}

/* NO_IMAGE if the variable has only some of its classifier's symbols, and not this one. */
static uint32_t value_of_point(Board *board, uint32_t variable, uint32_t point) {
    const Variable *owner = &board->dfa->vocabulary->variables.items[variable];
    if (!owner->classes)
        return board->points.items[point].value;
    board_spend(board, owner->size);
    for (uint32_t value = 0; value < owner->size; value++)
        if (board_point(board, variable, value) == point)
            return value;
    return NO_IMAGE;
}

static bool pair_children(Checker *checker, Diagram node, const uint32_t *permutation) {
    Board *board = checker->board;
    uint32_t variable = diagram_variable(board->dfa, node);
    for (uint32_t value = 0; value < arity_of(checker, variable); value++) {
        uint32_t point = board_point(board, variable, value);
        if (point == NO_POINT)
            continue;
        const GroundSymbol *symbol =
            &board->symbols[board->points.items[permutation[point]].symbol];
        uint32_t target = value_of_point(board, variable, permutation[point]);
        if (target == NO_IMAGE)
            return false;
        checker->call++;
        Diagram image = fix_variable(checker, *image_of(checker, node),
                                     symbol->boolean ? symbol->variable : variable, target);
        if (!board_spend(board, 1) || !pair(checker, diagram_child(board->dfa, node, value), image))
            return false;
    }
    return true;
}

bool is_symmetry(Checker *checker, const uint32_t *permutation) {
    const Dfa *dfa = checker->board->dfa;
    const Diagram initial = 1;
    memset(checker->state_images, 0xff, dfa->state_count * sizeof(Diagram));
    memset(checker->node_images, 0xff, dfa->word_count * sizeof(Diagram));
    checker->pending.count = 0;
    bool ok = board_spend(checker->board, checker->board->points.count + dfa->word_count / 8) &&
              pair(checker, initial, initial);
    while (ok && checker->pending.count > 0) {
        Diagram at = checker->pending.items[--checker->pending.count];
        ok = diagram_is_leaf(at) ? pair(checker, dfa->transitions[diagram_state(at)],
                                        dfa->transitions[diagram_state(*image_of(checker, at))])
                                 : pair_children(checker, at, permutation);
    }
    return ok;
}
