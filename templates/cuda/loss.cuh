/* The kernels between the nets' two passes: from the rows' probabilities to the gradient by their
 * logits. They follow train/cpu_stepper.c and train/head.c, and share their terms. */

enum { BALANCE_SLOPES, ALIGNMENT_BOOSTS, SELF_TRAINING_BOOSTS, BY_MEANS };
enum { LOG_PROBS = 0, GRAD_LOG_PROBS = 2, LOSS = 4, RIGHT, SCORES };

DEVICE float *by_means(const RestartMemory &memory, int classifier, int which) {
    return memory.by_means + (classifier * BY_MEANS + which) * SYMBOLS;
}

/* By a warp. */
DEVICE float mean_over_frames(const float *table, BatchStack stack, int symbol) {
    float sum = 0.0f;
    for (uint32_t i = lane(); i < stack.frame_count; i += WARP)
        sum += table[(size_t)(stack.first + i) * SYMBOLS + symbol];
    return lane_sum(sum) / (float)stack.frame_count;
}

/* A block for each classifier, and a warp for each symbol. */
KERNEL(find_means, MEAN_THREADS, StepCall) {
    const RestartMemory memory = call.moves[blockIdx.y].memory;
    const Objective objective = call.moves[blockIdx.y].objective;
    const Classifier classifier = CLASSIFIERS[blockIdx.x];
    const BatchStack stack = call.stacks[blockIdx.x];
    for (int k = threadIdx.x / WARP; k < classifier.symbols; k += MEAN_THREADS / WARP) {
        const float mean = mean_over_frames(memory.probs, stack, k);
        const float clean = mean_over_frames(memory.clean, stack, k);
        if (lane() > 0)
            continue;
        by_means(memory, blockIdx.x, BALANCE_SLOPES)[k] =
            term_balance(classifier.exclusive, classifier.symbols, mean);
        by_means(memory, blockIdx.x, ALIGNMENT_BOOSTS)[k] =
            term_boost(classifier.exclusive, mean, objective.alignment_rarity);
        by_means(memory, blockIdx.x, SELF_TRAINING_BOOSTS)[k] =
            term_boost(classifier.exclusive, clean, objective.self_training_rarity);
    }
}

/* One restart's view of one sequence of the batch. Its functions take a step each. */
struct Scorer {
    const StepCall &call;
    const RestartMemory &memory;
    const Objective &objective;
    BatchSequence sequence;

    DEVICE size_t place(int t, int stream) const {
        return call.places[(size_t)(sequence.first_step + t) * STREAM_COUNT + stream];
    }

    DEVICE float *columns(int t, int which = 0) const {
        return memory.columns +
               ((size_t)which * call.step_count + sequence.first_step + t) * layer::COLUMNS;
    }

    DEVICE float *grad_columns(int t) const {
        return columns(t, 1);
    }

    DEVICE float *spare_columns(int t) const {
        return columns(t, 2);
    }

    DEVICE float *results() const {
        constexpr int WIDTH = layer::COLUMNS > 2 ? layer::COLUMNS : 2;
        return memory.results + (size_t)sequence.first_step *
                                    (call.state_count ? max(WIDTH, layer::STATE_COUNT) : WIDTH);
    }

    DEVICE bool asks(ltlfc_question question) const {
        if (question == LTLFC_POSTERIOR)
            return USES_ALIGNMENT && objective.alignment > 0.0f &&
                   term_aligns(sequence.accepted, sequence.unlabelled, objective.stay);
        const uint32_t marks = question == LTLFC_STATES ? call.state_count : call.verdict_count;
        return question == LTLFC_OUTCOME || (USES_MARKS && objective.marks > 0.0f && marks > 0);
    }

    DEVICE void fill_columns(int t, const float *table, float *step) const {
        for (int s = 0; s < STREAM_COUNT; s++)
            term_fill_columns(CLASSIFIERS[STREAMS[s].classifier].symbols, STREAMS[s].columns,
                              table + place(t, s) * SYMBOLS, step);
        for (int g = 0; g < GIVEN_COUNT; g++) {
            const int value = call.givens[(size_t)(sequence.first_step + t) * GIVEN_COUNT + g];
            for (int k = GIVENS[g].first_value; k < GIVENS[g].size; k++)
                step[GIVENS[g].column + k - GIVENS[g].first_value] = k == value;
        }
    }

