/* The step is linear in q, so exponents pass through its products unchanged, and matter only where
 * weights are added. This copies the circuit, and at each such sum multiplies every term by the
 * power of two that brings it to the largest exponent among them. Those powers are inputs of the
 * copy, which reverse mode therefore differentiates like any other circuit. */
#include "emit/layer/rescaled.h"

#include "base/c_text.h"
#include "emit/circuit/print.h"
#include "emit/template.h"

enum { EXPONENTS_IN_A_LINE = 3 };

typedef struct {
    uint32_t uses;
    bool merged; /* into the sum that is its only use */
    Wire copy;
    const char *exponent; /* as C; NULL if the wire does not depend on q */
} Origin;

typedef struct {
    const LayerPlan *plan;
    const Gate *gates;
    Origin *wires;
    Circuit copy;
    Text tops; /* the definitions of the sums' exponents */
    size_t top_count;
    VEC(Wire) terms;
    VEC(Statement) statements;
} Rescaler;

static void count_uses(Rescaler *rescaler) {
    const Routine *step = &rescaler->plan->step;
    for (size_t i = 0; i < step->output_count; i++)
        rescaler->wires[step->outputs[i]].uses++;
    for (size_t wire = rescaler->plan->circuit.gates.count; wire-- > 0;) {
        const Gate *gate = &rescaler->gates[wire];
        for (int i = 0; rescaler->wires[wire].uses && i < gate_arity(gate); i++) {
            Origin *operand = &rescaler->wires[gate->operands[i]];
            operand->merged = ++operand->uses == 1 && gate->kind == GATE_ADD &&
                              rescaler->gates[gate->operands[i]].kind == GATE_ADD;
        }
    }
}

static void gather_terms(Rescaler *rescaler, Wire sum) {
    for (int i = 0; i < 2; i++) {
        Wire operand = rescaler->gates[sum].operands[i];
        if (rescaler->wires[operand].merged)
            gather_terms(rescaler, operand);
        else
            VEC_PUSH(rescaler->terms, operand);
    }
}

/* Defines the largest of the terms' exponents, and returns its name. */
static const char *define_top(Rescaler *rescaler) {
    const char *top = arena_format(&rescaler->copy.arena, "top%zu", rescaler->top_count++);
    size_t count = rescaler->terms.count;
    text_format(&rescaler->tops, "const int_lanes %s = ", top);
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            text_add(&rescaler->tops, i % EXPONENTS_IN_A_LINE ? ", " : ",\n    ");
        text_format(&rescaler->tops, "%s%s", i + 1 < count ? "higher(" : "",
                    rescaler->wires[rescaler->terms.items[i]].exponent);
    }
    for (size_t i = 1; i < count; i++)
        text_add_char(&rescaler->tops, ')');
    text_add(&rescaler->tops, ";\n");
    return top;
}

static void copy_sum(Rescaler *rescaler, Wire wire) {
    Origin *sum = &rescaler->wires[wire];
    rescaler->terms.count = 0;
    gather_terms(rescaler, wire);
    sum->exponent = rescaler->wires[rescaler->terms.items[0]].exponent;
    bool alike = true;
    for (size_t i = 1; i < rescaler->terms.count; i++)
        alike &= rescaler->wires[rescaler->terms.items[i]].exponent == sum->exponent;
    if (!alike)
        sum->exponent = define_top(rescaler);
    for (size_t i = 0; i < rescaler->terms.count; i++) {
        const Origin *term = &rescaler->wires[rescaler->terms.items[i]];
        Wire power = alike ? WIRE_ONE
                           : circuit_input(&rescaler->copy, "fraction(%s, %s)", term->exponent,
                                           sum->exponent);
        sum->copy = circuit_add(&rescaler->copy, sum->copy,
                                circuit_multiply(&rescaler->copy, term->copy, power));
    }
}

