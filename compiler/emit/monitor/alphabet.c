#include "emit/monitor/alphabet.h"

#include "base/compare.h"
#include "base/tuples.h"

#include <string.h>

enum {
    MAX_SINGLE_STAGE_LETTERS = 1024,
    MAX_STAGE_LETTERS = 256, /* unless one variable has more values */
    MAX_STAGED_VARIABLES = 512,
    MAX_CLASS_CELLS = 1 << 16,
    MAX_NEXT_CELLS = 1 << 20,
    MAX_STAGE_WORK = 1 << 25,
};

static uint32_t size_of(const Vocabulary *vocabulary, uint32_t variable) {
    return vocabulary->variables.items[variable].size;
}

void digits_decode(const Digits *digits, const Vocabulary *vocabulary, uint32_t letter,
                   uint32_t *values) {
    for (uint32_t i = digits->count; i-- > 0;) {
        uint32_t size = size_of(vocabulary, digits->variables[i]);
        values[digits->variables[i]] = letter % size;
        letter /= size;
    }
}

/* Sorts the variables and drops repeats. */
static Digits digits_of(const Vocabulary *vocabulary, uint32_t *variables, size_t count,
                        Arena *arena) {
    uint32_t kept = 0;
    uint64_t letters = 1;
    if (count > 0)
        qsort(variables, count, sizeof *variables, ascending_numbers);
    for (size_t i = 0; i < count; i++) {
        if (kept > 0 && variables[kept - 1] == variables[i])
            continue;
        variables[kept++] = variables[i];
        letters *= size_of(vocabulary, variables[i]);
        letters = letters < UINT32_MAX ? letters : UINT32_MAX;
    }
    uint32_t *copy = arena_allocate(arena, kept, sizeof *copy);
    for (uint32_t i = 0; i < kept; i++)
        copy[i] = variables[i];
    return (Digits){kept, copy, (uint32_t)letters};
}

Digits digits_tested(const Dfa *const *automata, size_t count, Arena *arena) {
    VEC(uint32_t) tested = {0};
    for (size_t i = 0; i < count; i++) {
        const Dfa *dfa = automata[i];
        for (Diagram node = 0; node < diagram_end(dfa); node = diagram_after(dfa, node))
            VEC_PUSH(tested, diagram_variable(dfa, node));
    }
    Digits digits = digits_of(automata[0]->vocabulary, tested.items, tested.count, arena);
    free(tested.items);
    return digits;
}

static size_t position_in(const Digits *digits, uint32_t variable) {
    const uint32_t *found =
        bsearch(&variable, digits->variables, digits->count, sizeof variable, ascending_numbers);
    return (size_t)(found - digits->variables);
}

/* before[a][b]: some diagram tests the a-th of the variables right before the b-th. */
static bool *find_precedence(const Dfa *const *automata, size_t count, const Digits *tested) {
    bool *before = allocate((size_t)tested->count * tested->count, sizeof *before);
    for (size_t i = 0; i < count; i++) {
        const Dfa *dfa = automata[i];
        for (Diagram node = 0; node < diagram_end(dfa); node = diagram_after(dfa, node)) {
            bool *row = before + position_in(tested, diagram_variable(dfa, node)) * tested->count;
            for (uint32_t value = 0; value < diagram_arity(dfa, node); value++) {
                Diagram child = diagram_child(dfa, node, value);
                if (!diagram_is_leaf(child))
                    row[position_in(tested, diagram_variable(dfa, child))] = true;
            }
        }
    }
    return before;
}

/* An order that every diagram follows, as near the declared one as may be. Automata that were
 * translated apart may have none. */
static bool find_order(const Dfa *const *automata, size_t count, const Digits *tested,
                       uint32_t *order) {
    size_t n = tested->count, placed = 0;
    bool *before = find_precedence(automata, count, tested);
    int *waiting = allocate(n, sizeof *waiting); /* -1 once placed */
    for (size_t i = 0; i < n * n; i++)
        waiting[i % n] += before[i];
    for (; placed < n; placed++) {
        size_t ready = 0;
        while (ready < n && waiting[ready] != 0)
            ready++;
        if (ready == n)
            break;
        order[placed] = tested->variables[ready];
        waiting[ready] = -1;
        for (size_t later = 0; later < n; later++)
            waiting[later] -= before[ready * n + later];
    }
    free(waiting);
    free(before);
    return placed == n;
}

/* Deals the variables out to stages, and gives their number; 0 if that cannot be done. */
static uint32_t choose_stages(const Dfa *const *automata, size_t count, const Digits *tested,
                              Stage *stages, Arena *arena) {
    if (tested->letter_count <= MAX_SINGLE_STAGE_LETTERS || tested->count == 1) {
        stages[0].digits = *tested;
        return 1;
    }
    uint32_t order[MAX_STAGED_VARIABLES], stage_count = 0;
    if (tested->count > MAX_STAGED_VARIABLES || !find_order(automata, count, tested, order))
        return 0;
    const Vocabulary *vocabulary = automata[0]->vocabulary;
    for (uint32_t start = 0, end; start < tested->count; start = end) {
        uint64_t letters = size_of(vocabulary, order[start]);
        for (end = start + 1; end < tested->count; end++) {
            letters *= size_of(vocabulary, order[end]);
            if (letters > MAX_STAGE_LETTERS)
                break;
        }
        stages[stage_count++].digits = digits_of(vocabulary, order + start, end - start, arena);
    }
    return stage_count;
}