    DEVICE void begin(int t) const {
        fill_columns(t, memory.probs, columns(t));
        memory.label_losses[sequence.first_step + t] = 0.0f;
        for (int k = 0; k < layer::COLUMNS; k++)
            grad_columns(t)[k] = 0.0f;
    }

    /* The tempered rows pass through `grads`, which is not yet in use. */
    DEVICE void temper(int t) const {
        for (int s = 0; s < STREAM_COUNT; s++) {
            const int c = STREAMS[s].classifier;
            const Classifier classifier = CLASSIFIERS[c];
            const BatchRow row = call.rows[place(t, s)];
            const size_t at = place(t, s) * SYMBOLS;
            if (row.known)
                term_temper_known(classifier.exclusive, classifier.symbols, row.reading,
                                  memory.grads + at);
            else
                term_temper(classifier.exclusive, classifier.symbols, memory.probs + at,
                            by_means(memory, c, ALIGNMENT_BOOSTS), objective.sharpness,
                            memory.grads + at);
        }
        fill_columns(t, memory.grads, spare_columns(t));
    }

    DEVICE void weigh_label(float *scores) const {
        const float log_prob = scores[LOG_PROBS + sequence.accepted];
        const float slope = objective.linear ? expf(log_prob) : 1.0f;
        scores[GRAD_LOG_PROBS] = scores[GRAD_LOG_PROBS + 1] = scores[LOSS] = scores[RIGHT] = 0.0f;
        if (sequence.unlabelled)
            return;
        scores[GRAD_LOG_PROBS + sequence.accepted] =
            -objective.likelihood / (float)call.sequence_count * slope;
        scores[LOSS] = objective.linear ? 1.0f - slope : -log_prob;
        scores[RIGHT] = log_prob > scores[LOG_PROBS + !sequence.accepted];
    }

    /* By a warp: replaces a step's log-probabilities with the gradient by them. */
    DEVICE void weigh_mark(int t, bool of_state) const {
        const uint32_t choices = of_state ? layer::STATE_COUNT : 2;
        const uint32_t mark = call.marks[2 * (size_t)(sequence.first_step + t) + of_state];
        const float share = 1.0f / (float)(call.verdict_count + call.state_count);
        float *const step = results() + (size_t)t * choices;
        for (uint32_t k = lane(); k < choices; k += WARP) {
            if (k == mark)
                memory.label_losses[sequence.first_step + t] -= share * step[k];
            step[k] = k == mark ? -share * objective.marks : 0.0f;
        }
    }

    DEVICE void add_gradient(int t) const {
        for (int k = 0; k < layer::COLUMNS; k++)
            grad_columns(t)[k] += spare_columns(t)[k];
    }

    DEVICE void add_alignment(int t) const {
        const float weight = objective.alignment / (float)call.step_count;
        const float *const targets = results() + (size_t)t * layer::COLUMNS;
        for (int s = 0; s < STREAM_COUNT; s++) {
            const Classifier classifier = CLASSIFIERS[STREAMS[s].classifier];
            for (int k = 0; k < classifier.symbols; k++) {
                const uint32_t at = STREAMS[s].columns[k];
                if (at != UINT32_MAX)
                    grad_columns(t)[at] +=
                        weight * term_alignment(!classifier.exclusive, columns(t)[at], targets[at]);
            }
        }
    }

    DEVICE void finish_frame(int t, int stream) const {
        const int c = STREAMS[stream].classifier, symbols = CLASSIFIERS[c].symbols;
        const bool exclusive = CLASSIFIERS[c].exclusive;
        const size_t at = place(t, stream) * SYMBOLS;
        const float *const probs = memory.probs + at, frames = (float)call.stacks[c].frame_count;
        float *const grads = memory.grads + at, expected = 0.0f;
        term_unload_columns(symbols, STREAMS[stream].columns, probs, columns(t), grad_columns(t),
                            grads);
        for (int k = 0; k < symbols; k++) {
            if (objective.balance > 0.0f)
                grads[k] += objective.balance / frames * by_means(memory, c, BALANCE_SLOPES)[k];
            expected += probs[k] * grads[k];
        }
        for (int k = 0; k < symbols; k++)
            grads[k] = probs[k] * (exclusive ? grads[k] - expected : grads[k] * (1.0f - probs[k]));
        if (objective.self_training > 0.0f)
            term_self_training(exclusive, symbols, memory.clean + at,
                               by_means(memory, c, SELF_TRAINING_BOOSTS), probs,
                               objective.self_training / frames, grads);
        apply_label(c, place(t, stream));
    }

