/* Runs the layer of examples/pytorch/handshake.ltlf on a fixed batch, and prints every result.
 * Most sequences are short; the last is long and unlikely enough to need rescaling. */
#include "handshake.h"

#include <stdio.h>
#include <stdlib.h>

enum { BATCH = 10, STEPS = 101, CELLS = STEPS * HANDSHAKE_COLUMNS };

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
    for (int i = 0; i < 2 * BATCH; i++)
        printf("%.9g\n", (double)log_probs[i]);
    for (int i = 0; i < BATCH * CELLS; i++)
        printf("%.9g\n", (double)grad_probs[i]);
    return 0;
}
