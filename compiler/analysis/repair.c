/* Each round picks an unmet demand and, of the edits that help it, makes the one that costs the
 * others least. A demand gains weight each time it is picked, which keeps the search from circling.
 */
#include "analysis/repair.h"

#include "automata/usage.h"
#include "base/random.h"

#include <string.h>

enum { FIRST_WEIGHT = 20, FARTHEST = 8, COST_OF_LOST = 2, MAX_TABLE = 1 << 24 };

typedef struct {
    Demand demand;
    size_t first; /* of its states, among those of all */
    int64_t weight;
} Judge;

/* Removes the step at `at`, adds a letter there, or both. */
typedef struct {
    size_t at;
    bool removes, adds;
    int64_t cost;
} Edit;

typedef struct {
    const Vocabulary *vocabulary;
    size_t width, count, states;
    Judge *judges;
    const Judge *focus;
    bool *used;           /* the columns that the focus looks at */
    uint8_t *final_costs; /* of each state */
    Trace trace;
    uint32_t *before; /* [length + 1][count]: each automaton's state before a step */
    uint8_t *after;   /* [length + 1][states]: the final cost of being in a state before a step */
    uint32_t *letter, *best_letter;
    Edit best;
    uint32_t ties;
    Random random;
    int64_t steps;
} Repair;

/* What a step has when nothing in particular happens. */
static uint32_t blank_of(const Variable *variable) {
    return variable_is_boolean(variable) ? 0 : variable->size - 1;
}

static uint8_t nearest(const uint8_t *of_state, const uint8_t *of_node, Diagram at) {
    return diagram_is_leaf(at) ? of_state[diagram_state(at)] : of_node[diagram_offset(at)];
}

static bool is_sink(const Dfa *dfa, uint32_t state) {
    return dfa->transitions[state] == 2 * state + 1;
}

/* A state costs the number of steps that it is from meeting the demand. */
static void price_states(Demand demand, uint8_t *costs) {
    const Dfa *dfa = demand.dfa;
    uint8_t *of_node = allocate(dfa->word_count, 1);
    for (uint32_t state = 0; state < dfa->state_count; state++)
        costs[state] = dfa->accepting[state] == demand.accepts ? 0 : FARTHEST;
    for (bool changed = true; changed;) {
        for (Diagram node = 0; node < diagram_end(dfa); node = diagram_after(dfa, node)) {
            uint8_t least = FARTHEST;
            for (uint32_t value = 0; value < diagram_arity(dfa, node); value++) {
                uint8_t cost = nearest(costs, of_node, diagram_child(dfa, node, value));
                least = cost < least ? cost : least;
            }
            of_node[diagram_offset(node)] = least;
        }
        changed = false;
        for (uint32_t state = 0; state < dfa->state_count; state++) {
            uint8_t cost = nearest(costs, of_node, dfa->transitions[state]) + 1;
            changed |= cost < costs[state];
            costs[state] = cost < costs[state] ? cost : costs[state];
        }
    }
    for (uint32_t state = 0; state < dfa->state_count; state++)
        if (costs[state] && is_sink(dfa, state))
            costs[state] = COST_OF_LOST;
    free(of_node);
}

static void appoint_judges(Repair *repair, const Demand *demands) {
    for (size_t i = 0; i < repair->count; i++) {
        repair->judges[i] = (Judge){demands[i], repair->states, 1};
        repair->states += demands[i].dfa->state_count;
        repair->steps -= demands[i].dfa->word_count;
    }
    repair->final_costs = allocate(repair->states, 1);
    for (size_t i = 0; i < repair->count; i++)
        price_states(demands[i], repair->final_costs + repair->judges[i].first);
}

static void fill_tables(Repair *repair) {
    size_t length = repair->trace.length, count = repair->count, states = repair->states;
    uint32_t *before = repair->before =
        reallocate(repair->before, (length + 1) * count, sizeof *before);
    uint8_t *after = repair->after = reallocate(repair->after, length + 1, states);
    memset(before, 0, count * sizeof *before);
    memcpy(after + length * states, repair->final_costs, states);
    for (size_t i = 0; i < count; i++) {
        const Dfa *dfa = repair->judges[i].demand.dfa;
        for (size_t step = 0; step < length; step++)
            before[(step + 1) * count + i] = dfa_step(dfa, before[step * count + i],
                                                      repair->trace.values + step * repair->width);
        for (size_t step = length; step-- > 0;) {
            uint8_t *row = after + step * states + repair->judges[i].first;
            for (uint32_t state = 0; state < dfa->state_count; state++)
                row[state] =
                    row[states + dfa_step(dfa, state, repair->trace.values + step * repair->width)];
        }
    }
    repair->steps -= (int64_t)(length * (count + states));
}

static uint32_t state_before(const Repair *repair, const Judge *judge, size_t step) {
    return repair->before[step * repair->count + (size_t)(judge - repair->judges)];
}

static uint8_t cost_after(const Repair *repair, const Judge *judge, Edit edit) {
    uint32_t state = state_before(repair, judge, edit.at);
    state = edit.adds ? dfa_step(judge->demand.dfa, state, repair->letter) : state;
    return repair->after[(edit.at + edit.removes) * repair->states + judge->first + state];
}

/* A rule may be broken in several places, and then no one edit lowers its cost. */
static bool removes_fatal_step(const Repair *repair, Edit edit) {
    const Judge *focus = repair->focus;
    return edit.removes && !edit.adds &&
           !is_sink(focus->demand.dfa, state_before(repair, focus, edit.at)) &&
           is_sink(focus->demand.dfa, state_before(repair, focus, edit.at + 1));
}

