#include "train/step.h"

#include "data/augment.h"
#include "nn/activation.h"
#include "nn/optimiser.h"
#include "train/head.h"
#include "train/terms.h"

#include <math.h>
#include <string.h>

/* Whose activations all the shares keep for the backward pass, which computes the rest again. */
enum { MOST_KEPT_IMAGES = 4096 };

/* One share's images for one classifier: its frames, and then its labelled images. */
typedef struct {
    NetWorkspace *workspace;
    size_t frame_count, count;
    const uint8_t **images;
    uint8_t *distorted;
    float *clean;           /* [frame][symbol]: predictions before the distortion */
    float *sums, *means;    /* [2][symbol]: over the share's frames and the batch's; then clean */
    size_t frames_in_batch; /* of all shares */
} Stack;

typedef struct {
    Stack *stacks;
    float **probs, **grads; /* for each classifier, [image][symbol] */
    Sequence *sequences;
    uint32_t *rows; /* for each frame, its place in its stack */
    size_t sequence_count;
    const ImageLabel *labels;
    size_t label_count;
    Head head;
    float *gradient;
    Outcome outcome;
} Share;

struct Stepper {
    const Model *model;
    const Dataset *data;
    ThreadPool *pool;
    size_t share_count;
    Share **shares;
    VEC(void *) blocks;
    Error *error; /* while allocating; NULL once that has failed */
    /* The step in hand. */
    const float *parameters;
    Batch batch;
    Objective objective;
};

/* Blocks have cache lines of their own, so threads never write to the same one. */
static void *take(Stepper *stepper, size_t count, size_t size) {
    void *block = stepper->error ? allocate_large(count, size, "a batch", stepper->error) : NULL;
    if (block)
        VEC_PUSH(stepper->blocks, block);
    else
        stepper->error = NULL;
    return block;
}

/* The most steps in a share: its part of the largest batch, and a sequence that straddles. */
static size_t most_steps(const Stepper *stepper, size_t batch) {
    size_t longest = dataset_longest(stepper->data);
    size_t all = stepper->data->frames.count / stepper->model->spec->stream_count;
    size_t in_batch = batch * longest < all ? batch * longest : all;
    return in_batch / stepper->share_count + (stepper->share_count > 1 ? longest : 0);
}

static bool init_stack(Stepper *stepper, Share *share, uint32_t c, size_t steps, size_t labels,
                       bool augmented) {
    const Model *model = stepper->model;
    size_t images = labels, symbols = model->spec->classifiers[c].symbol_count;
    for (uint32_t s = 0; s < model->spec->stream_count; s++)
        images += model->spec->streams[s].classifier == c ? steps : 0;
    Stack *stack = &share->stacks[c];
    stack->images = take(stepper, images, sizeof *stack->images);
    stack->distorted = take(stepper, augmented ? images : 0, shape_size(model->shape));
    stack->clean = take(stepper, images * symbols, sizeof(float));
    stack->sums = take(stepper, 2 * symbols, sizeof(float));
    stack->means = take(stepper, 2 * symbols, sizeof(float));
    share->probs[c] = take(stepper, images * symbols, sizeof(float));
    share->grads[c] = take(stepper, images * symbols, sizeof(float));
    size_t kept = MOST_KEPT_IMAGES / stepper->share_count;
    if (stepper->error)
        stack->workspace =
            net_workspace_new(model->nets[c], images < kept ? images : kept, stepper->error);
    return stack->workspace != NULL;
}

static bool init_share(Stepper *stepper, Share *share, const Compute *compute, Batch largest,
                       bool augmented) {
    const ltlfc_spec *spec = stepper->model->spec;
    size_t steps = most_steps(stepper, largest.sequence_count);
    share->probs = take(stepper, spec->classifier_count, sizeof *share->probs);
    share->grads = take(stepper, spec->classifier_count, sizeof *share->grads);
    share->sequences = take(stepper, largest.sequence_count, sizeof *share->sequences);
    share->rows = take(stepper, steps * spec->stream_count, sizeof *share->rows);
    share->gradient = take(stepper, stepper->model->parameter_count, sizeof(float));
    share->stacks = take(stepper, spec->classifier_count, sizeof *share->stacks);
    bool ok = share->stacks != NULL;
    for (uint32_t c = 0; ok && c < spec->classifier_count; c++)
        ok = init_stack(stepper, share, c, steps, largest.label_count, augmented);
    return ok &&
           head_init(&share->head, stepper->model, &compute->engine, stepper->data, stepper->error);
}

Stepper *stepper_new(const Model *model, const Dataset *data, const Compute *compute, Batch largest,
                     bool augmented, Error *error) {
    Stepper *stepper = allocate(1, sizeof *stepper);
    *stepper = (Stepper){.model = model,
                         .data = data,
                         .pool = compute->pool,
                         .share_count = compute->threads,
                         .shares = allocate(compute->threads, sizeof *stepper->shares),
                         .error = error};
    for (size_t i = 0; i < stepper->share_count; i++) {
        Share *share = stepper->shares[i] = take(stepper, 1, sizeof *share);
        if (!share || !init_share(stepper, share, compute, largest, augmented)) {
            stepper_free(stepper);
            return NULL;
        }
    }
    return stepper;
}

