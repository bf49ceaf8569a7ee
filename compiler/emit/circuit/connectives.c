#include "emit/circuit/connectives.h"

Wire circuit_not(Circuit *circuit, Wire a) {
    return circuit_subtract(circuit, WIRE_ONE, a);
}

Wire circuit_and(Circuit *circuit, Semantics semantics, Wire a, Wire b) {
    if (a == WIRE_ONE || b == WIRE_ONE)
        return a == WIRE_ONE ? b : a;
    if (semantics == SEMANTICS_GODEL)
        return circuit_min(circuit, a, b);
    if (semantics == SEMANTICS_LUKASIEWICZ)
        return circuit_max(circuit, WIRE_ZERO,
                           circuit_subtract(circuit, circuit_add(circuit, a, b), WIRE_ONE));
    return circuit_multiply(circuit, a, b);
}

Wire circuit_or(Circuit *circuit, Semantics semantics, Wire a, Wire b) {
    if (a == WIRE_ZERO || b == WIRE_ZERO)
        return a == WIRE_ZERO ? b : a;
    if (semantics == SEMANTICS_GODEL)
        return circuit_max(circuit, a, b);
    Wire sum = circuit_add(circuit, a, b);
    if (semantics == SEMANTICS_LUKASIEWICZ)
        return circuit_min(circuit, WIRE_ONE, sum);
    if (semantics == SEMANTICS_PRODUCT)
        return circuit_subtract(circuit, sum, circuit_multiply(circuit, a, b));
    return sum;
}

Wire circuit_implies(Circuit *circuit, Semantics semantics, Wire a, Wire b) {
    return circuit_or(circuit, semantics, circuit_not(circuit, a), b);
}

Wire circuit_residuum(Circuit *circuit, Semantics semantics, Wire a, Wire b) {
    if (semantics == SEMANTICS_LUKASIEWICZ)
        return circuit_implies(circuit, semantics, a, b);
    Wire otherwise = b;
    if (semantics != SEMANTICS_GODEL) {
        /* The quotient is computed even where it is not chosen, as when a is 0. */
        Wire divisor = circuit_max(circuit, a, circuit_constant(circuit, 1e-12f));
        otherwise = circuit_divide(circuit, b, divisor);
    }
    return circuit_if_at_most(circuit, a, b, WIRE_ONE, otherwise);
}
