#include "base/layers.h"

#include "base/memory.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const struct {
    const char *name, *list;
} NAMED_NETS[] = {
    {"paper", "conv 7x7x3 stride 2, relu, conv 7x7x6 stride 2, relu"},
    {"small", "conv 5x5x8 stride 2, relu, conv 5x5x16 stride 2, relu"},
    {"lenet", "conv 5x5x32, relu, pool 2, conv 5x5x64, relu, pool 2, dense 128, relu"},
};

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

/* "5" or "5x5". */
static bool read_window(Reader *reader, Layer *layer) {
    if (!read_number(reader, "window's size", 1, MAX_WINDOW, &layer->size))
        return false;
    uint32_t width = layer->size;
    if (take(reader, "x") && !read_number(reader, "window's width", 1, UINT32_MAX, &width))
        return false;
    if (width != layer->size)
        return fail(reader->error, STATUS_INPUT, "the window must be square, as in '%s'",
                    layer->kind == LAYER_CONV ? "conv 5x5x8" : "pool 2x2");
    return true;
}

static bool read_settings(Reader *reader, Layer *layer) {
    for (bool ok = true; ok;) {
        if (take(reader, "stride"))
            ok = read_number(reader, "stride", 1, MAX_WINDOW, &layer->stride);
        else if (layer->kind == LAYER_CONV && (take(reader, "pad") || take(reader, "padding")))
            ok = read_number(reader, "padding", 0, MAX_WINDOW, &layer->pad);
        else
            return true;
    }
    return false;
}

static bool read_conv(Reader *reader, Layer *layer) {
    *layer = (Layer){.kind = LAYER_CONV, .stride = 1};
    if (!read_window(reader, layer))
        return false;
    if (!take(reader, "x"))
        return fail(reader->error, STATUS_INPUT,
                    "expected height x width x channels, as in 'conv 5x5x8'");
    return read_number(reader, "number of channels", 1, MAX_CHANNELS, &layer->outputs) &&
           read_settings(reader, layer);
}

static bool read_pool(Reader *reader, Layer *layer) {
    *layer = (Layer){.kind = LAYER_POOL, .size = 2};
    if (isdigit((unsigned char)peek(reader)) && !read_window(reader, layer))
        return false;
    layer->stride = layer->size;
    return read_settings(reader, layer);
}

static bool read_dense(Reader *reader, Layer *layer) {
    *layer = (Layer){.kind = LAYER_DENSE};
    return read_number(reader, "number of units", 1, MAX_UNITS, &layer->outputs);
}

static bool read_layer(Reader *reader, Layers *layers) {
    Layer layer, *previous = layers->count ? &layers->items[layers->count - 1] : NULL;
    if (take(reader, "relu")) {
        if (!previous || previous->relu)
            return fail(reader->error, STATUS_INPUT, "relu must follow conv, pool or dense");
        previous->relu = true;
        return true;
    }
    bool ok;
    if (take(reader, "conv"))
        ok = read_conv(reader, &layer);
    else if (take(reader, "pool") || take(reader, "maxpool"))
        ok = read_pool(reader, &layer);
    else if (take(reader, "dense"))
        ok = read_dense(reader, &layer);
    else
        ok = fail(reader->error, STATUS_INPUT,
                  "expected paper, small, lenet, or a list of conv, relu, pool and dense layers "
                  "such as 'conv 5x5x8 stride 2, relu, pool 2, dense 32, relu'");
    if (!ok)
        return false;
    if (previous && previous->kind == LAYER_DENSE && layer.kind != LAYER_DENSE)
        return fail(reader->error, STATUS_INPUT, "only dense and relu can follow a dense layer");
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
    if (layer->kind == LAYER_CONV)
        text_format(out, "conv %ux%ux%u", layer->size, layer->size, layer->outputs);
    else if (layer->kind == LAYER_POOL)
        text_format(out, "pool %u", layer->size);
    else
        text_format(out, "dense %u", layer->outputs);
    if (layer->stride != (layer->kind == LAYER_CONV ? 1 : layer->size))
        text_format(out, " stride %u", layer->stride);
    if (layer->pad)
        text_format(out, " pad %u", layer->pad);
    if (layer->relu)
        text_add(out, ", relu");
}

void layers_describe(Text *out, const Layers *layers) {
    for (size_t i = 0; i < layers->count; i++) {
        text_add(out, i ? ", " : "");
        layer_describe(out, &layers->items[i]);
    }
}

const char *layers_name(const Layers *layers) {
    const char *name = NULL;
    Text list = {0};
    layers_describe(&list, layers);
    for (size_t i = 0; i < COUNT_OF(NAMED_NETS); i++)
        if (strcmp(text_string(&list), NAMED_NETS[i].list) == 0)
            name = NAMED_NETS[i].name;
    text_free(&list);
    return name;
}
