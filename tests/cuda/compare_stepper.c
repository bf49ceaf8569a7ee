/* Stands in for the runtime's ltlfc_trainer_main. It takes the same steps on the CPU and on the
 * GPU, over random data, and compares what they leave. It prints a digest of the GPU's bits.
 * Usage: TRAINER NET bytes|floats CHANNELS HEIGHT WIDTH SEQUENCES_IN_A_BATCH STAY */
#include "base/intern.h"
#include "data/automaton.h"
#include "nn/net.h"
#include "nn/plan.h"
#include "train/stepper.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { RESTARTS = 3, BATCHES = 2, LONGEST = 4, LABELS_IN_BATCH = 2, IMAGES = 500 };

/* Steps this short leave the gradients of the two devices comparable. */
static const float RATE = 1e-5f;

typedef struct {
    const ltlfc_spec *spec;
    Model model;
    Dataset data;
    VEC(uint32_t) known;
    char *values; /* of the images, each of which overlaps the next */
    size_t batch;
    Objective objectives[RESTARTS];
    Random random;
} Trial;

static void expect_success(bool ok, const Error *error) {
    if (ok)
        return;
    fprintf(stderr, "%s\n", error->message);
    exit(error->status);
}

static bool one_in(Trial *trial, uint32_t count) {
    return random_below(&trial->random, count) == 0;
}

static void draw_images(Trial *trial, Shape shape, bool floats) {
    Samples *images = &trial->data.images;
    *images = (Samples){shape, floats, allocate(IMAGES, sizeof *images->items), .count = IMAGES};
    size_t hop = shape_size(shape) * 2 / 3 + 1, count = IMAGES * hop + shape_size(shape);
    trial->values = allocate(count, sizeof(float));
    for (size_t i = 0; i < count; i++) {
        if (floats)
            ((float *)trial->values)[i] = (float)random_normal(&trial->random);
        else
            trial->values[i] = (char)random_bits(&trial->random);
    }
    for (size_t i = 0; i < IMAGES; i++)
        images->items[IMAGES - 1 - i] = trial->values + i * hop * (floats ? sizeof(float) : 1);
}

static void add_frame(Trial *trial, uint32_t stream, const uint32_t *values) {
    Dataset *data = &trial->data;
    uint32_t image = random_below(&trial->random, IMAGES);
    bool known = data->frames.count < LABELS_IN_BATCH || one_in(trial, 5);
    VEC_PUSH(data->frames, image);
    VEC_PUSH(trial->known, known ? (uint32_t)data->labels.count : NO_LABEL);
    if (known)
        VEC_PUSH(data->labels, (ImageLabel){image, trial->spec->streams[stream].classifier,
                                            stream_reading(trial->spec, stream, values)});
}

/* Its labels and marks are those of a random trace, so they are possible. */
static void add_sequence(Trial *trial, bool marked) {
    const ltlfc_spec *spec = trial->spec;
    const ltlfc_automaton *automaton = &spec->automaton;
    Dataset *data = &trial->data;
    uint32_t *values = allocate(automaton->variable_count, sizeof *values), state = 0;
    Sequence sequence = {.first = (uint32_t)data->frames.count,
                         .length = 1 + random_below(&trial->random, LONGEST),
                         .unlabelled = one_in(trial, 5)};
    for (uint32_t t = 0; t < sequence.length; t++) {
        for (uint32_t v = 0; v < automaton->variable_count; v++)
            values[v] = random_below(&trial->random, automaton->variables[v].size);
        state = automaton_step(automaton, state, values);
        for (uint32_t s = 0; s < spec->stream_count; s++)
            add_frame(trial, s, values);
        for (uint32_t g = 0; g < spec->given_count; g++)
            VEC_PUSH(data->givens, values[spec->givens[g].variable]);
        Mark mark = {one_in(trial, 3) ? automaton->accepting[state] : NO_LABEL, NO_LABEL};
        mark.state = one_in(trial, 3) ? state : NO_LABEL;
        if (marked)
            VEC_PUSH(data->marks, mark);
    }
    sequence.accepted = automaton->accepting[state];
    VEC_PUSH(data->sequences, sequence);
    free(values);
}

