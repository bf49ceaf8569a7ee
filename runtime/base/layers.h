/* What --net takes: a net's name, or a layer list such as "conv 5x5x8 stride 2, relu, pool 2,
 * dense 32, relu". The last, dense layer that gives a logit per symbol is not listed. */
#ifndef BASE_LAYERS_H
#define BASE_LAYERS_H

#include "base/text.h"

#include <stdint.h>

#define DEFAULT_NET "small"

enum { MAX_LAYERS = 32, MAX_WINDOW = 15, MAX_CHANNELS = 1024, MAX_UNITS = 16384 };

typedef enum { LAYER_CONV, LAYER_POOL, LAYER_DENSE } LayerKind;

typedef struct {
    LayerKind kind;
    uint32_t outputs;           /* channels or units; 0 for a pool */
    uint32_t size, stride, pad; /* of a square window; 0 for a dense layer */
    bool relu;                  /* whether one follows */
} Layer;

/* Dense layers come last. */
typedef struct {
    Layer items[MAX_LAYERS];
    size_t count;
} Layers;

bool layers_parse(const char *description, Layers *layers, Error *error);

/* The name of the net with just these layers, or NULL. */
const char *layers_name(const Layers *layers);

/* Append the standard spelling, which layers_parse reads back. */
void layer_describe(Text *out, const Layer *layer);
void layers_describe(Text *out, const Layers *layers);

#endif
