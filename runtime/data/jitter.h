/* Random distortion of signals and vectors. This header is C and C++, so that a GPU can compile it
 * too. */
#ifndef DATA_JITTER_H
#define DATA_JITTER_H

#include "base/random.h"

#include <math.h>

typedef struct {
    float gain, offset;
} Jitter;

/* How much faster a window runs. It is drawn before the channels' jitters. */
static inline float jitter_draw_pace(Random *random, float strength) {
    return expf(random_within(random, 0.2f * strength));
}

/* The sample that comes to a place at that pace. The middle, which has the symbol, stays. Blending
 * two samples would smooth away noise that may be the very thing to recognise. */
static inline uint32_t jitter_source(float pace, uint32_t place, uint32_t width) {
    int middle = (int)width / 2, source = middle + (int)rintf(pace * (float)((int)place - middle));
    return source < 0 ? 0 : (uint32_t)source < width ? (uint32_t)source : width - 1;
}

/* One channel's, drawn for each input and channel in turn. The gain turns about the channel's mean,
 * and the offset is in its deviations, of which `scale` is the inverse. */
static inline Jitter jitter_draw(Random *random, float strength, float mean, float scale) {
    Jitter jitter;
    jitter.gain = expf(random_within(random, 0.3f * strength));
    jitter.offset = random_within(random, 0.125f * strength) / scale;
    jitter.offset += mean * (1 - jitter.gain);
    return jitter;
}

#endif
