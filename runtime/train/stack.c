#include "train/stack.h"

#include "base/compare.h"
#include "data/augment.h"
#include "data/jitter.h"

/* Of all threads together. The network keeps one piece's activations, and runs again for others. */
enum { MOST_KEPT_IMAGES = 4096, MOST_DISTORTED_BYTES = 16 << 20, LEAST_PIECE = 16 };

static bool distorts(Objective objective) {
    return objective.augmentation > 0 || objective.lighting > 0;
}

static size_t symbol_count(const Stack *stack) {
    return stack->model->spec->classifiers[stack->classifier].symbol_count;
}

bool stack_init(Stack *stack, const StepperSetup *setup, uint32_t classifier, size_t capacity,
                Error *error) {
    *stack =
        (Stack){.model = setup->model, .images = &setup->data->images, .classifier = classifier};
    size_t bytes = sample_bytes(stack->images), cells = capacity * symbol_count(stack);
    size_t kept = smaller(MOST_KEPT_IMAGES, MOST_DISTORTED_BYTES / bytes) / setup->compute->threads;
    stack->piece_size = kept < LEAST_PIECE ? LEAST_PIECE : kept / LEAST_PIECE * LEAST_PIECE;
    size_t piece = smaller(stack->piece_size, capacity);
    stack->inputs = allocate_large(capacity, sizeof *stack->inputs, "a batch", error);
    stack->entries = allocate_large(capacity, sizeof *stack->entries, "a batch", error);
    stack->probs = allocate_large(4 * cells, sizeof(float), "a batch", error);
    stack->shown = allocate_large(piece, sizeof *stack->shown, "a batch", error);
    stack->numbers = allocate_large(piece, sizeof *stack->numbers, "a batch", error);
    stack->distorted = allocate_large(distorts(setup->widest) ? piece : 0, bytes, "a batch", error);
    if (!stack->inputs || !stack->entries || !stack->probs || !stack->shown || !stack->numbers ||
        !stack->distorted)
        return false;
    stack->grads = stack->probs + cells;
    stack->clean = stack->grads + cells;
    stack->tempered = stack->clean + cells;
    stack->workspace = net_workspace_new(stack->model->nets[classifier], piece, error);
    return stack->workspace != NULL;
}

void stack_free(Stack *stack) {
    if (stack->workspace)
        net_workspace_free(stack->workspace);
    free(stack->inputs);
    free(stack->entries);
    free(stack->probs);
    free(stack->shown);
    free(stack->numbers);
    free(stack->distorted);
}

uint32_t stack_push(Stack *stack, uint32_t image, Entry entry) {
    stack->inputs[stack->count] = stack->images->items[image];
    stack->entries[stack->count] = entry;
    return (uint32_t)stack->count++;
}

static void jitter_signal(const Preprocessing *input, const float *source, float strength,
                          Random *random, float *target) {
    size_t channels = input->shape.channels;
    uint32_t width = input->shape.width;
    float pace = jitter_draw_pace(random, strength);
    for (uint32_t x = 0; x < width; x++) {
        const float *sample = source + jitter_source(pace, x, width) * channels;
        for (size_t c = 0; c < channels; c++)
            target[x * channels + c] = sample[c];
    }
    for (size_t c = 0; c < channels; c++) {
        PixelScale standard = input->format.channels[c];
        Jitter jitter = jitter_draw(random, strength, standard.mean, standard.scale);
        for (size_t i = c; i < width * channels; i += channels)
            target[i] = target[i] * jitter.gain + jitter.offset;
    }
}

static void distort(const Preprocessing *input, const void *source, Objective objective,
                    Random *random, void *target) {
    if (!is_image(input->shape, input->format.floats))
        jitter_signal(input, source, objective.augmentation, random, target);
    else if (input->format.floats)
        augment_floats(source, input->shape, image_distortion(input, objective), random, target);
    else
        augment_image(source, input->shape, image_distortion(input, objective), random, target);
}

Augmentation image_distortion(const Preprocessing *input, Objective objective) {
    Augmentation usual = DEFAULT_AUGMENTATION;
    float strength = objective.augmentation;
    return (Augmentation){strength * usual.rotation,
                          strength * usual.scale,
                          strength * usual.shear,
                          strength * usual.shift,
                          objective.lighting,
                          input->format.floats ? 0 : UINT8_MAX,
                          usual.rigid};
}

/* The same piece gets the same distortions and dropout every time in a step. */
static void run_piece(Stack *stack, const StackPass *pass, size_t first, float *logits) {
    const Model *model = stack->model;
    NetBatch batch = {.inputs = stack->inputs + first,
                      .count = smaller(stack->piece_size, stack->count - first),
                      .format = model->input.format,
                      .training = true,
                      .seed = pass->seed,
                      .numbers = stack->numbers};
    for (size_t i = 0; i < batch.count; i++)
        stack->numbers[i] = stack->entries[first + i].number;
    for (size_t i = 0; i < batch.count && distorts(pass->objective); i++) {
        Random random = random_seeded(pass->seed, stack->numbers[i]);
        char *target = stack->distorted + i * sample_bytes(stack->images);
        distort(&model->input, stack->inputs[first + i], pass->objective, &random, target);
        stack->shown[i] = target;
        batch.inputs = stack->shown;
    }
    net_run(stack->workspace, pass->parameters + model->offsets[stack->classifier], batch, logits);
}

void stack_read_clean(Stack *stack, const StackPass *pass) {
    const Model *model = stack->model;
    NetBatch batch = {
        .inputs = stack->inputs, .count = stack->frame_count, .format = model->input.format};
    net_run(stack->workspace, pass->parameters + model->offsets[stack->classifier], batch,
            stack->clean);
    classifier_activate(&model->spec->classifiers[stack->classifier], stack->clean, batch.count);
}

void stack_forward(Stack *stack, const StackPass *pass) {
    for (size_t first = 0; first < stack->count; first += stack->piece_size)
        run_piece(stack, pass, first, stack->probs + first * symbol_count(stack));
    classifier_activate(&stack->model->spec->classifiers[stack->classifier], stack->probs,
                        stack->count);
}

/* The last piece is still in the workspace, so it goes first. */
void stack_backward(Stack *stack, const StackPass *pass, float *gradient) {
    size_t pieces = (stack->count + stack->piece_size - 1) / stack->piece_size;
    for (size_t piece = pieces; piece-- > 0;) {
        size_t first = piece * stack->piece_size;
        if (piece + 1 < pieces)
            run_piece(stack, pass, first, stack->tempered);
        net_backward(stack->workspace, stack->grads + first * symbol_count(stack),
                     gradient + stack->model->offsets[stack->classifier]);
    }
}
