/* Runs a Net forward and backward. A pass goes in rounds of as many inputs as the workspace holds.
 * The trunk, which is the stages before the first dense one, takes a round in bundles of as many
 * groups as stay in the cache. The head takes more at once, so that each of its many weights serves
 * several groups. */
#include "nn/net.h"
#include "nn/plan.h"

#include "base/compare.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

enum {
    ACTIVATION_BUDGET = 64 << 20,
    CACHE_BUDGET = 256 << 10,
    CACHE_LINE = 64,
    HEAD_GROUPS = 24,
};

/* A gradient this small changes nothing, and would breed subnormal numbers, which are slow. */
#define NEGLIGIBLE 1e-20f

/* Consecutive stages, or groups of a round. */
typedef struct {
    size_t first, end;
} Range;

typedef struct {
    Range stages;
    size_t bundle;   /* groups at a time */
    float *grads[2]; /* a bundle's gradients, on either side of a stage */
} Part;

struct NetWorkspace {
    const Net *net;
    size_t lanes, capacity; /* inputs in a group, and groups in a round */
    Part trunk, head;
    float *block;                  /* holds all the arrays */
    float *values[MAX_LAYERS + 2]; /* what enters each stage in a round, and then the logits */
    float *padded;                 /* a bundle's input to a stage, with its border */

    /* The latest net_run. The arrays above hold the round that starts at input `round`. */
    const float *parameters;
    NetBatch batch;
    size_t round;
};

static size_t pieces(size_t count, size_t unit) {
    return (count + unit - 1) / unit;
}

/* The floats of one group on their way into a stage, or out of the last. */
static size_t group_size(const NetWorkspace *w, size_t stage) {
    const Net *net = w->net;
    return w->lanes * shape_size(stage ? net->stages[stage - 1].output : net->input);
}

/* The most floats of one group that enter or leave one of the stages. */
static size_t widest(const NetWorkspace *w, Range stages) {
    size_t most = group_size(w, stages.end);
    for (size_t i = stages.first; i < stages.end; i++)
        most = larger(most, w->lanes * shape_size(w->net->stages[i].padded));
    return most;
}

static float *carve(float *block, size_t *used, size_t count) {
    size_t start = *used, line = CACHE_LINE / sizeof(float);
    *used += pieces(count, line) * line;
    return block ? block + start : NULL;
}

/* Points the arrays into the block, if there is one yet, and gives the floats that they take. */
static size_t lay_out(NetWorkspace *w) {
    size_t used = 0, trunk_size = w->trunk.bundle * widest(w, w->trunk.stages);
    w->padded = carve(w->block, &used, trunk_size);
    for (int i = 0; i < 2; i++) {
        w->trunk.grads[i] = carve(w->block, &used, trunk_size);
        w->head.grads[i] = carve(w->block, &used, w->head.bundle * widest(w, w->head.stages));
    }
    for (size_t i = 0; i <= w->net->stage_count; i++)
        w->values[i] = carve(w->block, &used, w->capacity * group_size(w, i));
    return used;
}

static size_t bytes_before(const NetWorkspace *w, size_t stage) {
    size_t floats = 0;
    for (size_t i = 0; i <= stage; i++)
        floats += group_size(w, i);
    return floats * sizeof(float);
}

