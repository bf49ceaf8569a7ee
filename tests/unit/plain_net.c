#include "plain_net.h"

#include "base/memory.h"
#include "nn/dropout.h"
#include "nn/net.h"
#include "nn/plan.h"

#include <math.h>

enum { PROBES_PER_TENSOR = 3 };

/* Zero in the border. */
static double input_at(const Stage *stage, const double *input, size_t channel, long y, long x) {
    Shape shape = stage->input;
    y -= stage->window.top;
    x -= stage->window.left;
    if (y < 0 || x < 0 || y >= shape.height || x >= shape.width)
        return 0;
    return input[(channel * shape.height + y) * shape.width + x];
}

static double weigh(const Stage *stage, const double *parameters, const double *input,
                    size_t channel, long top, long left) {
    const double *weight = parameters + channel * stage->fan_in;
    double sum = parameters[stage_weight_count(stage) + channel];
    for (size_t source = 0; source < stage->input.channels; source++)
        for (long down = 0; down < stage->window.height; down++)
            for (long right = 0; right < stage->window.width; right++)
                sum += *weight++ * input_at(stage, input, source, top + down, left + right);
    return sum;
}

static double pool(const Stage *stage, const double *input, size_t channel, long top, long left) {
    long width = stage->window.width, count = stage->window.height * width;
    double most = -INFINITY, sum = 0;
    for (long i = 0; i < count; i++) {
        double value = input_at(stage, input, channel, top + i / width, left + i % width);
        most = fmax(most, value);
        sum += value;
    }
    return stage->layer.kind == LAYER_GLOBAL_MEAN ? sum / (double)count : most;
}

static double output_value(const Stage *stage, const double *parameters, const double *input,
                           size_t i, uint32_t key) {
    Shape shape = stage->output;
    size_t channel = i / shape_area(shape);
    long top = (long)(i / shape.width % shape.height * stage->window.stride);
    long left = (long)(i % shape.width * stage->window.stride);
    float rate = stage->layer.rate;
    switch (stage->layer.kind) {
    case LAYER_DROPOUT:
        return dropout_keeps(key, (uint32_t)i, rate) ? input[i] / (1 - rate) : 0;
    case LAYER_ELU:
        return input[i] > 0 ? input[i] : expm1(input[i]);
    case LAYER_TANH:
        return tanh(input[i]);
    case LAYER_SIGMOID:
        return 1 / (1 + exp(-input[i]));
    default:
        return stage->fan_in ? weigh(stage, parameters, input, channel, top, left)
                             : pool(stage, input, channel, top, left);
    }
}

typedef struct {
    const Net *net;
    NetBatch batch;
    double *variables; /* the parameters, and then all the inputs */
    size_t variable_count;
    float *grad_logits;
} Problem;

/* The logits, to be freed. */
static double *plain_forward(const Problem *problem, size_t number) {
    const Net *net = problem->net;
    size_t size = shape_size(net->input), channels = net->input.channels;
    const double *input = problem->variables + net->parameter_count + number * size;
    double *values = allocate(size, sizeof *values);
    for (size_t i = 0; i < size; i++) {
        PixelScale scale = input_scale(problem->batch.format, i % channels);
        values[i % channels * (size / channels) + i / channels] =
            (input[i] - scale.mean) * scale.scale;
    }
    for (size_t s = 0; s < net->stage_count; s++) {
        const Stage *stage = &net->stages[s];
        uint32_t key = dropout_key(problem->batch.seed, s, number);
        double *next = allocate(shape_size(stage->output), sizeof *next);
        for (size_t i = 0; i < shape_size(stage->output); i++) {
            double x = output_value(stage, problem->variables + stage->parameters, values, i, key);
            next[i] = stage->layer.relu ? fmax(x, 0) : x;
        }
        free(values);
        values = next;
    }
    return values;
}

/* A loss whose gradient in the logits is grad_logits. */
static double plain_loss(const Problem *problem) {
    size_t outputs = net_outputs(problem->net);
    double loss = 0;
    for (size_t number = 0; number < problem->batch.count; number++) {
        double *logits = plain_forward(problem, number);
        for (size_t i = 0; i < outputs; i++)
            loss += logits[i] * problem->grad_logits[number * outputs + i];
        free(logits);
    }
    return loss;
}

static double logit_error(const Problem *problem, const float *logits) {
    size_t outputs = net_outputs(problem->net);
    double difference = 0, length = 0;
    for (size_t number = 0; number < problem->batch.count; number++) {
        double *wanted = plain_forward(problem, number);
        for (size_t i = 0; i < outputs; i++) {
            difference = hypot(difference, logits[number * outputs + i] - wanted[i]);
            length = hypot(length, wanted[i]);
        }
        free(wanted);
    }
    return difference / length;
}

