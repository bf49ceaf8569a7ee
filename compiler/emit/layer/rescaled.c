/* The step is linear in q: it is a graph of nodes, each a sum of earlier nodes times guards, which
 * depend on p alone. A node takes the largest scale among its sources, and shifts them to that.
 * The gradient runs the same graph backwards, with each node's gradient by its mantissa. */
#include "emit/layer/rescaled.h"

#include "emit/circuit/print.h"
#include "emit/template.h"

/* What is known of a wire of the plan's step. */
typedef struct {
    uint32_t uses;
    bool flows;  /* it depends on q */
    bool merged; /* into the sum or the state that is its only use */
    Wire copy;   /* in the printed circuit: a guard's arithmetic, or a node's mantissa by name */
    Wire named;  /* a guard by name, once it has been defined */
    Wire gradient;
    const char *scale; /* of a node, as C */
} Origin;

typedef struct {
    Wire source, guard;
} Term;

typedef struct {
    const LayerPlan *plan;
    const Gate *gates;
    size_t wire_count;
    bool has_given;
    Origin *wires;
    Circuit copy;
    VEC(Term) terms; /* of the node at hand */
    VEC(Statement) statements;
} Rescaler;

#define SPELL(rescaler, ...) arena_format(&(rescaler)->copy.arena, __VA_ARGS__)

static void classify_wires(Rescaler *rescaler) {
    const Routine *step = &rescaler->plan->step;
    Origin *wires = rescaler->wires;
    for (size_t i = 0; i < step->output_count; i++) {
        Origin *output = &wires[step->outputs[i]];
        wires[step->inputs[i]].flows = true;
        output->merged = ++output->uses == 1;
    }
    for (size_t wire = rescaler->wire_count; wire-- > 0;) {
        const Gate *gate = &rescaler->gates[wire];
        for (int i = 0; wires[wire].uses && i < gate_arity(gate); i++) {
            Origin *operand = &wires[gate->operands[i]];
            operand->merged = ++operand->uses == 1 && gate->kind == GATE_ADD;
        }
    }
    for (size_t wire = 0; wire < rescaler->wire_count; wire++) {
        const Gate *gate = &rescaler->gates[wire];
        for (int i = 0; i < gate_arity(gate); i++)
            wires[wire].flows |= wires[gate->operands[i]].flows;
        wires[wire].merged &= gate_arity(gate) > 0;
    }
}

static bool is_inner_node(const Rescaler *rescaler, size_t wire) {
    const Origin *origin = &rescaler->wires[wire];
    return origin->uses && origin->flows && !origin->merged && gate_arity(&rescaler->gates[wire]);
}

static void gather_terms(Rescaler *rescaler, Wire wire, bool opened) {
    const Gate *gate = &rescaler->gates[wire];
    if (!opened && !rescaler->wires[wire].merged) {
        if (wire != WIRE_ZERO)
            VEC_PUSH(rescaler->terms, (Term){wire, WIRE_ONE});
    } else if (gate->kind == GATE_ADD) {
        gather_terms(rescaler, gate->operands[0], false);
        gather_terms(rescaler, gate->operands[1], false);
    } else {
        bool second = rescaler->wires[gate->operands[1]].flows;
        VEC_PUSH(rescaler->terms, (Term){gate->operands[second], gate->operands[!second]});
    }
}

static void assign(Rescaler *rescaler, const char *target, Wire value) {
    VEC_PUSH(rescaler->statements, (Statement){STATEMENT_ASSIGN, target, value, NULL});
}

static Wire as_wire(Rescaler *rescaler, const char *expression) {
    return circuit_input(&rescaler->copy, "%s", expression);
}

static const char *spelling(const Rescaler *rescaler, Wire input) {
    return rescaler->copy.gates.items[input].input;
}

/* Returns the value by its name. */
static Wire define(Rescaler *rescaler, const char *name, Wire value) {
    assign(rescaler, SPELL(rescaler, "const lanes %s", name), value);
    return as_wire(rescaler, name);
}

/* Finds a node's terms, and defines their guards. */
static void open_node(Rescaler *rescaler, Wire wire, bool inner) {
    rescaler->terms.count = 0;
    gather_terms(rescaler, wire, inner);
    for (size_t i = 0; i < rescaler->terms.count; i++) {
        Wire guard = rescaler->terms.items[i].guard;
        Origin *origin = &rescaler->wires[guard];
        if (!origin->named)
            origin->named = gate_arity(&rescaler->gates[guard])
                                ? define(rescaler, SPELL(rescaler, "g%u", guard), origin->copy)
                                : origin->copy;
    }
}

