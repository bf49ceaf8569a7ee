/* Samples in, phase and alarm out: what runs on the microcontroller. It needs no library and no
 * heap. docs/sensors.md shows how to make ear.c and washer.c. */
#include "panel.h"

/* Phases last several steps, so one misread step should not count as a change. */
#define STAY 0.9f

void panel_init(panel *self) {
    self->filled = 0;
    washer_filter_init_with(&self->filter, STAY, 0);
}

bool panel_take(panel *self, const float sample[EAR_CHANNELS], panel_status *status) {
    for (int c = 0; c < EAR_CHANNELS; c++)
        self->window[self->filled++] = sample[c];
    if (self->filled < EAR_WIDTH * EAR_CHANNELS)
        return false;
    self->filled = 0;
    /* The classifier's symbols and the filter's columns are both in the spec's order. */
    float probs[EAR_SYMBOLS];
    ear_probabilities(&self->workspace, self->window, probs);
    status->phase = 0;
    for (int k = 1; k < EAR_SYMBOLS; k++)
        if (probs[k] > probs[status->phase])
            status->phase = k;
    status->finished = washer_filter_step(&self->filter, probs);
    status->fault = washer_filter_violation(&self->filter);
    return true;
}
