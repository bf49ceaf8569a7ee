/* Arithmetic circuits: what every piece of differentiable code lowers to. Gates are interned and
 * constants folded, and a gate's operands come before it, so a pass over a circuit is a loop. */
#ifndef EMIT_CIRCUIT_CIRCUIT_H
#define EMIT_CIRCUIT_CIRCUIT_H

#include "base/intern.h"
#include "base/memory.h"

#include <stdint.h>

typedef enum {
    GATE_CONSTANT,
    GATE_INPUT,
    GATE_ADD,
    GATE_SUBTRACT,
    GATE_MULTIPLY,
    GATE_DIVIDE,
    GATE_IF_AT_MOST, /* a <= b ? c : d */
} GateKind;

typedef uint32_t Wire;

/* Every circuit starts with these constants. */
enum { WIRE_ZERO, WIRE_ONE };

typedef struct {
    GateKind kind;
    Wire operands[4];
    float constant;
    const char *input; /* a C expression that binds tightly, such as "p[3]" */
} Gate;

typedef struct {
    VEC(Gate) gates;
    InternTable table;
    Arena arena;
} Circuit;

void circuit_init(Circuit *circuit);
void circuit_free(Circuit *circuit);

static inline int gate_arity(const Gate *gate) {
    return gate->kind == GATE_IF_AT_MOST ? 4 : gate->kind >= GATE_ADD ? 2 : 0;
}

/* Inputs that are spelled alike are one wire. */
Wire circuit_input(Circuit *circuit, const char *format, ...) PRINTF_LIKE(2, 3);
Wire circuit_constant(Circuit *circuit, float value); /* finite */
Wire circuit_add(Circuit *circuit, Wire a, Wire b);
Wire circuit_subtract(Circuit *circuit, Wire a, Wire b);
Wire circuit_multiply(Circuit *circuit, Wire a, Wire b);
Wire circuit_divide(Circuit *circuit, Wire a, Wire b);
/* Both branches are computed, so both must be finite. No gradient flows through a and b. */
Wire circuit_if_at_most(Circuit *circuit, Wire a, Wire b, Wire then, Wire otherwise);
/* On a tie, `a` is chosen and takes the gradient. */
Wire circuit_min(Circuit *circuit, Wire a, Wire b);
Wire circuit_max(Circuit *circuit, Wire a, Wire b);

/* Reverse mode. Given the gradient `seeds[i]` of each `outputs[i]`, adds the gates that compute
 * the gradient of every wire so far, and returns those, indexed by wire, in the circuit's arena. */
const Wire *circuit_gradient(Circuit *circuit, const Wire *outputs, const Wire *seeds,
                             size_t count);

#endif
