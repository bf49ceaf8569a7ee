#include "base/layers.h"

#include "base/memory.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

const LayerTraits LAYER_KINDS[LAYER_KIND_COUNT] = {
    [LAYER_CONV] = {"conv", "conv2d", REACH_SQUARE, .weighted = true, .exported = "weigh"},
    [LAYER_CONV1D] = {"conv1d", NULL, REACH_LINE, .weighted = true, .exported = "weigh"},
    [LAYER_POOL] = {"pool", "maxpool", REACH_SQUARE, .exported = "maximum"},
    [LAYER_POOL1D] = {"pool1d", "maxpool1d", REACH_LINE, .exported = "maximum"},
    [LAYER_DENSE] = {"dense", NULL, REACH_WHOLE, .weighted = true, .exported = "weigh"},
    [LAYER_GLOBAL_MEAN] = {"global mean", "global average", REACH_WHOLE, .exported = "mean"},
    [LAYER_GLOBAL_MAX] = {"global max", NULL, REACH_WHOLE, .exported = "maximum"},
    [LAYER_DROPOUT] = {"dropout", NULL, REACH_POINT, .has_rate = true},
    [LAYER_ELU] = {"elu", NULL, REACH_POINT, .exported = "elu"},
    [LAYER_TANH] = {"tanh", NULL, REACH_POINT, .exported = "hyperbolic_tangent"},
    [LAYER_SIGMOID] = {"sigmoid", NULL, REACH_POINT, .exported = "sigmoid"},
};

static const struct {
    const char *name, *list;
} NAMED_NETS[] = {
    {"paper", "conv 7x7x3 stride 2, relu, conv 7x7x6 stride 2, relu"},
    {"small", "conv 5x5x8 stride 2, relu, conv 5x5x16 stride 2, relu"},
    {"lenet", "conv 5x5x32, relu, pool 2, conv 5x5x64, relu, pool 2, dense 128, relu"},
    {"lenet5",
     "conv 5x5x6, relu, pool 2, conv 5x5x16, relu, pool 2, dense 120, relu, dense 84, relu"},
    {"spotter", "conv 5x5x16 stride 2, relu, conv 5x5x32 stride 2, relu, global max"},
    {"signal",
     "conv1d 9x16 stride 2, relu, conv1d 5x32 stride 2, relu, conv1d 5x32 stride 2, relu, global mean"},
    {"waveform",
     "conv1d 9x16 stride 2, relu, conv1d 5x32 stride 2, relu, conv1d 5x32 stride 2, relu, dense 64, relu"},
    {"vector", "dense 64, relu"},
};

/* The net that is nothing but its last layer. */
#define NO_LAYERS "linear"

typedef struct {
    const char *next;
    Error *error;
} Reader;

static char peek(Reader *reader) {
    while (isspace((unsigned char)*reader->next))
        reader->next++;
    return *reader->next;
}

/* Passes over a word, in any letter case, if it comes next. */
static bool take(Reader *reader, const char *word) {
    size_t length = strlen(word);
    peek(reader);
    if (strncasecmp(reader->next, word, length) != 0 ||
        isalpha((unsigned char)reader->next[length]))
        return false;
    reader->next += length;
    return true;
}

static bool read_number(Reader *reader, const char *what, uint32_t least, uint32_t most,
                        uint32_t *number) {
    if (!isdigit((unsigned char)peek(reader)))
        return fail(reader->error, STATUS_INPUT, "expected the %s, a whole number", what);
    char *end;
    unsigned long value = strtoul(reader->next, &end, 10);
    reader->next = end;
    if (value < least)
        return fail(reader->error, STATUS_INPUT, "the %s must be at least %u", what, least);
    if (value > most)
        return fail(reader->error, STATUS_LIMIT, "the %s is past the limit of %u", what, most);
    *number = (uint32_t)value;
    return true;
}

static uint32_t longest_window(const Layer *layer) {
    return layer_traits(layer)->reach == REACH_LINE ? MAX_WINDOW_1D : MAX_WINDOW;
}

/* "5", or for a square also "5x5". */
static bool read_window(Reader *reader, Layer *layer) {
    if (!read_number(reader, "window's size", 1, longest_window(layer), &layer->size))
        return false;
    uint32_t width = layer->size;
    if (layer_traits(layer)->reach == REACH_SQUARE && take(reader, "x") &&
        !read_number(reader, "window's width", 1, UINT32_MAX, &width))
        return false;
    if (width != layer->size)
        return fail(reader->error, STATUS_INPUT,
                    "the window must be square, as in '%s'; signals have conv1d and pool1d",
                    layer_traits(layer)->weighted ? "conv 5x5x8" : "pool 2x2");
    return true;
}

static bool read_settings(Reader *reader, Layer *layer) {
    for (bool ok = true; ok;) {
        if (take(reader, "stride"))
            ok = read_number(reader, "stride", 1, longest_window(layer), &layer->stride);
        else if (layer_traits(layer)->weighted && (take(reader, "pad") || take(reader, "padding")))
            ok = read_number(reader, "padding", 0, longest_window(layer), &layer->pad);
        else
            return true;
    }
    return false;
}

static bool read_convolution(Reader *reader, Layer *layer) {
    layer->stride = 1;
    if (!read_window(reader, layer))
        return false;
    if (!take(reader, "x"))
        return fail(reader->error, STATUS_INPUT, "expected %s",
                    layer_traits(layer)->reach == REACH_LINE
                        ? "length x channels, as in 'conv1d 9x16'"
                        : "height x width x channels, as in 'conv 5x5x8'");
    return read_number(reader, "number of channels", 1, MAX_CHANNELS, &layer->outputs) &&
           read_settings(reader, layer);
}