    DEVICE void apply_label(int c, size_t place) const {
        const BatchRow row = call.rows[place];
        float loss = 0.0f;
        if (row.known)
            loss = term_cross_entropy(CLASSIFIERS[c].exclusive, CLASSIFIERS[c].symbols,
                                      memory.probs + place * SYMBOLS, row.reading,
                                      objective.labels / (float)call.known_count,
                                      memory.grads + place * SYMBOLS) /
                   (float)call.known_count;
        memory.label_losses[call.step_count + place] = loss;
    }
};

/* By a block: puts one question to the layer, and adds its term's gradient to the columns'. */
DEVICE void add_term(const Scorer &scorer, ltlfc_question question, float *scores) {
    const int length = scorer.sequence.length, warp = threadIdx.x / WARP, warps = blockDim.x / WARP;
    const bool outcome = question == LTLFC_OUTCOME, posterior = question == LTLFC_POSTERIOR;
    ltlfc_query query = {};
    query.question = question;
    query.stay = USES_STAY ? scorer.objective.stay : 0.0f;
    query.steps = length;
    query.x = posterior ? scorer.spare_columns(0) : scorer.columns(0);
    query.accepted = &scorer.call.sequences[blockIdx.x].accepted;
    query.log_probs = outcome ? scores + LOG_PROBS : nullptr;
    query.result = scorer.results();
    query.grad_result = outcome ? scores + GRAD_LOG_PROBS : query.result;
    query.grad_x = scorer.spare_columns(0);
    const size_t rows_before = scorer.sequence.first_step + blockIdx.x;
    const layer::Sequence sequence(
        query, 0, (layer::Wide *)scorer.memory.workspace + rows_before * layer::cells_for(query));
    ROLLED for (int t = threadIdx.x; t < length; t += blockDim.x) {
        if (posterior)
            scorer.temper(t);
        layer::weigh_step(sequence, t);
    }
    __syncthreads();
    layer::any_forward(sequence);
    if (outcome && threadIdx.x == 0)
        scorer.weigh_label(scores);
    __syncthreads();
    if (outcome && scorer.objective.likelihood == 0.0f)
        return;
    ROLLED for (int t = warp; sequence.at_every_step() && t < length; t += warps) {
        layer::judge_step(sequence, t);
        scorer.weigh_mark(t, question == LTLFC_STATES);
        __syncwarp();
        layer::seed_step(sequence, t);
    }
    __syncthreads();
    layer::any_backward(sequence);
    __syncthreads();
    ROLLED for (int t = warp; t < length; t += warps)
        layer::finish_step(sequence, t);
    __syncthreads();
    ROLLED for (int t = threadIdx.x; t < length; t += blockDim.x)
        posterior ? scorer.add_alignment(t) : scorer.add_gradient(t);
}

/* A block for each sequence, and one more for the batch's labels. */
KERNEL(score, SCORE_THREADS, StepCall) {
    const RestartMemory memory = call.moves[blockIdx.y].memory;
    const Objective objective = call.moves[blockIdx.y].objective;
    Scorer scorer = {call, memory, objective, {}};
    if (blockIdx.x == call.sequence_count) {
        for (int c = 0; c < CLASSIFIER_COUNT; c++) {
            const BatchStack stack = call.stacks[c];
            for (uint32_t i = stack.frame_count + threadIdx.x; i < stack.count; i += blockDim.x)
                scorer.apply_label(c, stack.first + i);
        }
        return;
    }
    scorer.sequence = call.sequences[blockIdx.x];
    const int length = scorer.sequence.length;
    ROLLED for (int t = threadIdx.x; t < length; t += blockDim.x)
        scorer.begin(t);
    constexpr int LAST_QUESTION = USES_MARKS || USES_ALIGNMENT ? LTLFC_POSTERIOR : LTLFC_OUTCOME;
    ROLLED for (int question = LTLFC_OUTCOME; question <= LAST_QUESTION; question++)
        if (scorer.asks((ltlfc_question)question))
            add_term(scorer, (ltlfc_question)question, memory.scores + blockIdx.x * SCORES);
    __syncthreads();
    ROLLED for (int frame = threadIdx.x; frame < length * STREAM_COUNT; frame += blockDim.x)
        scorer.finish_frame(frame / STREAM_COUNT, frame % STREAM_COUNT);
}
