#include "analysis/intersect.h"

#include "base/tuples.h"

#include <string.h>

#define UNSET UINT32_MAX

/* What finding a tuple in the table costs beside moving its automata. */
enum { LOOKUP_STEPS = 4 };

typedef struct {
    const Demand *demands;
    size_t count;
    const Vocabulary *vocabulary;
    int64_t steps;
    Tuples tuples;         /* of leaves, in order of discovery */
    VEC(uint32_t) parents; /* of each tuple */
    uint32_t current;
    VEC(Diagram) stack; /* where the automata stand, once for each variable set in `letter` */
    uint32_t *letter;
    uint32_t target; /* the tuple whose letter is wanted, or UNSET to look for an end */
} Search;

static void remember(Search *search, const Diagram *tuple) {
    if (tuples_intern(&search->tuples, tuple) == search->parents.count)
        VEC_PUSH(search->parents, search->current);
}

static bool is_met(const Demand *demand, Diagram leaf) {
    return demand->dfa->accepting[diagram_state(leaf)] == demand->accepts;
}

/* True to stop at this letter. */
static bool arrive(Search *search, const Diagram *tuple) {
    if (search->target != UNSET)
        return memcmp(tuples_at(&search->tuples, search->target), tuple,
                      search->count * sizeof *tuple) == 0;
    size_t met = 0;
    while (met < search->count && is_met(&search->demands[met], tuple[met]))
        met++;
    search->steps -= LOOKUP_STEPS;
    if (met < search->count)
        remember(search, tuple);
    return met == search->count;
}

/* Moves each automaton as far as the letter so far takes it. False if one can no longer be met;
 * otherwise `open` is a variable that one of them waits for, or UNSET. */
static bool advance(Search *search, Diagram *places, uint32_t *open) {
    *open = UNSET;
    for (size_t i = 0; i < search->count; i++) {
        const Dfa *dfa = search->demands[i].dfa;
        Diagram at = places[i];
        for (; !diagram_is_leaf(at) && search->letter[diagram_variable(dfa, at)] != UNSET;
             search->steps--)
            at = diagram_child(dfa, at, search->letter[diagram_variable(dfa, at)]);
        places[i] = at;
        if (!diagram_is_leaf(at) && *open == UNSET)
            *open = diagram_variable(dfa, at);
        if (diagram_is_leaf(at) && dfa->transitions[diagram_state(at)] == at &&
            !is_met(&search->demands[i], at))
            return false;
    }
    return true;
}

/* Tries every letter that the automata tell apart, from the places on top of the stack. Recurses
 * once for each variable at most, and leaves the letter set when it returns true. */
static bool try_letters(Search *search) {
    size_t top = search->stack.count - search->count;
    uint32_t variable;
    search->steps -= (int64_t)search->count;
    if (search->steps < 0 || !advance(search, search->stack.items + top, &variable))
        return false;
    if (variable == UNSET)
        return arrive(search, search->stack.items + top);
    for (uint32_t value = 0; value < search->vocabulary->variables.items[variable].size; value++) {
        search->letter[variable] = value;
        search->stack.count = top + search->count;
        for (size_t i = 0; i < search->count; i++)
            VEC_PUSH(search->stack, search->stack.items[top + i]);
        if (try_letters(search))
            return true;
    }
    search->letter[variable] = UNSET;
    return false;
}

static bool expand(Search *search) {
    search->stack.count = 0;
    for (size_t i = 0; i < search->count; i++) {
        Diagram leaf = tuples_at(&search->tuples, search->current)[i];
        VEC_PUSH(search->stack, search->demands[i].dfa->transitions[diagram_state(leaf)]);
    }
    return try_letters(search);
}

/* The last letter is at hand, and the others are found again by expanding each parent. */
static Trace retrace(Search *search, size_t length) {
    size_t width = search->vocabulary->variables.count;
    Trace trace = {.length = length, .values = allocate(length * width, sizeof *trace.values)};
    search->steps = INT64_MAX;
    for (size_t step = length; step-- > 0;) {
        for (size_t i = 0; i < width; i++) {
            trace.values[step * width + i] = search->letter[i] == UNSET ? 0 : search->letter[i];
            search->letter[i] = UNSET;
        }
        search->target = search->current;
        search->current = search->parents.items[search->current];
        if (step > 0)
            expand(search);
    }
    return trace;
}

Answer find_common_trace(const Demand *demands, size_t count, size_t max_length, int64_t *steps,
                         Trace *trace) {
    const Vocabulary *vocabulary = demands[0].dfa->vocabulary;
    size_t width = vocabulary->variables.count;
    Search search = {.demands = demands,
                     .count = count,
                     .vocabulary = vocabulary,
                     .steps = *steps - (int64_t)width,
                     .tuples = {.width = count},
                     .letter = allocate(width, sizeof(uint32_t)),
                     .target = UNSET};
    memset(search.letter, 0xff, width * sizeof *search.letter);
    const Diagram initial = 1;
    do
        VEC_PUSH(search.stack, initial);
    while (search.stack.count < count);
    remember(&search, search.stack.items);

    bool found = false;
    size_t length = 1, level_end = 1;
    while (!found && search.current < search.parents.count && length <= max_length &&
           search.steps >= 0) {
        found = expand(&search);
        if (!found && ++search.current == level_end) {
            length++;
            level_end = search.parents.count;
        }
    }
    *steps = search.steps;
    if (found)
        *trace = retrace(&search, length);
    tuples_free(&search.tuples);
    free(search.parents.items);
    free(search.stack.items);
    free(search.letter);
    return found ? ANSWER_YES : *steps < 0 ? ANSWER_UNKNOWN : ANSWER_NO;
}
