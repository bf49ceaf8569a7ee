#include "nn/optimiser.h"

#include "base/memory.h"
#include "nn/backend.h"

#include <math.h>
#include <string.h>

bool adam_init(Adam *adam, size_t count, Error *error) {
    float *moments = allocate_large(count, 2 * sizeof(float), "the optimiser's state", error);
    *adam = (Adam){0.9f, 0.999f, 1e-8f, count, 0, moments, moments ? moments + count : NULL, 0};
    return moments != NULL;
}

AdamStride adam_advance(Adam *adam, float rate) {
    double steps = (double)++adam->steps;
    /* The moments start at zero; the corrections for that fold into the rate and epsilon. */
    double first_bias = 1 - pow(adam->beta1, steps), root_bias = sqrt(1 - pow(adam->beta2, steps));
    return (AdamStride){(float)(rate * root_bias / first_bias), (float)(adam->epsilon * root_bias),
                        rate * adam->decay};
}

void adam_step(Adam *adam, float *parameters, const float *gradient, float rate) {
    AdamStride stride = adam_advance(adam, rate);
    SIMD_BEST(&nn_backend)
        ->descend((Descent){.parameters = parameters,
                            .gradient = gradient,
                            .first = adam->first,
                            .second = adam->second,
                            .first_decay = adam->beta1,
                            .second_decay = adam->beta2,
                            .rate = stride.rate,
                            .outer_epsilon = stride.epsilon,
                            .shrink = stride.shrink},
                  adam->count);
}

void adam_free(Adam *adam) {
    free(adam->first);
    *adam = (Adam){0};
}

bool rmsprop_init(RmsProp *rmsprop, size_t count, float initial_second, Error *error) {
    float *second = allocate_large(count, sizeof(float), "the optimiser's state", error);
    *rmsprop = (RmsProp){0.9f, 1e-10f, count, second};
    for (size_t i = 0; second && i < count; i++)
        second[i] = initial_second;
    return second != NULL;
}

void rmsprop_step(RmsProp *rmsprop, float *parameters, const float *gradient, float rate) {
    SIMD_BEST(&nn_backend)
        ->descend((Descent){.parameters = parameters,
                            .gradient = gradient,
                            .second = rmsprop->second,
                            .second_decay = rmsprop->decay,
                            .rate = rate,
                            .inner_epsilon = rmsprop->epsilon},
                  rmsprop->count);
}

void rmsprop_free(RmsProp *rmsprop) {
    free(rmsprop->second);
    *rmsprop = (RmsProp){0};
}

void gradient_collect(float *total, float *part, size_t count) {
    SIMD_BEST(&nn_backend)->collect(total, part, count);
}
