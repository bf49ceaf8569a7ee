#include "cuda/stepper.h"

#include "base/compare.h"
#include "cuda/compile.h"
#include "cuda/packet.h"

#include <string.h>

/* The blocks that share out a classifier's rows each keep a gradient of their own. Their number
 * decides the order of a sum, so it does not depend on the device. */
enum { MOST_NET_BLOCKS = 256, MOST_PARTIAL_FLOATS = 1 << 26 };

enum { TOTALS = 3, SCORES = 6, CELL_BYTES = 8 };

typedef struct {
    StepperSetup setup;
    Gpu *gpu;
    GpuKernel classify, find_means, score, learn, descend;
    size_t net_blocks;
    DeviceAddress scales;
    RestartMemory *memories;
    Packet packet;
} CudaStepper;

static bool check_setup(const CudaProgram *program, const StepperSetup *setup, Error *error) {
    const char *semantics = setup->model->spec->semantics;
    Objective widest = setup->widest;
    if (setup->model->head != HEAD_AUTOMATON)
        return fail(error, STATUS_INPUT, "--head lstm runs only with --device cpu");
    if (setup->compute->engine_kind != ENGINE_GENERATED)
        return fail(error, STATUS_INPUT, "--engine interpreted runs only with --device cpu");
    if (strcmp(semantics, "exact") != 0 &&
        (widest.stay > 0 || widest.alignment > 0 || uses_marks(setup)))
        return fail(error, STATUS_INPUT,
                    "on the GPU, --stay, --alignment and labels on verdicts or states need the "
                    "exact semantics, but this trainer was built with --semantics %s",
                    semantics);
    return widest.stay == 0 || program->stay_cells > 0 ||
           fail(error, STATUS_LIMIT, "the spec has too many states and symbols for --stay");
}

static bool load_kernels(CudaStepper *stepper, const CudaProgram *program, NetLayout *layout,
                         Error *error) {
    Gpu *gpu = stepper->gpu;
    Text source = {0}, image = {0};
    *layout = program_source(&source, program, &stepper->setup, gpu_traits(gpu).shared_bytes);
    bool ok = cuda_compile(source.bytes, gpu_traits(gpu), &image, error);
    if (ok) {
        size_t net_bytes = layout->shared_floats * sizeof(float);
        gpu_load(gpu, image.bytes);
        stepper->classify = gpu_kernel(gpu, "classify", layout->threads, net_bytes);
        stepper->find_means = gpu_kernel(gpu, "find_means", MEAN_THREADS, 0);
        stepper->score = gpu_kernel(gpu, "score", program->threads, program->shared_bytes);
        stepper->learn = gpu_kernel(gpu, "learn", layout->threads, net_bytes);
        stepper->descend =
            gpu_kernel(gpu, "descend", DESCENT_THREADS, DESCENT_THREADS * sizeof(float));
    }
    text_free(&source);
    text_free(&image);
    return ok;
}

static size_t widest_result(const StepperSetup *setup) {
    const ltlfc_automaton *automaton = &setup->model->spec->automaton;
    size_t width = larger(2, automaton->width);
    for (size_t i = 0; i < setup->data->marks.count; i++)
        if (setup->data->marks.items[i].state != NO_LABEL)
            return larger(width, automaton->state_count);
    return width;
}

