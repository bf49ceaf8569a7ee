/* Steps are described on the host, many to a packet, and a packet goes to the device in one copy.
 * The next is filled while the device works through it. */
#ifndef CUDA_PACKET_H
#define CUDA_PACKET_H

#include "cuda/call.h"
#include "cuda/gpu.h"
#include "train/stepper.h"

/* The most in any batch. */
typedef struct {
    size_t sequences, steps, rows;
} BatchBounds;

typedef struct {
    const StepperSetup *setup;
    DeviceAddress *resident; /* each sample's; NULL if samples travel with their batches */
    size_t step_bytes;       /* the most that one step takes */
    char *bytes;
    DeviceAddress twin; /* where they go */
    size_t used, capacity;
    VEC(StepCall) calls;
} Packet;

BatchBounds batch_bounds(const StepperSetup *setup);

/* Takes what memory the device has left for the data, if that is enough. Release the packet even
 * after a failure. */
bool packet_init(Packet *packet, Gpu *gpu, const StepperSetup *setup, Error *error);
void packet_free(Packet *packet);

static inline bool packet_is_full(const Packet *packet) {
    return packet->used + packet->step_bytes > packet->capacity;
}

/* Adds a call, with all that the batch decides, and gives room for its moves. `net_blocks` is left
 * as the most rows that a classifier has. */
StepCall *packet_add(Packet *packet, Batch batch, size_t move_count, BatchMove **moves);

#endif
