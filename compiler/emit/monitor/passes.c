#include "emit/monitor/passes.h"

#include "automata/reach.h"
#include "base/tuples.h"

enum {
    MAX_JOINED = 12, /* automata; more go side by side */
    MAX_SHIFT_STATES = 10,
    MAX_NIBBLE_STATES = 16,
    MAX_PAIR_BYTES = 1 << 15,
    MAX_JOINT_STATES = 4096,
    MAX_JOINT_CELLS = 1 << 17,
    MAX_WORDS_BY_LETTER = 256,
    LEAST_STRIDE_FIELDS = 3, /* fewer are as quick to read one by one */
    MAX_CELLS_BY_LETTER = 4096,
};

typedef struct {
    const uint32_t *tuple;
    uint32_t width, number;
} Sortable;

static int compare_tuples(const void *a, const void *b) {
    const Sortable *left = a, *right = b;
    for (uint32_t i = 0; i < left->width; i++)
        if (left->tuple[i] != right->tuple[i])
            return left->tuple[i] < right->tuple[i] ? -1 : 1;
    return 0;
}

/* Numbers the joint states in ascending order, so that the pass can search for its first one.
 * `found` is [state][class], and `firsts` is the initial tuple. */
static void adopt_joint(Pass *pass, const Tuples *states, const uint32_t *found,
                        const uint32_t *firsts, Arena *arena) {
    uint32_t count = states->count, width = pass->count, classes = pass->table.alphabet.class_count;
    Sortable *sorted = allocate(count, sizeof *sorted);
    uint32_t *rank = allocate(count, sizeof *rank);
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = (Sortable){tuples_at(states, i), width, i};
    qsort(sorted, count, sizeof *sorted, compare_tuples);
    for (uint32_t i = 0; i < count; i++)
        rank[sorted[i].number] = i;
    uint32_t *tuples = arena_allocate(arena, count * width, sizeof *tuples);
    uint32_t *next = arena_allocate(arena, count * classes, sizeof *next);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < width; k++)
            tuples[i * width + k] = sorted[i].tuple[k] - firsts[k];
        for (uint32_t c = 0; c < classes; c++)
            next[c * count + i] = rank[found[sorted[i].number * classes + c]];
    }
    pass->tuples = tuples;
    pass->table.state_count = count;
    pass->table.next = next;
    free(rank);
    free(sorted);
}

/* Turns a table of automata side by side into that of their joint automaton, if it is small. */
static bool join(Pass *pass, const Dfa *const *automata, Arena *arena) {
    const Table *table = &pass->table;
    uint32_t firsts[MAX_JOINED] = {0}, tuple[MAX_JOINED];
    for (uint32_t k = 1; k < pass->count; k++)
        firsts[k] = firsts[k - 1] + automata[k - 1]->state_count;
    Tuples states = {.width = pass->count};
    VEC(uint32_t) found = {0};
    tuples_intern(&states, firsts);
    bool fits = true;
    for (uint32_t state = 0; fits && state < states.count; state++) {
        for (size_t c = 0; c < table->alphabet.class_count; c++) {
            for (uint32_t k = 0; k < pass->count; k++)
                tuple[k] = table->next[c * table->state_count + tuples_at(&states, state)[k]];
            VEC_PUSH(found, tuples_intern(&states, tuple));
        }
        fits = states.count <= MAX_JOINT_STATES && found.count <= MAX_JOINT_CELLS;
    }
    if (fits)
        adopt_joint(pass, &states, found.items, firsts, arena);
    free(found.items);
    tuples_free(&states);
    return fits;
}

static uint32_t cell_bytes(uint32_t states) {
    return states <= 1 << 8 ? 1 : states <= 1 << 15 ? 2 : 4;
}

static bool pairs_fit(uint64_t classes, uint32_t states) {
    return classes * classes * states * cell_bytes(states) <= MAX_PAIR_BYTES;
}

static PassKind fastest_kind(const Table *table) {
    uint32_t states = table->state_count;
    if (states <= MAX_NIBBLE_STATES)
        return states <= MAX_SHIFT_STATES ? PASS_SHIFT : PASS_NIBBLES;
    return pairs_fit(table->alphabet.class_count, states) ? PASS_PAIRS : PASS_STREAMS;
}

/* A pass that runs one automaton, or the joint automaton of several, where that can be had. */
static Pass try_pass(const Dfa *const *automata, uint32_t first, uint32_t count, Arena *arena) {
    Pass pass = {PASS_STEPS, first, count, .tuples = NULL};
    if (table_build(automata + first, count, arena, &pass.table)) {
        bool single = count == 1 || (count <= MAX_JOINED && join(&pass, automata + first, arena));
        pass.kind = single ? fastest_kind(&pass.table) : PASS_TABLES;
    }
    return pass;
}

/* The word for one or more events in a row, whose classes are the digits of `letter`. A shift's
 * field holds the distance to the next state's field. A nibble holds the next state, and lies two
 * bits higher, round the end of the word, so that it comes down as that distance. */
static uint64_t pack_word(const Pass *pass, uint32_t letter, uint32_t letter_count) {
    const Table *table = &pass->table;
    uint32_t classes = table->alphabet.class_count;
    uint64_t word = 0;
    for (uint32_t from = 0; from < table->state_count; from++) {
        uint64_t state = from;
        uint32_t weight = letter_count;
        do {
            weight /= classes;
            state = table->next[letter / weight % classes * table->state_count + state];
        } while (weight > 1);
        word |= pass->kind == PASS_SHIFT ? 6 * state << 6 * from : state << 4 * from;
    }
    return pass->kind == PASS_SHIFT ? word : word << 2 | word >> 62;
}

