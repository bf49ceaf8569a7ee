/* Each thread takes a share of the sequences all the way through the networks, the head and back.
 */
#include "nn/activation.h"
#include "train/head.h"
#include "train/stack.h"

#include <string.h>

/* For one classifier, by symbol. */
typedef struct {
    float *sums, *clean_sums; /* over the share's frames */
    float *slopes, *boosts;   /* of the term in hand */
} Tally;

typedef struct {
    Stack *stacks; /* by classifier, as are the next four */
    Tally *tallies;
    float **probs, **grads, **tempered; /* the stacks' */
    Strand *strands;
    size_t strand_count;
    uint32_t *rows; /* for each frame, its place in its stack */
    Head head;
    float *gradient;
    Outcome outcome;
    Arena arena;
} Share;

/* What the means of the batch in hand divide by. */
typedef struct {
    size_t steps, marks, labels;
    size_t *frames; /* by classifier */
} Counts;

typedef struct {
    StepperSetup setup;
    size_t share_count;
    Share **shares; /* each on cache lines of its own */
    float *gradient;
    Batch batch;
    Counts counts;
    StackPass pass;
} CpuStepper;

/* The most steps in a share: its part of the largest batch, and a sequence that straddles. */
static size_t most_steps(const CpuStepper *stepper) {
    const StepperSetup *setup = &stepper->setup;
    size_t longest = dataset_longest(setup->data), in_batch = setup->most_sequences * longest;
    size_t all = setup->data->frames.count / setup->model->spec->stream_count;
    return (in_batch < all ? in_batch : all) / stepper->share_count +
           (stepper->share_count > 1 ? longest : 0);
}

static bool init_head(const StepperSetup *setup, Head *head, Error *error) {
    HeadSetup wanted = {.model = setup->model,
                        .engine = &setup->compute->engine,
                        .data = setup->data,
                        .most_sequences = setup->most_sequences,
                        .stay = setup->widest.stay,
                        .asks[LTLFC_POSTERIOR] = setup->widest.alignment > 0};
    for (size_t i = 0; i < setup->data->marks.count && setup->widest.marks > 0; i++) {
        wanted.asks[LTLFC_PREFIXES] |= setup->data->marks.items[i].verdict != NO_LABEL;
        wanted.asks[LTLFC_STATES] |= setup->data->marks.items[i].state != NO_LABEL;
    }
    return head_init(head, wanted, error);
}

static bool init_classifier(const CpuStepper *stepper, Share *share, uint32_t c, Error *error) {
    const ltlfc_spec *spec = stepper->setup.model->spec;
    size_t capacity = stepper->setup.most_labels, symbols = spec->classifiers[c].symbol_count;
    for (uint32_t s = 0; s < spec->stream_count; s++)
        capacity += spec->streams[s].classifier == c ? most_steps(stepper) : 0;
    float *tally = arena_allocate(&share->arena, 4 * symbols, sizeof *tally);
    share->tallies[c] = (Tally){tally, tally + symbols, tally + 2 * symbols, tally + 3 * symbols};
    Stack *stack = &share->stacks[c];
    bool ok = stack_init(stack, &stepper->setup, c, capacity, error);
    share->probs[c] = stack->probs;
    share->grads[c] = stack->grads;
    share->tempered[c] = stack->tempered;
    return ok;
}

static bool init_share(const CpuStepper *stepper, Share *share, Error *error) {
    const StepperSetup *setup = &stepper->setup;
    const ltlfc_spec *spec = setup->model->spec;
    size_t classifiers = spec->classifier_count;
    share->stacks = arena_allocate(&share->arena, classifiers, sizeof *share->stacks);
    share->tallies = arena_allocate(&share->arena, classifiers, sizeof *share->tallies);
    share->probs = arena_allocate(&share->arena, 3 * classifiers, sizeof *share->probs);
    share->grads = share->probs + classifiers;
    share->tempered = share->grads + classifiers;
    share->strands = arena_allocate(&share->arena, setup->most_sequences, sizeof *share->strands);
    share->rows = allocate_large(most_steps(stepper) * spec->stream_count, sizeof *share->rows,
                                 "a batch", error);
    share->gradient =
        allocate_large(setup->model->parameter_count, sizeof(float), "the gradient", error);
    bool ok = share->rows && share->gradient;
    for (uint32_t c = 0; ok && c < classifiers; c++)
        ok = init_classifier(stepper, share, c, error);
    return ok && init_head(setup, &share->head, error);
}

