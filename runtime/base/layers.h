/* What --net takes: a net's name, or a layer list such as "conv 5x5x8 stride 2, relu, pool 2,
 * dense 32, relu". The last, dense layer that gives a logit per symbol is not listed. */
#ifndef BASE_LAYERS_H
#define BASE_LAYERS_H

#include "base/text.h"

#include <stdint.h>

enum {
    MAX_LAYERS = 32,
    MAX_WINDOW = 15,
    MAX_WINDOW_1D = 1024,
    MAX_CHANNELS = 1024,
    MAX_UNITS = 16384,
};

/* A kind is its entry in LAYER_KINDS, and its kernels in nn/backend_kernels.h. */
typedef enum {
    LAYER_CONV,
    LAYER_CONV1D,
    LAYER_POOL,
    LAYER_POOL1D,
    LAYER_DENSE,
    LAYER_GLOBAL_MEAN,
    LAYER_GLOBAL_MAX,
    LAYER_DROPOUT,
    LAYER_ELU,
    LAYER_TANH,
    LAYER_SIGMOID,
    LAYER_KIND_COUNT,
} LayerKind;

/* The positions of its input that one output of a layer reads. */
typedef enum { REACH_POINT, REACH_LINE, REACH_SQUARE, REACH_WHOLE } Reach;

/* How a kind is spelt, the shapes that it gives and the parameters that it has all follow. */
typedef struct {
    const char *name, *other_name;
    Reach reach;
    bool weighted; /* each output weighs all the channels; else it reads only its own */
    bool has_rate;
    const char *exported; /* its template in templates/export; NULL if it only acts in training */
} LayerTraits;

extern const LayerTraits LAYER_KINDS[LAYER_KIND_COUNT];

typedef struct {
    LayerKind kind;
    uint32_t outputs;           /* channels or units, if it is weighted */
    uint32_t size, stride, pad; /* of a line or a square; else 0 */
    float rate;                 /* the share of values that dropout clears */
    bool relu;                  /* whether one follows */
} Layer;

static inline const LayerTraits *layer_traits(const Layer *layer) {
    return &LAYER_KINDS[layer->kind];
}

static inline bool layer_slides(const Layer *layer) {
    return layer_traits(layer)->reach == REACH_LINE || layer_traits(layer)->reach == REACH_SQUARE;
}

/* No layer slides after one that reaches the whole input. */
typedef struct {
    Layer items[MAX_LAYERS];
    size_t count;
} Layers;

bool layers_parse(const char *description, Layers *layers, Error *error);

/* Append the standard spelling, which layers_parse reads back. */
void layer_describe(Text *out, const Layer *layer);
void layers_describe(Text *out, const Layers *layers);

#endif
