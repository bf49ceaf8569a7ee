#include "analysis/prover.h"

#include "analysis/repair.h"
#include "automata/reach.h"
#include "automata/usage.h"
#include "base/compare.h"

#include <string.h>

#define NO_RULE UINT32_MAX

/* About what translation spends on a state, in a search's steps. */
enum { STEPS_PER_STATE = 200 };

static Indices symbols_of(const Dfa *dfa) {
    bool *used = allocate(dfa->vocabulary->width, sizeof *used);
    mark_used(dfa, used);
    Indices columns = {0};
    for (uint32_t column = 0; column < dfa->vocabulary->width; column++)
        if (used[column])
            VEC_PUSH(columns, column);
    free(used);
    return columns;
}

bool prover_init(Prover *prover, Spec *spec, Limits limits, Error *error) {
    *prover = (Prover){.spec = spec,
                       .automata = allocate(spec->rules.count, sizeof(Dfa)),
                       .symbols = allocate(spec->rules.count, sizeof(Indices))};
    uint64_t bytes = 0;
    for (size_t i = 0; i < spec->rules.count; i++) {
        Dfa *dfa = &prover->automata[i];
        if (!translate_rules(spec, &spec->rules.items[i], 1, limits, dfa, error))
            return false;
        prover->symbols[i] = symbols_of(dfa);
        bytes += ((uint64_t)dfa->state_count + dfa->word_count) * sizeof(uint32_t);
        if (bytes >> 20 > limits.max_memory_mb)
            return fail(error, STATUS_LIMIT,
                        "rule %s takes the rules' automata past %llu MB; raise --max-memory",
                        spec->rules.items[i].name, (unsigned long long)limits.max_memory_mb);
    }
    return true;
}

void prover_free(Prover *prover) {
    for (size_t i = 0; i < prover->spec->rules.count; i++) {
        dfa_free(&prover->automata[i]);
        free(prover->symbols[i].items);
    }
    free(prover->automata);
    free(prover->symbols);
}

int64_t search_steps_within(int64_t steps, Limits limits) {
    int64_t most = (int64_t)(limits.max_memory_mb << 20) / MAX_BYTES_PER_STEP;
    return steps < most ? steps : most;
}

RuleSet rule_range(size_t from, size_t to) {
    RuleSet rules = {0};
    for (size_t rule = from; rule < to; rule++)
        VEC_PUSH(rules, (uint32_t)rule);
    return rules;
}

static bool is_goal(const Prover *prover, const Question *question, uint32_t rule) {
    return &prover->spec->rules.items[rule] == question->goal;
}

static Demand *list_demands(const Prover *prover, const Question *question, const RuleSet *rules,
                            size_t *count) {
    Demand *demands = allocate(rules->count + 1, sizeof *demands);
    *count = 0;
    if (question->goal)
        demands[(*count)++] = question->demand;
    for (size_t i = 0; i < rules->count; i++)
        if (!is_goal(prover, question, rules->items[i]))
            demands[(*count)++] = (Demand){&prover->automata[rules->items[i]], true};
    return demands;
}

/* The caller gives back what it does not use. */
static int64_t borrow_steps(Prover *prover, int64_t steps) {
    steps = prover->steps_left < steps ? prover->steps_left : steps;
    prover->steps_left -= steps;
    return steps;
}

bool prover_guess(Prover *prover, Question question, const Trace *start, int64_t steps,
                  Trace *trace) {
    size_t count;
    Demand *demands = list_demands(prover, &question, question.assumed, &count);
    steps = borrow_steps(prover, steps);
    bool found = steps > 0 && repair_trace(demands, count, start, &steps, trace);
    prover->steps_left += steps;
    free(demands);
    return found;
}

static Answer search_side_by_side(Prover *prover, const Question *question, const RuleSet *chosen,
                                  Trace *trace) {
    size_t count;
    Demand *demands = list_demands(prover, question, chosen, &count);
    int64_t steps = borrow_steps(prover, prover->steps_per_search);
    Answer answer = find_common_trace(
        demands, count, question->max_length ? question->max_length : SIZE_MAX, &steps, trace);
    prover->steps_left += steps;
    free(demands);
    return answer;
}

