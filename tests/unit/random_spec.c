#include "random_spec.h"

SpecShape random_shape(Random *random) {
    SpecShape shape = {.values = 4, .size = 8};
    shape.oneofs = random_below(random, 3);
    shape.booleans = shape.oneofs ? random_below(random, 4) : 1 + random_below(random, 3);
    shape.rules = 1 + random_below(random, 3);
    return shape;
}

static const Operator CONSTANTS[] = {OP_FALSE, OP_TRUE, OP_FIRST, OP_LAST};

/* random_timed.h has the others. */
static const Operator OPERATORS[] = {OP_NOT,
                                     OP_NEXT,
                                     OP_WEAK_NEXT,
                                     OP_EVENTUALLY,
                                     OP_ALWAYS,
                                     OP_YESTERDAY,
                                     OP_WEAK_YESTERDAY,
                                     OP_ONCE,
                                     OP_HISTORICALLY,
                                     OP_EVENTUALLY_WITHIN,
                                     OP_ALWAYS_WITHIN,
                                     OP_AND,
                                     OP_OR,
                                     OP_XOR,
                                     OP_IMPLIES,
                                     OP_IFF,
                                     OP_UNTIL,
                                     OP_RELEASE,
                                     OP_WEAK_UNTIL,
                                     OP_STRONG_RELEASE,
                                     OP_SINCE};

static Operator random_operator(Random *random, const Operator *choices, uint32_t count,
                                bool future_only) {
    Operator op;
    do
        op = choices[random_below(random, count)];
    while (future_only && (op == OP_FIRST || operator_looks_back(op)));
    return op;
}

static Formula random_leaf(Random *random, Spec *spec, bool future_only) {
    uint32_t count = (uint32_t)spec->vocabulary.variables.count;
    if (count == 0 || random_below(random, 12) == 0)
        return formula_constant(
            &spec->formulas, random_operator(random, CONSTANTS, COUNT_OF(CONSTANTS), future_only));
    uint32_t index = random_below(random, count);
    const Variable *variable = &spec->vocabulary.variables.items[index];
    return formula_atom(&spec->formulas, index,
                        variable_is_boolean(variable) ? 1 : random_below(random, variable->size));
}

Formula random_formula(Random *random, Spec *spec, uint32_t size, bool future_only) {
    if (size == 0)
        return random_leaf(random, spec, future_only);
    Operator op = random_operator(random, OPERATORS, COUNT_OF(OPERATORS), future_only);
    uint32_t right_size = operator_arity(op) == 2 ? random_below(random, size) : 0;
    Formula left = random_formula(random, spec, size - 1 - right_size, future_only);
    if (operator_arity(op) == 2)
        return formula_binary(&spec->formulas, op, left,
                              random_formula(random, spec, right_size, future_only));
    if (op != OP_EVENTUALLY_WITHIN && op != OP_ALWAYS_WITHIN)
        return formula_unary(&spec->formulas, op, left);
    uint32_t from = random_below(random, 3);
    return formula_bounded(&spec->formulas, op, from, from + random_below(random, 3), left);
}

Spec random_spec(Random *random, SpecShape shape) {
    Spec spec = {.path = "<random>", .text = ""};
    for (uint32_t i = 0; i < shape.booleans; i++)
        vocabulary_add_boolean(&spec.vocabulary, arena_format(&spec.arena, "p%u", i));
    for (uint32_t i = 0; i < shape.oneofs; i++) {
        uint32_t size = 2 + random_below(random, shape.values > 2 ? shape.values - 1 : 1);
        const char **values = arena_allocate(&spec.arena, size, sizeof *values);
        for (uint32_t value = 0; value < size; value++)
            values[value] = arena_format(&spec.arena, "x%uv%u", i, value);
        vocabulary_add_oneof(&spec.vocabulary, arena_format(&spec.arena, "x%u", i), values, size);
    }
    for (uint32_t i = 0; i < shape.rules; i++) {
        uint32_t size = shape.size ? 1 + random_below(random, shape.size) : 0;
        Formula formula = random_formula(random, &spec, size, shape.future_only);
        VEC_PUSH(
            spec.rules,
            (Rule){.name = arena_format(&spec.arena, "r%u", i), .formula = formula, .line = i + 1});
    }
    return spec;
}

Trace random_trace(Random *random, const Vocabulary *vocabulary, size_t length) {
    size_t width = vocabulary->variables.count;
    Trace trace = {.length = length, .values = allocate(length * width, sizeof *trace.values)};
    for (size_t step = 0; step < length; step++)
        for (size_t i = 0; i < width; i++)
            trace.values[step * width + i] =
                random_below(random, vocabulary->variables.items[i].size);
    return trace;
}
