/* Runs a Net forward and backward. A pass goes in rounds of as many images as the workspace holds,
 * and a round in groups of one image per lane. */
#include "nn/plan.h"

#include "base/memory.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum { ACTIVATION_BUDGET = 64 << 20 };

/* A gradient this small changes nothing, and would breed subnormal numbers, which are slow. */
#define NEGLIGIBLE 1e-20f

struct NetWorkspace {
    const Net *net;
    size_t capacity; /* images in a round; a whole number of groups */
    float *block;    /* holds all the arrays */

    /* Each stage's outputs for a round: [group][value][lane], or [image][value] in OpenBLAS. */
    float *outputs[MAX_LAYERS + 1];
    float *features;       /* [image][value]: what the vector stages hand on */
    float *grad_rows[2];   /* the gradients on either side of an OpenBLAS stage */
    float *pixels;         /* one group's; cheaper to load again than to keep */
    float *padded;         /* one group's input to a stage, with its border */
    float *grad_groups[2]; /* the gradients on either side of a vector stage */
    float *lane_gradient;  /* [parameter][lane], of the vector stages */

    /* The latest net_forward. The arrays above hold its last round. */
    const float *parameters;
    const uint8_t *const *images;
    size_t count, held_round;
    PixelScale scale;
};

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t round_up(size_t count, size_t unit) {
    return (count + unit - 1) / unit * unit;
}

static size_t output_size(const Net *net, size_t stage) {
    return shape_size(net->stages[stage].geometry.output);
}

/* Of what the vector stages hand on, for each image. */
static size_t feature_size(const Net *net) {
    return net->vector_stage_count ? output_size(net, net->vector_stage_count - 1)
                                   : shape_size(net->input);
}

static size_t vector_parameter_count(const Net *net) {
    return net->vector_stage_count < net->stage_count
               ? net->stages[net->vector_stage_count].parameters
               : net->parameter_count;
}

/* The most values that enter or leave one of the stages from `first` to just before `end`. */
static size_t widest(const Net *net, size_t first, size_t end) {
    size_t most = 0;
    for (size_t i = first; i < end; i++) {
        size_t in = shape_size(net->stages[i].geometry.input), out = output_size(net, i);
        most = in > most ? in : most;
        most = out > most ? out : most;
    }
    return most;
}

static float *carve(float *block, size_t *used, size_t count) {
    size_t start = *used;
    *used += round_up(count, CACHE_LINE / sizeof(float));
    return block ? block + start : NULL;
}

/* Points the arrays into the block, if there is one yet, and gives the floats that they take. */
static size_t lay_out(NetWorkspace *w) {
    const Net *net = w->net;
    size_t used = 0, lanes = net->backend->lanes, split = net->vector_stage_count;
    size_t group = lanes * widest(net, 0, split);
    size_t rows = w->capacity * widest(net, split, net->stage_count);
    w->pixels = carve(w->block, &used, lanes * shape_size(net->input));
    w->padded = carve(w->block, &used, group);
    w->features = carve(w->block, &used, w->capacity * feature_size(net));
    for (int i = 0; i < 2; i++) {
        w->grad_groups[i] = carve(w->block, &used, group);
        w->grad_rows[i] = carve(w->block, &used, rows);
    }
    w->lane_gradient = carve(w->block, &used, lanes * vector_parameter_count(net));
    for (size_t i = 0; i < net->stage_count; i++)
        w->outputs[i] = carve(w->block, &used, w->capacity * output_size(net, i));
    return used;
}

NetWorkspace *net_workspace_new(const Net *net, size_t expected_images, Error *error) {
    size_t per_image =
        feature_size(net) + 2 * widest(net, net->vector_stage_count, net->stage_count);
    for (size_t i = 0; i < net->stage_count; i++)
        per_image += output_size(net, i);
    size_t images = smaller(expected_images, ACTIVATION_BUDGET / sizeof(float) / per_image);
    NetWorkspace *w = allocate(1, sizeof *w);
    w->net = net;
    w->capacity = round_up(images ? images : 1, net->backend->lanes);
    w->block = allocate_large(lay_out(w), sizeof(float), "the network's activations", error);
    if (!w->block) {
        free(w);
        return NULL;
    }
    lay_out(w);
    return w;
}

void net_workspace_free(NetWorkspace *workspace) {
    if (workspace)
        free(workspace->block);
    free(workspace);
}

/* Consecutive images of the pass, within one round. */
typedef struct {
    size_t first, count;
} Span;

static float *group_output(const NetWorkspace *w, size_t stage, Span group) {
    return w->outputs[stage] + group.first % w->capacity * output_size(w->net, stage);
}

