#include "emit/circuit/chances.h"

#include "automata/variable_order.h"

/* One value of a variable, and what it leads to. */
typedef struct {
    uint32_t key, value;
} Choice;

struct Chances {
    Circuit *circuit;
    const Dfa *dfa;
    const Wire **p; /* [variables]: the weights of its values */
    size_t max_gates;
    VEC(Diagram) nodes; /* children first */
    uint32_t *levels;   /* [variables]: how many others the diagrams order before it */
    Wire *totals;       /* [levels]: the sum of that variable's weights */
    Wire *wires;        /* [word_count]: scratch, for each node */
    Choice *choices;    /* scratch, for each value of a variable */
    Arena arena;
};

static const Variable *variable_at(const Chances *chances, uint32_t index) {
    return &chances->dfa->vocabulary->variables.items[index];
}

static bool has_room(const Chances *chances) {
    return chances->circuit->gates.count <= chances->max_gates;
}

/* Halving the range low..high at fixed points lets different sets share their partial sums. */
static Wire sum_within(Chances *chances, const Wire *p, const Choice *choices, uint32_t count,
                       uint32_t low, uint32_t high) {
    if (count <= 1)
        return count ? p[choices[0].value] : WIRE_ZERO;
    uint32_t middle = low + (high - low + 1) / 2, below = 0;
    while (below < count && choices[below].value < middle)
        below++;
    Wire left = sum_within(chances, p, choices, below, low, middle);
    return circuit_add(chances->circuit, left,
                       sum_within(chances, p, choices + below, count - below, middle, high));
}

/* The probability that the variable has one of these values, which ascend. */
static Wire chance_of(Chances *chances, uint32_t variable, const Choice *choices, uint32_t count) {
    return sum_within(chances, chances->p[variable], choices, count, 0,
                      variable_at(chances, variable)->size);
}

static int by_key(const void *left, const void *right) {
    const Choice *a = left, *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->value > b->value) - (a->value < b->value);
}

/* Of sorted choices, how many from `first` on have the same key. */
static uint32_t run_length(const Choice *choices, uint32_t first, uint32_t size) {
    uint32_t end = first + 1;
    while (end < size && choices[end].key == choices[first].key)
        end++;
    return end - first;
}

static void order_variables(Chances *chances) {
    uint32_t *order = dfa_variable_order(chances->dfa);
    for (uint32_t i = 0; i < chances->dfa->vocabulary->variables.count; i++)
        chances->levels[order[i]] = i;
    free(order);
}

Chances *chances_begin(Circuit *circuit, const Dfa *dfa, const Wire *p, size_t max_gates) {
    Chances *chances = allocate(1, sizeof *chances);
    *chances = (Chances){.circuit = circuit, .dfa = dfa, .max_gates = max_gates};
    Arena *arena = &chances->arena;
    size_t count = dfa->vocabulary->variables.count;
    chances->p = arena_allocate(arena, count, sizeof(Wire *));
    chances->totals = arena_allocate(arena, count, sizeof(Wire));
    chances->levels = arena_allocate(arena, count, sizeof(uint32_t));
    chances->wires = arena_allocate(arena, dfa->word_count, sizeof(Wire));
    chances->choices = arena_allocate(arena, dfa->vocabulary->width + 2, sizeof(Choice));
    for (Diagram node = 0; node < diagram_end(dfa); node = diagram_after(dfa, node))
        VEC_PUSH(chances->nodes, node);
    order_variables(chances);
    for (uint32_t i = 0; i < count; i++) {
        const Variable *variable = variable_at(chances, i);
        for (uint32_t value = 0; value < variable->size; value++)
            chances->choices[value].value = value;
        chances->p[i] = p;
        chances->totals[chances->levels[i]] =
            chance_of(chances, i, chances->choices, variable->size);
        p += variable->size;
    }
    return chances;
}

void chances_end(Chances *chances) {
    free(chances->nodes.items);
    arena_free(&chances->arena);
    free(chances);
}

/* The product of the totals from level `first` up to `end`, within low..high. Halving at fixed
 * points lets different ranges share their partial products. */
static Wire product_within(Chances *chances, uint32_t first, uint32_t end, uint32_t low,
                           uint32_t high) {
    if (first >= high || end <= low)
        return WIRE_ONE;
    if (high - low == 1)
        return chances->totals[low];
    uint32_t middle = low + (high - low) / 2;
    Wire left = product_within(chances, first, end, low, middle);
    return circuit_multiply(chances->circuit, left,
                            product_within(chances, first, end, middle, high));
}

