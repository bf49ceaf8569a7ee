#include "plain_net.h"

#include "base/memory.h"
#include "nn/plan.h"

#include <math.h>

enum { PROBES_PER_TENSOR = 5 };
static const PixelScale PIXELS = {100, 1.0f / 64};

/* Zero in the border. */
static double input_at(const Stage *stage, const double *input, size_t channel, long y, long x) {
    Shape shape = stage->unpadded;
    y -= (stage->geometry.input.height - shape.height) / 2;
    x -= (stage->geometry.input.width - shape.width) / 2;
    if (y < 0 || x < 0 || y >= shape.height || x >= shape.width)
        return 0;
    return input[(channel * shape.height + y) * shape.width + x];
}

static double unit_value(const Stage *stage, const double *parameters, const double *input,
                         size_t channel, long y, long x) {
    const Layer *layer = &stage->geometry.layer;
    long size = layer->size, top = y * layer->stride, left = x * layer->stride;
    if (layer->kind == LAYER_POOL) {
        double most = -INFINITY;
        for (long i = 0; i < size * size; i++)
            most = fmax(most, input_at(stage, input, channel, top + i / size, left + i % size));
        return most;
    }
    const double *weight = parameters + channel * stage->geometry.fan_in;
    double sum = parameters[stage_weight_count(stage) + channel];
    if (layer->kind == LAYER_DENSE)
        for (size_t i = 0; i < stage->geometry.fan_in; i++)
            sum += weight[i] * input[i];
    for (size_t source = 0; source < stage->unpadded.channels; source++)
        for (long down = 0; down < size; down++)
            for (long right = 0; right < size; right++)
                sum += *weight++ * input_at(stage, input, source, top + down, left + right);
    return sum;
}

/* The logits, to be freed. */
static double *plain_forward(const Net *net, const double *parameters, const uint8_t *image) {
    size_t size = shape_size(net->input), channels = net->input.channels;
    double *values = allocate(size, sizeof *values);
    for (size_t i = 0; i < size; i++)
        values[i % channels * (size / channels) + i / channels] =
            (image[i] - PIXELS.mean) * PIXELS.scale;
    for (const Stage *stage = net->stages; stage < net->stages + net->stage_count; stage++) {
        Shape shape = stage->geometry.output;
        double *next = allocate(shape_size(shape), sizeof *next);
        for (size_t i = 0; i < shape_size(shape); i++) {
            double value = unit_value(
                stage, parameters + stage->parameters, values, i / shape.width / shape.height,
                (long)(i / shape.width % shape.height), (long)(i % shape.width));
            next[i] = stage->geometry.layer.relu ? fmax(value, 0) : value;
        }
        free(values);
        values = next;
    }
    return values;
}

typedef struct {
    const Net *net;
    size_t count;
    const uint8_t **images;
    double *parameters;
    float *grad_logits;
} Problem;

/* A loss whose gradient in the logits is grad_logits. */
static double plain_loss(const Problem *problem) {
    size_t outputs = net_outputs(problem->net);
    double loss = 0;
    for (size_t image = 0; image < problem->count; image++) {
        double *logits = plain_forward(problem->net, problem->parameters, problem->images[image]);
        for (size_t i = 0; i < outputs; i++)
            loss += logits[i] * problem->grad_logits[image * outputs + i];
        free(logits);
    }
    return loss;
}

static double logit_error(const Problem *problem, const float *logits) {
    size_t outputs = net_outputs(problem->net);
    double difference = 0, length = 0;
    for (size_t image = 0; image < problem->count; image++) {
        double *wanted = plain_forward(problem->net, problem->parameters, problem->images[image]);
        for (size_t i = 0; i < outputs; i++) {
            difference = hypot(difference, logits[image * outputs + i] - wanted[i]);
            length = hypot(length, wanted[i]);
        }
        free(wanted);
    }
    return difference / length;
}

/* Each probe moves the whole tensor in a random direction, so that every entry counts. The loss is
 * piecewise linear in one tensor, so a tiny one-sided step is exact. */
static double tensor_error(Problem *problem, const Tensor *tensor, const float *parameters,
                           const float *gradient, Random *random) {
    const double step = 1e-9;
    double before = plain_loss(problem), difference = 0, length = 0;
    for (int probe = 0; probe < PROBES_PER_TENSOR; probe++) {
        double slope = 0;
        for (size_t i = tensor->offset; i < tensor->offset + tensor->count; i++) {
            double direction = 2 * random_uniform(random) - 1;
            problem->parameters[i] = parameters[i] + step * direction;
            slope += direction * gradient[i];
        }
        double wanted = (plain_loss(problem) - before) / step;
        difference = hypot(difference, slope - wanted);
        length = hypot(length, wanted);
    }
    for (size_t i = tensor->offset; i < tensor->offset + tensor->count; i++)
        problem->parameters[i] = parameters[i];
    return difference / length;
}

static NetErrors compare(Problem *problem, NetWorkspace *workspace, Random *random) {
    const Net *net = problem->net;
    float *parameters = allocate(net->parameter_count, sizeof(float));
    float *gradient = allocate(net->parameter_count, sizeof(float));
    float *logits = allocate(problem->count * net_outputs(net), sizeof(float));
    net_initialise(net, parameters, random);
    for (size_t i = 0; i < net->parameter_count; i++)
        problem->parameters[i] = parameters[i];
    /* Twice, to show that gradients add up and that nothing is left over from a pass. */
    for (int pass = 0; pass < 2; pass++) {
        net_forward(workspace, parameters, problem->images, problem->count, PIXELS, logits);
        net_backward(workspace, problem->grad_logits, gradient);
    }
    for (size_t i = 0; i < net->parameter_count; i++)
        gradient[i] /= 2;
    NetErrors errors = {logit_error(problem, logits), 0};
    for (size_t i = 0; i < net->tensor_count; i++) {
        double error = tensor_error(problem, &net->tensors[i], parameters, gradient, random);
        errors.gradient = error > errors.gradient || isnan(error) ? error : errors.gradient;
    }
    free(parameters);
    free(gradient);
    free(logits);
    return errors;
}

NetErrors compare_with_plain_net(const Net *net, size_t count, size_t expected, uint64_t seed) {
    Error error;
    NetWorkspace *workspace = net_workspace_new(net, expected, &error);
    if (!workspace)
        return (NetErrors){NAN, NAN};
    Random random = random_seeded(seed, 0);
    Problem problem = {net, count, allocate(count, sizeof(uint8_t *)),
                       allocate(net->parameter_count, sizeof(double)),
                       allocate(count * net_outputs(net), sizeof(float))};
    for (size_t image = 0; image < count; image++) {
        uint8_t *bytes = allocate(shape_size(net->input), 1);
        for (size_t i = 0; i < shape_size(net->input); i++)
            bytes[i] = (uint8_t)random_bits(&random);
        problem.images[image] = bytes;
    }
    for (size_t i = 0; i < count * net_outputs(net); i++)
        problem.grad_logits[i] = (float)random_normal(&random);
    NetErrors errors = compare(&problem, workspace, &random);
    for (size_t image = 0; image < count; image++)
        free((void *)problem.images[image]);
    free(problem.images);
    free(problem.parameters);
    free(problem.grad_logits);
    net_workspace_free(workspace);
    return errors;
}