/* Each array is allocated once, with a part for every restart. */
static void allocate_restarts(CudaStepper *stepper, const CudaProgram *program, NetLayout layout) {
    const StepperSetup *setup = &stepper->setup;
    const ltlfc_spec *spec = setup->model->spec;
    BatchBounds most = batch_bounds(setup);
    size_t count = setup->model->parameter_count, table = most.rows * layout.symbols;
    size_t blocks =
        larger(1, smaller(smaller(MOST_NET_BLOCKS, most.rows), MOST_PARTIAL_FLOATS / count));
    size_t cells = setup->widest.stay > 0 ? program->stay_cells : program->cells;
    size_t spilled = layout.shares_gradients ? 0 : spec->classifier_count * layout.gradients;
    const char *const model = "the parameters", *const batch = "a batch";
    const struct {
        size_t field, floats;
        const char *what;
    } arrays[] = {
        {offsetof(RestartMemory, parameters), count, model},
        {offsetof(RestartMemory, first_moments), count, model},
        {offsetof(RestartMemory, second_moments), count, model},
        {offsetof(RestartMemory, totals), TOTALS * sizeof(double) / sizeof(float), batch},
        {offsetof(RestartMemory, values), most.rows * layout.values, "a batch's activations"},
        {offsetof(RestartMemory, gradients), blocks * spilled, "a batch's activations"},
        {offsetof(RestartMemory, partial), blocks * count, "the gradient"},
        {offsetof(RestartMemory, probs), table, batch},
        {offsetof(RestartMemory, clean), table, batch},
        {offsetof(RestartMemory, grads), table, batch},
        {offsetof(RestartMemory, by_means), spec->classifier_count * 3 * layout.symbols, batch},
        {offsetof(RestartMemory, columns), 3 * most.steps * spec->automaton.width, batch},
        {offsetof(RestartMemory, results), most.steps * widest_result(setup), batch},
        {offsetof(RestartMemory, scores), most.sequences * SCORES, batch},
        {offsetof(RestartMemory, label_losses), most.steps + most.rows, batch},
        {offsetof(RestartMemory, workspace),
         (most.steps + most.sequences) * cells * CELL_BYTES / sizeof(float),
         "the automaton's states over a batch"},
    };
    stepper->net_blocks = blocks;
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        size_t bytes = arrays[i].floats * sizeof(float);
        DeviceAddress at = gpu_allocate(stepper->gpu, setup->restart_count, bytes, arrays[i].what);
        for (size_t r = 0; r < setup->restart_count; r++, at += bytes)
            memcpy((char *)&stepper->memories[r] + arrays[i].field, &at, sizeof at);
    }
}

static void upload_scales(CudaStepper *stepper) {
    const Preprocessing *input = &stepper->setup.model->input;
    size_t channels = input->shape.channels;
    PixelScale *scales = allocate(channels, sizeof *scales);
    for (size_t c = 0; c < channels; c++)
        scales[c] = input_scale(input->format, c);
    stepper->scales = gpu_allocate(stepper->gpu, channels, sizeof *scales, "the data");
    gpu_upload(stepper->gpu, stepper->scales, scales, channels * sizeof *scales);
    free(scales);
}

static bool prepare(CudaStepper *stepper, const CudaProgram *program, Error *error) {
    NetLayout layout;
    stepper->gpu = gpu_open(error);
    if (!stepper->gpu || !load_kernels(stepper, program, &layout, error))
        return false;
    allocate_restarts(stepper, program, layout);
    upload_scales(stepper);
    return gpu_check(stepper->gpu, error) &&
           packet_init(&stepper->packet, stepper->gpu, &stepper->setup, error);
}

void *cuda_stepper_create(const CudaProgram *program, const StepperSetup *setup, Error *error) {
    if (!check_setup(program, setup, error))
        return NULL;
    CudaStepper *stepper = allocate(1, sizeof *stepper);
    stepper->setup = *setup;
    stepper->memories = allocate(setup->restart_count, sizeof *stepper->memories);
    if (prepare(stepper, program, error))
        return stepper;
    error_prefix(error, "--device cuda: ");
    cuda_stepper_destroy(stepper);
    return NULL;
}

void cuda_stepper_destroy(void *self) {
    CudaStepper *stepper = self;
    packet_free(&stepper->packet);
    gpu_close(stepper->gpu);
    free(stepper->memories);
    free(stepper);
}