/* `weight` times the totals of the variables from `level` on that are passed over on the way to
 * `diagram`. */
static Wire pass_over(Chances *chances, uint32_t level, Diagram diagram, Wire weight) {
    uint32_t count = (uint32_t)chances->dfa->vocabulary->variables.count;
    uint32_t end =
        diagram_is_leaf(diagram) ? count : chances->levels[diagram_variable(chances->dfa, diagram)];
    if (weight == WIRE_ZERO || level == end || !has_room(chances))
        return weight;
    return circuit_multiply(chances->circuit, product_within(chances, level, end, 0, count),
                            weight);
}

static uint32_t level_below(const Chances *chances, uint32_t variable) {
    return chances->levels[variable] + 1;
}

static Wire chance_of_reaching(Chances *chances, uint32_t level, Diagram from, uint32_t target) {
    Wire below = !diagram_is_leaf(from)          ? chances->wires[diagram_offset(from)]
                 : diagram_state(from) == target ? WIRE_ONE
                                                 : WIRE_ZERO;
    return pass_over(chances, level, from, below);
}

void chances_of_guards(Chances *chances, uint32_t target, Wire *guards) {
    const Dfa *dfa = chances->dfa;
    Choice *choices = chances->choices;
    for (size_t i = 0; i < chances->nodes.count && has_room(chances); i++) {
        Diagram node = chances->nodes.items[i];
        uint32_t variable = diagram_variable(dfa, node), count = 0;
        for (uint32_t value = 0; value < diagram_arity(dfa, node); value++) {
            Wire below = chance_of_reaching(chances, level_below(chances, variable),
                                            diagram_child(dfa, node, value), target);
            if (below != WIRE_ZERO)
                choices[count++] = (Choice){below, value};
        }
        qsort(choices, count, sizeof *choices, by_key);
        Wire sum = WIRE_ZERO;
        for (uint32_t at = 0, run; at < count; at += run) {
            run = run_length(choices, at, count);
            Wire here = chance_of(chances, variable, choices + at, run);
            sum = circuit_add(chances->circuit, sum,
                              circuit_multiply(chances->circuit, here, choices[at].key));
        }
        chances->wires[diagram_offset(node)] = sum;
    }
    for (uint32_t state = 0; state < dfa->state_count; state++)
        guards[state] = chance_of_reaching(chances, 0, dfa->transitions[state], target);
}

static void push_to(Chances *chances, Diagram diagram, Wire weight, Wire chance, Wire *next) {
    Wire *sum = diagram_is_leaf(diagram) ? &next[diagram_state(diagram)]
                                         : &chances->wires[diagram_offset(diagram)];
    *sum = circuit_add(chances->circuit, *sum, circuit_multiply(chances->circuit, weight, chance));
}

void chances_push(Chances *chances, const Wire *q, Wire *weights, Wire *next) {
    const Dfa *dfa = chances->dfa;
    Choice *choices = chances->choices;
    chances->wires = weights;
    for (uint32_t state = 0; state < dfa->state_count; state++)
        next[state] = WIRE_ZERO;
    for (uint32_t state = 0; state < dfa->state_count && has_room(chances); state++) {
        Diagram root = dfa->transitions[state];
        push_to(chances, root, q[state], pass_over(chances, 0, root, WIRE_ONE), next);
    }
    for (size_t i = chances->nodes.count; i-- > 0 && has_room(chances);) {
        Diagram node = chances->nodes.items[i];
        uint32_t variable = diagram_variable(dfa, node), size = diagram_arity(dfa, node);
        for (uint32_t value = 0; value < size; value++)
            choices[value] = (Choice){diagram_child(dfa, node, value), value};
        qsort(choices, size, sizeof *choices, by_key);
        for (uint32_t at = 0, run; at < size; at += run) {
            run = run_length(choices, at, size);
            Diagram child = choices[at].key;
            Wire here = chance_of(chances, variable, choices + at, run);
            Wire between = pass_over(chances, level_below(chances, variable), child, WIRE_ONE);
            push_to(chances, child, weights[diagram_offset(node)],
                    circuit_multiply(chances->circuit, here, between), next);
        }
    }
}