NetWorkspace *net_workspace_new(const Net *net, size_t expected_inputs, Error *error) {
    NetWorkspace *w = allocate(1, sizeof *w);
    w->net = net;
    w->lanes = net->backend->lane_count;
    w->capacity = larger(1, smaller(pieces(expected_inputs, w->lanes),
                                    ACTIVATION_BUDGET / bytes_before(w, net->stage_count)));
    size_t split = 0;
    while (net->stages[split].layer.kind != LAYER_DENSE)
        split++;
    w->head = (Part){{split, net->stage_count}, .bundle = smaller(w->capacity, HEAD_GROUPS)};
    size_t cached = larger(1, CACHE_BUDGET / bytes_before(w, split));
    w->trunk = (Part){{0, split}, .bundle = smaller(cached, w->head.bundle)};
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

static float *values_at(const NetWorkspace *w, size_t stage, size_t group) {
    return w->values[stage] + group * group_size(w, stage);
}

/* The inputs of the batch that these groups hold. */
static Range inputs_in(const NetWorkspace *w, Range groups) {
    return (Range){w->round + groups.first * w->lanes,
                   smaller(w->round + groups.end * w->lanes, w->batch.count)};
}

/* Spare lanes repeat the last input. The next group is fetched meanwhile. */
static void load_group(NetWorkspace *w, size_t group) {
    const void *inputs[2 * MAX_LANES];
    for (size_t i = 0; i < 2 * w->lanes; i++)
        inputs[i] = w->batch.inputs[smaller(w->round + group * w->lanes + i, w->batch.count - 1)];
    w->net->backend->load_group(inputs, w->net->input, w->batch.format, values_at(w, 0, group));
}

/* Copies rows from their places with no border to those with one, or back. */
static void move_rows(const NetWorkspace *w, const Flow *flow, const float *from, float *to,
                      bool into_border) {
    Shape inner = flow->stage->input, outer = flow->stage->padded;
    Window window = flow->stage->window;
    size_t length = inner.width * w->lanes, bare = 0;
    for (size_t plane = 0; plane < flow->groups * inner.channels; plane++) {
        for (size_t y = window.top; y < window.top + inner.height; y++, bare += length) {
            size_t bordered = ((plane * outer.height + y) * outer.width + window.left) * w->lanes;
            memmove(to + (into_border ? bordered : bare), from + (into_border ? bare : bordered),
                    length * sizeof(float));
        }
    }
}

static Flow flow_through(NetWorkspace *w, size_t index, Range groups) {
    const Stage *stage = &w->net->stages[index];
    Flow flow = {.stage = stage,
                 .groups = groups.end - groups.first,
                 .parameters = w->parameters + stage->parameters,
                 .input = values_at(w, index, groups.first),
                 .output = values_at(w, index + 1, groups.first),
                 .batch = &w->batch,
                 .stage_number = index,
                 .first_input = inputs_in(w, groups).first};
    if (stage_is_padded(stage)) {
        memset(w->padded, 0, flow.groups * shape_size(stage->padded) * w->lanes * sizeof(float));
        move_rows(w, &flow, flow.input, w->padded, true);
        flow.input = w->padded;
    }
    return flow;
}

/* The first of the even bundles that cover these groups. */
static Range first_bundle(const Part *part, size_t first, size_t end) {
    return (Range){first, first + pieces(end - first, pieces(end - first, part->bundle))};
}

static Range last_bundle(const Part *part, size_t first, size_t end) {
    return (Range){end - (first_bundle(part, first, end).end - first), end};
}

static void forward_part(NetWorkspace *w, const Part *part, Range groups) {
    for (size_t i = part->stages.first; i < part->stages.end; i++) {
        Flow flow = flow_through(w, i, groups);
        w->net->backend->layers[flow.stage->layer.kind].forward(&flow);
    }
}

static size_t groups_in_round(const NetWorkspace *w) {
    return smaller(w->capacity, pieces(w->batch.count - w->round, w->lanes));
}

static void forward_round(NetWorkspace *w, size_t first_input) {
    w->round = first_input;
    for (Range outer = {0}; outer.end < groups_in_round(w);) {
        outer = first_bundle(&w->head, outer.end, groups_in_round(w));
        for (Range inner = {.end = outer.first}; inner.end < outer.end;) {
            inner = first_bundle(&w->trunk, inner.end, outer.end);
            for (size_t group = inner.first; group < inner.end; group++)
                load_group(w, group);
            forward_part(w, &w->trunk, inner);
        }
        forward_part(w, &w->head, outer);
    }
}

void net_run(NetWorkspace *workspace, const float *parameters, NetBatch batch, float *logits) {
    NetWorkspace *w = workspace;
    size_t outputs = net_outputs(w->net), lanes = w->lanes;
    w->parameters = parameters;
    w->batch = batch;
    for (size_t first = 0; first < batch.count; first += w->capacity * lanes) {
        forward_round(w, first);
        for (size_t group = 0; group < groups_in_round(w); group++) {
            const float *values = values_at(w, w->net->stage_count, group);
            Range inputs = inputs_in(w, (Range){group, group + 1});
            for (size_t lane = 0; lane < inputs.end - inputs.first; lane++)
                for (size_t i = 0; i < outputs; i++)
                    *logits++ = values[i * lanes + lane];
        }
    }
}

typedef struct {
    const float *logits;
    float *parameters, *inputs;
} Gradients;

/* Whether any gradient is wanted from before the stage. */
static bool continues_below(const Gradients *gradients, const Stage *stage) {
    return gradients->inputs || stage->parameters > 0;
}

/* Gives the gradient of the part's input, if the pass continues below it. */
static const float *backward_part(NetWorkspace *w, const Part *part, Range groups,
                                  const float *grad, const Gradients *gradients) {
    for (size_t i = part->stages.end; i-- > part->stages.first;) {
        Flow flow = flow_through(w, i, groups);
        flow.grad_output = grad;
        flow.grad_parameters = gradients->parameters + flow.stage->parameters;
        bool continues = continues_below(gradients, flow.stage);
        flow.grad_input = continues ? part->grads[grad == part->grads[0]] : NULL;
        w->net->backend->layers[flow.stage->layer.kind].backward(&flow);
        if (!continues)
            break;
        if (stage_is_padded(flow.stage))
            move_rows(w, &flow, flow.grad_input, flow.grad_input, false);
        grad = flow.grad_input;
    }
    return grad;
}

static const float *load_grad_logits(NetWorkspace *w, Range groups, const float *grad_logits) {
    size_t outputs = net_outputs(w->net), lanes = w->lanes;
    float *grad = w->head.grads[0];
    for (size_t group = groups.first; group < groups.end; group++) {
        Range inputs = inputs_in(w, (Range){group, group + 1});
        for (size_t i = 0; i < outputs; i++) {
            for (size_t input = inputs.first; input < inputs.first + lanes; input++) {
                float value = input < inputs.end ? grad_logits[input * outputs + i] : 0;
                *grad++ = fabsf(value) < NEGLIGIBLE ? 0 : value;
            }
        }
    }
    return w->head.grads[0];
}

static void store_grad_inputs(const NetWorkspace *w, Range groups, const float *grad,
                              float *grad_inputs) {
    Shape shape = w->net->input;
    size_t size = shape_size(shape);
    for (size_t group = groups.first; group < groups.end; group++) {
        Range inputs = inputs_in(w, (Range){group, group + 1});
        for (size_t channel = 0; channel < shape.channels; channel++) {
            float scale = input_scale(w->batch.format, channel).scale;
            for (size_t i = channel; i < size; i += shape.channels, grad += w->lanes)
                for (size_t input = inputs.first; input < inputs.end; input++)
                    grad_inputs[input * size + i] = grad[input - inputs.first] * scale;
        }
    }
}

/* The groups that went forward last are the likeliest to be in the cache, so they go first. */
static void backward_round(NetWorkspace *w, const Gradients *gradients) {
    size_t features = group_size(w, w->head.stages.first);
    bool continues = continues_below(gradients, &w->net->stages[w->head.stages.first]);
    for (Range outer = {.first = groups_in_round(w)}; outer.first > 0;) {
        outer = last_bundle(&w->head, 0, outer.first);
        const float *grad_logits = load_grad_logits(w, outer, gradients->logits);
        const float *grad_features = backward_part(w, &w->head, outer, grad_logits, gradients);
        for (Range inner = {.first = outer.end}; continues && inner.first > outer.first;) {
            inner = last_bundle(&w->trunk, outer.first, inner.first);
            const float *grad = grad_features + (inner.first - outer.first) * features;
            grad = backward_part(w, &w->trunk, inner, grad, gradients);
            if (gradients->inputs)
                store_grad_inputs(w, inner, grad, gradients->inputs);
        }
    }
}

void net_backward_to_inputs(NetWorkspace *workspace, const float *grad_logits, float *gradient,
                            float *grad_inputs) {
    size_t round_size = workspace->capacity * workspace->lanes;
    for (size_t round = pieces(workspace->batch.count, round_size); round-- > 0;) {
        if (workspace->round != round * round_size)
            forward_round(workspace, round * round_size);
        backward_round(workspace, &(Gradients){grad_logits, gradient, grad_inputs});
    }
}

void net_backward(NetWorkspace *workspace, const float *grad_logits, float *gradient) {
    net_backward_to_inputs(workspace, grad_logits, gradient, NULL);
}