void stepper_free(Stepper *stepper) {
    if (!stepper)
        return;
    for (size_t i = 0; i < stepper->share_count && stepper->shares[i]; i++) {
        Share *share = stepper->shares[i];
        for (uint32_t c = 0; share->stacks && c < stepper->model->spec->classifier_count; c++)
            if (share->stacks[c].workspace)
                net_workspace_free(share->stacks[c].workspace);
        head_free(&share->head);
    }
    for (size_t i = 0; i < stepper->blocks.count; i++)
        free(stepper->blocks.items[i]);
    free(stepper->blocks.items);
    free(stepper->shares);
    free(stepper);
}

static uint32_t stack_image(Stack *stack, const Dataset *data, uint32_t image) {
    stack->images[stack->count] = data->images.items[image];
    return (uint32_t)stack->count++;
}

/* The batch's steps are cut into equal parts, and a sequence goes with its middle. */
static void gather_sequences(const Stepper *stepper, size_t index, Share *share) {
    const ltlfc_spec *spec = stepper->model->spec;
    const Dataset *data = stepper->data;
    const Batch *batch = &stepper->batch;
    size_t total = 0, before = 0;
    for (size_t i = 0; i < batch->sequence_count; i++)
        total += data->sequences.items[batch->sequences[i]].length;
    uint32_t frames = 0;
    share->sequence_count = 0;
    for (size_t i = 0; i < batch->sequence_count; i++) {
        Sequence sequence = data->sequences.items[batch->sequences[i]];
        size_t middle = (before + sequence.length / 2) * stepper->share_count;
        before += sequence.length;
        if (middle < index * total || middle >= (index + 1) * total)
            continue;
        const uint32_t *image = data->frames.items + sequence.first;
        sequence.first = frames;
        share->sequences[share->sequence_count++] = sequence;
        for (uint32_t t = 0; t < sequence.length; t++)
            for (uint32_t s = 0; s < spec->stream_count; s++)
                share->rows[frames++] =
                    stack_image(&share->stacks[spec->streams[s].classifier], data, *image++);
    }
}

static void gather(const Stepper *stepper, size_t index, Share *share) {
    uint32_t classifiers = stepper->model->spec->classifier_count;
    for (uint32_t c = 0; c < classifiers; c++)
        share->stacks[c].count = 0;
    gather_sequences(stepper, index, share);
    for (uint32_t c = 0; c < classifiers; c++)
        share->stacks[c].frame_count = share->stacks[c].count;
    size_t first = stepper->batch.label_count * index / stepper->share_count;
    share->label_count = stepper->batch.label_count * (index + 1) / stepper->share_count - first;
    share->labels = share->label_count ? stepper->batch.labels + first : NULL;
    for (size_t i = 0; i < share->label_count; i++)
        stack_image(&share->stacks[share->labels[i].classifier], stepper->data,
                    share->labels[i].image);
}

static void distort(const Stepper *stepper, Stack *stack, Random *random) {
    float strength = stepper->objective.augmentation;
    Augmentation usual = DEFAULT_AUGMENTATION;
    Augmentation limits = {strength * usual.rotation,
                           strength * usual.scale,
                           strength * usual.shear,
                           strength * usual.shift,
                           0,
                           0};
    for (size_t i = 0; i < stack->count; i++) {
        uint8_t *target = stack->distorted + i * shape_size(stepper->model->shape);
        augment_image(stack->images[i], stepper->model->shape, limits, random, target);
        stack->images[i] = target;
    }
}

/* Classifies the stack's first `count` images, and sums the predictions on its frames. */
static void classify(const Stepper *stepper, uint32_t c, const Stack *stack, size_t count,
                     float *probs, float *sums) {
    const Model *model = stepper->model;
    size_t symbols = model->spec->classifiers[c].symbol_count;
    net_forward(stack->workspace, stepper->parameters + model->offsets[c], stack->images, count,
                model->pixels, probs);
    classifier_activate(&model->spec->classifiers[c], probs, count);
    for (size_t k = 0; k < symbols; k++) {
        float sum = 0;
        for (size_t row = 0; row < stack->frame_count; row++)
            sum += probs[row * symbols + k];
        sums[k] = sum;
    }
}

static void forward_share(void *context, size_t index) {
    const Stepper *stepper = context;
    const ltlfc_spec *spec = stepper->model->spec;
    Share *share = stepper->shares[index];
    Random random = random_seeded(stepper->batch.seed, index);
    gather(stepper, index, share);
    for (uint32_t c = 0; c < spec->classifier_count; c++) {
        Stack *stack = &share->stacks[c];
        if (stepper->objective.self_training > 0)
            classify(stepper, c, stack, stack->frame_count, stack->clean,
                     stack->sums + spec->classifiers[c].symbol_count);
        if (stepper->objective.augmentation > 0)
            distort(stepper, stack, &random);
        classify(stepper, c, stack, stack->count, share->probs[c], stack->sums);
    }
}