/* A given variable makes guards exactly 0, and what they shut out must not set the scale. */
static const char *scale_of_term(Rescaler *rescaler, Term term) {
    const char *scale = rescaler->wires[term.source].scale;
    if (!rescaler->has_given || term.guard == WIRE_ONE)
        return scale;
    return SPELL(rescaler, "unless_shut(%s, %s)", scale,
                 spelling(rescaler, rescaler->wires[term.guard].named));
}

static Wire shift(Rescaler *rescaler, Wire value, Term term, const char *scale) {
    return as_wire(rescaler, SPELL(rescaler, "shifted(%s, %s, %s)", spelling(rescaler, value),
                                   scale_of_term(rescaler, term), scale));
}

/* Defines the open node, and its scale as NAME_scale. */
static Wire define_node(Rescaler *rescaler, const char *name) {
    size_t count = rescaler->terms.count;
    const char *scale = SPELL(rescaler, "%s_scale", name);
    Text top = {0};
    Wire sum = WIRE_ZERO;
    for (size_t i = 0; i < count; i++) {
        Term term = rescaler->terms.items[i];
        Wire source = rescaler->wires[term.source].copy;
        text_format(&top, i + 1 < count ? "larger(%s, " : "%s", scale_of_term(rescaler, term));
        sum =
            circuit_add(&rescaler->copy, sum,
                        circuit_multiply(&rescaler->copy,
                                         count > 1 ? shift(rescaler, source, term, scale) : source,
                                         rescaler->wires[term.guard].named));
    }
    for (size_t i = 1; i < count; i++)
        text_add_char(&top, ')');
    assign(rescaler, SPELL(rescaler, "const Scale %s", scale),
           as_wire(rescaler, count ? top.bytes : "scale_of_zero()"));
    text_free(&top);
    return define(rescaler, name, sum);
}

/* Starts a function's body with all that comes before the next states. */
static void define_inner_nodes(Rescaler *rescaler) {
    const Routine *step = &rescaler->plan->step;
    size_t states = step->output_count;
    for (size_t i = 0; i < step->input_count; i++) {
        Origin *input = &rescaler->wires[step->inputs[i]];
        input->copy = as_wire(rescaler, i < states ? SPELL(rescaler, "q[%zu].mantissa", i)
                                                   : SPELL(rescaler, "p[%zu]", i - states));
        input->scale = SPELL(rescaler, "scale_of(q + %zu)", i);
    }
    rescaler->wires[WIRE_ONE].copy = WIRE_ONE;
    for (Wire wire = 0; wire < rescaler->wire_count; wire++) {
        Origin *origin = &rescaler->wires[wire];
        const Gate *gate = &rescaler->gates[wire];
        origin->named = WIRE_ZERO;
        if (is_inner_node(rescaler, wire)) {
            open_node(rescaler, wire, true);
            origin->copy = define_node(rescaler, SPELL(rescaler, "w%u", wire));
            origin->scale = SPELL(rescaler, "w%u_scale", wire);
        } else if (origin->uses && !origin->flows && gate_arity(gate)) {
            origin->copy = (gate->kind == GATE_ADD ? circuit_add : circuit_multiply)(
                &rescaler->copy, rescaler->wires[gate->operands[0]].copy,
                rescaler->wires[gate->operands[1]].copy);
        }
    }
}

static void finish_body(Rescaler *rescaler, Text *body) {
    circuit_print(body, 1, &rescaler->copy, DIALECT_LANES, "t", rescaler->statements.items,
                  rescaler->statements.count);
    rescaler->statements.count = 0;
}

static void print_step(Rescaler *rescaler, Text *body) {
    const Routine *step = &rescaler->plan->step;
    define_inner_nodes(rescaler);
    for (size_t i = 0; i < step->output_count; i++) {
        open_node(rescaler, step->outputs[i], false);
        define_node(rescaler, SPELL(rescaler, "s%zu", i));
        assign(rescaler, SPELL(rescaler, "next[%zu].mantissa", i),
               as_wire(rescaler, SPELL(rescaler, "mantissa_of(s%zu)", i)));
        assign(rescaler, SPELL(rescaler, "next[%zu].exponent", i),
               as_wire(rescaler, SPELL(rescaler, "exponent_of(s%zu, s%zu_scale)", i, i)));
    }
    finish_body(rescaler, body);
}