static void destroy(void *self) {
    CpuStepper *stepper = self;
    for (size_t i = 0; i < stepper->share_count && stepper->shares[i]; i++) {
        Share *share = stepper->shares[i];
        for (uint32_t c = 0; c < stepper->setup.model->spec->classifier_count; c++)
            stack_free(&share->stacks[c]);
        head_free(&share->head);
        free(share->rows);
        free(share->gradient);
        arena_free(&share->arena);
        free(share);
    }
    free(stepper->shares);
    free(stepper->gradient);
    free(stepper->counts.frames);
    free(stepper);
}

static void *create(const StepperSetup *setup, Error *error) {
    const Model *model = setup->model;
    CpuStepper *stepper = allocate(1, sizeof *stepper);
    *stepper = (CpuStepper){
        .setup = *setup,
        .share_count = setup->compute->threads,
        .shares = allocate(setup->compute->threads, sizeof(Share *)),
        .gradient = allocate_large(model->parameter_count, sizeof(float), "the gradient", error),
        .counts.frames = allocate(model->spec->classifier_count, sizeof(size_t))};
    bool ok = stepper->gradient != NULL;
    for (size_t i = 0; ok && i < stepper->share_count; i++) {
        stepper->shares[i] = allocate_large(1, sizeof(Share), "a batch", error);
        ok = stepper->shares[i] && init_share(stepper, stepper->shares[i], error);
    }
    if (ok)
        return stepper;
    destroy(stepper);
    return NULL;
}

static void count_batch(CpuStepper *stepper) {
    const StepperSetup *setup = &stepper->setup;
    const ltlfc_spec *spec = setup->model->spec;
    Counts *counts = &stepper->counts;
    *counts = (Counts){.labels = stepper->batch.label_count, .frames = counts->frames};
    for (size_t i = 0; i < stepper->batch.sequence_count; i++) {
        Sequence sequence = setup->data->sequences.items[stepper->batch.sequences[i]];
        counts->steps += sequence.length;
        for (size_t f = 0; setup->known && f < (size_t)sequence.length * spec->stream_count; f++)
            counts->labels += setup->known[sequence.first + f] != NO_LABEL;
        for (size_t t = 0; setup->data->marks.count > 0 && t < sequence.length; t++) {
            Mark mark = setup->data->marks.items[sequence.first / spec->stream_count + t];
            counts->marks += (mark.verdict != NO_LABEL) + (mark.state != NO_LABEL);
        }
    }
    memset(counts->frames, 0, spec->classifier_count * sizeof *counts->frames);
    for (uint32_t s = 0; s < spec->stream_count; s++)
        counts->frames[spec->streams[s].classifier] += counts->steps;
}

/* The batch's steps are cut into equal parts, and a sequence goes with its middle. */
static void gather_sequences(const CpuStepper *stepper, size_t index, Share *share) {
    const StepperSetup *setup = &stepper->setup;
    const ltlfc_spec *spec = setup->model->spec;
    size_t total = stepper->counts.steps, before = 0;
    uint32_t *rows = share->rows;
    share->strand_count = 0;
    for (size_t i = 0; i < stepper->batch.sequence_count; i++) {
        Sequence sequence = setup->data->sequences.items[stepper->batch.sequences[i]];
        size_t middle = (before + sequence.length / 2) * stepper->share_count;
        uint32_t number = (uint32_t)before * spec->stream_count, frame = sequence.first;
        before += sequence.length;
        if (middle < index * total || middle >= (index + 1) * total)
            continue;
        share->strands[share->strand_count++] = (Strand){sequence, rows};
        for (uint32_t t = 0; t < sequence.length; t++) {
            for (uint32_t s = 0; s < spec->stream_count; s++, frame++) {
                Entry entry = {number++, setup->known ? setup->known[frame] : NO_LABEL};
                *rows++ = stack_push(&share->stacks[spec->streams[s].classifier],
                                     setup->data->frames.items[frame], entry);
            }
        }
    }
}

