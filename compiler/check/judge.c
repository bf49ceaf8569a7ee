/* A case is taken 64 events at a time, with a word for each atom that says where it holds. Most
 * events concern none of a rule's atoms and leave it where it is, so a rule leaps from one that
 * does to the next. Most cases repeat an earlier one, so recent results are remembered. */
#include "check/judge.h"

#include "check/blame.h"
#include "check/pairing.h"
#include "logic/comparison.h"

#include <string.h>

enum { BLOCK = 64, MAX_VARIANTS = 1024, MAX_VARIANT_BYTES = 8 << 20 };

static const Limits WINDOW_LIMITS = {.max_states = 50000, .max_memory_mb = 32};

typedef uint64_t Mask; /* bit i is about the block's event i */

typedef struct {
    uint8_t verdict;
    bool rests; /* it is not settled, and an idle step leaves it as it is */
    /* For a rule of two atoms at most, by which of them hold: the next state plus one, once a
     * walk of the diagram has found it. */
    uint32_t next[4];
} StateFacts;

typedef struct {
    Projection automaton;
    StateFacts *facts;
    Formula first, second; /* of its atoms; or a formula whose mask stays 0 */
    Blamer *blamer;
    Activations activations;
    bool holds_when_empty;
    bool is_paired;  /* judged without an automaton */
    uint32_t blamed; /* see judge_blame */
    uint32_t state;
} Runner;

typedef struct {
    bool is_local; /* about one step only */
    bool holds_when_empty;
    bool reads_signals, has_window;
} FormulaFacts;

/* What the automata made of a case of one block. */
typedef struct {
    uint32_t length; /* 0 while unused */
    uint32_t *steps;
    Outcome *outcomes;
} Variant;

struct Judge {
    const Spec *spec;
    const Model *model;
    Encoder *encoder;
    Limits limits;
    Runner *runners;
    Outcome *outcomes;
    FormulaFacts *formulas;
    VEC(Formula) local; /* operands first */
    uint32_t *steps;    /* [BLOCK][variables] */
    Mask *columns;      /* [the vocabulary's width] */
    Mask *masks;        /* by formula, for the local ones */
    Variant *variants;  /* by a hash of the steps */
    size_t variant_count;
    VEC(uint32_t) direct; /* the rules that look at the events themselves */
    Pairing pairing;
};

static Mask apply(Operator op, Mask left, Mask right) {
    switch (op) {
    case OP_TRUE:
        return ~(Mask)0;
    case OP_NOT:
        return ~left;
    case OP_AND:
        return left & right;
    case OP_OR:
        return left | right;
    case OP_XOR:
        return left ^ right;
    case OP_IMPLIES:
        return ~left | right;
    case OP_IFF:
        return ~(left ^ right);
    default:
        return 0;
    }
}

static bool is_connective(Operator op) {
    return op == OP_FALSE || op == OP_TRUE || op == OP_NOT || (op >= OP_AND && op <= OP_IFF);
}

static void study_formulas(Judge *judge) {
    const FormulaPool *pool = &judge->spec->formulas;
    for (Formula formula = 0; formula < pool->nodes.count; formula++) {
        FormulaNode node = formula_node(pool, formula);
        FormulaFacts left = judge->formulas[node.left], right = judge->formulas[node.right];
        FormulaFacts *facts = &judge->formulas[formula];
        int arity = operator_arity(node.op);
        facts->is_local = node.op == OP_ATOM || node.op == OP_COMPARE ||
                          (is_connective(node.op) && (arity < 1 || left.is_local) &&
                           (arity < 2 || right.is_local));
        facts->holds_when_empty = operator_is_universal(node.op) ||
                                  apply(node.op, left.holds_when_empty, right.holds_when_empty) & 1;
        facts->reads_signals =
            node.timed || (node.op == OP_COMPARE && node.variable != NO_VARIABLE) ||
            (arity >= 1 && left.reads_signals) || (arity == 2 && right.reads_signals);
        facts->has_window = operator_has_window(node.op) || (arity >= 1 && left.has_window) ||
                            (arity == 2 && right.has_window);
        if (node.op == OP_MATCHES) {
            facts->holds_when_empty = judge->spec->nfas.items[node.nfa].accepting[0];
            facts->reads_signals = judge->spec->vocabulary.signals.count > 0;
        }
        if (facts->is_local)
            VEC_PUSH(judge->local, formula);
    }
}