static void judge_sequences(const Stepper *stepper, Share *share, HeadBatch batch) {
    Head *head = &share->head;
    head_forward(head, stepper->parameters, batch, share->probs);
    float weight = 1 / (float)stepper->batch.sequence_count;
    for (size_t i = 0; i < batch.count; i++) {
        size_t label = 2 * i + batch.sequences[i].accepted;
        float log_prob = head->log_probs[label];
        float slope = stepper->objective.linear ? expf(log_prob) : 1;
        share->outcome.loss += stepper->objective.linear ? 1 - slope : -log_prob;
        share->outcome.right += log_prob > head->log_probs[label ^ 1];
        head->grad_log_probs[label] = -weight * slope;
        head->grad_log_probs[label ^ 1] = 0;
    }
    head_backward(head, stepper->parameters, share->grads, share->gradient);
}

/* Every share adds up the same sums in the same order, so all find the same means. */
static void find_means(const Stepper *stepper, uint32_t c, Stack *stack) {
    stack->frames_in_batch = 0;
    for (size_t i = 0; i < stepper->share_count; i++)
        stack->frames_in_batch += stepper->shares[i]->stacks[c].frame_count;
    for (size_t k = 0; k < 2 * (size_t)stepper->model->spec->classifiers[c].symbol_count; k++) {
        float sum = 0;
        for (size_t i = 0; i < stepper->share_count; i++)
            sum += stepper->shares[i]->stacks[c].sums[k];
        stack->means[k] = sum / (float)stack->frames_in_batch;
    }
}

static bool needs_means(Objective objective) {
    return objective.balance > 0 || objective.self_training > 0;
}

static void backward_stack(const Stepper *stepper, Share *share, uint32_t c) {
    const ltlfc_classifier *classifier = &stepper->model->spec->classifiers[c];
    Objective objective = stepper->objective;
    Stack *stack = &share->stacks[c];
    size_t symbols = classifier->symbol_count, rows = stack->frame_count;
    float *probs = share->probs[c], *grads = share->grads[c];
    if (needs_means(objective))
        find_means(stepper, c, stack);
    if (objective.balance > 0)
        add_balance(classifier, stack->means, objective.balance / (float)stack->frames_in_batch,
                    rows, grads);
    (classifier->exclusive ? softmax_backward : sigmoid_backward)(probs, grads, rows, symbols,
                                                                  grads);
    if (objective.self_training > 0)
        add_self_training(classifier, stack->clean, stack->means + symbols, objective.alignment,
                          probs, objective.self_training / (float)stack->frames_in_batch, rows,
                          grads);
    memset(grads + rows * symbols, 0, (stack->count - rows) * symbols * sizeof *grads);
    for (size_t i = 0; i < share->label_count; i++) {
        if (share->labels[i].classifier != c)
            continue;
        float weight = 1 / (float)stepper->batch.label_count;
        size_t at = rows++ * symbols;
        share->outcome.label_loss +=
            weight *
            add_cross_entropy(classifier, probs + at, share->labels[i].reading, weight, grads + at);
    }
    net_backward(stack->workspace, grads, share->gradient + stepper->model->offsets[c]);
    share->outcome.images += stack->count;
}

static void backward_share(void *context, size_t index) {
    const Stepper *stepper = context;
    Share *share = stepper->shares[index];
    share->outcome = (Outcome){0};
    for (size_t first = 0; first < share->sequence_count; first += HEAD_BATCH) {
        size_t left = share->sequence_count - first, count = left < HEAD_BATCH ? left : HEAD_BATCH;
        judge_sequences(stepper, share, (HeadBatch){share->sequences + first, count, share->rows});
    }
    for (uint32_t c = 0; c < stepper->model->spec->classifier_count; c++)
        backward_stack(stepper, share, c);
}

static void whole_share(void *context, size_t index) {
    forward_share(context, index);
    backward_share(context, index);
}

Outcome stepper_run(Stepper *stepper, const float *parameters, Batch batch, Objective objective,
                    float *gradient) {
    stepper->parameters = parameters;
    stepper->batch = batch;
    stepper->objective = objective;
    if (needs_means(objective)) {
        thread_pool_run(stepper->pool, forward_share, stepper);
        thread_pool_run(stepper->pool, backward_share, stepper);
    } else {
        thread_pool_run(stepper->pool, whole_share, stepper);
    }
    Outcome total = {0};
    memset(gradient, 0, stepper->model->parameter_count * sizeof *gradient);
    for (size_t i = 0; i < stepper->share_count; i++) {
        const Share *share = stepper->shares[i];
        gradient_collect(gradient, share->gradient, stepper->model->parameter_count);
        total.loss += share->outcome.loss;
        total.label_loss += share->outcome.label_loss;
        total.right += share->outcome.right;
        total.images += share->outcome.images;
    }
    return total;
}
