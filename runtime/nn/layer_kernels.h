/* Part of a Backend: layers of any shape. */
#ifndef NN_LAYER_KERNELS_H
#define NN_LAYER_KERNELS_H

#include "nn/convolution.h"

DEFINE_CONVOLUTION(any, .size = 0)

static const Kernels ANY_CONVOLUTION = {any_forward, any_weight_gradient, any_input_gradient};

VECTOR_INLINE Vector window_maximum(const Vector *window, size_t size, size_t width) {
    Vector top = window[0];
    for (size_t y = 0; y < size; y++)
        for (size_t x = 0; x < size; x++)
            top = larger(top, window[y * width + x]);
    return top;
}

VECTOR_INLINE void pool_forward_sized(size_t size, const Geometry *g, const Vector *input,
                                      Vector *output) {
    Sizes s = sizes_of((Filter){0}, g);
    Vector least = relu_floor(g->layer.relu);
    for (size_t channel = 0; channel < s.inputs; channel++, input += s.input_area)
        for (size_t i = 0; i < s.output_area; i++)
            *output++ = larger(least, window_maximum(input + g->origins[i], size, s.input_width));
}

/* Of equal values in a window, the first takes the gradient. */
VECTOR_INLINE void pool_backward_sized(size_t size, const Geometry *g, const Vector *input,
                                       const Vector *grad_output, Vector *grad_input) {
    Sizes s = sizes_of((Filter){0}, g);
    for (size_t channel = 0; channel < s.inputs; channel++) {
        for (size_t i = 0; i < s.output_area; i++) {
            size_t row = channel * s.input_area + g->origins[i];
            Vector top = window_maximum(input + row, size, s.input_width), left = *grad_output++;
            for (size_t y = 0; y < size; y++, row += s.input_width) {
                for (size_t x = 0; x < size; x++) {
                    Integers wins = input[row + x] == top;
                    grad_input[row + x] += keep_where(wins, left);
                    left = keep_where(~wins, left);
                }
            }
        }
    }
}

VECTOR_FUNCTION void pool_forward(const Geometry *g, const float *parameters, const float *input,
                                  float *output) {
    (void)parameters;
    if (g->layer.size == 2)
        pool_forward_sized(2, g, (const Vector *)input, (Vector *)output);
    else
        pool_forward_sized(g->layer.size, g, (const Vector *)input, (Vector *)output);
}

VECTOR_FUNCTION void pool_input_gradient(const Geometry *g, const float *parameters,
                                         const float *input, const float *grad_output,
                                         float *grad_input) {
    (void)parameters;
    const Vector *values = (const Vector *)input, *grads = (const Vector *)grad_output;
    if (g->layer.size == 2)
        pool_backward_sized(2, g, values, grads, (Vector *)grad_input);
    else
        pool_backward_sized(g->layer.size, g, values, grads, (Vector *)grad_input);
}

static const Kernels POOL = {pool_forward, NULL, pool_input_gradient};

VECTOR_FUNCTION void dense_forward(const Geometry *g, const float *parameters, const float *input,
                                   float *output) {
    enum { CHAINS = 4 }; /* independent sums, to hide the latency of each */
    const Vector *values = (const Vector *)input;
    size_t inputs = g->fan_in, units = g->output.channels;
    for (size_t unit = 0; unit < units; unit++) {
        const float *weights = parameters + unit * inputs;
        Vector sums[CHAINS] = {splat(parameters[units * inputs + unit])};
        size_t i = 0;
        for (; i + CHAINS <= inputs; i += CHAINS)
            FOR_UNROLLED(int j = 0; j < CHAINS; j++)
        sums[j] += values[i + j] * splat(weights[i + j]);
        for (; i < inputs; i++)
            sums[0] += values[i] * splat(weights[i]);
        ((Vector *)output)[unit] =
            larger(relu_floor(g->layer.relu), (sums[0] + sums[1]) + (sums[2] + sums[3]));
    }
}

VECTOR_FUNCTION void dense_weight_gradient(const Geometry *g, const float *input,
                                           const float *grad_output, float *grad_weights) {
    size_t inputs = g->fan_in;
    for (size_t unit = 0; unit < g->output.channels; unit++) {
        Vector grad = ((const Vector *)grad_output)[unit];
        Vector *sums = (Vector *)grad_weights + unit * inputs;
        for (size_t i = 0; i < inputs; i++)
            sums[i] += grad * ((const Vector *)input)[i];
    }
}

VECTOR_FUNCTION void dense_input_gradient(const Geometry *g, const float *parameters,
                                          const float *input, const float *grad_output,
                                          float *grad_input) {
    (void)input;
    size_t inputs = g->fan_in;
    for (size_t unit = 0; unit < g->output.channels; unit++) {
        Vector grad = ((const Vector *)grad_output)[unit];
        for (size_t i = 0; i < inputs; i++)
            ((Vector *)grad_input)[i] += grad * splat(parameters[unit * inputs + i]);
    }
}

static const Kernels DENSE = {dense_forward, dense_weight_gradient, dense_input_gradient};

VECTOR_FUNCTION void bias_gradient(const Geometry *g, const float *output, float *grad_output,
                                   float *grad_biases) {
    const Vector *values = (const Vector *)output;
    Vector *grads = (Vector *)grad_output, least = relu_floor(g->layer.relu);
    size_t area = (size_t)g->output.height * g->output.width;
    for (size_t channel = 0; channel < g->output.channels; channel++) {
        Vector sum = splat(0);
        for (size_t i = channel * area; i < (channel + 1) * area; i++) {
            grads[i] = keep_where(values[i] > least, grads[i]);
            sum += grads[i];
        }
        if (grad_biases)
            ((Vector *)grad_biases)[channel] += sum;
    }
}

VECTOR_FUNCTION void collect_lanes(float *vectors, size_t count, float *sums) {
    size_t done = 0;
    for (; done + LANES <= count; done += LANES) {
        Vector rows[LANES], *source = (Vector *)vectors + done;
        FOR_UNROLLED(int i = 0; i < LANES; i++) {
            rows[i] = source[i];
            source[i] = splat(0);
        }
        transpose(rows);
        FOR_UNROLLED(int i = 1; i < LANES; i++) rows[0] += rows[i];
        *(LooseVector *)(sums + done) += rows[0];
    }
    for (size_t i = done * LANES; i < count * LANES; i++) {
        sums[i / LANES] += vectors[i];
        vectors[i] = 0;
    }
}

#endif