static const float *group_input(const NetWorkspace *w, size_t stage, Span group) {
    return stage ? group_output(w, stage - 1, group) : w->pixels;
}

/* Spare lanes repeat the last image. The group that starts at `upcoming` is fetched meanwhile. */
static void load_group(NetWorkspace *w, Span group, size_t upcoming) {
    const uint8_t *images[2 * MAX_LANES];
    size_t lanes = w->net->backend->lanes;
    for (size_t lane = 0; lane < lanes; lane++) {
        images[lane] = w->images[smaller(group.first + lane, w->count - 1)];
        images[lanes + lane] = w->images[smaller(upcoming + lane, w->count - 1)];
    }
    w->net->backend->load_images(images, w->net->input, w->scale, w->pixels);
}

/* Where a row of the stage's unpadded input starts in the padded one, in vectors. */
static size_t padded_row(const Stage *stage, size_t row) {
    Shape inner = stage->unpadded, outer = stage->geometry.input;
    size_t y = row / inner.height * outer.height + row % inner.height;
    return (y + (outer.height - inner.height) / 2) * outer.width + (outer.width - inner.width) / 2;
}

static const float *add_border(NetWorkspace *w, const Stage *stage, const float *input) {
    if (!stage_is_padded(stage))
        return input;
    size_t lanes = w->net->backend->lanes, length = stage->unpadded.width * lanes;
    memset(w->padded, 0, shape_size(stage->geometry.input) * lanes * sizeof(float));
    for (size_t row = 0; row < (size_t)stage->unpadded.channels * stage->unpadded.height; row++)
        memcpy(w->padded + padded_row(stage, row) * lanes, input + row * length,
               length * sizeof(float));
    return w->padded;
}

static void drop_border(const Stage *stage, size_t lanes, float *values) {
    size_t length = stage->unpadded.width * lanes;
    for (size_t row = 0; row < (size_t)stage->unpadded.channels * stage->unpadded.height; row++)
        memmove(values + row * length, values + padded_row(stage, row) * lanes,
                length * sizeof(float));
}

/* Writes the group's features as rows. */
static void forward_group(NetWorkspace *w, Span group, float *rows) {
    const Net *net = w->net;
    load_group(w, group, group.first + group.count);
    for (size_t i = 0; i < net->vector_stage_count; i++) {
        const Stage *stage = &net->stages[i];
        stage->kernels->forward(&stage->geometry, w->parameters + stage->parameters,
                                add_border(w, stage, group_input(w, i, group)),
                                group_output(w, i, group));
    }
    const float *features = group_input(w, net->vector_stage_count, group);
    size_t size = feature_size(net), lanes = net->backend->lanes;
    for (size_t lane = 0; lane < group.count; lane++)
        for (size_t i = 0; i < size; i++)
            rows[lane * size + i] = features[i * lanes + lane];
}

static float unless_negligible(float gradient) {
    return fabsf(gradient) < NEGLIGIBLE ? 0 : gradient;
}

static void backward_group(NetWorkspace *w, Span group, const float *grad_rows) {
    const Net *net = w->net;
    size_t size = feature_size(net), lanes = net->backend->lanes;
    float *grad = w->grad_groups[0];
    for (size_t lane = 0; lane < lanes; lane++)
        for (size_t i = 0; i < size; i++)
            grad[i * lanes + lane] =
                lane < group.count ? unless_negligible(grad_rows[lane * size + i]) : 0;
    for (size_t i = net->vector_stage_count; i-- > 0;) {
        const Stage *stage = &net->stages[i];
        const Geometry *g = &stage->geometry;
        float *grad_weights = w->lane_gradient + stage->parameters * lanes;
        float *grad_biases = grad_weights + stage_weight_count(stage) * lanes;
        bool learns = g->layer.kind != LAYER_POOL;
        if (learns || g->layer.relu)
            net->backend->bias_gradient(g, group_output(w, i, group), grad,
                                        learns ? grad_biases : NULL);
        if (i == 0)
            load_group(w, group, group.first - smaller(group.first, lanes));
        const float *input = add_border(w, stage, group_input(w, i, group));
        if (learns)
            stage->kernels->weight_gradient(g, input, grad, grad_weights);
        if (stage->parameters == 0) /* nothing below learns */
            break;
        float *grad_input = w->grad_groups[grad == w->grad_groups[0]];
        memset(grad_input, 0, shape_size(g->input) * lanes * sizeof(float));
        stage->kernels->input_gradient(g, w->parameters + stage->parameters, input, grad,
                                       grad_input);
        if (stage_is_padded(stage))
            drop_border(stage, lanes, grad_input);
        grad = grad_input;
    }
}

