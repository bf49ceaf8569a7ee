/* The vector code, compiled once for each instruction set.
 *
 * Layers work on a group of images at once, one in each lane of a vector, so that a layer with
 * three channels fills its vectors as well as one with sixty-four. Activations and their gradients
 * are [channel][row][column][lane]. The gradients of parameters are [parameter][lane], and their
 * lanes are added up at the end of a pass. All of these are aligned to a vector. */
#ifndef NN_BACKEND_H
#define NN_BACKEND_H

#include "base/layers.h"
#include "ltlfc_net.h"
#include "nn/augment.h"

enum { MAX_LANES = 8, CACHE_LINE = 64 };

/* A layer, fitted to its input. Its parameters are weights [output channel][fan_in], then a bias
 * for each output channel. */
typedef struct {
    Layer layer;
    Shape input, output; /* the input includes any padding */
    size_t fan_in;
    uint32_t *origins; /* for each output position, where its window starts in an input channel */
} Geometry;

typedef struct ltlfc_kernels {
    /* Applies the layer's ReLU too. */
    void (*forward)(const Geometry *g, const float *parameters, const float *input, float *output);
    /* Adds to the gradient of the weights; NULL if there are none. */
    void (*weight_gradient)(const Geometry *g, const float *input, const float *grad_output,
                            float *grad_weights);
    /* Adds to grad_input. */
    void (*input_gradient)(const Geometry *g, const float *parameters, const float *input,
                           const float *grad_output, float *grad_input);
} Kernels;

/* One step of Adam or RMSProp: after the moments have taken in the gradient, each parameter falls
 * by rate * first / (sqrt(second + inner_epsilon) + outer_epsilon). */
typedef struct {
    float *parameters;
    const float *gradient;
    float *first, *second; /* the gradient stands in for a `first` of NULL */
    float first_decay, second_decay, rate, inner_epsilon, outer_epsilon;
} Descent;

typedef struct {
    size_t lanes;
    const Kernels *layers[LAYER_DENSE + 1]; /* by LayerKind, for any shape */

    /* Takes an image for every lane, then as many again to fetch into the cache. */
    void (*load_images)(const uint8_t *const *images, Shape shape, PixelScale pixels, float *group);
    /* As warp_plainly. */
    void (*warp_image)(const uint8_t *source, Shape shape, const Warp *warp, uint8_t *target);
    /* Takes grad_output back through any ReLU, in place, and adds to any grad_biases. */
    void (*bias_gradient)(const Geometry *g, const float *output, float *grad_output,
                          float *grad_biases);
    /* Adds each vector's lanes to one of `sums`, and clears the vector. */
    void (*collect_lanes)(float *vectors, size_t count, float *sums);

    void (*descend)(Descent descent, size_t count);
    /* As gradient_collect. */
    void (*collect)(float *total, float *part, size_t count);
} Backend;

/* Runs anywhere. */
extern const Backend PORTABLE_BACKEND;
/* The one that generated kernels go with. On x86-64 it needs AVX2 and FMA. */
extern const Backend FAST_BACKEND;

/* The fast backend's kernels for each convolution of a named net, or NULL. */
const Kernels *const *prebuilt_convolutions(const Layers *layers);

/* The best that this processor can run. */
const Backend *best_backend(void);

#endif
