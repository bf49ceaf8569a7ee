#ifndef PANEL_H
#define PANEL_H

#include "ear.h"
#include "washer.h"

typedef struct {
    float window[EAR_WIDTH * EAR_CHANNELS];
    int filled;
    ear_workspace workspace;
    washer_filter filter;
} panel;

typedef struct {
    int phase;             /* as the classifier reads it */
    float finished, fault; /* probabilities: the programme is complete; it has been broken */
} panel_status;

void panel_init(panel *self);

/* Takes one sample. Where that ends a step, fills in the status and returns true. */
bool panel_take(panel *self, const float sample[EAR_CHANNELS], panel_status *status);

#endif
