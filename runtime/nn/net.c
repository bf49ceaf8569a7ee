/* Fits a layer list to the shape of an input. */
#include "nn/net.h"
#include "nn/plan.h"

#include "base/memory.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>

enum {
    MAX_PARAMETERS = 1 << 26,
    MAX_ACTIVATIONS = 1 << 24, /* in one layer, for one input */
};

static const char *suitable_net(Shape input) {
    return shape_area(input) == 1 ? "vector" : input.height == 1 ? "signal" : "small";
}

/* The shortest side that leaves room to every window from `first` on; at most MAX_ACTIVATIONS. */
static uint32_t least_side(const Layers *layers, size_t first, bool upright) {
    int64_t side = 1;
    for (size_t i = layers->count; i-- > first;) {
        const Layer *layer = &layers->items[i];
        if (upright ? layer_traits(layer)->reach == REACH_SQUARE : layer_slides(layer))
            side = (side - 1) * layer->stride + layer->size - 2 * (int64_t)layer->pad;
        side = side < 1 ? 1 : side < MAX_ACTIVATIONS ? side : MAX_ACTIVATIONS;
    }
    return (uint32_t)side;
}

static uint32_t border(uint32_t side, uint32_t least) {
    return side < least ? (least - side + 1) / 2 : 0;
}

/* The first layer that slides takes the border that all of them need, which leaves the rest none.
 */
static Window fit_window(const Layers *layers, size_t index, const Layer *layer, Shape input) {
    Reach reach = layer_traits(layer)->reach;
    if (reach == REACH_POINT)
        return (Window){1, 1, 1, 0, 0};
    if (reach == REACH_WHOLE)
        return (Window){input.height, input.width, 1, 0, 0};
    bool square = reach == REACH_SQUARE;
    return (Window){square ? layer->size : 1, layer->size, layer->stride,
                    square ? layer->pad + border(input.height, least_side(layers, index, true)) : 0,
                    layer->pad + border(input.width, least_side(layers, index, false))};
}

static bool check_size(Shape shape, Error *error) {
    if ((double)shape.channels * shape.height * shape.width > MAX_ACTIVATIONS)
        return fail(error, STATUS_LIMIT,
                    "a layer of the net would have %u x %u x %u values for each input, past the "
                    "limit of %d: use smaller inputs, or fewer channels",
                    shape.height, shape.width, shape.channels, MAX_ACTIVATIONS);
    return true;
}

static bool fit_stage(Stage *stage, const Layer *layer, Shape input, Window window, Error *error) {
    const LayerTraits *traits = layer_traits(layer);
    if (traits->reach == REACH_LINE && input.height > 1)
        return fail(error, STATUS_INPUT,
                    "the net's %s layer is for signals, but its input is an image of %u x %u",
                    traits->name, input.height, input.width);
    assert(window.stride > 0);
    Shape padded = {input.channels, input.height + 2 * window.top, input.width + 2 * window.left};
    *stage = (Stage){
        .layer = *layer,
        .input = input,
        .padded = padded,
        .output = {traits->weighted ? layer->outputs : input.channels,
                   (padded.height - window.height) / window.stride + 1,
                   (padded.width - window.width) / window.stride + 1},
        .window = window,
        .floor = layer->relu ? 0 : -INFINITY,
        .fan_in = traits->weighted ? (size_t)input.channels * window.height * window.width : 0,
    };
    return check_size(padded, error) && check_size(stage->output, error);
}

static void list_places(Stage *stage, size_t lanes) {
    Shape input = stage->padded;
    Window window = stage->window;
    uint32_t *origin = stage->origins = allocate(shape_area(stage->output), sizeof *origin);
    for (size_t y = 0; y < stage->output.height; y++)
        for (size_t x = 0; x < stage->output.width; x++)
            *origin++ = (uint32_t)((y * input.width + x) * window.stride * lanes);
    uint32_t *tap = stage->taps = allocate(stage->fan_in, sizeof *tap);
    for (size_t channel = 0; stage->fan_in && channel < input.channels; channel++)
        for (size_t y = 0; y < window.height; y++)
            for (size_t x = 0; x < window.width; x++)
                *tap++ = (uint32_t)(((channel * input.height + y) * input.width + x) * lanes);
}

