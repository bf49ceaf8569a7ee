/* Times a layer over one `oneof`, whose first value always keeps the spec, on inputs that take each
 * of its paths. Prints the states and the microseconds of each path. With the argument `filter` it
 * feeds the filter a billion steps instead, and prints how they went. */
#include "subject.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { BATCH = 64, STEPS = 500, CELLS = BATCH * STEPS * SUBJECT_COLUMNS, ROUNDS = 10 };

typedef enum { LIKELY, UNLIKELY, WITH_ZEROS, KINDS } Kind;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void fill_step(float *probs, Kind kind) {
    float total = 0;
    for (int k = 0; k < SUBJECT_COLUMNS; k++)
        total += probs[k] = (float)drand48() + (kind == LIKELY && k == 0 ? 1000.0f : 0.01f);
    if (kind == WITH_ZEROS && drand48() < 0.1) {
        total -= probs[1];
        probs[1] = 0;
    }
    for (int k = 0; k < SUBJECT_COLUMNS; k++)
        probs[k] /= total;
}

/* The best of several passes, forward and backward; or 0 if the inputs miss their path. */
static double time_passes(const float *probs, Kind kind, void *workspace) {
    static float log_probs[2 * BATCH], seeds[2 * BATCH], gradient[CELLS];
    double best = 1e9;
    for (int row = 0; row < BATCH; row++)
        seeds[2 * row + row % 2] = -1;
    for (double end = now() + 0.02, start; (start = now()) < end;) {
        subject_forward(probs, NULL, BATCH, STEPS, log_probs, workspace);
        subject_backward(probs, NULL, BATCH, STEPS, seeds, gradient, workspace);
        double taken = now() - start;
        best = taken < best ? taken : best;
    }
    const float least_plain = -55.4f; /* log 2^-80 */
    bool plain = log_probs[0] > least_plain && log_probs[1] > least_plain;
    return plain == (kind == LIKELY) ? best : 0;
}

static int time_paths(void) {
    static float probs[KINDS][CELLS];
    double best[KINDS] = {1e9, 1e9, 1e9};
    void *workspace = malloc(subject_workspace_bytes(BATCH, STEPS));
    for (Kind kind = 0; kind < KINDS; kind++)
        for (int at = 0; at < CELLS; at += SUBJECT_COLUMNS)
            fill_step(probs[kind] + at, kind);
    for (int turn = 0; workspace && turn < ROUNDS * KINDS; turn++) {
        double taken = time_passes(probs[turn % KINDS], turn % KINDS, workspace);
        best[turn % KINDS] = taken < best[turn % KINDS] ? taken : best[turn % KINDS];
    }
    printf("%d %.1f %.1f %.1f\n", SUBJECT_LAYER_STATES, 1e6 * best[0], 1e6 * best[1],
           1e6 * best[2]);
    bool ok = workspace && best[0] * best[1] * best[2] > 0;
    free(workspace);
    return !ok;
}

/* The same readings come round again and again, so once the filter has settled its results must. */
static int time_filter(void) {
    enum { PERIOD = 1000, LAPS = 1000000, SETTLED = 100 };
    static float probs[PERIOD][SUBJECT_COLUMNS];
    static subject_filter filter;
    float settled = 0, accepted = 0;
    for (int t = 0; t < PERIOD; t++)
        fill_step(probs[t], t % 125 ? LIKELY : UNLIKELY);
    subject_filter_init_with(&filter, 0.95f, 0.001f);
    double start = now();
    for (int lap = 1; lap <= LAPS; lap++) {
        for (int t = 0; t < PERIOD; t++)
            accepted = subject_filter_step(&filter, probs[t]);
        settled = lap == SETTLED ? accepted : settled;
    }
    printf("%zu %.1f %.9g %.9g\n", sizeof filter, now() - start, settled, accepted);
    return 0;
}

int main(int argc, char **argv) {
    (void)argv;
    return argc > 1 ? time_filter() : time_paths();
}
