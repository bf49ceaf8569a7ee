#include "nn/lstm.h"

#include "nn/activation.h"

#include <math.h>
#include <string.h>

/* The rows of a step's record, each of `units` values; the gates are in PyTorch's order. */
enum { ADMIT, FORGET, CANDIDATE, REVEAL, GATES, CELL = GATES, SQUASHED, HIDDEN, ROWS };

/* An affine map within the parameters: weights [rows][columns], and biases [rows]. */
typedef struct {
    size_t rows, columns, weights, biases;
} Affine;

typedef struct {
    Affine input, recurrent, head;
} Layout;

static Layout layout_of(Lstm lstm) {
    size_t gates = (size_t)GATES * lstm.units;
    size_t biases = gates * (lstm.inputs + lstm.units), head = biases + 2 * gates;
    return (Layout){{gates, lstm.inputs, 0, biases},
                    {gates, lstm.units, gates * lstm.inputs, biases + gates},
                    {lstm.outputs, lstm.units, head, head + (size_t)lstm.outputs * lstm.units}};
}

/* Adds the map of `from` to `to`. */
static void affine_forward(Affine map, const float *parameters, const float *from, float *to) {
    for (size_t row = 0; row < map.rows; row++) {
        const float *weights = parameters + map.weights + row * map.columns;
        float sum = parameters[map.biases + row];
        for (size_t i = 0; i < map.columns; i++)
            sum += weights[i] * from[i];
        to[row] += sum;
    }
}

/* Adds to `gradient` and overwrites grad_from. */
static void affine_backward(Affine map, const float *parameters, const float *from,
                            const float *grad_to, float *gradient, float *grad_from) {
    memset(grad_from, 0, map.columns * sizeof *grad_from);
    for (size_t row = 0; row < map.rows; row++) {
        size_t start = map.weights + row * map.columns;
        float grad = grad_to[row];
        gradient[map.biases + row] += grad;
        for (size_t i = 0; i < map.columns; i++) {
            gradient[start + i] += grad * from[i];
            grad_from[i] += grad * parameters[start + i];
        }
    }
}

size_t lstm_parameter_count(Lstm lstm) {
    return layout_of(lstm).head.biases + lstm.outputs;
}

void lstm_initialise(Lstm lstm, float *parameters, Random *random) {
    for (size_t i = 0; i < lstm_parameter_count(lstm); i++)
        parameters[i] = (float)((2 * random_uniform(random) - 1) / sqrt(lstm.units));
}

/* A record of zeros, one for each step, and one for gradients. */
size_t lstm_workspace_floats(Lstm lstm, size_t steps) {
    return (steps + 2) * ROWS * lstm.units;
}

/* Several times faster than tanhf, and good to about 1e-7. */
static float squash(float x) {
    return 2 / (1 + expf(-2 * x)) - 1;
}

void lstm_forward(Lstm lstm, const float *parameters, const float *inputs, size_t steps,
                  float *logits, float *workspace) {
    Layout layout = layout_of(lstm);
    size_t n = lstm.units;
    memset(workspace, 0, (steps + 1) * ROWS * n * sizeof *workspace);
    for (size_t step = 0; step < steps; step++) {
        float *before = workspace + step * ROWS * n, *now = before + ROWS * n;
        affine_forward(layout.input, parameters, inputs + step * lstm.inputs, now);
        affine_forward(layout.recurrent, parameters, before + HIDDEN * n, now);
        sigmoid_forward(now + ADMIT * n, 2, n, now + ADMIT * n);
        sigmoid_forward(now + REVEAL * n, 1, n, now + REVEAL * n);
        for (size_t i = 0; i < n; i++) {
            now[CANDIDATE * n + i] = squash(now[CANDIDATE * n + i]);
            now[CELL * n + i] = now[FORGET * n + i] * before[CELL * n + i] +
                                now[ADMIT * n + i] * now[CANDIDATE * n + i];
            now[SQUASHED * n + i] = squash(now[CELL * n + i]);
            now[HIDDEN * n + i] = now[REVEAL * n + i] * now[SQUASHED * n + i];
        }
    }
    memset(logits, 0, lstm.outputs * sizeof *logits);
    affine_forward(layout.head, parameters, workspace + (steps * ROWS + HIDDEN) * n, logits);
}

void lstm_backward(Lstm lstm, const float *parameters, const float *inputs, size_t steps,
                   const float *grad_logits, float *gradient, float *grad_inputs,
                   float *workspace) {
    Layout layout = layout_of(lstm);
    size_t n = lstm.units;
    float *grad = workspace + (steps + 1) * ROWS * n;
    memset(grad + CELL * n, 0, n * sizeof *grad);
    affine_backward(layout.head, parameters, workspace + (steps * ROWS + HIDDEN) * n, grad_logits,
                    gradient, grad + HIDDEN * n);
    for (size_t step = steps; step-- > 0;) {
        const float *before = workspace + step * ROWS * n, *now = before + ROWS * n;
        for (size_t i = 0; i < n; i++) {
            float squashed = now[SQUASHED * n + i], candidate = now[CANDIDATE * n + i];
            float hidden = grad[HIDDEN * n + i];
            float cell =
                grad[CELL * n + i] + hidden * now[REVEAL * n + i] * (1 - squashed * squashed);
            grad[ADMIT * n + i] = cell * candidate;
            grad[FORGET * n + i] = cell * before[CELL * n + i];
            grad[CANDIDATE * n + i] = cell * now[ADMIT * n + i] * (1 - candidate * candidate);
            grad[REVEAL * n + i] = hidden * squashed;
            grad[CELL * n + i] = cell * now[FORGET * n + i];
        }
        sigmoid_backward(now + ADMIT * n, grad + ADMIT * n, 2, n, grad + ADMIT * n);
        sigmoid_backward(now + REVEAL * n, grad + REVEAL * n, 1, n, grad + REVEAL * n);
        affine_backward(layout.input, parameters, inputs + step * lstm.inputs, grad, gradient,
                        grad_inputs + step * lstm.inputs);
        affine_backward(layout.recurrent, parameters, before + HIDDEN * n, grad, gradient,
                        grad + HIDDEN * n);
    }
}