static void gather(const CpuStepper *stepper, size_t index, Share *share) {
    const ltlfc_spec *spec = stepper->setup.model->spec;
    for (uint32_t c = 0; c < spec->classifier_count; c++)
        share->stacks[c].count = 0;
    gather_sequences(stepper, index, share);
    for (uint32_t c = 0; c < spec->classifier_count; c++)
        share->stacks[c].frame_count = share->stacks[c].count;
    const Batch *batch = &stepper->batch;
    size_t end = batch->label_count * (index + 1) / stepper->share_count;
    for (size_t i = batch->label_count * index / stepper->share_count; i < end; i++) {
        ImageLabel label = stepper->setup.data->labels.items[batch->labels[i]];
        Entry entry = {(uint32_t)(stepper->counts.steps * spec->stream_count + i),
                       batch->labels[i]};
        stack_push(&share->stacks[label.classifier], label.image, entry);
    }
}

static void sum_rows(const float *table, size_t rows, size_t symbols, float *sums) {
    for (size_t k = 0; k < symbols; k++) {
        float sum = 0;
        for (size_t row = 0; row < rows; row++)
            sum += table[row * symbols + k];
        sums[k] = sum;
    }
}

static void forward_share(void *context, size_t index) {
    const CpuStepper *stepper = context;
    const ltlfc_spec *spec = stepper->setup.model->spec;
    Share *share = stepper->shares[index];
    gather(stepper, index, share);
    for (uint32_t c = 0; c < spec->classifier_count; c++) {
        Stack *stack = &share->stacks[c];
        size_t symbols = spec->classifiers[c].symbol_count;
        if (stepper->pass.objective.self_training > 0) {
            stack_read_clean(stack, &stepper->pass);
            sum_rows(stack->clean, stack->frame_count, symbols, share->tallies[c].clean_sums);
        }
        stack_forward(stack, &stepper->pass);
        sum_rows(stack->probs, stack->frame_count, symbols, share->tallies[c].sums);
    }
}

/* Every share adds up the same sums in the same order, so all find the same mean. */
static float batch_mean(const CpuStepper *stepper, uint32_t c, size_t symbol, bool clean) {
    float sum = 0;
    for (size_t i = 0; i < stepper->share_count; i++) {
        const Tally *tally = &stepper->shares[i]->tallies[c];
        sum += (clean ? tally->clean_sums : tally->sums)[symbol];
    }
    return sum / (float)stepper->counts.frames[c];
}

static const float *find_boosts(const CpuStepper *stepper, Share *share, uint32_t c, bool clean,
                                float rarity) {
    const ltlfc_classifier *classifier = &stepper->setup.model->spec->classifiers[c];
    float *boosts = share->tallies[c].boosts;
    for (size_t k = 0; k < classifier->symbol_count; k++)
        boosts[k] = term_boost(classifier->exclusive, batch_mean(stepper, c, k, clean), rarity);
    return boosts;
}

static void temper(const CpuStepper *stepper, Share *share, uint32_t c) {
    const ltlfc_classifier *classifier = &stepper->setup.model->spec->classifiers[c];
    const Objective *objective = &stepper->pass.objective;
    const float *boosts = find_boosts(stepper, share, c, false, objective->alignment_rarity);
    const Stack *stack = &share->stacks[c];
    uint32_t symbols = classifier->symbol_count;
    for (size_t row = 0; row < stack->frame_count; row++) {
        uint32_t label = stack->entries[row].label;
        float *tempered = stack->tempered + row * symbols;
        if (label == NO_LABEL)
            term_temper(classifier->exclusive, symbols, stack->probs + row * symbols, boosts,
                        objective->sharpness, tempered);
        else
            term_temper_known(classifier->exclusive, symbols,
                              stepper->setup.data->labels.items[label].reading, tempered);
    }
}

