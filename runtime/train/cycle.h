/* The rate of a run in one cycle, for every kind of trainer. `progress` goes from 0 to 1. */
#ifndef TRAIN_CYCLE_H
#define TRAIN_CYCLE_H

#include <math.h>

static const double OPENING = 0.2;     /* the share of the run in which the rate rises */
static const double FIRST_RATE = 0.04; /* of the peak */

static inline double along(double at, double begin, double end) {
    return fmin(1, fmax(0, (at - begin) / (end - begin)));
}

/* From `from` to `to` along half a cosine, as `at` goes from `begin` to `end`. */
static inline double glide(double at, double begin, double end, double from, double to) {
    return to + (from - to) * (1 + cos(M_PI * along(at, begin, end))) / 2;
}

/* The share of the peak rate. */
static inline double schedule_one_cycle(double progress) {
    return progress < OPENING ? glide(progress, 0, OPENING, FIRST_RATE, 1)
                              : glide(progress, OPENING, 1, 1, 0);
}

#endif