static void copy_step(Rescaler *rescaler) {
    const Routine *step = &rescaler->plan->step;
    size_t states = step->output_count;
    for (size_t i = 0; i < step->input_count; i++) {
        Origin *input = &rescaler->wires[step->inputs[i]];
        input->copy = i < states ? circuit_input(&rescaler->copy, "q[%zu].mantissa", i)
                                 : circuit_input(&rescaler->copy, "p[%zu]", i - states);
        if (i < states)
            input->exponent = arena_format(&rescaler->copy.arena, "q[%zu].exponent", i);
    }
    rescaler->wires[WIRE_ZERO].exponent = "splat_int(EXPONENT_OF_ZERO)";
    for (Wire wire = 0; wire < rescaler->plan->circuit.gates.count; wire++) {
        Origin *origin = &rescaler->wires[wire];
        const Gate *gate = &rescaler->gates[wire];
        if (origin->uses && !origin->merged && gate->kind == GATE_ADD) {
            copy_sum(rescaler, wire);
        } else if (origin->uses && gate->kind == GATE_MULTIPLY) {
            const Origin *a = &rescaler->wires[gate->operands[0]];
            const Origin *b = &rescaler->wires[gate->operands[1]];
            origin->copy = circuit_multiply(&rescaler->copy, a->copy, b->copy);
            origin->exponent = a->exponent ? a->exponent : b->exponent;
        }
    }
}

static void add(Rescaler *rescaler, StatementKind kind, const char *format, size_t index,
                Wire value) {
    VEC_PUSH(rescaler->statements,
             (Statement){kind, arena_format(&rescaler->copy.arena, format, index), value, NULL});
}

static void finish_body(Rescaler *rescaler, Text *body) {
    circuit_print(body, 0, &rescaler->copy, DIALECT_LANES, "t", rescaler->statements.items,
                  rescaler->statements.count);
    rescaler->statements.count = 0;
}

static void print_step(Rescaler *rescaler, Text *body) {
    const Routine *step = &rescaler->plan->step;
    for (size_t i = 0; i < step->output_count; i++) {
        const Origin *output = &rescaler->wires[step->outputs[i]];
        c_line(body, 0, "next[%zu].exponent = %s;", i, output->exponent);
        add(rescaler, STATEMENT_ASSIGN, "next[%zu].mantissa", i, output->copy);
    }
    finish_body(rescaler, body);
}

static void print_gradient(Rescaler *rescaler, Text *body) {
    const Routine *step = &rescaler->plan->step;
    size_t states = step->output_count;
    Wire *outputs = arena_allocate(&rescaler->copy.arena, 2 * states, sizeof *outputs);
    Wire *seeds = outputs + states;
    for (size_t i = 0; i < states; i++) {
        const Origin *output = &rescaler->wires[step->outputs[i]];
        outputs[i] = output->copy;
        seeds[i] = circuit_input(&rescaler->copy, "by_mantissa(&d[%zu], %s)", i, output->exponent);
        add(rescaler, STATEMENT_DEFINE, "d_next%zu", i, seeds[i]);
    }
    const Wire *gradients = circuit_gradient(&rescaler->copy, outputs, seeds, states);
    for (size_t i = states; i < step->input_count; i++)
        add(rescaler, STATEMENT_ASSIGN, "d_p[%zu]", i - states,
            gradients[rescaler->wires[step->inputs[i]].copy]);
    for (size_t i = 0; i < states; i++)
        add(rescaler, STATEMENT_ASSIGN, "d[%zu].mantissa", i,
            gradients[rescaler->wires[step->inputs[i]].copy]);
    finish_body(rescaler, body);
}

void layer_print_rescaled(Text *out, const LayerPlan *plan) {
    Rescaler rescaler = {.plan = plan, .gates = plan->circuit.gates.items};
    Text step = {0}, gradient = {0};
    circuit_init(&rescaler.copy);
    rescaler.wires =
        arena_allocate(&rescaler.copy.arena, plan->circuit.gates.count, sizeof(Origin));
    count_uses(&rescaler);
    copy_step(&rescaler);
    print_step(&rescaler, &step);
    print_gradient(&rescaler, &gradient);
    template_fill(
        out, "layer/rescaled.c",
        (Hole[]){{"tops", text_string(&rescaler.tops)},
                 {"step", step.bytes},
                 {"gradient", gradient.bytes},
                 {"states", arena_format(&rescaler.copy.arena, "%u", plan->dfa->state_count)},
                 {0}});
    text_free(&step);
    text_free(&gradient);
    text_free(&rescaler.tops);
    free(rescaler.terms.items);
    free(rescaler.statements.items);
    circuit_free(&rescaler.copy);
}