static Activations find_activations(const Judge *judge, const Rule *rule) {
    const FormulaPool *pool = &judge->spec->formulas;
    FormulaNode top = formula_node(pool, rule->formula), body = formula_node(pool, top.left);
    Activations activations = rule->activations;
    if (activations.count == 0 && top.op == OP_ALWAYS && body.op == OP_IMPLIES)
        activations = (Activations){1, {body.left}};
    for (uint32_t i = 0; i < activations.count; i++)
        if (!judge->formulas[activations.formulas[i]].is_local)
            return (Activations){0};
    return activations;
}

static bool prepare_runner(Judge *judge, uint32_t number, Error *error) {
    const Constraint *constraint = judge->model ? &judge->model->constraints.items[number] : NULL;
    const Rule *rule = &judge->spec->rules.items[number];
    Runner *runner = &judge->runners[number];
    runner->is_paired = constraint && constraint_pairs_events(constraint);
    if (runner->is_paired || (constraint && constraint->window))
        VEC_PUSH(judge->direct, number);
    FormulaFacts whole = judge->formulas[rule->formula];
    if (runner->is_paired || whole.reads_signals)
        return true;
    const Projection *automaton = &runner->automaton;
    const Dfa *dfa = &automaton->dfa;
    /* A window can make an automaton too large to be worth having. */
    bool can_do_without = whole.has_window && !judge->model;
    Limits limits = can_do_without ? WINDOW_LIMITS : judge->limits;
    if (!project_rule(judge->spec, rule, limits, &runner->automaton, error))
        return can_do_without && error->status == STATUS_LIMIT;
    Formula nowhere = (Formula)judge->spec->formulas.nodes.count;
    runner->first = automaton->atoms.count > 0 ? automaton->atoms.items[0] : nowhere;
    runner->second = automaton->atoms.count > 1 ? automaton->atoms.items[1] : nowhere;
    runner->facts = allocate(dfa->state_count, sizeof *runner->facts);
    for (uint32_t state = 0; state < dfa->state_count; state++) {
        StateFacts *facts = &runner->facts[state];
        facts->verdict = dfa_verdict(dfa, state);
        facts->rests = !verdict_is_final(facts->verdict) && !automaton->is_whole &&
                       projection_step(automaton, state, judge->encoder->idle, false) == state;
    }
    return true;
}

static size_t steps_bytes(const Judge *judge, uint32_t count) {
    return count * judge->spec->vocabulary.variables.count * sizeof *judge->steps;
}

Judge *judge_new(const Spec *spec, const Model *model, Encoder *encoder, Limits limits) {
    Judge *judge = allocate(1, sizeof *judge);
    *judge = (Judge){
        .spec = spec,
        .model = model,
        .encoder = encoder,
        .limits = limits,
        .runners = allocate(spec->rules.count, sizeof(Runner)),
        .outcomes = allocate(spec->rules.count, sizeof(Outcome)),
        .formulas = allocate(spec->formulas.nodes.count, sizeof(FormulaFacts)),
        .steps = allocate(BLOCK * spec->vocabulary.variables.count, sizeof(uint32_t)),
        .columns = allocate(spec->vocabulary.width, sizeof(Mask)),
        .masks = allocate(spec->formulas.nodes.count + 1, sizeof(Mask)),
    };
    size_t variant_bytes = spec->rules.count * sizeof(Outcome) + steps_bytes(judge, BLOCK);
    judge->variant_count = MAX_VARIANTS;
    while (judge->variant_count > 1 && judge->variant_count * variant_bytes > MAX_VARIANT_BYTES)
        judge->variant_count /= 2;
    judge->variants = allocate(judge->variant_count, sizeof(Variant));
    study_formulas(judge);
    for (size_t i = 0; i < spec->rules.count; i++) {
        const Rule *rule = &spec->rules.items[i];
        judge->runners[i].activations = find_activations(judge, rule);
        judge->runners[i].holds_when_empty = judge->formulas[rule->formula].holds_when_empty;
    }
    return judge;
}

bool judge_translate(Judge *judge, Error *error) {
    const Spec *spec = judge->spec;
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < spec->rules.count; i++) {
        if (!prepare_runner(judge, i, error))
            return false;
        const Dfa *dfa = &judge->runners[i].automaton.dfa;
        bytes += dfa->word_count * sizeof(Diagram) +
                 dfa->state_count * (sizeof(Diagram) + sizeof(StateFacts));
        if (bytes >> 20 >= judge->limits.max_memory_mb)
            return fail(error, STATUS_LIMIT,
                        "the automata up to rule %s take too much memory; raise --max-memory",
                        spec->rules.items[i].name);
    }
    return true;
}