/* Each probe moves the whole tensor in a random direction, so that every entry counts. The step is
 * too small to cross the kink of a ReLU or a maximum. */
static double tensor_error(Problem *problem, Tensor tensor, const float *values,
                           const float *gradient, Random *random) {
    const double step = 1e-8;
    double before = plain_loss(problem), difference = 0, length = 0;
    for (int probe = 0; probe < PROBES_PER_TENSOR; probe++) {
        double slope = 0;
        for (size_t i = tensor.offset; i < tensor.offset + tensor.count; i++) {
            double direction = 2 * random_uniform(random) - 1;
            problem->variables[i] = values[i] + step * direction;
            slope += direction * gradient[i];
        }
        double wanted = (plain_loss(problem) - before) / step;
        difference = hypot(difference, slope - wanted);
        length = hypot(length, wanted);
    }
    for (size_t i = tensor.offset; i < tensor.offset + tensor.count; i++)
        problem->variables[i] = values[i];
    return difference / length;
}

static NetErrors compare(Problem *problem, NetWorkspace *workspace, const float *values,
                         Random *random) {
    const Net *net = problem->net;
    size_t count = net->parameter_count;
    bool floats = problem->batch.format.floats;
    float *gradient = allocate(problem->variable_count, sizeof(float));
    float *logits = allocate(problem->batch.count * net_outputs(net), sizeof(float));
    /* Twice, to show that gradients add up and that nothing is left over from a pass. */
    for (int pass = 0; pass < 2; pass++) {
        net_run(workspace, values, problem->batch, logits);
        net_backward_to_inputs(workspace, problem->grad_logits, gradient,
                               floats ? gradient + count : NULL);
    }
    for (size_t i = 0; i < count; i++)
        gradient[i] /= 2;
    NetErrors errors = {logit_error(problem, logits), 0};
    Tensor inputs = {.offset = count, .count = problem->variable_count - count};
    for (size_t i = 0; i < net->tensor_count + floats; i++) {
        Tensor tensor = i < net->tensor_count ? net->tensors[i] : inputs;
        double error = tensor_error(problem, tensor, values, gradient, random);
        errors.gradient = error > errors.gradient || isnan(error) ? error : errors.gradient;
    }
    free(gradient);
    free(logits);
    return errors;
}

/* In a block of its own, where a sanitizer sees any read past its end. */
static void *draw_input(size_t size, bool floats, float *values, Random *random) {
    void *input = allocate(size, floats ? sizeof(float) : 1);
    for (size_t i = 0; i < size; i++) {
        if (floats)
            values[i] = ((float *)input)[i] = (float)random_normal(random);
        else
            values[i] = ((uint8_t *)input)[i] = (uint8_t)random_bits(random);
    }
    return input;
}

NetErrors compare_with_plain_net(const Net *net, Trial trial, uint64_t seed) {
    Error error;
    NetWorkspace *workspace = net_workspace_new(net, trial.expected, &error);
    if (!workspace)
        return (NetErrors){NAN, NAN};
    Random random = random_seeded(seed, 0);
    size_t size = shape_size(net->input), count = net->parameter_count + trial.count * size;
    float *values = allocate(count, sizeof *values);
    net_initialise(net, values, &random);
    void **inputs = allocate(trial.count, sizeof *inputs);
    for (size_t i = 0; i < trial.count; i++)
        inputs[i] =
            draw_input(size, trial.floats, values + net->parameter_count + i * size, &random);
    PixelScale *scales = allocate(net->input.channels, sizeof *scales);
    for (size_t i = 0; i < net->input.channels; i++)
        scales[i] = (PixelScale){(float)random_normal(&random), 1 + (float)random_uniform(&random)};
    InputFormat format = {trial.floats, {100, 1.0f / 64}, scales};
    Problem problem = {net,
                       {(const void *const *)inputs, trial.count, format, true, seed, NULL},
                       allocate(count, sizeof(double)),
                       count,
                       allocate(trial.count * net_outputs(net), sizeof(float))};
    for (size_t i = 0; i < count; i++)
        problem.variables[i] = values[i];
    for (size_t i = 0; i < trial.count * net_outputs(net); i++)
        problem.grad_logits[i] = (float)random_normal(&random);
    NetErrors errors = compare(&problem, workspace, values, &random);
    for (size_t i = 0; i < trial.count; i++)
        free(inputs[i]);
    void *blocks[] = {inputs, values, scales, problem.variables, problem.grad_logits};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
    net_workspace_free(workspace);
    return errors;
}