static float *matrix_input(const NetWorkspace *w, size_t stage) {
    return stage == w->net->vector_stage_count ? w->features : w->outputs[stage - 1];
}

static void forward_matrix(NetWorkspace *w, size_t index, int rows) {
    const Stage *stage = &w->net->stages[index];
    int inputs = (int)stage->geometry.fan_in, units = (int)stage->geometry.layer.outputs;
    const float *weights = w->parameters + stage->parameters;
    float *output = w->outputs[index];
    for (size_t row = 0; row < (size_t)rows; row++)
        memcpy(output + row * units, weights + stage_weight_count(stage), units * sizeof(float));
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, rows, units, inputs, 1,
                matrix_input(w, index), inputs, weights, inputs, 1, output, units);
    if (stage->geometry.layer.relu)
        for (size_t i = 0; i < (size_t)rows * units; i++)
            output[i] = output[i] < 0 ? 0 : output[i];
}

/* Gives the gradient of the stage's input, in grad_rows[1]. */
static const float *backward_matrix(NetWorkspace *w, size_t index, int rows,
                                    const float *grad_output, float *gradient) {
    const Stage *stage = &w->net->stages[index];
    int inputs = (int)stage->geometry.fan_in, units = (int)stage->geometry.layer.outputs;
    float *grad = w->grad_rows[0], *grad_weights = gradient + stage->parameters;
    float *grad_biases = grad_weights + stage_weight_count(stage);
    for (size_t start = 0; start < (size_t)rows * units; start += units) {
        for (size_t i = start; i < start + units; i++) {
            bool off = stage->geometry.layer.relu && w->outputs[index][i] <= 0;
            grad[i] = off ? 0 : unless_negligible(grad_output[i]);
            grad_biases[i - start] += grad[i];
        }
    }
    cblas_sgemm(CblasRowMajor, CblasTrans, CblasNoTrans, units, inputs, rows, 1, grad, units,
                matrix_input(w, index), inputs, 1, grad_weights, inputs);
    if (stage->parameters > 0)
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, inputs, units, 1, grad, units,
                    w->parameters + stage->parameters, inputs, 0, w->grad_rows[1], inputs);
    return w->grad_rows[1];
}

static Span round_at(const NetWorkspace *w, size_t first) {
    return (Span){first, smaller(w->capacity, w->count - first)};
}

static Span group_at(const NetWorkspace *w, Span round, size_t done) {
    return (Span){round.first + done, smaller(w->net->backend->lanes, round.count - done)};
}

/* Gives the round's logits. */
static const float *forward_round(NetWorkspace *w, Span round) {
    const Net *net = w->net;
    for (size_t done = 0; done < round.count; done += net->backend->lanes)
        forward_group(w, group_at(w, round, done), w->features + done * feature_size(net));
    for (size_t i = net->vector_stage_count; i < net->stage_count; i++)
        forward_matrix(w, i, (int)round.count);
    w->held_round = round.first;
    return matrix_input(w, net->stage_count);
}

static void backward_round(NetWorkspace *w, Span round, const float *grad, float *gradient) {
    const Net *net = w->net;
    if (w->held_round != round.first)
        forward_round(w, round);
    for (size_t i = net->stage_count; i-- > net->vector_stage_count;)
        grad = backward_matrix(w, i, (int)round.count, grad, gradient);
    if (vector_parameter_count(net) == 0)
        return;
    /* The groups that went forward last are the likeliest to be in the cache. */
    for (size_t done = round_up(round.count, net->backend->lanes); done > 0;) {
        done -= net->backend->lanes;
        backward_group(w, group_at(w, round, done), grad + done * feature_size(net));
    }
}

void net_forward(NetWorkspace *workspace, const float *parameters, const uint8_t *const *images,
                 size_t count, PixelScale pixels, float *logits) {
    size_t outputs = net_outputs(workspace->net);
    workspace->parameters = parameters;
    workspace->images = images;
    workspace->count = count;
    workspace->scale = pixels;
    for (size_t first = 0; first < count; first += workspace->capacity) {
        Span round = round_at(workspace, first);
        memcpy(logits + first * outputs, forward_round(workspace, round),
               round.count * outputs * sizeof(float));
    }
}

void net_backward(NetWorkspace *workspace, const float *grad_logits, float *gradient) {
    const Net *net = workspace->net;
    for (size_t first = round_up(workspace->count, workspace->capacity); first > 0;) {
        first -= workspace->capacity;
        backward_round(workspace, round_at(workspace, first),
                       grad_logits + first * net_outputs(net), gradient);
    }
    net->backend->collect_lanes(workspace->lane_gradient, vector_parameter_count(net), gradient);
}
