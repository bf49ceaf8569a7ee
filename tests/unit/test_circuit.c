/* Random circuits: their gradients against finite differences, and their C against evaluation. */
#include "base/random.h"
#include "cli/process.h"
#include "cli/toolchain.h"
#include "emit/circuit/connectives.h"
#include "emit/circuit/print.h"
#include "layer_checks.h"
#include "testing.h"

#include <dlfcn.h>
#include <math.h>

enum { INPUTS = 3, OPERATIONS = 10, CIRCUITS = 60 };

/* A function of x[0..INPUTS), and then its derivatives. */
typedef struct {
    Circuit circuit;
    Wire outputs[1 + INPUTS];
} Function;

static Wire random_gate(Circuit *circuit, Random *random, Wire a, Wire b) {
    Semantics semantics = SEMANTICS_PRODUCT + random_below(random, 3);
    switch (random_below(random, 8)) {
    case 0:
        return circuit_add(circuit, a, b);
    case 1:
    case 2:
        return circuit_subtract(circuit, a, b);
    case 3:
        return circuit_multiply(circuit, a, b);
    case 4: {
        Wire positive = circuit_max(circuit, b, circuit_constant(circuit, 0.3f));
        return circuit_divide(circuit, a, circuit_multiply(circuit, positive, positive));
    }
    case 5:
        return circuit_and(circuit, semantics, a, b);
    default:
        return circuit_implies(circuit, semantics, a, b);
    }
}

static Function random_function(Random *random) {
    Function function;
    Circuit *circuit = &function.circuit;
    circuit_init(circuit);
    Wire wires[INPUTS + 2 + OPERATIONS] = {[INPUTS] = WIRE_ZERO, circuit_constant(circuit, -0.37f)};
    for (int i = 0; i < INPUTS; i++)
        wires[i] = circuit_input(circuit, "x[%d]", i);
    for (uint32_t i = INPUTS + 2; i < COUNT_OF(wires); i++) {
        Wire operands[] = {wires[i - 1], wires[random_below(random, i - 1)]};
        uint32_t first = random_below(random, 2);
        wires[i] = random_gate(circuit, random, operands[first], operands[!first]);
    }
    function.outputs[0] = wires[COUNT_OF(wires) - 1];
    const Wire *gradients = circuit_gradient(circuit, function.outputs, &(Wire){WIRE_ONE}, 1);
    for (int i = 0; i < INPUTS; i++)
        function.outputs[1 + i] = gradients[wires[i]];
    return function;
}

static double evaluate(const Circuit *circuit, Wire output, const double *x) {
    double *values = allocate(output + 1, sizeof *values);
    for (Wire wire = 0; wire <= output; wire++) {
        const Gate *gate = &circuit->gates.items[wire];
        double a = values[gate->operands[0]], b = values[gate->operands[1]];
        const double results[] = {
            [GATE_CONSTANT] = gate->constant,
            [GATE_INPUT] = gate->input ? x[gate->input[2] - '0'] : 0,
            [GATE_ADD] = a + b,
            [GATE_SUBTRACT] = a - b,
            [GATE_MULTIPLY] = a * b,
            [GATE_DIVIDE] = a / b,
            [GATE_IF_AT_MOST] = values[gate->operands[a <= b ? 2 : 3]],
        };
        values[wire] = results[gate->kind];
    }
    double result = values[output];
    free(values);
    return result;
}

static void gradients_match_finite_differences(void **state) {
    (void)state;
    Random random = {1};
    for (int n = 0; n < 10 * CIRCUITS; n++) {
        Function f = random_function(&random);
        double x[INPUTS], nudge = 1e-6;
        for (int i = 0; i < INPUTS; i++)
            x[i] = random_uniform(&random);
        for (int i = 0; i < INPUTS; i++) {
            double found = evaluate(&f.circuit, f.outputs[1 + i], x);
            x[i] += nudge;
            double above = evaluate(&f.circuit, f.outputs[0], x);
            x[i] -= 2 * nudge;
            double slope = (above - evaluate(&f.circuit, f.outputs[0], x)) / (2 * nudge);
            x[i] += nudge;
            assert_close(found, slope, 1e-5 * fabs(slope) + 1e-7);
        }
        circuit_free(&f.circuit);
    }
}

static void print_function(Text *code, const Function *function, int number, Arena *arena) {
    Statement *statements = arena_allocate(arena, 1 + INPUTS, sizeof *statements);
    for (int i = 0; i <= INPUTS; i++)
        statements[i] = (Statement){i ? STATEMENT_ACCUMULATE : STATEMENT_ASSIGN,
                                    arena_format(arena, "y[%d]", i), function->outputs[i], "*/"};
    text_format(code, "void f%d(const float *x, float *y) {\n", number);
    circuit_print(code, 1, &function->circuit, DIALECT_FLOAT, "t", statements, 1 + INPUTS);
    text_add(code, "}\n");
}

static void printed_code_computes_the_circuit(void **state) {
    (void)state;
    Random random = {2};
    Function functions[CIRCUITS];
    Bundle bundle = {0};
    Text folder = {0}, *code = bundle_add(&bundle, "functions.c");
    Error error;
    for (int n = 0; n < CIRCUITS; n++) {
        functions[n] = random_function(&random);
        print_function(code, &functions[n], n, &bundle.arena);
    }
    assert_ok(scratch_create(&folder, &error), error);
    const char *path = arena_format(&bundle.arena, "%s/functions.so", folder.bytes);
    assert_ok(toolchain_build(&bundle, PRODUCT_LIBRARY, LINK_SHARED, path, &error), error);
    void *library = dlopen(path, RTLD_NOW);
    assert_non_null(library);
    for (int n = 0; n < CIRCUITS; n++) {
        void (*f)(const float *, float *) = dlsym(library, arena_format(&bundle.arena, "f%d", n));
        float y[1 + INPUTS] = {0};
        f((float[]){0.21f, 0.87f, 0.56f}, y);
        for (int i = 0; i <= INPUTS; i++) {
            double expected = evaluate(&functions[n].circuit, functions[n].outputs[i],
                                       (double[]){0.21f, 0.87f, 0.56f});
            assert_close(y[i], expected, 1e-4 * fabs(expected) + 1e-5);
        }
        circuit_free(&functions[n].circuit);
    }
    dlclose(library);
    scratch_remove(&folder);
    bundle_free(&bundle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gradients_match_finite_differences),
        cmocka_unit_test(printed_code_computes_the_circuit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