static void add_likelihood(const CpuStepper *stepper, Share *share) {
    const Objective *objective = &stepper->pass.objective;
    Head *head = &share->head;
    head_judge(head, stepper->pass.parameters);
    float weight = objective->likelihood / (float)stepper->batch.sequence_count;
    for (size_t i = 0; i < head->count; i++) {
        size_t label = 2 * i + head->outcomes[i];
        head->grad_log_probs[label] = head->grad_log_probs[label ^ 1] = 0;
        if (head->strands[i].sequence.unlabelled)
            continue;
        float log_prob = head->log_probs[label], slope = objective->linear ? expf(log_prob) : 1;
        share->outcome.loss += objective->linear ? 1 - slope : -log_prob;
        share->outcome.right += log_prob > head->log_probs[label ^ 1];
        head->grad_log_probs[label] = -weight * slope;
    }
    if (weight > 0)
        head_judge_gradient(head, stepper->pass.parameters, share->gradient);
    else
        memset(head->grad_probs, 0,
               head->count * head->steps * head->setup.model->spec->automaton.width *
                   sizeof(float));
}

/* The terms that pass through the head. */
static void judge_sequences(const CpuStepper *stepper, Share *share, size_t first, size_t count) {
    const Objective *objective = &stepper->pass.objective;
    float marks = (float)stepper->counts.marks;
    head_load(&share->head, share->strands + first, count, share->probs);
    add_likelihood(stepper, share);
    if (objective->marks > 0 && marks > 0)
        share->outcome.label_loss += head_add_marks(&share->head, objective->marks / marks) / marks;
    if (objective->alignment > 0)
        head_add_alignment(&share->head, share->tempered,
                           objective->alignment / (float)stepper->counts.steps);
    head_unload(&share->head, share->probs, share->grads);
}

static void add_balance(const CpuStepper *stepper, Share *share, uint32_t c) {
    const ltlfc_classifier *classifier = &stepper->setup.model->spec->classifiers[c];
    uint32_t symbols = classifier->symbol_count;
    float weight = stepper->pass.objective.balance / (float)stepper->counts.frames[c];
    float *slopes = share->tallies[c].slopes, *grads = share->grads[c];
    for (size_t k = 0; k < symbols; k++)
        slopes[k] =
            weight * term_balance(classifier->exclusive, symbols, batch_mean(stepper, c, k, false));
    for (size_t row = 0; row < share->stacks[c].frame_count; row++)
        for (size_t k = 0; k < symbols; k++)
            grads[row * symbols + k] += slopes[k];
}

static void add_self_training(const CpuStepper *stepper, Share *share, uint32_t c) {
    const ltlfc_classifier *classifier = &stepper->setup.model->spec->classifiers[c];
    const Objective *objective = &stepper->pass.objective;
    const float *boosts = find_boosts(stepper, share, c, true, objective->self_training_rarity);
    const Stack *stack = &share->stacks[c];
    uint32_t symbols = classifier->symbol_count;
    float weight = objective->self_training / (float)stepper->counts.frames[c];
    for (size_t at = 0; at < stack->frame_count * symbols; at += symbols)
        term_self_training(classifier->exclusive, symbols, stack->clean + at, boosts,
                           stack->probs + at, weight, stack->grads + at);
}