static void add_to_gradient(Rescaler *rescaler, Wire wire, Wire a, Wire b) {
    Wire *gradient = &rescaler->wires[wire].gradient;
    *gradient = circuit_add(&rescaler->copy, *gradient, circuit_multiply(&rescaler->copy, a, b));
}

/* Passes the open node's gradient, by a mantissa of that scale, on to its terms. */
static void pass_back(Rescaler *rescaler, const char *name, Wire gradient, const char *scale) {
    if (rescaler->terms.count)
        gradient = define(rescaler, name, gradient);
    for (size_t i = 0; i < rescaler->terms.count; i++) {
        Term term = rescaler->terms.items[i];
        Wire share = shift(rescaler, gradient, term, scale);
        add_to_gradient(rescaler, term.source, share, rescaler->wires[term.guard].named);
        add_to_gradient(rescaler, term.guard, share, rescaler->wires[term.source].copy);
    }
}

static const Wire *differentiate_guards(Rescaler *rescaler) {
    size_t count = 0;
    Wire *guards = arena_allocate(&rescaler->copy.arena, 2 * rescaler->wire_count, sizeof(Wire));
    Wire *seeds = guards + rescaler->wire_count;
    for (const Origin *it = rescaler->wires; it < rescaler->wires + rescaler->wire_count; it++) {
        if (it->named && it->named != WIRE_ONE) {
            guards[count] = it->copy;
            seeds[count++] = it->gradient;
        }
    }
    return circuit_gradient(&rescaler->copy, guards, seeds, count);
}

static void print_gradient(Rescaler *rescaler, Text *body) {
    const Routine *step = &rescaler->plan->step;
    size_t states = step->output_count;
    define_inner_nodes(rescaler);
    for (size_t i = 0; i < states; i++) {
        open_node(rescaler, step->outputs[i], false);
        pass_back(rescaler, SPELL(rescaler, "d_s%zu", i),
                  as_wire(rescaler, SPELL(rescaler, "d[%zu]", i)),
                  SPELL(rescaler, "scale_of(next + %zu)", i));
    }
    for (Wire wire = (Wire)rescaler->wire_count; wire-- > 0;) {
        if (is_inner_node(rescaler, wire)) {
            open_node(rescaler, wire, true);
            pass_back(rescaler, SPELL(rescaler, "d_w%u", wire), rescaler->wires[wire].gradient,
                      rescaler->wires[wire].scale);
        }
    }
    const Wire *gradients = differentiate_guards(rescaler);
    for (size_t i = 0; i < step->input_count; i++) {
        const Origin *input = &rescaler->wires[step->inputs[i]];
        if (i < states)
            assign(rescaler, SPELL(rescaler, "d[%zu]", i), input->gradient);
        else
            assign(rescaler, SPELL(rescaler, "d_p[%zu]", i - states), gradients[input->copy]);
    }
    finish_body(rescaler, body);
}

void layer_print_rescaled(Text *out, const LayerPlan *plan) {
    Rescaler rescaler = {plan, plan->circuit.gates.items, .wire_count = plan->circuit.gates.count};
    Text step = {0}, gradient = {0};
    for (size_t i = 0; i < plan->dfa->vocabulary->variables.count; i++)
        rescaler.has_given |= plan->dfa->vocabulary->variables.items[i].given;
    circuit_init(&rescaler.copy);
    rescaler.wires = arena_allocate(&rescaler.copy.arena, rescaler.wire_count, sizeof(Origin));
    classify_wires(&rescaler);
    print_step(&rescaler, &step);
    print_gradient(&rescaler, &gradient);
    template_fill(out, "layer/rescaled.c",
                  (Hole[]){{"step", step.bytes},
                           {"gradient", gradient.bytes},
                           {"states", SPELL(&rescaler, "%u", plan->dfa->state_count)},
                           {0}});
    text_free(&step);
    text_free(&gradient);
    free(rescaler.terms.items);
    free(rescaler.statements.items);
    circuit_free(&rescaler.copy);
}
