#include "emit/circuit/circuit.h"

#include "base/text.h"

#include <string.h>

static uint32_t gate_hash(const Gate *gate) {
    if (gate->input)
        return hash_string(gate->input);
    uint32_t words[2 + COUNT_OF(gate->operands)] = {gate->kind};
    memcpy(&words[1], &gate->constant, sizeof gate->constant);
    memcpy(&words[2], gate->operands, sizeof gate->operands);
    return hash_words(words, COUNT_OF(words));
}

static bool is_gate(const void *owner, uint32_t wire, const void *key) {
    const Circuit *circuit = owner;
    const Gate *a = &circuit->gates.items[wire], *b = key;
    if (a->input && b->input)
        return strcmp(a->input, b->input) == 0;
    return a->kind == b->kind && a->constant == b->constant &&
           memcmp(a->operands, b->operands, sizeof a->operands) == 0;
}

static Wire intern_gate(Circuit *circuit, Gate gate) {
    InternQuery query = {&gate, gate_hash(&gate), is_gate, circuit};
    Wire wire = intern_add(&circuit->table, query, (Wire)circuit->gates.count);
    if (wire == circuit->gates.count) {
        if (gate.input)
            gate.input = arena_copy(&circuit->arena, gate.input, strlen(gate.input));
        VEC_PUSH(circuit->gates, gate);
    }
    return wire;
}

void circuit_init(Circuit *circuit) {
    *circuit = (Circuit){0};
    circuit_constant(circuit, 0);
    circuit_constant(circuit, 1);
}

void circuit_free(Circuit *circuit) {
    free(circuit->gates.items);
    intern_free(&circuit->table);
    arena_free(&circuit->arena);
    *circuit = (Circuit){0};
}

Wire circuit_input(Circuit *circuit, const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    Wire wire = intern_gate(circuit, (Gate){.kind = GATE_INPUT, .input = text_string(&text)});
    text_free(&text);
    return wire;
}

Wire circuit_constant(Circuit *circuit, float value) {
    /* Adding zero turns -0 into 0. */
    return intern_gate(circuit, (Gate){.kind = GATE_CONSTANT, .constant = value + 0.0f});
}

static bool both_constant(const Circuit *circuit, Wire a, Wire b) {
    const Gate *gates = circuit->gates.items;
    return gates[a].kind == GATE_CONSTANT && gates[b].kind == GATE_CONSTANT;
}

static float value_of(const Circuit *circuit, Wire constant) {
    return circuit->gates.items[constant].constant;
}

/* The x of 0 - x, or WIRE_ZERO if the wire is no negation. */
static Wire negated(const Circuit *circuit, Wire wire) {
    const Gate *gate = &circuit->gates.items[wire];
    return gate->kind == GATE_SUBTRACT && gate->operands[0] == WIRE_ZERO ? gate->operands[1]
                                                                         : WIRE_ZERO;
}

static Wire binary(Circuit *circuit, GateKind kind, Wire a, Wire b) {
    return intern_gate(circuit, (Gate){.kind = kind, .operands = {a, b}});
}

Wire circuit_add(Circuit *circuit, Wire a, Wire b) {
    if (a == WIRE_ZERO || b == WIRE_ZERO)
        return a == WIRE_ZERO ? b : a;
    if (both_constant(circuit, a, b))
        return circuit_constant(circuit, value_of(circuit, a) + value_of(circuit, b));
    if (negated(circuit, b))
        return binary(circuit, GATE_SUBTRACT, a, negated(circuit, b));
    if (negated(circuit, a))
        return binary(circuit, GATE_SUBTRACT, b, negated(circuit, a));
    return binary(circuit, GATE_ADD, a, b);
}

Wire circuit_subtract(Circuit *circuit, Wire a, Wire b) {
    if (b == WIRE_ZERO)
        return a;
    if (both_constant(circuit, a, b))
        return circuit_constant(circuit, value_of(circuit, a) - value_of(circuit, b));
    if (negated(circuit, b))
        return circuit_add(circuit, a, negated(circuit, b));
    return binary(circuit, GATE_SUBTRACT, a, b);
}

Wire circuit_multiply(Circuit *circuit, Wire a, Wire b) {
    if (a == WIRE_ZERO || b == WIRE_ZERO)
        return WIRE_ZERO;
    if (a == WIRE_ONE || b == WIRE_ONE)
        return a == WIRE_ONE ? b : a;
    if (both_constant(circuit, a, b))
        return circuit_constant(circuit, value_of(circuit, a) * value_of(circuit, b));
    return binary(circuit, GATE_MULTIPLY, a, b);
}

Wire circuit_divide(Circuit *circuit, Wire a, Wire b) {
    if (a == WIRE_ZERO || b == WIRE_ONE)
        return a;
    if (b != WIRE_ZERO && both_constant(circuit, a, b))
        return circuit_constant(circuit, value_of(circuit, a) / value_of(circuit, b));
    return binary(circuit, GATE_DIVIDE, a, b);
}

Wire circuit_if_at_most(Circuit *circuit, Wire a, Wire b, Wire then, Wire otherwise) {
    if (a == b || then == otherwise)
        return then;
    if (both_constant(circuit, a, b))
        return value_of(circuit, a) <= value_of(circuit, b) ? then : otherwise;
    return intern_gate(circuit,
                       (Gate){.kind = GATE_IF_AT_MOST, .operands = {a, b, then, otherwise}});
}

Wire circuit_min(Circuit *circuit, Wire a, Wire b) {
    return circuit_if_at_most(circuit, a, b, a, b);
}

Wire circuit_max(Circuit *circuit, Wire a, Wire b) {
    return circuit_if_at_most(circuit, b, a, a, b);
}

/* What operand `index` of the gate at `wire` receives of that gate's gradient. */
static Wire share(Circuit *circuit, Wire wire, int index, Wire gradient) {
    Gate gate = circuit->gates.items[wire];
    Wire a = gate.operands[0], b = gate.operands[1];
    switch (gate.kind) {
    case GATE_SUBTRACT:
        return index == 0 ? gradient : circuit_subtract(circuit, WIRE_ZERO, gradient);
    case GATE_MULTIPLY:
        return circuit_multiply(circuit, index == 0 ? b : a, gradient);
    case GATE_DIVIDE: {
        Wire quotient = circuit_divide(circuit, gradient, b);
        if (index == 0)
            return quotient;
        return circuit_subtract(circuit, WIRE_ZERO, circuit_multiply(circuit, quotient, wire));
    }
    case GATE_IF_AT_MOST:
        return circuit_if_at_most(circuit, a, b, index == 2 ? gradient : WIRE_ZERO,
                                  index == 3 ? gradient : WIRE_ZERO);
    default:
        return gradient;
    }
}

const Wire *circuit_gradient(Circuit *circuit, const Wire *outputs, const Wire *seeds,
                             size_t count) {
    Wire end = (Wire)circuit->gates.count;
    Wire *gradients = arena_allocate(&circuit->arena, end, sizeof *gradients);
    for (size_t i = 0; i < count; i++)
        gradients[outputs[i]] = circuit_add(circuit, gradients[outputs[i]], seeds[i]);
    for (Wire wire = end; wire-- > 0;) {
        Gate gate = circuit->gates.items[wire];
        for (int i = 0; gradients[wire] != WIRE_ZERO && i < gate_arity(&gate); i++) {
            Wire operand = gate.operands[i];
            if (circuit->gates.items[operand].kind != GATE_CONSTANT)
                gradients[operand] = circuit_add(circuit, gradients[operand],
                                                 share(circuit, wire, i, gradients[wire]));
        }
    }
    return gradients;
}