bool cuda_stepper_load(void *self, Error *error) {
    CudaStepper *stepper = self;
    size_t bytes = stepper->setup.model->parameter_count * sizeof(float);
    for (size_t r = 0; r < stepper->setup.restart_count; r++) {
        const Restart *restart = &stepper->setup.restarts[r];
        const RestartMemory *memory = &stepper->memories[r];
        const Outcome *outcome = &restart->outcome;
        const double totals[TOTALS] = {outcome->loss, outcome->right, outcome->label_loss};
        gpu_upload(stepper->gpu, memory->parameters, restart->parameters, bytes);
        gpu_upload(stepper->gpu, memory->first_moments, restart->adam.first, bytes);
        gpu_upload(stepper->gpu, memory->second_moments, restart->adam.second, bytes);
        gpu_upload(stepper->gpu, memory->totals, totals, sizeof totals);
    }
    return gpu_check(stepper->gpu, error);
}

/* A row of each grid is a restart. The last block of `score` takes the batch's labels, and that of
 * `descend` the totals. */
static void launch(const CudaStepper *stepper, StepCall *call) {
    const Model *model = stepper->setup.model;
    size_t classifiers = model->spec->classifier_count, moves = call->move_count;
    size_t pieces = (model->parameter_count + DESCENT_WIDTH - 1) / DESCENT_WIDTH;
    gpu_launch(stepper->gpu, &stepper->classify, classifiers * call->net_blocks, moves, call);
    if (call->needs_means)
        gpu_launch(stepper->gpu, &stepper->find_means, classifiers, moves, call);
    gpu_launch(stepper->gpu, &stepper->score, call->sequence_count + 1, moves, call);
    gpu_launch(stepper->gpu, &stepper->learn, classifiers * call->net_blocks, moves, call);
    gpu_launch(stepper->gpu, &stepper->descend, pieces + 1, moves, call);
}

static void send_packet(CudaStepper *stepper) {
    Packet *packet = &stepper->packet;
    gpu_upload(stepper->gpu, packet->twin, packet->bytes, packet->used);
    for (size_t i = 0; i < packet->calls.count; i++)
        launch(stepper, &packet->calls.items[i]);
    packet->used = packet->calls.count = 0;
}

bool cuda_stepper_step(void *self, Batch batch, const Move *moves, size_t move_count,
                       Error *error) {
    CudaStepper *stepper = self;
    BatchMove *described;
    StepCall *call = packet_add(&stepper->packet, batch, move_count, &described);
    call->scales = stepper->scales;
    call->net_blocks = (uint32_t)smaller(call->net_blocks, stepper->net_blocks);
    for (size_t i = 0; i < move_count; i++) {
        Restart *restart = &stepper->setup.restarts[moves[i].restart];
        Objective objective = moves[i].objective;
        AdamStride stride = adam_advance(&restart->adam, moves[i].rate);
        described[i] = (BatchMove){
            .memory = stepper->memories[moves[i].restart],
            .objective = objective,
            .distortion = image_distortion(&stepper->setup.model->input, objective),
            .first_decay = restart->adam.beta1,
            .second_decay = restart->adam.beta2,
            .rate = stride.rate,
            .epsilon = stride.epsilon,
            .shrink = stride.shrink,
        };
        call->needs_means |=
            objective.balance > 0 || objective.self_training > 0 || objective.alignment > 0;
        restart->outcome.inputs += call->row_count;
    }
    if (packet_is_full(&stepper->packet))
        send_packet(stepper);
    return gpu_check(stepper->gpu, error);
}

bool cuda_stepper_collect(void *self, Error *error) {
    CudaStepper *stepper = self;
    size_t bytes = stepper->setup.model->parameter_count * sizeof(float);
    send_packet(stepper);
    for (size_t r = 0; r < stepper->setup.restart_count; r++) {
        Restart *restart = &stepper->setup.restarts[r];
        const RestartMemory *memory = &stepper->memories[r];
        double totals[TOTALS] = {0};
        gpu_download(stepper->gpu, restart->parameters, memory->parameters, bytes);
        gpu_download(stepper->gpu, restart->adam.first, memory->first_moments, bytes);
        gpu_download(stepper->gpu, restart->adam.second, memory->second_moments, bytes);
        gpu_download(stepper->gpu, totals, memory->totals, sizeof totals);
        restart->outcome = (Outcome){totals[0], totals[1], totals[2], restart->outcome.inputs};
    }
    return gpu_check(stepper->gpu, error);
}
