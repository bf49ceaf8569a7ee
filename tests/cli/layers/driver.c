/* Runs the layer of examples/pytorch/handshake.ltlf on a fixed batch, and prints every result.
 * Most sequences are short; the last is long and unlikely enough to need rescaling. */
#include "handshake.h"

#include <stdio.h>
#include <stdlib.h>

enum { BATCH = 10, STEPS = 101, CELLS = STEPS * HANDSHAKE_COLUMNS };

static void print_all(const float *numbers, int count) {
    for (int i = 0; i < count; i++)
        printf("%.9g\n", (double)numbers[i]);
}

/* Posteriors, and the first sequence through the filter, both under the prior. */
static int ask_the_rest(const float *probs, const int32_t *lengths) {
    static float result[BATCH * CELLS];
    ltlfc_query query = {LTLFC_POSTERIOR,    LTLFC_PROBS,     0.9f,
                         .batch = BATCH,     .steps = STEPS,  .x = probs,
                         .lengths = lengths, .result = result};
    void *workspace = malloc(handshake_query_bytes(&query));
    if (!workspace)
        return 1;
    handshake_answer(&query, workspace);
    print_all(result, BATCH * CELLS);
    free(workspace);
    handshake_filter filter;
    if (handshake_filter_init_with(&filter, 1.5f, 0) ||
        !handshake_filter_init_with(&filter, 0.9f, 0))
        return 1;
    for (int t = 0; t < STEPS; t++)
        result[t] = handshake_filter_step(&filter, probs + t * HANDSHAKE_COLUMNS);
    result[STEPS] = handshake_filter_violation(&filter);
    print_all(result, STEPS + 1);
    return 0;
}

int main(void) {
    static float probs[BATCH * CELLS], grad_probs[BATCH * CELLS];
    float log_probs[2 * BATCH], grad_log_probs[2 * BATCH];
    int32_t lengths[BATCH];
    for (int row = 0; row < BATCH; row++) {
        lengths[row] = row == BATCH - 1 ? STEPS : 1 + row * 5 % 7;
        grad_log_probs[2 * row] = (float)(1 - row % 2);
        grad_log_probs[2 * row + 1] = (float)(row % 2);
        for (int t = 0; t < STEPS; t++) {
            float *p = probs + row * CELLS + t * HANDSHAKE_COLUMNS;
            p[HANDSHAKE_COLUMN_SIGNAL_IDLE] = (float)(1 + (row + t) % 3) / 16;
            p[HANDSHAKE_COLUMN_SIGNAL_GRANT] = row == BATCH - 1 ? 0 : 0.25f;
            p[HANDSHAKE_COLUMN_SIGNAL_REQUEST] =
                1 - p[HANDSHAKE_COLUMN_SIGNAL_IDLE] - p[HANDSHAKE_COLUMN_SIGNAL_GRANT];
        }
    }
    void *workspace = malloc(handshake_workspace_bytes(BATCH, STEPS));
    if (!workspace)
        return 1;
    handshake_forward(probs, lengths, BATCH, STEPS, log_probs, workspace);
    handshake_backward(probs, lengths, BATCH, STEPS, grad_log_probs, grad_probs, workspace);
    free(workspace);
    print_all(log_probs, 2 * BATCH);
    print_all(grad_probs, BATCH * CELLS);
    return ask_the_rest(probs, lengths);
}
