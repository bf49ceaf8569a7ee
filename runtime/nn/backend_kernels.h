/* Defines the Backend for the including file's SIMD_SET. */
#ifndef NN_BACKEND_KERNELS_H
#define NN_BACKEND_KERNELS_H

#include "nn/input_kernels.h"
#include "nn/optimiser_kernels.h"
#include "nn/point_kernels.h"
#include "nn/pool_kernels.h"
#include "nn/weighted_backward.h"
#include "nn/weighted_forward.h"

const Backend SIMD_NAME(nn_backend) = {
    .lane_count = LANES,
    .layers =
        {
            [LAYER_CONV] = {weighted_forward, weighted_backward},
            [LAYER_CONV1D] = {weighted_forward, weighted_backward},
            [LAYER_DENSE] = {weighted_forward, weighted_backward},
            [LAYER_POOL] = {maximum_forward, maximum_backward},
            [LAYER_POOL1D] = {maximum_forward, maximum_backward},
            [LAYER_GLOBAL_MAX] = {maximum_forward, maximum_backward},
            [LAYER_GLOBAL_MEAN] = {mean_forward, mean_backward},
            [LAYER_DROPOUT] = {dropout_forward, dropout_backward},
            [LAYER_ELU] = {elu_forward, elu_backward},
            [LAYER_TANH] = {tanh_forward, tanh_backward},
            [LAYER_SIGMOID] = {logistic_forward, logistic_backward},
        },
    .load_group = load_group,
    .descend = descend,
    .collect = collect,
};

#endif