/* A class is a tuple: for each state, what is left of its diagram after the letters so far. */
typedef struct {
    const Dfa *const *automata;
    size_t count;
    Tuples classes;
    uint32_t *values; /* UNREAD for the variables of later stages */
    uint32_t *scratch;
} Refiner;

#define UNREAD UINT32_MAX

static void descend(const Refiner *refiner, const Diagram *from, Diagram *to) {
    for (size_t i = 0; i < refiner->count; i++) {
        const Dfa *dfa = refiner->automata[i];
        for (uint32_t state = 0; state < dfa->state_count; state++) {
            Diagram at = *from++;
            while (!diagram_is_leaf(at) && refiner->values[diagram_variable(dfa, at)] != UNREAD)
                at = diagram_child(dfa, at, refiner->values[diagram_variable(dfa, at)]);
            *to++ = at;
        }
    }
}

static bool refine(Refiner *refiner, Stage *stage, Arena *arena) {
    Tuples before = refiner->classes, after = {.width = before.width};
    uint32_t letters = stage->digits.letter_count;
    uint64_t cells = (uint64_t)before.count * letters;
    if (cells > MAX_CLASS_CELLS || cells * before.width > MAX_STAGE_WORK)
        return false;
    uint32_t *classes = arena_allocate(arena, cells, sizeof *classes);
    bool fits = true;
    for (uint32_t cell = 0; fits && cell < cells; cell++) {
        digits_decode(&stage->digits, refiner->automata[0]->vocabulary, cell % letters,
                      refiner->values);
        descend(refiner, tuples_at(&before, cell / letters), refiner->scratch);
        classes[cell] = tuples_intern(&after, refiner->scratch);
        fits = after.count * after.width <= MAX_NEXT_CELLS;
    }
    stage->classes_before = before.count;
    stage->classes_after = after.count;
    stage->classes = before.count == 1 && after.count == letters ? NULL : classes;
    tuples_free(&before);
    refiner->classes = after;
    return fits;
}

/* After the last stage, every class is a tuple of leaves. */
static const uint32_t *read_leaves(const Refiner *refiner, Arena *arena) {
    const Tuples *classes = &refiner->classes;
    uint32_t *next = arena_allocate(arena, classes->count * classes->width, sizeof *next);
    size_t cell = 0;
    for (uint32_t c = 0; c < classes->count; c++)
        for (uint32_t i = 0, first = 0; i < refiner->count; i++) {
            for (uint32_t state = 0; state < refiner->automata[i]->state_count; state++, cell++)
                next[cell] = first + diagram_state(classes->items[cell]);
            first += refiner->automata[i]->state_count;
        }
    return next;
}

bool table_build(const Dfa *const *automata, size_t count, Arena *arena, Table *table) {
    size_t states = 0, variables = automata[0]->vocabulary->variables.count;
    for (size_t i = 0; i < count; i++)
        states += automata[i]->state_count;
    if (states > MAX_NEXT_CELLS)
        return false;
    Digits tested = digits_tested(automata, count, arena);
    Stage *stages = arena_allocate(arena, tested.count + 1, sizeof *stages);
    uint32_t stage_count = choose_stages(automata, count, &tested, stages, arena);

    Refiner refiner = {automata, count, .classes.width = states,
                       .values = allocate(variables, sizeof(uint32_t)),
                       .scratch = allocate(states, sizeof(uint32_t))};
    for (size_t v = 0; v < variables; v++)
        refiner.values[v] = UNREAD;
    for (size_t i = 0, at = 0; i < count; at += automata[i++]->state_count)
        memcpy(refiner.scratch + at, automata[i]->transitions,
               automata[i]->state_count * sizeof(Diagram));
    tuples_intern(&refiner.classes, refiner.scratch);

    bool ok = stage_count > 0;
    for (uint32_t i = 0; ok && i < stage_count; i++)
        ok = refine(&refiner, &stages[i], arena);
    if (ok)
        *table = (Table){{stage_count, refiner.classes.count, stages},
                         (uint32_t)states,
                         read_leaves(&refiner, arena)};
    tuples_free(&refiner.classes);
    free(refiner.values);
    free(refiner.scratch);
    return ok;
}

void table_index_by_letter(Table *table, uint32_t max_letters, Arena *arena) {
    const Stage *old = table->alphabet.stages;
    uint32_t letters = old->digits.letter_count;
    if (table->alphabet.stage_count > 1 || !old->classes || letters > max_letters)
        return;
    size_t states = table->state_count;
    uint32_t *next = arena_allocate(arena, letters * states, sizeof *next);
    for (uint32_t letter = 0; letter < letters; letter++)
        memcpy(next + letter * states, table->next + old->classes[letter] * states,
               states * sizeof *next);
    Stage *stage = arena_allocate(arena, 1, sizeof *stage);
    *stage = (Stage){old->digits, .classes_before = 1, .classes_after = letters};
    table->alphabet = (Alphabet){1, letters, stage};
    table->next = next;
}