bool judge_has_automaton(const Judge *judge, size_t rule) {
    return judge->runners[rule].facts != NULL;
}

Activations judge_activations(const Judge *judge, size_t rule) {
    return judge->runners[rule].activations;
}

static void encode_block(Judge *judge, const Case *c, uint32_t start, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        encode_event(judge->encoder, c, &c->events[start + i],
                     &judge->steps[i * judge->spec->vocabulary.variables.count]);
}

static Mask mask_of_comparison(const Judge *judge, FormulaNode node, uint32_t count) {
    const Vocabulary *vocabulary = &judge->spec->vocabulary;
    Mask mask = 0;
    for (uint32_t i = 0; i < count; i++)
        if (comparison_holds_of_letter(vocabulary, node,
                                       &judge->steps[i * vocabulary->variables.count]))
            mask |= (Mask)1 << i;
    return mask;
}

static void find_masks(Judge *judge, uint32_t count) {
    const Vocabulary *vocabulary = &judge->spec->vocabulary;
    const Variable *variables = vocabulary->variables.items;
    const uint32_t *value = judge->steps;
    memset(judge->columns, 0, vocabulary->width * sizeof(Mask));
    for (uint32_t i = 0; i < count; i++)
        for (size_t v = 0; v < vocabulary->variables.count; v++, value++)
            if (*value >= first_symbol(&variables[v]))
                judge->columns[symbol_column(&variables[v], *value)] |= (Mask)1 << i;
    Mask *masks = judge->masks, all = ~(Mask)0 >> (BLOCK - count);
    for (size_t i = 0; i < judge->local.count; i++) {
        Formula formula = judge->local.items[i];
        FormulaNode node = formula_node(&judge->spec->formulas, formula);
        if (node.op == OP_ATOM)
            masks[formula] = judge->columns[symbol_column(&variables[node.variable], node.value)];
        else if (node.op == OP_COMPARE)
            masks[formula] = mask_of_comparison(judge, node, count);
        else
            masks[formula] = apply(node.op, masks[node.left], masks[node.right]) & all;
    }
}

static void run_rule(const Judge *judge, Runner *runner, Outcome *outcome, uint32_t start,
                     uint32_t count) {
    for (uint32_t i = 0; i < runner->activations.count; i++)
        outcome->activations +=
            (uint32_t)__builtin_popcountll(judge->masks[runner->activations.formulas[i]]);
    if (verdict_is_final(outcome->verdict))
        return;
    const Projection *automaton = &runner->automaton;
    Mask first = judge->masks[runner->first], second = judge->masks[runner->second];
    Mask concerned = first | second;
    for (size_t i = 2; i < automaton->atoms.count; i++)
        concerned |= judge->masks[automaton->atoms.items[i]];
    size_t width = judge->spec->vocabulary.variables.count;
    uint32_t state = runner->state, at = 0;
    StateFacts *facts = &runner->facts[state];
    while (at < count) {
        if (facts->rests) {
            if (concerned >> at == 0)
                break;
            at += (uint32_t)__builtin_ctzll(concerned >> at);
        }
        uint32_t *next = &facts->next[(first >> at & 1) | (second >> at & 1) << 1];
        if (*next == 0 || automaton->atoms.count > 2 || automaton->is_whole)
            *next = projection_step(automaton, state, &judge->steps[at * width], false) + 1;
        state = *next - 1;
        facts = &runner->facts[state];
        at++;
        if (verdict_is_final(facts->verdict))
            break;
    }
    runner->state = state;
    outcome->verdict = facts->verdict;
    if (facts->verdict == VERDICT_VIOLATED)
        outcome->lost_at = start + at;
}

static void restart(Judge *judge) {
    for (size_t i = 0; i < judge->spec->rules.count; i++) {
        judge->runners[i].state = 0;
        judge->outcomes[i] =
            (Outcome){.verdict = judge->runners[i].holds_when_empty ? VERDICT_SATISFIED_SO_FAR
                                                                    : VERDICT_VIOLATED_SO_FAR};
    }
}

static void run_block(Judge *judge, uint32_t start, uint32_t count) {
    find_masks(judge, count);
    for (size_t i = 0; i < judge->spec->rules.count; i++)
        if (judge_has_automaton(judge, i))
            run_rule(judge, &judge->runners[i], &judge->outcomes[i], start, count);
}

