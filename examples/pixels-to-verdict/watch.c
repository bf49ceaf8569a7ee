/* Pixels in, verdict out: an exported classifier feeds a generated filter. The frames come from
 * standard input, as raw bytes. docs/tutorial.md shows how to make eye.c and valve.c.
 *
 * Usage: watch [STAY], where STAY is the odds that a frame shows what the last one did. */
#include "eye.h"
#include "valve.h"

#include <stdio.h>
#include <stdlib.h>

static const float USUAL_STAY = 0.99f;
static const float FORGET = 0.01f; /* a violation fades over about a hundred frames */
/* A network is often sure of its mistakes, so each reading is mixed with this much of a guess. */
static const float DOUBT = 0.05f;

/* The classifier and the filter both number the symbols as the spec declares them. */
static void watch(valve_filter *filter, float *probs) {
    int likeliest = 0;
    for (int k = 0; k < EYE_SYMBOLS; k++) {
        probs[k] = (1 - DOUBT) * probs[k] + DOUBT / EYE_SYMBOLS;
        likeliest = probs[k] > probs[likeliest] ? k : likeliest;
    }
    float accepted = valve_filter_step(filter, probs);
    const char *verdict = valve_filter_violation(filter) > 0.5f ? "violated"
                          : accepted > 0.5f                     ? "satisfied so far"
                                                                : "violated so far";
    printf("%s: %s, %.2f\n", eye_symbol_names[likeliest], verdict, (double)accepted);
}

int main(int argc, char **argv) {
    valve_filter filter;
    char *rest = "";
    float stay = argc > 1 ? strtof(argv[1], &rest) : USUAL_STAY;
    if (*rest || !valve_filter_init_with(&filter, stay, FORGET)) {
        fputs("watch: STAY must be a number below 1, or 0 for no prior\n", stderr);
        return 2;
    }
    uint8_t frame[EYE_HEIGHT * EYE_WIDTH * EYE_CHANNELS];
    eye_workspace workspace;
    size_t got;
    while ((got = fread(frame, 1, sizeof frame, stdin)) == sizeof frame) {
        float probs[EYE_SYMBOLS];
        eye_probabilities(&workspace, frame, probs);
        watch(&filter, probs);
    }
    if (got > 0)
        fputs("watch: the last frame is cut short\n", stderr);
    return got > 0;
}
