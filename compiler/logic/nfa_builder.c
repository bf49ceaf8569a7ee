#include "logic/nfa_builder.h"

#include "base/tuples.h"

static bool has_room(const PatternBuilder *builder) {
    return builder->parts <= MAX_NFA_PARTS;
}

static void add_move(PatternBuilder *builder, Pattern *pattern, Move move) {
    Moves *moves = move.from ? &pattern->later : &pattern->first;
    builder->parts++;
    VEC_PUSH(*moves, move);
}

static Formula both_guards(PatternBuilder *builder, Formula a, Formula b) {
    if (a == b || formula_node(builder->pool, a).op == OP_TRUE)
        return b;
    return formula_node(builder->pool, b).op == OP_TRUE
               ? a
               : formula_binary(builder->pool, OP_AND, a, b);
}

Pattern pattern_step(PatternBuilder *builder, Formula guard) {
    Pattern pattern = {.state_count = 2};
    add_move(builder, &pattern, (Move){0, 1, guard});
    VEC_PUSH(pattern.finals, 1);
    return pattern;
}

void pattern_free(Pattern *pattern) {
    free(pattern->first.items);
    free(pattern->later.items);
    free(pattern->finals.items);
    *pattern = (Pattern){0};
}

/* Gives `a` a copy of all of `b` but its start. Returns what that adds to b's numbers. */
static uint32_t adopt(PatternBuilder *builder, Pattern *a, const Pattern *b) {
    uint32_t shift = a->state_count - 1;
    a->state_count += b->state_count - 1;
    builder->parts += b->state_count;
    for (size_t i = 0; i < b->later.count; i++) {
        Move move = b->later.items[i];
        add_move(builder, a, (Move){move.from + shift, move.to + shift, move.guard});
    }
    return shift;
}

/* Lets a state of `a` go on as the adopted `b` starts. */
static void go_on(PatternBuilder *builder, Pattern *a, uint32_t from, const Pattern *b,
                  uint32_t shift) {
    for (size_t i = 0; i < b->first.count && has_room(builder); i++)
        add_move(builder, a, (Move){from, b->first.items[i].to + shift, b->first.items[i].guard});
}

static void adopt_finals(Pattern *a, const Pattern *b, uint32_t shift) {
    for (size_t i = 0; i < b->finals.count; i++)
        VEC_PUSH(a->finals, b->finals.items[i] + shift);
}

static uint32_t append(PatternBuilder *builder, Pattern *a, const Pattern *b) {
    uint32_t shift = adopt(builder, a, b);
    for (size_t i = 0; i < a->finals.count; i++)
        go_on(builder, a, a->finals.items[i], b, shift);
    if (a->takes_empty)
        go_on(builder, a, 0, b, shift);
    if (!b->takes_empty)
        a->finals.count = 0;
    a->takes_empty &= b->takes_empty;
    adopt_finals(a, b, shift);
    return shift;
}

void pattern_then(PatternBuilder *builder, Pattern *a, Pattern *b) {
    append(builder, a, b);
    pattern_free(b);
}

void pattern_either(PatternBuilder *builder, Pattern *a, Pattern *b) {
    uint32_t shift = adopt(builder, a, b);
    go_on(builder, a, 0, b, shift);
    a->takes_empty |= b->takes_empty;
    adopt_finals(a, b, shift);
    pattern_free(b);
}

/* In the arena. */
static bool *accepting_states(Arena *arena, const Pattern *pattern) {
    bool *accepting = arena_allocate(arena, pattern->state_count, sizeof *accepting);
    accepting[0] = pattern->takes_empty;
    for (size_t i = 0; i < pattern->finals.count; i++)
        accepting[pattern->finals.items[i]] = true;
    return accepting;
}

void pattern_overlap(PatternBuilder *builder, Pattern *a, Pattern *b) {
    Arena arena = {0};
    Nfa left = nfa_of_pattern(&arena, a);
    builder->parts += nfa_edge_count(&left);
    uint32_t shift = adopt(builder, a, b);
    for (uint32_t from = 0; from < left.state_count; from++)
        for (uint32_t i = left.first_edge[from]; i < left.first_edge[from + 1]; i++)
            for (size_t j = 0;
                 left.accepting[left.edges[i].to] && j < b->first.count && has_room(builder); j++)
                add_move(
                    builder, a,
                    (Move){from, b->first.items[j].to + shift,
                           both_guards(builder, left.edges[i].guard, b->first.items[j].guard)});
    a->takes_empty = false;
    a->finals.count = 0;
    adopt_finals(a, b, shift);
    arena_free(&arena);
    pattern_free(b);
}

