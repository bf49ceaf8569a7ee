#include "nn/optimiser.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

/* The moments of a parameter that has stopped learning decay for ever. They are cut off here,
 * before they become subnormal numbers, which are slow. */
#define NEGLIGIBLE_MOMENT 1e-30f

static float decayed(float moment, float decay, float news) {
    float next = decay * moment + (1 - decay) * news;
    return fabsf(next) < NEGLIGIBLE_MOMENT ? 0 : next;
}

bool adam_init(Adam *adam, size_t count, Error *error) {
    float *moments = allocate_large(count, 2 * sizeof(float), "the optimiser's state", error);
    *adam = (Adam){0.9f, 0.999f, 1e-8f, count, 0, moments, moments ? moments + count : NULL};
    return moments != NULL;
}

void adam_reset(Adam *adam) {
    adam->steps = 0;
    memset(adam->first, 0, 2 * adam->count * sizeof(float));
}

void adam_step(Adam *adam, float *parameters, const float *gradient, float rate) {
    double steps = (double)++adam->steps;
    float step = (float)(rate / (1 - pow(adam->beta1, steps)));
    float unbias = (float)(1 / sqrt(1 - pow(adam->beta2, steps)));
    for (size_t i = 0; i < adam->count; i++) {
        adam->first[i] = decayed(adam->first[i], adam->beta1, gradient[i]);
        adam->second[i] = decayed(adam->second[i], adam->beta2, gradient[i] * gradient[i]);
        parameters[i] -= step * adam->first[i] / (sqrtf(adam->second[i]) * unbias + adam->epsilon);
    }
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
    for (size_t i = 0; i < rmsprop->count; i++) {
        rmsprop->second[i] = decayed(rmsprop->second[i], rmsprop->decay, gradient[i] * gradient[i]);
        parameters[i] -= rate * gradient[i] / sqrtf(rmsprop->second[i] + rmsprop->epsilon);
    }
}

void rmsprop_free(RmsProp *rmsprop) {
    free(rmsprop->second);
    *rmsprop = (RmsProp){0};
}

void gradient_collect(float *total, float *part, size_t count) {
    for (size_t i = 0; i < count; i++) {
        total[i] += part[i];
        part[i] = 0;
    }
}
