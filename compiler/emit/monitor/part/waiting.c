#include "emit/monitor/part/waiting.h"

enum { MOST_STATES = 16, MOST_LETTERS = 64 };
/* An automaton of a temporal formula cannot count: once a letter has come as often as there are
 * states, more of it changes nothing. So longer stretches of a window are cut to this. */
enum { STRETCH = MOST_STATES + 2, LONGEST_WORD = 3 * STRETCH + 2 };

/* One way that a step can be, with the window's own bit left out. */
typedef struct {
    uint32_t letter;
    bool left, right; /* the operands of the window, as an until */
} Step;

typedef struct {
    const Reader *reader;
    uint32_t bit; /* the window's */
    bool negated;
    uint32_t from, to;
    Step steps[MOST_LETTERS];
    uint32_t step_count;
    /* [what the open windows become][state][accepted]: a continuation has been found. */
    bool reaches[2][MOST_STATES][2];
} Study;

static uint32_t next_state(const Study *study, uint32_t state, Step step, bool holds) {
    return reader_next(study->reader, state,
                       step.letter | (holds != study->negated ? study->bit : 0));
}

/* False if there are too many. `exact` is whether all of them can occur, at any step. */
static bool list_steps(Study *study, const Excerpt *excerpt, FormulaNode window, bool *exact) {
    const Reader *reader = study->reader;
    uint32_t places[MAX_JOINT_CONDITIONS], count = reader->input_count;
    for (uint32_t i = 0; i < count; i++)
        places[i] = study->bit == 1u << i ? window.left : reader->places[i];
    bool binary = operator_arity(window.op) == 2;
    places[count] = binary ? window.right : window.left;
    bool *possible = allocate((size_t)2 << count, sizeof *possible), fits = true;
    *exact = excerpt_outcomes(excerpt, places, count + 1, possible);
    for (uint32_t i = 0; i <= count; i++)
        *exact &= excerpt->items[places[i]].one_step;
    for (uint32_t outcome = 0; fits && outcome < 2u << count; outcome++)
        if (possible[outcome] && (fits = study->step_count < MOST_LETTERS))
            study->steps[study->step_count++] =
                (Step){outcome & ((1u << count) - 1) & ~study->bit, !binary || outcome & study->bit,
                       (outcome >> count) != study->negated};
    free(possible);
    return fits;
}

static bool window_holds(const Study *study, const Step *word, uint32_t length) {
    for (uint32_t i = 0; i < length && i <= study->to; i++) {
        if (word[i].right && i >= study->from)
            return true;
        if (!word[i].left)
            break;
    }
    return false;
}

/* A long run of one step, which closes all open windows alike, and perhaps one more step. */
static void try_continuation(Study *study, Step run, const Step *last) {
    Step word[LONGEST_WORD];
    bool holds[LONGEST_WORD];
    uint32_t length = 0;
    while (length <= study->to + STRETCH)
        word[length++] = run;
    if (last)
        word[length++] = *last;
    for (uint32_t i = 0; i < length; i++)
        holds[i] = window_holds(study, word + i, length - i);
    for (uint32_t start = 0; start < study->reader->state_count; start++) {
        uint32_t state = start;
        for (uint32_t i = 0; i < length; i++)
            state = next_state(study, state, word[i], holds[i]);
        study->reaches[run.right][start][verdict_accepts(study->reader->verdicts[state])] = true;
    }
}

static void find_continuations(Study *study) {
    for (const Step *run = study->steps; run < study->steps + study->step_count; run++) {
        if (run->right && !run->left)
            continue;
        try_continuation(study, *run, NULL);
        for (uint32_t i = 0; i < study->step_count; i++)
            try_continuation(study, *run, &study->steps[i]);
    }
}

/* Where the reader would be after the tape, if the open windows all failed, or all held. */
typedef struct {
    uint32_t failing, holding;
} Prospect;

static bool can_go_either_way(const Study *study, Prospect prospect) {
    const bool *failing = study->reaches[false][prospect.failing];
    const bool *holding = study->reaches[true][prospect.holding];
    return (failing[false] || holding[false]) && (failing[true] || holding[true]);
}

static uint32_t study_state(const Study *study, uint32_t state, bool *proved) {
    Prospect queue[MOST_STATES * MOST_STATES + 1] = {{state, state}};
    bool seen[MOST_STATES][MOST_STATES] = {{0}}, outcomes[2] = {0};
    for (uint32_t at = 0, count = 1; at < count; at++) {
        *proved &= can_go_either_way(study, queue[at]);
        for (const Step *step = study->steps; step < study->steps + study->step_count; step++) {
            Prospect next = {next_state(study, queue[at].failing, *step, false),
                             next_state(study, queue[at].holding, *step, true)};
            bool stays_open = step->left && (study->from > 0 || !step->right);
            bool read_at_once = at == 0 && next.failing == next.holding;
            if (!stays_open || read_at_once || seen[next.failing][next.holding])
                continue;
            seen[next.failing][next.holding] = true;
            outcomes[verdict_accepts(study->reader->verdicts[next.failing])] = true;
            queue[count++] = next;
        }
    }
    if (outcomes[true])
        return outcomes[false] ? VERDICT_DEPENDS : VERDICT_SATISFIED_SO_FAR;
    return VERDICT_VIOLATED_SO_FAR;
}

static uint32_t cut_short(uint64_t stretch) {
    return stretch < STRETCH ? (uint32_t)stretch : STRETCH;
}

bool waiting_verdicts(const Reader *reader, const Excerpt *excerpt, const Network *network,
                      uint32_t *verdicts) {
    for (uint32_t state = 0; state < reader->state_count; state++)
        verdicts[state] =
            verdict_is_final(reader->verdicts[state]) ? reader->verdicts[state] : VERDICT_DEPENDS;
    uint32_t input = (uint32_t)__builtin_ctz(reader->late_inputs);
    Wire wire = reader->inputs[input];
    FormulaNode window = excerpt->items[reader->places[input]].node;
    if (reader->late_inputs != 1u << input || network_only_window(network, wire) != wire ||
        network_gate(network, wire)->source != reader->sources[input] ||
        reader->state_count > MOST_STATES || reader->input_count >= MAX_JOINT_CONDITIONS)
        return false;
    Study study = {reader, 1u << input, .negated = wire & 1, .from = cut_short(window.from)};
    study.to = study.from + cut_short(window.to - window.from);
    bool proved;
    if (!list_steps(&study, excerpt, window, &proved))
        return false;
    proved &= !window.timed;
    if (proved)
        find_continuations(&study);
    for (uint32_t state = 0; state < reader->state_count; state++)
        if (verdicts[state] == VERDICT_DEPENDS)
            verdicts[state] = study_state(&study, state, &proved);
    return proved;
}
