#include "cuda/packet.h"

#include "cuda/resident.h"

#include <string.h>

enum {
    ALIGNMENT = 8,
    ARRAYS = 8,                /* in a step, each of which may need aligning */
    USUAL_BYTES = 256 << 10,   /* few enough steps that Ctrl-C is soon heard */
    STREAMED_BYTES = 16 << 20, /* where they bring their samples, if the device has that to spare */
};

_Static_assert(sizeof(Mark) == 2 * sizeof(uint32_t), "marks are copied");

BatchBounds batch_bounds(const StepperSetup *setup) {
    size_t streams = setup->model->spec->stream_count, all = setup->data->frames.count / streams;
    size_t steps = setup->most_sequences * dataset_longest(setup->data);
    steps = steps < all ? steps : all;
    return (BatchBounds){setup->most_sequences, steps, steps * streams + setup->most_labels};
}

bool packet_init(Packet *packet, Gpu *gpu, const StepperSetup *setup, Error *error) {
    const ltlfc_spec *spec = setup->model->spec;
    BatchBounds most = batch_bounds(setup);
    size_t bytes =
        setup->restart_count * sizeof(BatchMove) + spec->classifier_count * sizeof(BatchStack) +
        most.rows * (sizeof(BatchRow) + sizeof(uint32_t)) + most.sequences * sizeof(BatchSequence) +
        most.steps * (spec->given_count * sizeof(uint32_t) + sizeof(Mark)) + ARRAYS * ALIGNMENT;
    *packet = (Packet){.setup = setup, .step_bytes = bytes, .capacity = bytes + USUAL_BYTES};
    /* The driver wants some for itself, at the first launches. */
    size_t room = gpu_unused_bytes(gpu) / 8 * 7;
    if (room > packet->capacity)
        packet->resident = make_resident(gpu, &setup->data->images, room - packet->capacity);
    if (!packet->resident) {
        packet->step_bytes += most.rows * sample_bytes(&setup->data->images);
        room = room < STREAMED_BYTES ? room : STREAMED_BYTES;
        packet->capacity = packet->step_bytes > room ? packet->step_bytes : room;
    }
    packet->twin = gpu_allocate(gpu, packet->capacity, 1, "a batch");
    if (gpu_check(gpu, error))
        packet->bytes = allocate_large(packet->capacity, 1, "a batch", error);
    return packet->bytes != NULL;
}

void packet_free(Packet *packet) {
    free(packet->resident);
    free(packet->bytes);
    free(packet->calls.items);
}