static bool fit_stages(Net *net, const Layers *layers, uint32_t outputs, Error *error) {
    Layer last = {.kind = LAYER_DENSE, .outputs = outputs};
    Shape shape = net->input;
    for (size_t i = 0; i <= layers->count; i++) {
        const Layer *layer = i < layers->count ? &layers->items[i] : &last;
        Stage *stage = &net->stages[net->stage_count++];
        if (!fit_stage(stage, layer, shape, fit_window(layers, i, layer, shape), error))
            return false;
        shape = stage->output;
    }
    return true;
}

static void add_tensor(Net *net, unsigned module, const char *role, Tensor tensor) {
    snprintf(tensor.name, sizeof tensor.name, "%u.%s", module, role);
    tensor.offset = net->parameter_count;
    tensor.count = 1;
    for (uint32_t i = 0; i < tensor.rank; i++)
        tensor.count *= tensor.shape[i];
    net->parameter_count += tensor.count;
    net->tensors[net->tensor_count++] = tensor;
}

static Tensor weights_of(const Stage *stage) {
    uint32_t outputs = stage->layer.outputs, inputs = stage->input.channels;
    uint32_t size = stage->layer.size;
    if (!layer_slides(&stage->layer))
        return (Tensor){.rank = 2, .shape = {outputs, (uint32_t)stage->fan_in}};
    if (layer_traits(&stage->layer)->reach == REACH_LINE)
        return (Tensor){.rank = 3, .shape = {outputs, inputs, size}};
    return (Tensor){.rank = 4, .shape = {outputs, inputs, size, size}};
}

/* Names count the modules of the matching nn.Sequential, each ReLU and the Flatten among them. */
static bool lay_out_parameters(Net *net, Error *error) {
    unsigned module = 0;
    for (Stage *stage = net->stages; stage < net->stages + net->stage_count; stage++) {
        stage->parameters = net->parameter_count;
        if (stage->fan_in) {
            unsigned number = module + !layer_slides(&stage->layer);
            add_tensor(net, number, "weight", weights_of(stage));
            add_tensor(net, number, "bias", (Tensor){.rank = 1, .shape = {stage->layer.outputs}});
        }
        module += 1 + stage->layer.relu;
    }
    if (net->parameter_count > MAX_PARAMETERS)
        return fail(error, STATUS_LIMIT,
                    "the net would have %zu parameters, past the limit of %d: use smaller inputs, "
                    "or more strides and pools",
                    net->parameter_count, MAX_PARAMETERS);
    return true;
}

Net *net_new_on(const Backend *backend, const ltlfc_net *design, Shape input, uint32_t outputs,
                Error *error) {
    Layers layers;
    const char *description = design->description ? design->description : suitable_net(input);
    if (!layers_parse(description, &layers, error) || !check_size(input, error))
        return NULL;
    if (shape_size(input) == 0 || outputs == 0) {
        error_set(error, STATUS_INPUT, "a net needs at least one input value and one symbol");
        return NULL;
    }
    Net *net = allocate(1, sizeof *net);
    net->backend = backend;
    net->input = input;
    layers_describe(&net->description, &layers);
    if (!fit_stages(net, &layers, outputs, error) || !lay_out_parameters(net, error)) {
        net_free(net);
        return NULL;
    }
    for (size_t i = 0; i < net->stage_count; i++)
        list_places(&net->stages[i], backend->lane_count);
    return net;
}

Net *net_new(const ltlfc_net *design, Shape input, uint32_t outputs, Error *error) {
    return net_new_on(SIMD_BEST(&nn_backend), design, input, outputs, error);
}

void net_free(Net *net) {
    if (!net)
        return;
    for (size_t i = 0; i < net->stage_count; i++) {
        free(net->stages[i].origins);
        free(net->stages[i].taps);
    }
    text_free(&net->description);
    free(net);
}

const char *net_description(const Net *net) {
    return text_string(&net->description);
}

uint32_t net_outputs(const Net *net) {
    return net->stages[net->stage_count - 1].output.channels;
}

size_t net_parameter_count(const Net *net) {
    return net->parameter_count;
}

const Tensor *net_tensors(const Net *net, size_t *count) {
    *count = net->tensor_count;
    return net->tensors;
}

void net_initialise(const Net *net, float *parameters, Random *random) {
    for (const Stage *stage = net->stages; stage < net->stages + net->stage_count; stage++) {
        double bound = 1 / sqrt((double)stage->fan_in);
        size_t count = stage_weight_count(stage) + stage->layer.outputs;
        for (size_t i = 0; i < count; i++)
            parameters[stage->parameters + i] = (float)(bound * (2 * random_uniform(random) - 1));
    }
}
