#include "emit/layer/plan.h"

#include "emit/circuit/chances.h"
#include "emit/circuit/connectives.h"

#include <string.h>

static Wire *new_wires(LayerPlan *plan, size_t count) {
    return arena_allocate(&plan->circuit.arena, count, sizeof(Wire));
}

static void name_inputs(LayerPlan *plan, Wire *wires, const char *array, size_t count) {
    for (size_t i = 0; i < count; i++)
        wires[i] = circuit_input(&plan->circuit, "%s[%zu]", array, i);
}

/* A circuit of inputs alone. */
static void start_circuit(LayerPlan *plan) {
    size_t states = plan->dfa->state_count, width = plan->weight_count;
    circuit_free(&plan->circuit);
    circuit_init(&plan->circuit);
    plan->guards = plan->flows = plan->weights = NULL;
    Wire *stepping = new_wires(plan, 2 * states + width), *judging = new_wires(plan, states + 2);
    name_inputs(plan, stepping, "q", states);
    name_inputs(plan, stepping + states, "p", width);
    name_inputs(plan, stepping + states + width, "d", states);
    memcpy(judging, stepping, states * sizeof *judging);
    name_inputs(plan, judging + states, "d_outcome", 2);
    plan->step = (Routine){states + width, states, stepping, new_wires(plan, states)};
    plan->step_gradient =
        (Routine){2 * states + width, states + width, stepping, new_wires(plan, states + width)};
    plan->judge = (Routine){states, 2, judging, new_wires(plan, 2)};
    plan->judge_gradient = (Routine){states + 2, states, judging, new_wires(plan, states)};
}

static const Wire *probabilities(const LayerPlan *plan) {
    return plan->step.inputs + plan->dfa->state_count;
}

/* As print_guard spells it: the negation of what is excluded, if that is shorter. */
static Wire fuzzy_literal(LayerPlan *plan, Literal literal) {
    const Variable *variable = &plan->dfa->vocabulary->variables.items[literal.variable];
    const Wire *p = probabilities(plan);
    for (const Variable *earlier = plan->dfa->vocabulary->variables.items; earlier < variable;)
        p += earlier++->size;
    if (variable_is_boolean(variable))
        return p[literal.allowed[1]];
    uint32_t allowed = 0;
    for (uint32_t value = 0; value < variable->size; value++)
        allowed += literal.allowed[value];
    bool negated = 2 * allowed > variable->size;
    Wire any = WIRE_ZERO;
    for (uint32_t value = 0; value < variable->size; value++)
        if (literal.allowed[value] != negated)
            any = circuit_or(&plan->circuit, plan->semantics, any, p[value]);
    return negated ? circuit_not(&plan->circuit, any) : any;
}

static Wire fuzzy_guard(LayerPlan *plan, const Edge *edge) {
    Wire any = WIRE_ZERO;
    for (size_t i = 0; i < edge->count && plan->circuit.gates.count <= MAX_LAYER_GATES; i++) {
        Wire all = WIRE_ONE;
        for (size_t j = 0; j < edge->cubes[i].count; j++)
            all = circuit_and(&plan->circuit, plan->semantics, all,
                              fuzzy_literal(plan, edge->cubes[i].literals[j]));
        any = circuit_or(&plan->circuit, plan->semantics, any, all);
    }
    return any;
}

static void exact_guards(LayerPlan *plan, size_t max_gates) {
    Chances *chances = chances_begin(&plan->circuit, plan->dfa, probabilities(plan), max_gates);
    Wire *guards = new_wires(plan, plan->dfa->state_count);
    for (uint32_t target = 0; target < plan->dfa->state_count; target++) {
        chances_of_guards(chances, target, guards);
        for (size_t i = 0; i < plan->edges.list.count; i++)
            if (plan->edges.list.items[i].to == target)
                plan->guards[i] = guards[plan->edges.list.items[i].from];
    }
    chances_end(chances);
}

/* next[to] is the disjunction, over its edges, of q[from] and the guard. */
static void step_by_edges(LayerPlan *plan, size_t max_gates) {
    size_t count = plan->edges.list.count;
    plan->guards = new_wires(plan, count);
    plan->flows = new_wires(plan, count);
    if (plan->semantics == SEMANTICS_EXACT)
        exact_guards(plan, max_gates);
    for (size_t i = 0; plan->semantics != SEMANTICS_EXACT && i < count; i++)
        plan->guards[i] = fuzzy_guard(plan, &plan->edges.list.items[i]);
    for (size_t i = 0; i < count; i++) {
        const Edge *edge = &plan->edges.list.items[i];
        Wire *next = &plan->step.outputs[edge->to];
        plan->flows[i] = circuit_and(&plan->circuit, plan->semantics, plan->step.inputs[edge->from],
                                     plan->guards[i]);
        *next = circuit_or(&plan->circuit, plan->semantics, *next, plan->flows[i]);
    }
}

static void step_by_diagrams(LayerPlan *plan, size_t max_gates) {
    Chances *chances = chances_begin(&plan->circuit, plan->dfa, probabilities(plan), max_gates);
    plan->weights = new_wires(plan, plan->dfa->word_count);
    chances_push(chances, plan->step.inputs, plan->weights, plan->step.outputs);
    chances_end(chances);
}

