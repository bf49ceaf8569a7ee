/* The body of a Backend, in whichever vectors the including file has chosen. */
#ifndef NN_BACKEND_KERNELS_H
#define NN_BACKEND_KERNELS_H

#include "nn/layer_kernels.h"
#include "nn/optimiser_kernels.h"
#include "nn/pixel_kernels.h"

#define BACKEND_FIELDS                                                                        \
    .lanes = LANES, .layers = {&ANY_CONVOLUTION, &POOL, &DENSE}, .load_images = load_images,  \
    .warp_image = warp_image, .bias_gradient = bias_gradient, .collect_lanes = collect_lanes, \
    .descend = descend, .collect = collect

#endif
