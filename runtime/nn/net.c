/* Fits a layer list to an image shape. */
#include "nn/plan.h"

#include "base/memory.h"

#include <cblas.h>
#include <math.h>
#include <stdio.h>

enum {
    WIDE_UNITS = 20, /* from here on, OpenBLAS beats our dense kernels */
    MAX_PARAMETERS = 1 << 26,
    MAX_ACTIVATIONS = 1 << 24, /* in one layer, for one image */
};

/* What OpenBLAS itself calls before a fork; its builds without threads lack it. */
int blas_thread_shutdown_(void) __attribute__((weak));

void dismiss_blas_threads(void) {
    if (openblas_get_num_threads() == 1)
        return;
    openblas_set_num_threads(1);
    if (blas_thread_shutdown_)
        blas_thread_shutdown_();
}

/* The shortest side of an image that leaves every window room; at most MAX_ACTIVATIONS. */
static uint32_t least_side(const Layers *layers) {
    int64_t side = 1;
    for (size_t i = layers->count; i-- > 0;) {
        const Layer *layer = &layers->items[i];
        if (layer->kind != LAYER_DENSE)
            side = (side - 1) * layer->stride + layer->size - 2 * (int64_t)layer->pad;
        side = side < 1 ? 1 : side < MAX_ACTIVATIONS ? side : MAX_ACTIVATIONS;
    }
    return (uint32_t)side;
}

static uint32_t padded_side(uint32_t side, uint32_t least, uint32_t pad) {
    return side + 2 * (pad + (side < least ? (least - side + 1) / 2 : 0));
}

static bool check_size(Shape shape, Error *error) {
    if ((double)shape.channels * shape.height * shape.width > MAX_ACTIVATIONS)
        return fail(error, STATUS_LIMIT,
                    "a layer of the net would have %u x %u x %u values for each image, past the "
                    "limit of %d: use smaller images, or fewer channels",
                    shape.height, shape.width, shape.channels, MAX_ACTIVATIONS);
    return true;
}

static bool fit_layer(Geometry *g, const Layer *layer, Shape input, uint32_t least, Error *error) {
    *g = (Geometry){*layer, input, {layer->outputs, 1, 1}, shape_size(input), NULL};
    if (layer->kind == LAYER_DENSE)
        return check_size(input, error);
    g->input.height = padded_side(input.height, least, layer->pad);
    g->input.width = padded_side(input.width, least, layer->pad);
    g->output = (Shape){layer->kind == LAYER_POOL ? input.channels : layer->outputs,
                        (g->input.height - layer->size) / layer->stride + 1,
                        (g->input.width - layer->size) / layer->stride + 1};
    g->fan_in = (size_t)input.channels * layer->size * layer->size;
    if (!check_size(g->input, error) || !check_size(g->output, error))
        return false;
    g->origins = allocate((size_t)g->output.height * g->output.width, sizeof *g->origins);
    for (uint32_t y = 0; y < g->output.height; y++)
        for (uint32_t x = 0; x < g->output.width; x++)
            g->origins[y * g->output.width + x] = (y * g->input.width + x) * layer->stride;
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

/* Names count the modules of the matching nn.Sequential, each ReLU and the Flatten among them. */
static bool lay_out_parameters(Net *net, Error *error) {
    unsigned module = 0;
    for (size_t i = 0; i < net->stage_count; i++) {
        const Geometry *g = &net->stages[i].geometry;
        const Layer *layer = &g->layer;
        Tensor filters = {.rank = 4,
                          .shape = {layer->outputs, g->input.channels, layer->size, layer->size}};
        Tensor matrix = {.rank = 2, .shape = {layer->outputs, (uint32_t)g->fan_in}};
        unsigned number = module + (layer->kind == LAYER_DENSE);
        net->stages[i].parameters = net->parameter_count;
        if (layer->kind != LAYER_POOL) {
            add_tensor(net, number, "weight", layer->kind == LAYER_CONV ? filters : matrix);
            add_tensor(net, number, "bias", (Tensor){.rank = 1, .shape = {layer->outputs}});
        }
        module += 1 + layer->relu;
    }
    if (net->parameter_count > MAX_PARAMETERS)
        return fail(error, STATUS_LIMIT,
                    "the net would have %zu parameters, past the limit of %d: use smaller images, "
                    "or more strides and pools",
                    net->parameter_count, MAX_PARAMETERS);
    return true;
}

static void choose_kernels(Net *net, const Layers *layers, const ltlfc_net *design) {
    const Kernels *const *special = NULL;
    if (net->backend == &FAST_BACKEND)
        special = design->convolutions ? design->convolutions : prebuilt_convolutions(layers);
    for (; net->vector_stage_count < net->stage_count; net->vector_stage_count++) {
        Stage *stage = &net->stages[net->vector_stage_count];
        const Layer *layer = &stage->geometry.layer;
        if (layer->kind == LAYER_DENSE && layer->outputs >= WIDE_UNITS) {
            dismiss_blas_threads();
            return;
        }
        stage->kernels =
            special && layer->kind == LAYER_CONV ? *special++ : net->backend->layers[layer->kind];
    }
}

static bool fit_layers(Net *net, const Layers *layers, uint32_t outputs, Error *error) {
    Layer last = {.kind = LAYER_DENSE, .outputs = outputs};
    Shape shape = net->input;
    for (size_t i = 0; i <= layers->count; i++) {
        Stage *stage = &net->stages[net->stage_count++];
        stage->unpadded = shape;
        if (!fit_layer(&stage->geometry, i < layers->count ? &layers->items[i] : &last, shape,
                       i == 0 ? least_side(layers) : 0, error))
            return false;
        shape = stage->geometry.output;
    }
    return true;
}

Net *net_new_on(const Backend *backend, const ltlfc_net *design, Shape input, uint32_t outputs,
                Error *error) {
    Layers layers;
    if (!layers_parse(design->description, &layers, error) || !check_size(input, error))
        return NULL;
    if (shape_size(input) == 0 || outputs == 0) {
        error_set(error, STATUS_INPUT, "a net needs at least one pixel and one symbol");
        return NULL;
    }
    Net *net = allocate(1, sizeof *net);
    net->backend = backend;
    net->input = input;
    layers_describe(&net->description, &layers);
    if (!fit_layers(net, &layers, outputs, error) || !lay_out_parameters(net, error)) {
        net_free(net);
        return NULL;
    }
    choose_kernels(net, &layers, design);
    return net;
}

Net *net_new(const ltlfc_net *design, Shape input, uint32_t outputs, Error *error) {
    return net_new_on(best_backend(), design, input, outputs, error);
}

void net_free(Net *net) {
    if (!net)
        return;
    for (size_t i = 0; i < net->stage_count; i++)
        free(net->stages[i].geometry.origins);
    text_free(&net->description);
    free(net);
}

const char *net_description(const Net *net) {
    return text_string(&net->description);
}

uint32_t net_outputs(const Net *net) {
    return net->stages[net->stage_count - 1].geometry.output.channels;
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
        double bound = 1 / sqrt((double)stage->geometry.fan_in);
        size_t count = stage_weight_count(stage) + stage->geometry.layer.outputs;
        for (size_t i = 0; i < count; i++)
            parameters[stage->parameters + i] = (float)(bound * (2 * random_uniform(random) - 1));
    }
}
