/* Dropout's masks, which depend on nothing but a seed, the stage, the input's number in its batch
 * and the value's place in the input. Also C++, for the GPU. */
#ifndef NN_DROPOUT_H
#define NN_DROPOUT_H

#include "base/random.h"

#include <stdbool.h>

static inline uint32_t dropout_key(uint64_t seed, uint64_t stage, uint64_t input) {
    return (uint32_t)random_seeded(seed, input << 8 | stage).state;
}

/* Turns a 32-bit word, or a vector of them, into 24 random bits. */
#define DROPOUT_MIX(x) \
    ((x) ^= (x) >> 16, (x) *= 0x85ebca6bu, (x) ^= (x) >> 13, (x) *= 0xc2b2ae35u, (x) >>= 8)

static inline int32_t dropout_threshold(float rate) {
    return (int32_t)(rate * (1 << 24));
}

/* What is kept is divided by 1 - rate. */
static inline bool dropout_keeps(uint32_t key, uint32_t value, float rate) {
    uint32_t bits = key + value;
    DROPOUT_MIX(bits);
    return (int32_t)bits >= dropout_threshold(rate);
}

#endif