/* Between them they have every term, and go without each. The first is the widest. */
static void choose_objectives(Trial *trial, bool exact, float stay) {
    Objective all = {.augmentation = 0.8f,
                     .lighting = 0.2f,
                     .stay = stay,
                     .likelihood = 1,
                     .marks = exact ? 0.7f : 0,
                     .alignment = exact ? 1.5f : 0,
                     .sharpness = 0.3f,
                     .alignment_rarity = 0.5f,
                     .labels = 0.6f,
                     .balance = 2,
                     .self_training = 3,
                     .self_training_rarity = 0.5f};
    trial->objectives[0] = all;
    trial->objectives[1] = (Objective){.stay = stay, .likelihood = 1, .linear = true};
    trial->objectives[2] = all;
    trial->objectives[2].likelihood = trial->objectives[2].marks = 0;
    trial->objectives[2].lighting = 0;
}

/* Larger weights than usual make some readings confident enough for self-training. */
static void start_restarts(const Trial *trial, Restart *restarts) {
    size_t count = trial->model.parameter_count;
    Error error;
    for (size_t r = 0; r < RESTARTS; r++) {
        Random random = {r};
        restarts[r] = (Restart){.parameters = allocate(count, sizeof(float))};
        expect_success(adam_init(&restarts[r].adam, count, &error), &error);
        restarts[r].adam.epsilon =
            1e-4f; /* or a gradient of mere rounding would take a full step */
        restarts[r].adam.decay = 20 * (float)r;
        model_randomise(&trial->model, restarts[r].parameters, &random);
        for (size_t i = 0; i < count; i++)
            restarts[r].parameters[i] *= 2.5f;
    }
}

/* Each batch is an epoch. The second is smaller, and the first restart sits it out. */
static void take_steps(const Trial *trial, Device device, Restart *restarts) {
    static const uint32_t labels[LABELS_IN_BATCH] = {1, 0};
    Compute compute = {.threads = 1, .device = device};
    Error error;
    start_restarts(trial, restarts);
    expect_success(compute_begin(&compute, trial->spec, &error), &error);
    StepperSetup setup = {&trial->model,      &trial->data,    &compute,
                          trial->known.items, restarts,        RESTARTS,
                          trial->batch,       LABELS_IN_BATCH, trial->objectives[0]};
    void *stepper = stepper_for(&compute)->create(&setup, &error);
    expect_success(stepper, &error);
    uint32_t *order = allocate(BATCHES * trial->batch, sizeof *order);
    for (uint32_t i = 0; i < BATCHES * trial->batch; i++)
        order[i] = BATCHES * trial->batch - 1 - i;
    Move moves[RESTARTS];
    for (size_t r = 0; r < RESTARTS; r++)
        moves[r] = (Move){r, trial->objectives[r], RATE * (float)(r + 1)};
    for (size_t b = 0; b < BATCHES; b++) {
        Batch batch = {order + b * trial->batch, trial->batch - b, labels, LABELS_IN_BATCH - b, b};
        Batch few = {order, 1, NULL, 0, 7};
        expect_success(
            stepper_for(&compute)->load(stepper, &error) &&
                stepper_for(&compute)->step(stepper, batch, moves + b, RESTARTS - b, &error) &&
                stepper_for(&compute)->step(stepper, few, moves + 1, 1, &error) &&
                stepper_for(&compute)->collect(stepper, &error),
            &error);
    }
    free(order);
    stepper_for(&compute)->destroy(stepper);
    compute_end(&compute);
}

/* By their distance, which a few units that round to the other side of a ReLU hardly move. */
static void compare(const char *what, const float *ours, const float *theirs, const float *start,
                    size_t count, double tolerance) {
    double distance = 0, size = 0;
    for (size_t i = 0; i < count; i++) {
        distance += pow((double)ours[i] - theirs[i], 2);
        size += pow((double)theirs[i] - (start ? start[i] : 0), 2);
    }
    if (size > 0 && sqrt(distance) <= tolerance * sqrt(size))
        return;
    fprintf(stderr, "%s: the devices differ by %g in %g\n", what, sqrt(distance), sqrt(size));
    exit(1);
}

