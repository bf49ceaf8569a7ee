#include "cuda/program.h"

#include "base/c_text.h"
#include "base/compare.h"
#include "nn/net.h"
#include "nn/plan.h"

enum {
    MOST_SHARED_PARAMETERS = 12 << 10, /* more would crowd out the processor's other blocks */
    THIN_PRODUCTS = 1 << 20,           /* for one input, forwards */
    THIN_THREADS = 256,
    WIDE_THREADS = 512,
};

static const char *const STAGE_KINDS[] = {
    [LAYER_CONV] = "WEIGHTED",      [LAYER_CONV1D] = "WEIGHTED", [LAYER_POOL] = "MAXIMUM",
    [LAYER_POOL1D] = "MAXIMUM",     [LAYER_DENSE] = "WEIGHTED",  [LAYER_GLOBAL_MEAN] = "MEAN",
    [LAYER_GLOBAL_MAX] = "MAXIMUM", [LAYER_DROPOUT] = "DROPOUT", [LAYER_ELU] = "ELU",
    [LAYER_TANH] = "TANH",          [LAYER_SIGMOID] = "SIGMOID",
};
_Static_assert(COUNT_OF(STAGE_KINDS) == LAYER_KIND_COUNT, "every kind of layer runs on the GPU");

static const Net *largest_net(const Model *model) {
    const Net *net = model->nets[0];
    for (uint32_t c = 1; c < model->spec->classifier_count; c++)
        net = net_outputs(model->nets[c]) > net_outputs(net) ? model->nets[c] : net;
    return net;
}

/* The logits count as the input of one stage more. A dense layer sees one position. */
static Stage stage_at(const Net *net, size_t index) {
    Stage stage = {.layer.kind = LAYER_DENSE, .padded = {net_outputs(net), 1, 1}};
    if (index < net->stage_count)
        stage = net->stages[index];
    if (stage.layer.kind == LAYER_DENSE) {
        stage.padded = (Shape){(uint32_t)shape_size(stage.padded), 1, 1};
        stage.window = (Window){1, 1, 1, 0, 0};
    }
    return stage;
}

/* Only two stages' gradients are needed at once, so even and odd ones take turns in two places. */
static void print_stages(Text *out, const Net *net, NetLayout *layout) {
    size_t room[2] = {0, 0}, products = 0;
    for (size_t i = 1; i <= net->stage_count; i++)
        room[i % 2] = larger(room[i % 2], shape_size(stage_at(net, i).padded));
    text_add(out, "constexpr Stage STAGES[] = {\n");
    for (size_t i = 0; i <= net->stage_count; i++) {
        Stage s = stage_at(net, i);
        c_line(out, 1, "{STAGE_%s, %d, %af, %u, %u, %u, %u, %u, %u, %u, %u, %u, %zu, %zu, %zu},",
               STAGE_KINDS[s.layer.kind], s.layer.relu, s.layer.rate, s.padded.channels,
               s.padded.height, s.padded.width, s.window.top, s.window.left, s.window.height,
               s.window.width, s.window.stride, s.output.channels, s.parameters, layout->values,
               i % 2 * room[0]);
        layout->values += shape_size(s.padded);
        products += s.fan_in * shape_size(s.output);
    }
    text_add(out, "};\n");
    layout->gradients = room[0] + room[1];
    layout->threads = products > THIN_PRODUCTS ? WIDE_THREADS : THIN_THREADS;
}

/* Returns where it starts in shared memory, or -1 if it stays in the device's. */
static long share(NetLayout *layout, size_t floats, size_t shared_bytes) {
    if ((layout->shared_floats + floats) * sizeof(float) > shared_bytes)
        return -1;
    layout->shared_floats += floats;
    return (long)(layout->shared_floats - floats);
}

static void print_constant(Text *out, const char *name, long value) {
    c_line(out, 0, "constexpr int %s = %ld;", name, value);
}