/* The exact probability of rejection is summed, because 1 - x would round a small one to 0. */
static void add_judge(LayerPlan *plan) {
    Wire *outcome = plan->judge.outputs;
    for (uint32_t state = 0; state < plan->dfa->state_count; state++) {
        Wire *side = &outcome[plan->dfa->accepting[state]];
        *side = circuit_or(&plan->circuit, plan->semantics, *side, plan->judge.inputs[state]);
    }
    if (plan->semantics != SEMANTICS_EXACT)
        outcome[0] = circuit_not(&plan->circuit, outcome[1]);
}

static const Wire *differentiate(LayerPlan *plan, const Routine *routine, Routine *gradient) {
    const Wire *gradients =
        circuit_gradient(&plan->circuit, routine->outputs, gradient->inputs + routine->input_count,
                         routine->output_count);
    for (size_t i = 0; i < routine->input_count; i++)
        gradient->outputs[i] = gradients[routine->inputs[i]];
    return gradients;
}

/* Builds the whole circuit afresh. False if it outgrows `max_gates`. */
static bool lower(LayerPlan *plan, bool by_edges, size_t max_gates) {
    start_circuit(plan);
    if (by_edges)
        step_by_edges(plan, max_gates);
    else
        step_by_diagrams(plan, max_gates);
    if (plan->circuit.gates.count > max_gates)
        return false;
    plan->gradients = differentiate(plan, &plan->step, &plan->step_gradient);
    add_judge(plan);
    differentiate(plan, &plan->judge, &plan->judge_gradient);
    return plan->circuit.gates.count <= max_gates;
}

static bool too_large(const Dfa *dfa, Error *error) {
    return fail(error, STATUS_LIMIT,
                "the automaton, of %u states, is too large for a layer: a step and its gradient "
                "may take at most %d operations",
                dfa->state_count, MAX_LAYER_GATES);
}

/* Edge by edge reads best, but over several variables it can cost far more. */
static bool plan_exact(LayerPlan *plan, bool few_edges, size_t max_gates, Error *error) {
    if (!lower(plan, false, MAX_LAYER_GATES))
        return too_large(plan->dfa, error);
    size_t gates = plan->circuit.gates.count;
    Error too_long;
    if (!few_edges || gates > max_gates ||
        !dfa_edges(plan->dfa, max_gates, &plan->edges, &too_long))
        return true;
    size_t worthwhile = gates + gates / 8 + 24;
    if (worthwhile > max_gates || plan->dfa->vocabulary->variables.count == 1)
        worthwhile = max_gates;
    return lower(plan, true, worthwhile) || lower(plan, false, MAX_LAYER_GATES);
}

static bool plan_fuzzy(LayerPlan *plan, Error *error) {
    if (dfa_edges(plan->dfa, MAX_FUZZY_CUBES, &plan->edges, error))
        return lower(plan, true, MAX_LAYER_GATES) || too_large(plan->dfa, error);
    error_prefix(error, "the %s semantics reads each guard as a formula, but ",
                 SEMANTICS_NAMES[plan->semantics]);
    return false;
}

static bool plan_layer(const Dfa *dfa, const EmitOptions *options, bool builds_quickly,
                       LayerPlan *plan, Error *error) {
    *plan = (LayerPlan){.dfa = dfa, .semantics = layer_semantics(options)};
    for (size_t i = 0; i < dfa->vocabulary->variables.count; i++)
        plan->weight_count += dfa->vocabulary->variables.items[i].size;
    if (dfa->state_count > MAX_LAYER_GATES / 8)
        return too_large(dfa, error);
    size_t max_edges = options->style == STYLE_UNROLLED ? MAX_UNROLLED_EDGES : UNROLLED_EDGES;
    size_t edges = dfa_count_edges(dfa, max_edges + 1);
    bool few_edges = edges <= max_edges;
    size_t max_gates = UNROLLED_GATES_PER_EDGE * (builds_quickly && few_edges ? edges : max_edges);
    max_gates = max_gates > QUICK_GATES ? max_gates : QUICK_GATES;
    if (plan->semantics == SEMANTICS_EXACT ? !plan_exact(plan, few_edges, max_gates, error)
                                           : !plan_fuzzy(plan, error))
        return false;
    bool short_guards = plan->edges.list.count > 0 && plan->circuit.gates.count <= max_gates;
    plan->unrolled = options->style != STYLE_TABLE && few_edges && short_guards;
    if (options->notes && options->style != STYLE_TABLE && !few_edges)
        fprintf(options->notes,
                "note: the layer uses tables: the automaton has more than %zu edges\n", max_edges);
    else if (options->notes && options->style != STYLE_TABLE && !short_guards)
        fprintf(options->notes,
                "note: the layer uses tables: its guards come to more than %zu operations\n",
                max_gates);
    if (options->plans)
        layer_plan_dump(plan, options->plans);
    return true;
}

bool layer_plan(const Dfa *dfa, const EmitOptions *options, LayerPlan *plan, Error *error) {
    return plan_layer(dfa, options, false, plan, error);
}

bool layer_plan_for_trainer(const Dfa *dfa, const EmitOptions *options, LayerPlan *plan,
                            Error *error) {
    bool is_free = options->style == STYLE_DEFAULT && layer_semantics(options) == SEMANTICS_EXACT;
    return plan_layer(dfa, options, is_free, plan, error);
}

void layer_plan_free(LayerPlan *plan) {
    circuit_free(&plan->circuit);
    edges_free(&plan->edges);
}
