/* SplitMix64: one word of state, so a generator is trivial to save, copy and split.
 * Also C++, for the GPU. */
#ifndef BASE_RANDOM_H
#define BASE_RANDOM_H

#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

static inline uint64_t random_bits(Random *random) {
    uint64_t z = random->state += 0x9e3779b97f4a7c15u;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
    z = (z ^ z >> 27) * 0x94d049bb133111ebu;
    return z ^ z >> 31;
}

/* Independent generators for one seed, told apart by `purpose`. */
static inline Random random_seeded(uint64_t seed, uint64_t purpose) {
    Random mixer = {seed};
    mixer.state = random_bits(&mixer) ^ purpose;
    Random seeded = {random_bits(&mixer)};
    return seeded;
}

/* In 0 .. bound - 1. */
static inline uint32_t random_below(Random *random, uint32_t bound) {
    return (uint32_t)((random_bits(random) >> 32) * bound >> 32);
}

/* In [0, 1). */
static inline double random_uniform(Random *random) {
    return (double)(random_bits(random) >> 11) * 0x1p-53;
}

/* Between minus and plus the limit. */
static inline float random_within(Random *random, float limit) {
    return (float)(2 * random_uniform(random) - 1) * limit;
}

double random_normal(Random *random);
void random_shuffle(Random *random, uint32_t *items, uint32_t count);

#endif