/* Room for an array, which will lie at `*address`. */
static void *take(Packet *packet, size_t count, size_t size, DeviceAddress *address) {
    size_t start = packet->used;
    packet->used += (count * size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    *address = packet->twin + start;
    return packet->bytes + start;
}

/* A call whose rows are being listed. */
typedef struct {
    const Packet *packet;
    StepCall *call;
    BatchStack *stacks;
    BatchRow *rows;
    uint32_t *places, listed;
    char *samples; /* by row, if they travel */
    DeviceAddress samples_address;
} Listing;

static void list_row(Listing *listing, uint32_t classifier, uint32_t image, uint32_t label) {
    const Packet *packet = listing->packet;
    const Dataset *data = packet->setup->data;
    BatchStack *stack = &listing->stacks[classifier];
    uint32_t place = stack->first + stack->count++;
    size_t bytes = sample_bytes(&data->images);
    if (!packet->resident)
        memcpy(listing->samples + place * bytes, data->images.items[image], bytes);
    listing->rows[place] =
        (BatchRow){.values = packet->resident ? packet->resident[image]
                                              : listing->samples_address + place * bytes,
                   .reading = label == NO_LABEL ? 0 : data->labels.items[label].reading,
                   .number = listing->listed,
                   .known = label != NO_LABEL};
    listing->places[listing->listed++] = place;
    listing->call->known_count += label != NO_LABEL;
}

/* Leaves the stacks in their places, and empty. */
static BatchStack *add_stacks(Packet *packet, Batch batch, StepCall *call) {
    const ltlfc_spec *spec = packet->setup->model->spec;
    BatchStack *stacks = take(packet, spec->classifier_count, sizeof *stacks, &call->stacks);
    memset(stacks, 0, spec->classifier_count * sizeof *stacks);
    for (uint32_t s = 0; s < spec->stream_count; s++)
        stacks[spec->streams[s].classifier].frame_count += call->step_count;
    for (size_t i = 0; i < batch.label_count; i++)
        stacks[packet->setup->data->labels.items[batch.labels[i]].classifier].count++;
    for (BatchStack *stack = stacks; stack < stacks + spec->classifier_count; stack++) {
        uint32_t rows = stack->frame_count + stack->count;
        *stack = (BatchStack){call->row_count, stack->frame_count, 0};
        call->row_count += rows;
        call->net_blocks = rows > call->net_blocks ? rows : call->net_blocks;
    }
    return stacks;
}

static void add_rows(Packet *packet, Batch batch, StepCall *call) {
    const StepperSetup *setup = packet->setup;
    const ltlfc_spec *spec = setup->model->spec;
    const Dataset *data = setup->data;
    Listing listing = {packet, call, .stacks = add_stacks(packet, batch, call)};
    listing.rows = take(packet, call->row_count, sizeof(BatchRow), &call->rows);
    listing.places = take(packet, call->row_count, sizeof(uint32_t), &call->places);
    listing.samples = take(packet, packet->resident ? 0 : call->row_count,
                           sample_bytes(&data->images), &listing.samples_address);
    for (size_t i = 0; i < batch.sequence_count; i++) {
        Sequence sequence = data->sequences.items[batch.sequences[i]];
        for (uint32_t t = 0, frame = sequence.first; t < sequence.length; t++)
            for (uint32_t s = 0; s < spec->stream_count; s++, frame++)
                list_row(&listing, spec->streams[s].classifier, data->frames.items[frame],
                         setup->known ? setup->known[frame] : NO_LABEL);
    }
    for (size_t i = 0; i < batch.label_count; i++) {
        const ImageLabel *label = &data->labels.items[batch.labels[i]];
        list_row(&listing, label->classifier, label->image, batch.labels[i]);
    }
}

static void add_sequences(Packet *packet, Batch batch, StepCall *call) {
    BatchSequence *sequences =
        take(packet, batch.sequence_count, sizeof *sequences, &call->sequences);
    for (size_t i = 0; i < batch.sequence_count; i++) {
        Sequence sequence = packet->setup->data->sequences.items[batch.sequences[i]];
        sequences[i] = (BatchSequence){call->step_count, sequence.length, sequence.accepted,
                                       sequence.unlabelled};
        call->step_count += sequence.length;
    }
}

/* The batch's part of a table that has `size` bytes for each step of the data. */
static const void *add_steps(Packet *packet, Batch batch, const StepCall *call, const void *table,
                             size_t size, DeviceAddress *address) {
    char *const start = take(packet, call->step_count, size, address), *next = start;
    for (size_t i = 0; size > 0 && i < batch.sequence_count; i++) {
        Sequence sequence = packet->setup->data->sequences.items[batch.sequences[i]];
        size_t first = sequence.first / packet->setup->model->spec->stream_count;
        memcpy(next, (const char *)table + first * size, sequence.length * size);
        next += sequence.length * size;
    }
    return start;
}

StepCall *packet_add(Packet *packet, Batch batch, size_t move_count, BatchMove **moves) {
    const Dataset *data = packet->setup->data;
    VEC_PUSH(packet->calls, (StepCall){.seed = batch.seed,
                                       .move_count = (uint32_t)move_count,
                                       .sequence_count = (uint32_t)batch.sequence_count});
    StepCall *call = &packet->calls.items[packet->calls.count - 1];
    *moves = take(packet, move_count, sizeof **moves, &call->moves);
    add_sequences(packet, batch, call);
    add_rows(packet, batch, call);
    add_steps(packet, batch, call, data->givens.items,
              packet->setup->model->spec->given_count * sizeof(uint32_t), &call->givens);
    const Mark *marks = add_steps(packet, batch, call, data->marks.items,
                                  data->marks.count ? sizeof(Mark) : 0, &call->marks);
    for (size_t t = 0; data->marks.count && t < call->step_count; t++) {
        call->verdict_count += marks[t].verdict != NO_LABEL;
        call->state_count += marks[t].state != NO_LABEL;
    }
    return call;
}