/* A search lists letters, so with many Booleans the symbolic product can be far quicker. */
static Answer search_product(Prover *prover, const Question *question, const RuleSet *chosen,
                             Trace *trace) {
    Spec *spec = prover->spec;
    Rule *rules = allocate(chosen->count + 1, sizeof *rules);
    size_t count = 0;
    for (; count < chosen->count; count++)
        rules[count] = spec->rules.items[chosen->items[count]];
    if (question->goal) {
        rules[count] = *question->goal;
        if (!question->demand.accepts)
            rules[count].formula = formula_unary(&spec->formulas, OP_NOT, rules[count].formula);
        count++;
    }
    Dfa dfa = {0};
    Answer answer = ANSWER_UNKNOWN;
    if (translate_rules(spec, rules, count, prover->product_limits, &dfa, &prover->failure)) {
        answer = dfa_example(&dfa, true, trace) ? ANSWER_YES : ANSWER_NO;
        prover->steps_left -= STEPS_PER_STATE * ((int64_t)dfa.state_count + dfa.word_count);
    } else {
        prover->steps_left -= STEPS_PER_STATE * (int64_t)prover->product_limits.max_states;
    }
    if (answer == ANSWER_YES && question->max_length && trace->length > question->max_length) {
        free(trace->values);
        answer = ANSWER_NO;
    }
    dfa_free(&dfa);
    free(rules);
    return answer;
}

static Answer search(Prover *prover, const Question *question, const RuleSet *chosen,
                     Trace *trace) {
    if (!question->goal && chosen->count == 0) {
        *trace =
            (Trace){.length = 1,
                    .values = allocate(prover->spec->vocabulary.variables.count, sizeof(uint32_t))};
        return ANSWER_YES;
    }
    Answer answer = search_side_by_side(prover, question, chosen, trace);
    if (answer == ANSWER_UNKNOWN && prover->steps_left > 0 && prover->product_limits.max_states)
        return search_product(prover, question, chosen, trace);
    return answer;
}

/* Rules about few symbols have a small product, so the best rule to take in brings the fewest
 * new symbols, and then the fewest states. */
static uint64_t burden_of(const Prover *prover, uint32_t rule, const bool *involved) {
    uint64_t novel = 0, shared = 0;
    for (size_t i = 0; i < prover->symbols[rule].count; i++) {
        novel += !involved[prover->symbols[rule].items[i]];
        shared |= involved[prover->symbols[rule].items[i]];
    }
    return (2 * novel + !shared) << 32 | prover->automata[rule].state_count;
}

/* The best of the assumed rules that the trace breaks. */
static uint32_t broken_rule(Prover *prover, const Question *question, const bool *involved,
                            const Trace *trace) {
    uint32_t best = NO_RULE;
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < question->assumed->count; i++) {
        uint32_t rule = question->assumed->items[i];
        uint64_t burden = burden_of(prover, rule, involved);
        prover->steps_left -=
            (int64_t)(prover->symbols[rule].count + (burden < least ? trace->length : 0));
        if (burden < least && !is_goal(prover, question, rule) &&
            !dfa_accepts(&prover->automata[rule], trace)) {
            best = rule;
            least = burden;
        }
    }
    return best;
}

Answer prover_ask(Prover *prover, Question question, Trace *trace, RuleSet *core) {
    RuleSet chosen = {0};
    Trace found = {0};
    bool *involved = allocate(prover->spec->vocabulary.width, sizeof *involved);
    if (question.goal)
        mark_used(question.demand.dfa, involved);
    Answer answer;
    while ((answer = search(prover, &question, &chosen, &found)) == ANSWER_YES) {
        uint32_t broken = broken_rule(prover, &question, involved, &found);
        if (broken == NO_RULE)
            break;
        VEC_PUSH(chosen, broken);
        mark_used(&prover->automata[broken], involved);
        free(found.values);
    }
    free(involved);
    if (answer == ANSWER_YES && trace)
        *trace = found;
    else if (answer == ANSWER_YES)
        free(found.values);
    if (answer == ANSWER_NO && core && chosen.count > 0) {
        qsort(chosen.items, chosen.count, sizeof *chosen.items, ascending_numbers);
        *core = chosen;
    } else {
        free(chosen.items);
    }
    return answer;
}

bool prover_shrink(Prover *prover, Question question, RuleSet *core) {
    RuleSet rest = {0};
    question.assumed = &rest;
    bool minimal = true;
    for (size_t dropped = core->count; dropped-- > 0;) {
        rest.count = 0;
        for (size_t i = 0; i < core->count; i++)
            if (i != dropped)
                VEC_PUSH(rest, core->items[i]);
        Answer answer = prover_ask(prover, question, NULL, NULL);
        minimal &= answer != ANSWER_UNKNOWN;
        if (answer == ANSWER_NO)
            memmove(core->items + dropped, core->items + dropped + 1,
                    (--core->count - dropped) * sizeof *core->items);
    }
    free(rest.items);
    return minimal;
}