static bool read_pool(Reader *reader, Layer *layer) {
    layer->size = 2;
    if (isdigit((unsigned char)peek(reader)) && !read_window(reader, layer))
        return false;
    layer->stride = layer->size;
    return read_settings(reader, layer);
}

static bool read_rate(Reader *reader, Layer *layer) {
    char *end;
    layer->rate = strtof(reader->next, &end);
    if (end == reader->next || !(layer->rate >= 0 && layer->rate <= 0.99f))
        return fail(reader->error, STATUS_INPUT, "expected a rate from 0 to 0.99, as in '%s 0.2'",
                    layer_traits(layer)->name);
    reader->next = end;
    return true;
}

static bool read_arguments(Reader *reader, Layer *layer) {
    const LayerTraits *traits = layer_traits(layer);
    if (layer_slides(layer))
        return (traits->weighted ? read_convolution : read_pool)(reader, layer);
    if (traits->weighted)
        return read_number(reader, "number of units", 1, MAX_UNITS, &layer->outputs);
    return !traits->has_rate || read_rate(reader, layer);
}

static bool refuse_word(Error *error) {
    Text nets = {0}, kinds = {0};
    for (size_t i = 0; i < COUNT_OF(NAMED_NETS); i++)
        text_format(&nets, "%s, ", NAMED_NETS[i].name);
    for (size_t i = 0; i < LAYER_KIND_COUNT; i++)
        text_format(&kinds, "%s, ", LAYER_KINDS[i].name);
    error_set(error, STATUS_INPUT,
              "expected %s" NO_LAYERS ", or a list such as 'conv 5x5x8 stride 2, relu, pool 2, "
              "dense 32, relu' of these layers: %srelu",
              text_string(&nets), text_string(&kinds));
    text_free(&nets);
    text_free(&kinds);
    return false;
}

/* Takes the longest name that comes next, since "conv1d" starts like "conv 1". */
static bool read_kind(Reader *reader, LayerKind *kind) {
    const char *start = reader->next;
    for (size_t i = 0; i < 2 * (size_t)LAYER_KIND_COUNT; i++) {
        const char *name = i % 2 ? LAYER_KINDS[i / 2].other_name : LAYER_KINDS[i / 2].name;
        Reader ahead = {start, NULL};
        if (name && take(&ahead, name) && ahead.next > reader->next) {
            reader->next = ahead.next;
            *kind = (LayerKind)(i / 2);
        }
    }
    return reader->next > start || refuse_word(reader->error);
}

static bool add_relu(Layers *layers, Error *error) {
    Layer *previous = layers->count ? &layers->items[layers->count - 1] : NULL;
    if (!previous || previous->relu || layer_traits(previous)->reach == REACH_POINT)
        return fail(error, STATUS_INPUT, "relu must follow a convolution, a pool or a dense layer");
    previous->relu = true;
    return true;
}

static bool read_layer(Reader *reader, Layers *layers) {
    if (take(reader, "relu"))
        return add_relu(layers, reader->error);
    Layer layer = {0};
    if (!read_kind(reader, &layer.kind) || !read_arguments(reader, &layer))
        return false;
    for (size_t i = 0; layer_slides(&layer) && i < layers->count; i++)
        if (layer_traits(&layers->items[i])->reach == REACH_WHOLE)
            return fail(reader->error, STATUS_INPUT, "it cannot follow a %s layer",
                        layer_traits(&layers->items[i])->name);
    if (layers->count == MAX_LAYERS)
        return fail(reader->error, STATUS_LIMIT, "past the limit of %d layers", MAX_LAYERS);
    layers->items[layers->count++] = layer;
    return true;
}

/* A layer, and the comma after it. */
static bool read_item(Reader *reader, Layers *layers) {
    if (!read_layer(reader, layers))
        return false;
    if (peek(reader) == ',')
        reader->next++;
    else if (*reader->next)
        return fail(reader->error, STATUS_INPUT, "expected a comma before '%.20s'", reader->next);
    return true;
}

bool layers_parse(const char *description, Layers *layers, Error *error) {
    Reader reader = {description, error};
    for (size_t i = 0; i < COUNT_OF(NAMED_NETS); i++)
        if (strcasecmp(description, NAMED_NETS[i].name) == 0)
            reader.next = NAMED_NETS[i].list;
    layers->count = 0;
    if (strcasecmp(description, NO_LAYERS) == 0)
        return true;
    for (size_t number = 1; peek(&reader) || number == 1; number++) {
        const char *item = reader.next;
        if (!read_item(&reader, layers)) {
            size_t length = strcspn(item, ",");
            error_prefix(error, "layer %zu of the net, '%.*s': ", number,
                         length < 60 ? (int)length : 60, item);
            return false;
        }
    }
    return true;
}

void layer_describe(Text *out, const Layer *layer) {
    const LayerTraits *traits = layer_traits(layer);
    text_add(out, traits->name);
    if (layer_slides(layer))
        text_format(out, " %u", layer->size);
    if (traits->weighted && traits->reach == REACH_SQUARE)
        text_format(out, "x%u", layer->size);
    if (traits->weighted)
        text_format(out, "%c%u", layer_slides(layer) ? 'x' : ' ', layer->outputs);
    if (traits->has_rate)
        text_format(out, " %g", layer->rate);
    if (layer_slides(layer) && layer->stride != (traits->weighted ? 1 : layer->size))
        text_format(out, " stride %u", layer->stride);
    if (layer->pad)
        text_format(out, " pad %u", layer->pad);
    if (layer->relu)
        text_add(out, ", relu");
}

void layers_describe(Text *out, const Layers *layers) {
    text_add(out, layers->count ? "" : NO_LAYERS);
    for (size_t i = 0; i < layers->count; i++) {
        text_add(out, i ? ", " : "");
        layer_describe(out, &layers->items[i]);
    }
}
