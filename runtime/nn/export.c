#include "nn/export.h"

#include "base/c_text.h"
#include "base/template.h"
#include "nn/net.h"
#include "nn/plan.h"

#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <string.h>

enum { NUMBERS_PER_LINE = 5 };

static const char *find_template(const ExportedClassifier *model, const char *name) {
    const ltlfc_template *entry = model->templates;
    while (entry->name && strcmp(entry->name, name) != 0)
        entry++;
    assert(entry->text);
    return entry->text;
}

/* NULL for a layer that does nothing once the net is trained. */
static const char *function_of(const Stage *stage) {
    return layer_traits(&stage->layer)->exported;
}

/* The most that one layer's input and output take together. */
static size_t workspace_floats(const Net *net) {
    size_t most = 0;
    for (const Stage *stage = net->stages; stage < net->stages + net->stage_count; stage++) {
        size_t both = shape_size(stage->input) + shape_size(stage->output);
        most = function_of(stage) && both > most ? both : most;
    }
    return most;
}

/* Nine digits give back the same float. */
static void add_array(Text *out, const char *name, const float *values, size_t count) {
    text_format(out, "static const float %s[%zu] = {", name, count);
    for (size_t i = 0; i < count; i++)
        text_format(out, "%s%.8ef,", i % NUMBERS_PER_LINE ? " " : "\n    ", values[i]);
    text_add(out, "\n};\n\n");
}

/* The holes of the source file that take many lines. */
typedef struct {
    Arena arena;
    Text functions, symbols, arrays, layers, declaration, definition;
    Names defined; /* the functions so far */
} Parts;

static void add_scales(Parts *parts, const ExportedClassifier *model) {
    size_t channels = model->net->input.channels;
    float *means = arena_allocate(&parts->arena, 2 * channels, sizeof *means);
    float *scales = means + channels;
    for (size_t i = 0; i < channels; i++) {
        means[i] = input_scale(model->format, i).mean;
        scales[i] = input_scale(model->format, i).scale;
    }
    add_array(&parts->arrays, "means", means, channels);
    add_array(&parts->arrays, "scales", scales, channels);
}

static void add_stage(Parts *parts, const ExportedClassifier *model, size_t index) {
    const Stage *stage = &model->net->stages[index];
    const char *function = function_of(stage), *weights = "0", *biases = "0";
    if (names_find(&parts->defined, function) == NAME_ABSENT) {
        names_intern(&parts->defined, function);
        text_format(&parts->functions, "%s\n",
                    find_template(model, arena_format(&parts->arena, "%s.c", function)));
    }
    if (stage->fan_in) {
        const float *values = model->parameters + stage->parameters;
        weights = arena_format(&parts->arena, "weights_%zu", index + 1);
        biases = arena_format(&parts->arena, "biases_%zu", index + 1);
        add_array(&parts->arrays, weights, values, stage_weight_count(stage));
        add_array(&parts->arrays, biases, values + stage_weight_count(stage), stage->layer.outputs);
    }
    Shape in = stage->input, out = stage->output;
    Window window = stage->window;
    c_line(&parts->layers, 0, "{%s, {%u, %u, %u}, {%u, %u, %u}, %u, %u, %u, %u, %u, %s, %s, %s},",
           function, in.channels, in.height, in.width, out.channels, out.height, out.width,
           window.height, window.width, window.stride, window.top, window.left,
           stage->layer.relu ? "true" : "false", weights, biases);
}

static void print_parts(Parts *parts, const ExportedClassifier *model) {
    for (uint32_t i = 0; i < model->classifier->symbol_count; i++) {
        c_add_string(&parts->symbols, model->classifier->symbols[i]);
        text_add(&parts->symbols, ",\n");
    }
    add_scales(parts, model);
    for (size_t i = 0; i < model->net->stage_count; i++)
        if (function_of(&model->net->stages[i]))
            add_stage(parts, model, i);
}

static const char *number(Parts *parts, size_t value) {
    return arena_format(&parts->arena, "%zu", value);
}

static void fill_templates(Parts *parts, const ExportedClassifier *model, Text *header,
                           Text *source) {
    const Net *net = model->net;
    const bool floats = model->format.floats, exclusive = model->classifier->exclusive;
    const Hole name = {"name", model->name}, type = {"type", floats ? "float" : "uint8_t"};
    const Hole capitals = {"NAME", c_capitals(&parts->arena, model->name)};
    const Hole description = {"description", net_description(net)};
    const Hole names[] = {name, capitals, type, {0}};
    template_expand(&parts->declaration,
                    find_template(model, exclusive ? "exclusive.h" : "boolean.h"), names);
    template_expand(&parts->definition,
                    find_template(model, exclusive ? "exclusive.c" : "boolean.c"), names);
    const Hole header_holes[] = {
        name,
        capitals,
        type,
        description,
        {"input_comment", find_template(model, floats ? "floats.h" : "bytes.h")},
        {"height", number(parts, net->input.height)},
        {"width", number(parts, net->input.width)},
        {"channels", number(parts, net->input.channels)},
        {"symbol_count", number(parts, net_outputs(net))},
        {"workspace_floats", number(parts, workspace_floats(net))},
        {"classify", text_string(&parts->declaration)},
        {0},
    };
    template_expand(header, find_template(model, "classifier.h"), header_holes);
    const Hole source_holes[] = {
        name,
        capitals,
        type,
        description,
        {"functions", text_string(&parts->functions)},
        {"symbols", text_string(&parts->symbols)},
        {"arrays", text_string(&parts->arrays)},
        {"layers", text_string(&parts->layers)},
        {"classify", text_string(&parts->definition)},
        {0},
    };
    template_expand(source, find_template(model, "classifier.c"), source_holes);
}

static void parts_free(Parts *parts) {
    Text *texts[] = {&parts->functions, &parts->symbols,     &parts->arrays,
                     &parts->layers,    &parts->declaration, &parts->definition};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        text_free(texts[i]);
    names_free(&parts->defined);
    arena_free(&parts->arena);
}

static bool is_identifier(const char *name) {
    for (const char *c = name; *c; c++)
        if (!isalnum((unsigned char)*c) && *c != '_')
            return false;
    return isalpha((unsigned char)*name);
}

static bool is_finite(const ExportedClassifier *model) {
    bool finite = true;
    for (size_t i = 0; i < model->net->input.channels; i++) {
        PixelScale scale = input_scale(model->format, i);
        finite = finite && isfinite(scale.mean) && isfinite(scale.scale);
    }
    for (size_t i = 0; i < model->net->parameter_count; i++)
        finite = finite && isfinite(model->parameters[i]);
    return finite;
}

bool export_classifier(const ExportedClassifier *model, Text *header, Text *source, Error *error) {
    if (!is_identifier(model->name))
        return fail(error, STATUS_INPUT,
                    "'%s' cannot be a name in C: use a letter, then letters, digits and '_'",
                    model->name);
    if (!is_finite(model))
        return fail(error, STATUS_INPUT, "the model holds a value that is not a finite number");
    Parts parts = {0};
    print_parts(&parts, model);
    fill_templates(&parts, model, header, source);
    parts_free(&parts);
    return true;
}