static const uint64_t *pack_words(const Pass *pass, uint32_t letter_count, Arena *arena) {
    uint64_t *words = arena_allocate(arena, letter_count, sizeof *words);
    for (uint32_t letter = 0; letter < letter_count; letter++)
        words[letter] = pack_word(pass, letter, letter_count);
    return words;
}

/* If a letter is all of an event, one load reads it, or even the letters of several events. */
static void choose_stride(Pass *pass, const Vocabulary *vocabulary) {
    const Digits *digits = &pass->table.alphabet.stages->digits;
    if (digits->count != vocabulary->variables.count || digits->letter_count < 2)
        return;
    uint64_t letters = digits->letter_count;
    for (uint32_t stride = 1;
         stride * digits->count <= MOST_WEIGHED && letters <= MAX_WEIGHED_LETTERS;
         stride *= 2, letters *= letters)
        if (stride * digits->count >= LEAST_STRIDE_FIELDS) {
            pass->stride = stride;
            pass->stride_letters = (uint32_t)letters;
        }
}

static void plan_words(Pass *pass, const Vocabulary *vocabulary, Arena *arena) {
    table_index_by_letter(&pass->table, MAX_WORDS_BY_LETTER, arena);
    pass->words = pack_words(pass, pass->table.alphabet.class_count, arena);
    choose_stride(pass, vocabulary);
    if (pass->stride > 1)
        pass->stride_words = pack_words(pass, pass->stride_letters, arena);
}

static bool reads_pair_at_once(const Table *table, const Vocabulary *vocabulary) {
    const Digits *digits = &table->alphabet.stages->digits;
    uint64_t letters = digits->letter_count;
    return digits->count == vocabulary->variables.count && 2 * digits->count >= LEAST_WEIGHED &&
           2 * digits->count <= MOST_WEIGHED && letters * letters <= MAX_WEIGHED_LETTERS &&
           pairs_fit(letters, table->state_count);
}

static void compose_pairs(Pass *pass, const Vocabulary *vocabulary, Arena *arena) {
    Table *table = &pass->table;
    uint32_t states = table->state_count, letters = 1;
    while ((letters + 1) * (letters + 1) * states <= MAX_CELLS_BY_LETTER)
        letters++;
    if (reads_pair_at_once(table, vocabulary)) {
        pass->stride = 2;
        letters = table->alphabet.stages->digits.letter_count;
    }
    table_index_by_letter(table, letters, arena);
    uint32_t classes = table->alphabet.class_count;
    uint32_t *pairs = arena_allocate(arena, classes * classes * states, sizeof *pairs);
    pass->pairs = pairs;
    for (uint32_t first = 0; first < classes; first++)
        for (uint32_t second = 0; second < classes; second++)
            for (uint32_t state = 0; state < states; state++)
                *pairs++ = table->next[second * states + table->next[first * states + state]];
}

static void plan_streams(Pass *pass, const Dfa *const *automata, Arena *arena) {
    uint32_t states = pass->table.state_count;
    table_index_by_letter(&pass->table, MAX_CELLS_BY_LETTER / states, arena);
    size_t cells = (size_t)pass->table.alphabet.class_count * states;
    pass->offsets = arena_allocate(arena, cells, sizeof *pass->offsets);
    for (size_t cell = 0; cell < cells; cell++)
        pass->offsets[cell] = pass->table.next[cell] * cell_bytes(states);
    pass->settled = arena_allocate(arena, states, sizeof *pass->settled);
    for (uint32_t state = 0; state < states; state++)
        for (uint32_t k = 0; k < pass->count; k++) {
            Verdict verdict =
                dfa_verdict(automata[pass->first + k],
                            pass->tuples ? pass->tuples[state * pass->count + k] : state);
            pass->settled[state] += verdict == VERDICT_SATISFIED || verdict == VERDICT_VIOLATED;
        }
}

static void add_pass(Passes *passes, Pass pass, const Dfa *const *automata, Arena *arena) {
    if (pass.kind <= PASS_NIBBLES)
        plan_words(&pass, automata[0]->vocabulary, arena);
    else if (pass.kind == PASS_PAIRS)
        compose_pairs(&pass, automata[0]->vocabulary, arena);
    else if (pass.kind == PASS_STREAMS)
        plan_streams(&pass, automata, arena);
    VEC_PUSH(*passes, pass);
}

void passes_plan(const Dfa *const *automata, uint32_t count, Arena *arena, Passes *passes) {
    if (count == 0)
        return;
    Pass all = try_pass(automata, 0, count, arena);
    if (all.kind <= PASS_STREAMS || count == 1 || count > MAX_JOINED) {
        add_pass(passes, all, automata, arena);
        return;
    }
    /* Join neighbours for as long as the result has a method that cannot guess wrong. */
    for (uint32_t first = 0; first < count;) {
        Pass pass = try_pass(automata, first, 1, arena);
        while (pass.kind <= PASS_PAIRS && first + pass.count < count) {
            Pass longer = try_pass(automata, first, pass.count + 1, arena);
            if (longer.kind > PASS_PAIRS)
                break;
            pass = longer;
        }
        add_pass(passes, pass, automata, arena);
        first += pass.count;
    }
}