/* Leaves `a` and `b` as they are. */
static Pattern product(PatternBuilder *builder, const Pattern *a, const Pattern *b) {
    Arena arena = {0};
    Nfa left = nfa_of_pattern(&arena, a), right = nfa_of_pattern(&arena, b);
    builder->parts += nfa_edge_count(&left) + nfa_edge_count(&right);
    Pattern both = {.takes_empty = a->takes_empty && b->takes_empty};
    Tuples pairs = {.width = 2};
    tuples_intern(&pairs, (uint32_t[]){0, 0});
    for (uint32_t from = 0; from < pairs.count && has_room(builder); from++) {
        uint32_t x = tuples_at(&pairs, from)[0], y = tuples_at(&pairs, from)[1];
        if (from > 0 && left.accepting[x] && right.accepting[y])
            VEC_PUSH(both.finals, from);
        for (uint32_t i = left.first_edge[x]; i < left.first_edge[x + 1]; i++) {
            for (uint32_t j = right.first_edge[y]; j < right.first_edge[y + 1] && has_room(builder);
                 j++) {
                NfaEdge p = left.edges[i], q = right.edges[j];
                add_move(builder, &both,
                         (Move){from, tuples_intern(&pairs, (uint32_t[]){p.to, q.to}),
                                both_guards(builder, p.guard, q.guard)});
            }
        }
    }
    both.state_count = pairs.count;
    tuples_free(&pairs);
    arena_free(&arena);
    return both;
}

static void replace(Pattern *a, Pattern *b, Pattern result) {
    pattern_free(a);
    pattern_free(b);
    *a = result;
}

void pattern_both(PatternBuilder *builder, Pattern *a, Pattern *b) {
    replace(a, b, product(builder, a, b));
}

/* `whole` && (`start` ; true[*]). */
static Pattern starting_with(PatternBuilder *builder, const Pattern *whole, const Pattern *start) {
    Pattern padded = {.state_count = 1, .takes_empty = true};
    Pattern rest = pattern_step(builder, formula_constant(builder->pool, OP_TRUE));
    pattern_repeat(builder, &rest, 0, UNBOUNDED);
    append(builder, &padded, start);
    pattern_then(builder, &padded, &rest);
    Pattern result = product(builder, whole, &padded);
    pattern_free(&padded);
    return result;
}

void pattern_both_start(PatternBuilder *builder, Pattern *a, Pattern *b) {
    Pattern one = starting_with(builder, a, b), other = starting_with(builder, b, a);
    pattern_either(builder, &one, &other);
    replace(a, b, one);
}

/* A chain of copies. Empty rounds count for nothing, so each copy links to the next one only. */
void pattern_repeat(PatternBuilder *builder, Pattern *a, uint64_t from, uint64_t to) {
    from = a->takes_empty ? 0 : from;
    a->takes_empty = false;
    uint64_t copies = to != UNBOUNDED ? to : from > 0 ? from : 1;
    Pattern chain = {.state_count = 1, .takes_empty = true}, ends = {0};
    uint32_t shift = 0;
    for (uint64_t count = 1; count <= copies && has_room(builder); count++) {
        shift = append(builder, &chain, a);
        if (count >= from)
            adopt_finals(&ends, a, shift);
    }
    for (size_t i = 0; to == UNBOUNDED && i < chain.finals.count; i++)
        go_on(builder, &chain, chain.finals.items[i], a, shift);
    chain.takes_empty = from == 0;
    chain.finals.count = 0;
    adopt_finals(&chain, &ends, 0);
    replace(a, &ends, chain);
}

Nfa nfa_of_moves(Arena *arena, uint32_t state_count, const bool *accepting, const Moves *moves) {
    uint32_t *first_edge = arena_allocate(arena, state_count + 1, sizeof *first_edge);
    NfaEdge *edges = arena_allocate(arena, moves->count, sizeof *edges);
    for (size_t i = 0; i < moves->count; i++)
        first_edge[moves->items[i].from]++;
    for (uint32_t state = 0; state < state_count; state++)
        first_edge[state + 1] += first_edge[state];
    for (size_t i = moves->count; i-- > 0;) {
        Move move = moves->items[i];
        edges[--first_edge[move.from]] = (NfaEdge){move.to, move.guard};
    }
    return (Nfa){"", state_count, accepting, first_edge, edges};
}

Nfa nfa_of_pattern(Arena *arena, const Pattern *pattern) {
    Moves moves = {0};
    for (size_t i = 0; i < pattern->first.count; i++)
        VEC_PUSH(moves, pattern->first.items[i]);
    for (size_t i = 0; i < pattern->later.count; i++)
        VEC_PUSH(moves, pattern->later.items[i]);
    Nfa nfa = nfa_of_moves(arena, pattern->state_count, accepting_states(arena, pattern), &moves);
    free(moves.items);
    return nfa;
}
