/* Part of a Backend: the maximum and the mean of a window, in each channel by itself. */
#ifndef NN_POOL_KERNELS_H
#define NN_POOL_KERNELS_H

#include "nn/relu.h"

/* A stage's sizes, where no store can change them. Strides count floats. */
typedef struct {
    size_t planes, positions; /* the channels of all the groups; the outputs in each */
    size_t height, width;     /* of a window */
    size_t row_stride, plane_stride;
    const uint32_t *origins;
} Pooling;

INLINE Pooling pooling_of(const Flow *flow, size_t height, size_t width) {
    const Stage *stage = flow->stage;
    return (Pooling){.planes = flow->groups * stage->output.channels,
                     .positions = shape_area(stage->output),
                     .height = height,
                     .width = width,
                     .row_stride = (size_t)stage->padded.width * LANES,
                     .plane_stride = shape_area(stage->padded) * LANES,
                     .origins = stage->origins};
}

INLINE bool is_two_by_two(Window window) {
    return window.height == 2 && window.width == 2;
}

INLINE void take_maxima(Flow flow, Pooling p) {
    const lanes least = relu_floor(flow.stage);
    for (size_t plane = 0; plane < p.planes; plane++, flow.input += p.plane_stride) {
        for (size_t i = 0; i < p.positions; i++, flow.output += LANES) {
            const float *window = flow.input + p.origins[i];
            lanes top = least;
#pragma GCC unroll 2
            for (size_t y = 0; y < p.height; y++)
#pragma GCC unroll 2
                for (size_t x = 0; x < p.width; x++)
                    top = maximum(top, load(window + y * p.row_stride + x * LANES));
            store(flow.output, top);
        }
    }
}

VECTOR_CODE static void maximum_forward(const Flow *flow) {
    const Window window = flow->stage->window;
    if (is_two_by_two(window))
        take_maxima(*flow, pooling_of(flow, 2, 2));
    else
        take_maxima(*flow, pooling_of(flow, window.height, window.width));
}

/* Of equal values in a window, the first takes the gradient. If the windows are `tiled`, each input
 * lies in just one. */
INLINE void reward_maxima(Flow flow, Pooling p, bool tiled) {
    const lanes least = relu_floor(flow.stage);
    for (size_t plane = 0, output = 0; plane < p.planes; plane++) {
        if (!tiled)
            memset(flow.grad_input + plane * p.plane_stride, 0, p.plane_stride * sizeof(float));
        for (size_t i = 0; i < p.positions; i++, output += LANES) {
            const lanes top = load(flow.output + output);
            lanes left = gradient_before_relu(&flow, least, output);
#pragma GCC unroll 2
            for (size_t y = 0; y < p.height; y++) {
#pragma GCC unroll 2
                for (size_t x = 0; x < p.width; x++) {
                    size_t at =
                        plane * p.plane_stride + p.origins[i] + y * p.row_stride + x * LANES;
                    const lanes won = keep_where(MASK(load(flow.input + at) == top), left);
                    if (tiled)
                        store(flow.grad_input + at, won);
                    else
                        store(flow.grad_input + at, load(flow.grad_input + at) + won);
                    left = from_bits(to_bits(left) ^ to_bits(won));
                }
            }
        }
    }
}

VECTOR_CODE static void maximum_backward(const Flow *flow) {
    const Window window = flow->stage->window;
    const Shape input = flow->stage->padded;
    if (is_two_by_two(window) && window.stride == 2 && input.height % 2 + input.width % 2 == 0)
        reward_maxima(*flow, pooling_of(flow, 2, 2), true);
    else
        reward_maxima(*flow, pooling_of(flow, window.height, window.width), false);
}

/* A mean is always of a whole channel. */
VECTOR_CODE static void mean_forward(const Flow *flow) {
    const size_t area = shape_area(flow->stage->input);
    const lanes *input = (const lanes *)flow->input, least = relu_floor(flow->stage);
    for (size_t plane = 0; plane < flow->groups * flow->stage->input.channels; plane++) {
        lanes sum = splat(0);
        for (size_t i = 0; i < area; i++)
            sum += *input++;
        store(flow->output + plane * LANES, maximum(least, sum * (1 / (float)area)));
    }
}

VECTOR_CODE static void mean_backward(const Flow *flow) {
    const size_t area = shape_area(flow->stage->input);
    lanes *grad_input = (lanes *)flow->grad_input, least = relu_floor(flow->stage);
    for (size_t plane = 0; plane < flow->groups * flow->stage->input.channels; plane++) {
        const lanes share = gradient_before_relu(flow, least, plane * LANES) * (1 / (float)area);
        for (size_t i = 0; i < area; i++)
            *grad_input++ = share;
    }
}

#endif
