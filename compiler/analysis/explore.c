/* A breadth-first search over an automaton's states and what `prev` remembers. Each place is left
 * by a few random edges, with whatever signals come near to taking them. */
#include "analysis/nudge.h"
#include "analysis/witness.h"
#include "automata/reach.h"
#include "base/tuples.h"

#include <string.h>

/* The work is counted in expressions evaluated. */
enum { EDGES_PER_PLACE = 32, TRIES_PER_EDGE = 24, MAX_PLACES = 5000, MAX_WORK = 20000000 };

typedef struct {
    uint32_t state, parent, length;
    uint32_t *letter;         /* of the step that led here */
    Number *signals, *values; /* likewise; the second, of every expression */
} Place;

typedef struct {
    const Dfa *dfa;
    bool accepted;
    VEC(Place) places; /* the first is the start */
    Tuples seen;       /* a state, and a hash of the memory */
    Deriver deriver;
    Guess guess;
    uint32_t *wanted;
    Random random;
    int64_t work_left;
    Arena arena;
} Explorer;

static bool is_hopeless(const Explorer *explorer, Diagram diagram) {
    return diagram_is_leaf(diagram) &&
           dfa_verdict(explorer->dfa, diagram_state(diagram)) ==
               (explorer->accepted ? VERDICT_VIOLATED : VERDICT_SATISFIED);
}

static void choose_edge(Explorer *explorer, uint32_t state) {
    const Dfa *dfa = explorer->dfa;
    for (Diagram at = dfa->transitions[state]; !diagram_is_leaf(at);) {
        uint32_t arity = diagram_arity(dfa, at), value = random_below(&explorer->random, arity);
        while (is_hopeless(explorer, diagram_child(dfa, at, value)))
            value = (value + 1) % arity; /* a node's children are not all one state */
        explorer->wanted[diagram_variable(dfa, at)] = value;
        at = diagram_child(dfa, at, value);
    }
}

static uint32_t hash_memory(const ExprPool *exprs, const Number *values) {
    uint32_t hash = 0;
    for (size_t i = 0; i < exprs->nodes.count; i++) {
        uint64_t bits = (uint64_t)values[exprs->nodes.items[i].left].integer;
        if (exprs->nodes.items[i].op == EXPR_PREV)
            hash = hash_words((uint32_t[]){hash, (uint32_t)bits, (uint32_t)(bits >> 32)}, 3);
    }
    return hash;
}

static void *kept(Explorer *explorer, const void *items, size_t count, size_t size) {
    return memcpy(arena_allocate(&explorer->arena, count, size), items, count * size);
}

/* Takes the step that has been guessed. Returns whether it ends a trace that will do. */
static bool arrive(Explorer *explorer, uint32_t from) {
    const Vocabulary *vocabulary = explorer->dfa->vocabulary;
    const Number *values = explorer->deriver.earlier;
    Place parent = explorer->places.items[from];
    uint32_t state = dfa_step(explorer->dfa, parent.state, explorer->guess.letter);
    uint32_t known = explorer->seen.count;
    if (is_hopeless(explorer, 2 * state + 1) ||
        tuples_intern(&explorer->seen,
                      (uint32_t[]){state, hash_memory(&vocabulary->exprs, values)}) < known)
        return false;
    Place place = {
        state,
        from,
        parent.length + 1,
        kept(explorer, explorer->guess.letter, vocabulary->variables.count, sizeof(uint32_t)),
        kept(explorer, explorer->guess.signals, vocabulary->signals.count, sizeof(Number)),
        kept(explorer, values, vocabulary->exprs.nodes.count, sizeof(Number))};
    VEC_PUSH(explorer->places, place);
    return explorer->dfa->accepting[state] == explorer->accepted;
}

static bool leave(Explorer *explorer, uint32_t from) {
    Place place = explorer->places.items[from];
    size_t exprs = explorer->dfa->vocabulary->exprs.nodes.count;
    explorer->deriver.started = from > 0;
    if (from > 0)
        memcpy(explorer->deriver.values, place.values, exprs * sizeof(Number));
    explorer->guess.earlier = place.signals;
    for (int edge = 0; edge < EDGES_PER_PLACE; edge++) {
        choose_edge(explorer, place.state);
        guess_begin(&explorer->guess);
        for (int tries = 0; tries < TRIES_PER_EDGE; tries++) {
            if (arrive(explorer, from))
                return true;
            guess_again(&explorer->guess, &explorer->random);
        }
    }
    explorer->work_left -= (int64_t)exprs * EDGES_PER_PLACE * TRIES_PER_EDGE;
    return false;
}

static Trace retrace(const Explorer *explorer) {
    const Vocabulary *vocabulary = explorer->dfa->vocabulary;
    size_t width = vocabulary->variables.count, signals = vocabulary->signals.count;
    Place place = explorer->places.items[explorer->places.count - 1];
    Trace trace = {place.length, allocate(place.length * width, sizeof(uint32_t)),
                   allocate(place.length * signals, sizeof(Number))};
    for (; place.length > 0; place = explorer->places.items[place.parent]) {
        memcpy(&trace.values[(place.length - 1) * width], place.letter, width * sizeof(uint32_t));
        memcpy(&trace.signals[(place.length - 1) * signals], place.signals,
               signals * sizeof(Number));
    }
    return trace;
}

bool explore_with_signals(const Dfa *dfa, bool accepted, Trace *trace) {
    const Vocabulary *vocabulary = dfa->vocabulary;
    Explorer explorer = {dfa,
                         accepted,
                         .seen.width = 2,
                         .deriver = deriver_new(vocabulary),
                         .random = random_seeded(0, 0),
                         .work_left = MAX_WORK};
    Arena *arena = &explorer.arena;
    explorer.wanted = arena_allocate(arena, vocabulary->variables.count, sizeof(uint32_t));
    explorer.guess =
        (Guess){&explorer.deriver, .wanted = explorer.wanted,
                .signals = arena_allocate(arena, vocabulary->signals.count, sizeof(Number)),
                .saved = arena_allocate(arena, vocabulary->signals.count, sizeof(Number)),
                .letter = arena_allocate(arena, vocabulary->variables.count, sizeof(uint32_t))};
    VEC_PUSH(explorer.places, (Place){0});
    bool found = false;
    for (uint32_t from = 0; !found && from < explorer.places.count &&
                            explorer.places.count < MAX_PLACES && explorer.work_left > 0;
         from++)
        found = leave(&explorer, from);
    if (found)
        *trace = retrace(&explorer);
    free(explorer.places.items);
    tuples_free(&explorer.seen);
    deriver_free(&explorer.deriver);
    arena_free(arena);
    return found;
}