static void compare_totals(const char *what, double ours, double theirs) {
    if (fabs(ours - theirs) <= 1e-3 * fabs(theirs))
        return;
    fprintf(stderr, "%s is %.9g on the GPU, and %.9g on the CPU\n", what, ours, theirs);
    exit(1);
}

static void compare_restarts(const Model *model, const Restart *gpu, const Restart *cpu,
                             const Restart *start) {
    for (uint32_t c = 0; c < model->spec->classifier_count; c++) {
        const Net *net = model->nets[c];
        for (const Tensor *it = net->tensors; it < net->tensors + net->tensor_count; it++) {
            size_t at = model->offsets[c] + it->offset;
            compare(it->name, gpu->adam.first + at, cpu->adam.first + at, NULL, it->count, 3e-3);
        }
    }
    size_t count = model->parameter_count;
    compare("second moments", gpu->adam.second, cpu->adam.second, NULL, count, 3e-3);
    compare("parameters", gpu->parameters, cpu->parameters, start->parameters, count, 2e-2);
    compare_totals("steps", (double)gpu->adam.steps, (double)cpu->adam.steps);
    compare_totals("loss", gpu->outcome.loss, cpu->outcome.loss);
    compare_totals("right", gpu->outcome.right, cpu->outcome.right);
    compare_totals("label_loss", gpu->outcome.label_loss, cpu->outcome.label_loss);
    compare_totals("inputs", gpu->outcome.inputs, cpu->outcome.inputs);
}

static void prepare(Trial *trial, char **argv) {
    uint32_t numbers[4];
    for (int i = 0; i < 4; i++)
        numbers[i] = (uint32_t)strtoul(argv[3 + i], NULL, 10);
    Shape shape = {numbers[0], numbers[1], numbers[2]};
    bool floats = strcmp(argv[2], "floats") == 0;
    bool exact = strcmp(trial->spec->semantics, "exact") == 0;
    PixelScale *channels = allocate(shape.channels, sizeof *channels);
    for (uint32_t c = 0; c < shape.channels; c++)
        channels[c] = (PixelScale){0.1f * (float)(c % 4), 1 + 0.1f * (float)(c % 3)};
    Preprocessing input = {.shape = shape,
                           .format = {floats, {120, 0.015f}, floats ? channels : NULL}};
    Error error;
    expect_success(model_init(&trial->model, trial->spec, &input, argv[1], HEAD_AUTOMATON, &error),
                   &error);
    free(channels);
    trial->batch = numbers[3];
    draw_images(trial, shape, floats);
    for (size_t i = 0; i < BATCHES * trial->batch; i++)
        add_sequence(trial, exact);
    choose_objectives(trial, exact, strtof(argv[7], NULL));
}

int ltlfc_trainer_main(const ltlfc_spec *spec, int argc, char **argv) {
    if (argc != 8)
        return 2;
    Trial trial = {.spec = spec};
    Restart sides[3][RESTARTS];
    prepare(&trial, argv);
    take_steps(&trial, DEVICE_CUDA, sides[0]);
    take_steps(&trial, DEVICE_CPU, sides[1]);
    start_restarts(&trial, sides[2]);
    for (size_t r = 0; r < RESTARTS; r++) {
        compare_restarts(&trial.model, &sides[0][r], &sides[1][r], &sides[2][r]);
        printf("%08x", hash_words((uint32_t *)sides[0][r].adam.first, trial.model.parameter_count));
        for (size_t side = 0; side < COUNT_OF(sides); side++) {
            free(sides[side][r].parameters);
            adam_free(&sides[side][r].adam);
        }
    }
    model_free(&trial.model);
    dataset_free(&trial.data);
    free(trial.known.items);
    free(trial.values);
    return 0;
}
