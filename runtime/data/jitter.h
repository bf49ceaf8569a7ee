/* Random distortion of signals and vectors. This header is C and C++, so that a GPU can compile it
 * too. */
#ifndef DATA_JITTER_H
#define DATA_JITTER_H

#include "base/random.h"

typedef struct {
    float gain, offset;
} Jitter;

/* One channel's, drawn for each input and channel in turn. The gain turns about the channel's mean,
 * and the offset is in its deviations, of which `scale` is the inverse. */
static inline Jitter jitter_draw(Random *random, float strength, float mean, float scale) {
    float limit = 0.125f * strength;
    Jitter jitter;
    jitter.gain = 1 + limit * (2 * (float)random_uniform(random) - 1);
    jitter.offset = limit * (2 * (float)random_uniform(random) - 1) / scale;
    jitter.offset += mean * (1 - jitter.gain);
    return jitter;
}

#endif