static void run_case(Judge *judge, const Case *c) {
    restart(judge);
    for (uint32_t start = 0; start < c->length; start += BLOCK) {
        uint32_t count = c->length - start < BLOCK ? c->length - start : BLOCK;
        encode_block(judge, c, start, count);
        run_block(judge, start, count);
    }
}

static void run_short_case(Judge *judge, const Case *c) {
    encode_block(judge, c, 0, c->length);
    size_t bytes = steps_bytes(judge, c->length);
    size_t outcome_bytes = judge->spec->rules.count * sizeof(Outcome);
    uint64_t hash = 0;
    for (size_t i = 0; i < bytes / sizeof *judge->steps; i++)
        hash = (hash + judge->steps[i] + 1) * 0x9e3779b97f4a7c15u;
    Variant *variant = &judge->variants[(hash >> 32) & (judge->variant_count - 1)];
    if (variant->length == c->length && memcmp(variant->steps, judge->steps, bytes) == 0) {
        memcpy(judge->outcomes, variant->outcomes, outcome_bytes);
        return;
    }
    restart(judge);
    run_block(judge, 0, c->length);
    if (variant->length == 0)
        *variant = (Variant){0, allocate(steps_bytes(judge, BLOCK), 1), allocate(outcome_bytes, 1)};
    variant->length = c->length;
    memcpy(variant->steps, judge->steps, bytes);
    memcpy(variant->outcomes, judge->outcomes, outcome_bytes);
}

static Verdict for_good(Verdict verdict) {
    return verdict <= VERDICT_SATISFIED_SO_FAR ? VERDICT_SATISFIED : VERDICT_VIOLATED;
}

/* Once an event is past the window no later one can count, which settles every template that
 * takes such a window. */
static void close_window(const Window *window, const Case *c, Outcome *outcome) {
    uint32_t past = first_event_after(c, c->events[0].time + window->most);
    if (past == c->length)
        return;
    outcome->verdict = for_good(outcome->verdict);
    if (outcome->verdict == VERDICT_VIOLATED && outcome->lost_at == 0)
        outcome->lost_at = past + 1;
}

Outcome *judge_case(Judge *judge, const Case *c, bool open) {
    Outcome *outcomes = judge->outcomes;
    (c->length > 0 && c->length <= BLOCK ? run_short_case : run_case)(judge, c);
    for (size_t i = 0; i < judge->direct.count; i++) {
        uint32_t rule = judge->direct.items[i];
        const Constraint *constraint = &judge->model->constraints.items[rule];
        if (judge->runners[rule].is_paired)
            outcomes[rule] = pairing_judge(&judge->pairing, constraint, c);
        else if (c->in_order && c->length > 0)
            close_window(constraint->window, c, &outcomes[rule]);
    }
    for (size_t rule = 0, count = open ? 0 : judge->spec->rules.count; rule < count; rule++)
        outcomes[rule].verdict = for_good(outcomes[rule].verdict);
    return outcomes;
}

void judge_blame(Judge *judge, size_t rule, uint32_t event) {
    judge->runners[rule].blamed = event;
}

Cause judge_cause(Judge *judge, const Case *c, size_t rule) {
    Runner *runner = &judge->runners[rule];
    if (judge->model)
        return pairing_cause(&judge->pairing, &judge->model->constraints.items[rule], c);
    if (runner->activations.count == 0)
        return (Cause){0};
    if (!judge_has_automaton(judge, rule))
        return (Cause){.activation = runner->blamed};
    if (!runner->blamer)
        runner->blamer = blamer_create(judge->spec, judge->spec->rules.items[rule].formula,
                                       runner->activations, judge->encoder, judge->limits);
    return (Cause){.activation =
                       blame_activation(runner->blamer, c, judge->outcomes[rule].lost_at)};
}

void judge_free(Judge *judge) {
    if (!judge)
        return;
    for (size_t i = 0; i < judge->spec->rules.count; i++) {
        projection_free(&judge->runners[i].automaton);
        free(judge->runners[i].facts);
        blamer_free(judge->runners[i].blamer);
    }
    for (size_t i = 0; i < judge->variant_count; i++) {
        free(judge->variants[i].steps);
        free(judge->variants[i].outcomes);
    }
    free(judge->variants);
    free(judge->runners);
    free(judge->outcomes);
    free(judge->formulas);
    free(judge->local.items);
    free(judge->steps);
    free(judge->columns);
    free(judge->masks);
    free(judge->direct.items);
    pairing_free(&judge->pairing);
    free(judge);
}