static void apply_labels(const CpuStepper *stepper, Share *share, uint32_t c) {
    const ltlfc_classifier *classifier = &stepper->setup.model->spec->classifiers[c];
    const Stack *stack = &share->stacks[c];
    uint32_t symbols = classifier->symbol_count;
    float count = (float)stepper->counts.labels, weight = stepper->pass.objective.labels / count;
    for (size_t row = 0; row < stack->count; row++) {
        if (stack->entries[row].label == NO_LABEL)
            continue;
        Reading reading = stepper->setup.data->labels.items[stack->entries[row].label].reading;
        share->outcome.label_loss +=
            term_cross_entropy(classifier->exclusive, symbols, stack->probs + row * symbols,
                               reading, weight, stack->grads + row * symbols) /
            count;
    }
}

/* The terms of single rows, and the way back through the network. */
static void backward_stack(const CpuStepper *stepper, Share *share, uint32_t c) {
    const ltlfc_classifier *classifier = &stepper->setup.model->spec->classifiers[c];
    Stack *stack = &share->stacks[c];
    if (stepper->pass.objective.balance > 0)
        add_balance(stepper, share, c);
    (classifier->exclusive ? softmax_backward : sigmoid_backward)(
        stack->probs, stack->grads, stack->frame_count, classifier->symbol_count, stack->grads);
    if (stepper->pass.objective.self_training > 0)
        add_self_training(stepper, share, c);
    if (stepper->counts.labels > 0)
        apply_labels(stepper, share, c);
    stack_backward(stack, &stepper->pass, share->gradient);
    share->outcome.inputs += (double)stack->count;
}

static void backward_share(void *context, size_t index) {
    const CpuStepper *stepper = context;
    uint32_t classifiers = stepper->setup.model->spec->classifier_count;
    Share *share = stepper->shares[index];
    share->outcome = (Outcome){0};
    for (uint32_t c = 0; c < classifiers && stepper->pass.objective.alignment > 0; c++)
        temper(stepper, share, c);
    size_t most = share->head.setup.most_sequences;
    for (size_t first = 0; first < share->strand_count; first += most) {
        size_t left = share->strand_count - first;
        judge_sequences(stepper, share, first, left < most ? left : most);
    }
    for (uint32_t c = 0; c < classifiers; c++)
        backward_stack(stepper, share, c);
}

static void whole_share(void *context, size_t index) {
    forward_share(context, index);
    backward_share(context, index);
}

static void make_move(CpuStepper *stepper, const Move *move) {
    Restart *restart = &stepper->setup.restarts[move->restart];
    ThreadPool *pool = stepper->setup.compute->pool;
    Objective objective = move->objective;
    stepper->pass = (StackPass){restart->parameters, objective, stepper->batch.seed};
    if (objective.balance > 0 || objective.self_training > 0 || objective.alignment > 0) {
        thread_pool_run(pool, forward_share, stepper); /* these need the batch's means */
        thread_pool_run(pool, backward_share, stepper);
    } else {
        thread_pool_run(pool, whole_share, stepper);
    }
    size_t count = stepper->setup.model->parameter_count;
    memset(stepper->gradient, 0, count * sizeof *stepper->gradient);
    for (size_t i = 0; i < stepper->share_count; i++) {
        const Share *share = stepper->shares[i];
        gradient_collect(stepper->gradient, share->gradient, count);
        restart->outcome.loss += share->outcome.loss;
        restart->outcome.right += share->outcome.right;
        restart->outcome.label_loss += share->outcome.label_loss;
        restart->outcome.inputs += share->outcome.inputs;
    }
    adam_step(&restart->adam, restart->parameters, stepper->gradient, move->rate);
}

static bool step(void *self, Batch batch, const Move *moves, size_t move_count, Error *error) {
    (void)error;
    CpuStepper *stepper = self;
    stepper->batch = batch;
    count_batch(stepper);
    for (size_t i = 0; i < move_count; i++)
        make_move(stepper, &moves[i]);
    return true;
}

/* The restarts are worked on where they are. */
static bool keep_in_place(void *self, Error *error) {
    (void)self;
    (void)error;
    return true;
}

const ltlfc_stepper CPU_STEPPER = {create, keep_in_place, step, keep_in_place, destroy};