static void print_net(Text *out, const Model *model, size_t shared_bytes, NetLayout *layout) {
    const Net *net = largest_net(model);
    Shape shape = model->input.shape;
    print_stages(out, net, layout);
    layout->symbols = net_outputs(net);
    print_constant(out, "SHARED_VALUES", share(layout, layout->values, shared_bytes));
    long gradients = share(layout, layout->gradients, shared_bytes);
    layout->shares_gradients = gradients >= 0;
    print_constant(out, "SHARED_GRADIENTS", gradients);
    size_t count = net->parameter_count;
    print_constant(out, "SHARED_PARAMETERS",
                   share(layout, count, count <= MOST_SHARED_PARAMETERS ? shared_bytes : 0));
    print_constant(out, "STAGE_COUNT", (long)net->stage_count);
    print_constant(out, "VALUES", (long)layout->values);
    print_constant(out, "GRADIENTS", (long)layout->gradients);
    print_constant(out, "SYMBOLS", (long)layout->symbols);
    print_constant(out, "NET_THREADS", layout->threads);
    print_constant(out, "INPUT_CHANNELS", shape.channels);
    print_constant(out, "INPUT_HEIGHT", shape.height);
    print_constant(out, "INPUT_WIDTH", shape.width);
    print_constant(out, "INPUT_FLOATS", model->input.format.floats);
    print_constant(out, "INPUT_IS_IMAGE", is_image(shape, model->input.format.floats));
}

static void print_classifiers(Text *out, const Model *model) {
    const ltlfc_spec *spec = model->spec;
    print_constant(out, "CLASSIFIER_COUNT", spec->classifier_count);
    print_constant(out, "PARAMETER_COUNT", (long)model->parameter_count);
    text_add(out, "TABLE Classifier CLASSIFIERS[] = {\n");
    for (uint32_t c = 0; c < spec->classifier_count; c++)
        c_line(out, 1, "{%d, %u, %zu, %zu},", spec->classifiers[c].exclusive,
               spec->classifiers[c].symbol_count, model->offsets[c],
               net_parameter_count(model->nets[c]));
    text_add(out, "};\n");
}

static void print_streams(Text *out, const ltlfc_spec *spec) {
    print_constant(out, "STREAM_COUNT", spec->stream_count);
    text_add(out, "TABLE Stream<SYMBOLS> STREAMS[] = {\n");
    for (const ltlfc_stream *s = spec->streams; s < spec->streams + spec->stream_count; s++) {
        text_format(out, "    {%u, {", s->classifier);
        for (uint32_t k = 0; k < spec->classifiers[s->classifier].symbol_count; k++)
            text_format(out, "%uu, ", s->columns[k]);
        text_add(out, "}},\n");
    }
    text_add(out, "};\n");
    print_constant(out, "GIVEN_COUNT", spec->given_count);
    text_add(out, "TABLE Given GIVENS[GIVEN_COUNT + 1] = {\n");
    for (uint32_t g = 0; g < spec->given_count; g++) {
        const ltlfc_variable *variable = &spec->automaton.variables[spec->givens[g].variable];
        c_line(out, 1, "{%u, %u, %u},", variable->column, variable->boolean, variable->size);
    }
    text_add(out, "};\n");
}

NetLayout program_source(Text *out, const CudaProgram *program, const StepperSetup *setup,
                         size_t shared_bytes) {
    const Model *model = setup->model;
    NetLayout layout = {0};
    text_add(out, program->before_shapes);
    print_net(out, model, shared_bytes, &layout);
    print_classifiers(out, model);
    print_streams(out, model->spec);
    print_constant(out, "USES_STAY", setup->widest.stay > 0);
    print_constant(out, "USES_MARKS", uses_marks(setup));
    print_constant(out, "USES_ALIGNMENT", setup->widest.alignment > 0);
    text_add(out, program->after_shapes);
    return layout;
}
