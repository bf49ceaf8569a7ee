/* Uses all of a layer's released API on handshake.ltlf, and prints the results and gradients. */
#include "handshake.h"

#include <stdio.h>
#include <stdlib.h>

enum { BATCH = 3, STEPS = 4, CELLS = BATCH * STEPS * HANDSHAKE_COLUMNS };

int main(void) {
    float probs[CELLS], grad_probs[CELLS], log_probs[2 * BATCH];
    for (int step = 0; step < BATCH * STEPS; step++) {
        float *row = probs + step * HANDSHAKE_COLUMNS;
        row[HANDSHAKE_COLUMN_SIGNAL_REQUEST] = 0.1f * (float)(1 + step % 5);
        row[HANDSHAKE_COLUMN_SIGNAL_GRANT] = 0.05f * (float)(1 + step % 7);
        row[HANDSHAKE_COLUMN_SIGNAL_IDLE] =
            1 - row[HANDSHAKE_COLUMN_SIGNAL_REQUEST] - row[HANDSHAKE_COLUMN_SIGNAL_GRANT];
    }
    const int32_t lengths[BATCH] = {4, 1, 3};
    const float grad_log_probs[2 * BATCH] = {0, -1, -1, 0, 0.5f, -1};
    void *workspace = malloc(handshake_workspace_bytes(BATCH, STEPS));
    handshake_forward(probs, lengths, BATCH, STEPS, log_probs, workspace);
    handshake_backward(probs, lengths, BATCH, STEPS, grad_log_probs, grad_probs, workspace);
    free(workspace);
    for (int i = 0; i < 2 * BATCH; i++)
        printf("%.7g\n", log_probs[i]);
    for (int i = 0; i < CELLS; i++)
        printf("%.7g\n", grad_probs[i]);
    return 0;
}