/* Of edits that cost alike, those that keep the trace short win, and then chance decides. */
static void consider(Repair *repair, Edit edit) {
    edit.cost = INT64_MAX;
    repair->steps--;
    if (cost_after(repair, repair->focus, edit) < repair->after[repair->focus->first] ||
        removes_fatal_step(repair, edit)) {
        edit.cost = edit.adds - edit.removes;
        for (const Judge *judge = repair->judges;
             judge < repair->judges + repair->count && edit.cost <= repair->best.cost;
             judge++, repair->steps--)
            edit.cost += 4 * judge->weight * cost_after(repair, judge, edit);
    }
    if (edit.cost > repair->best.cost)
        return;
    repair->ties = edit.cost < repair->best.cost ? 1 : repair->ties + 1;
    if (random_below(&repair->random, repair->ties) == 0) {
        repair->best = edit;
        memcpy(repair->best_letter, repair->letter, repair->width * sizeof *repair->letter);
    }
}

/* Tries the letters that differ from the one at hand in a variable that the focus looks at. */
static void consider_letters(Repair *repair, Edit edit) {
    for (size_t i = 0; i < repair->width; i++) {
        const Variable *variable = &repair->vocabulary->variables.items[i];
        uint32_t kept = repair->letter[i];
        for (uint32_t value = 0; value < variable->size; value++) {
            uint32_t telling = value == blank_of(variable) ? kept : value;
            repair->letter[i] = value;
            if (value != kept && repair->used[symbol_column(variable, telling)])
                consider(repair, edit);
        }
        repair->letter[i] = kept;
    }
    repair->steps -= repair->vocabulary->width;
}

static Edit choose_edit(Repair *repair) {
    const Trace *trace = &repair->trace;
    repair->best = (Edit){.cost = INT64_MAX};
    repair->ties = 0;
    for (size_t at = 0; at <= trace->length; at++) {
        for (size_t i = 0; i < repair->width; i++)
            repair->letter[i] = blank_of(&repair->vocabulary->variables.items[i]);
        consider(repair, (Edit){.at = at, .adds = true});
        consider_letters(repair, (Edit){.at = at, .adds = true});
        if (at == trace->length)
            break;
        if (trace->length > 1)
            consider(repair, (Edit){.at = at, .removes = true});
        memcpy(repair->letter, trace->values + at * repair->width,
               repair->width * sizeof *repair->letter);
        consider_letters(repair, (Edit){.at = at, .removes = true, .adds = true});
    }
    return repair->best;
}

static void apply(Repair *repair, Edit edit) {
    Trace *trace = &repair->trace;
    size_t width = repair->width, bytes = width * sizeof *trace->values;
    trace->values = reallocate(trace->values, trace->length + 1, bytes);
    memmove(trace->values + (edit.at + edit.adds) * width,
            trace->values + (edit.at + edit.removes) * width,
            (trace->length - edit.at - edit.removes) * bytes);
    if (edit.adds)
        memcpy(trace->values + edit.at * width, repair->best_letter, bytes);
    trace->length += (size_t)edit.adds - edit.removes;
}

/* False if every demand is met. */
static bool choose_focus(Repair *repair) {
    Judge *focus = NULL;
    uint32_t unmet = 0;
    for (Judge *judge = repair->judges; judge < repair->judges + repair->count; judge++)
        if (repair->after[judge->first] && random_below(&repair->random, ++unmet) == 0)
            focus = judge;
    if (!focus)
        return false;
    focus->weight++;
    repair->focus = focus;
    mark_used(focus->demand.dfa, memset(repair->used, 0, repair->vocabulary->width));
    repair->steps -= focus->demand.dfa->word_count;
    return true;
}

static bool run(Repair *repair) {
    while (repair->steps >= 0 && (repair->trace.length + 1) * repair->states <= MAX_TABLE) {
        fill_tables(repair);
        if (!choose_focus(repair))
            return true;
        apply(repair, choose_edit(repair));
    }
    return false;
}

bool repair_trace(const Demand *demands, size_t count, const Trace *start, int64_t *steps,
                  Trace *trace) {
    const Vocabulary *vocabulary = demands[0].dfa->vocabulary;
    size_t width = vocabulary->variables.count, length = start->length ? start->length : 1;
    Repair repair = {
        .vocabulary = vocabulary,
        .width = width,
        .count = count,
        .judges = allocate(count, sizeof(Judge)),
        .used = allocate(vocabulary->width, sizeof(bool)),
        .trace = {length, allocate(length * width, sizeof(uint32_t))},
        .letter = allocate(width, sizeof(uint32_t)),
        .best_letter = allocate(width, sizeof(uint32_t)),
        .random = random_seeded((uint64_t)*steps, 0),
        .steps = *steps,
    };
    if (start->length)
        memcpy(repair.trace.values, start->values, length * width * sizeof(uint32_t));
    appoint_judges(&repair, demands);
    repair.judges[0].weight = FIRST_WEIGHT;
    bool found = run(&repair);
    *steps = repair.steps;
    if (found)
        *trace = repair.trace;
    void *blocks[] = {
        repair.judges, repair.used,   repair.final_costs, repair.before,
        repair.after,  repair.letter, repair.best_letter, found ? NULL : repair.trace.values};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
    return found;
}
