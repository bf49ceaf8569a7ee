/* The kernels that run the nets. Each classifier has `net_blocks` blocks, which take its rows in
 * turn. What fits in shared memory is kept there. */

struct NetBlock {
    const BatchMove &move;
    int number; /* among its classifier's */
    Classifier classifier;
    BatchStack stack;

    DEVICE explicit NetBlock(const StepCall &call)
        : move(call.moves[blockIdx.y]), number(blockIdx.x % call.net_blocks),
          classifier(CLASSIFIERS[blockIdx.x / call.net_blocks]),
          stack(call.stacks[blockIdx.x / call.net_blocks]) {
    }
};

DEVICE float *shared_floats(int first) {
    return (float *)shared_memory + first;
}

DEVICE Pass begin_passes(const StepCall &call, const NetBlock &block) {
    Pass pass = {};
    pass.parameters = block.move.memory.parameters + block.classifier.first_parameter;
    if constexpr (SHARED_PARAMETERS >= 0) {
        block_copy(shared_floats(SHARED_PARAMETERS), pass.parameters,
                   block.classifier.parameter_count);
        pass.parameters = shared_floats(SHARED_PARAMETERS);
    }
    pass.symbols = block.classifier.symbols;
    pass.training = true;
    pass.seed = call.seed;
    return pass;
}

/* The channels draw in turn, and every draw adds the same to a generator's state. */
DEVICE Random past_channels(Random start, int count) {
    Random past_one = start;
    jitter_draw(&past_one, 0.0f, 0.0f, 1.0f);
    return {start.state + count * (past_one.state - start.state)};
}

/* Gathers an input into the first stage, and distorts it just as the CPU does. */
DEVICE void load_input(const StepCall &call, const BatchMove &move, const BatchRow &row,
                       const Pass &pass) {
    constexpr int TOP = STAGES[0].top, LEFT = STAGES[0].left, CHANNELS = INPUT_CHANNELS;
    constexpr int HEIGHT = INPUT_HEIGHT + 2 * TOP, WIDTH = INPUT_WIDTH + 2 * LEFT;
    const Shape shape = {CHANNELS, INPUT_HEIGHT, INPUT_WIDTH};
    const float strength = move.objective.augmentation;
    const bool distorts = pass.training && (strength > 0.0f || move.objective.lighting > 0.0f);
    Random random = random_seeded(call.seed, row.number);
    Warp warp = {};
    if (INPUT_IS_IMAGE && distorts)
        warp = draw_warp(shape, move.distortion, &random);
    const float pace = !INPUT_IS_IMAGE && distorts ? jitter_draw_pace(&random, strength) : 1.0f;
    for (int i = threadIdx.x; i < CHANNELS * INPUT_HEIGHT * INPUT_WIDTH; i += NET_THREADS) {
        const int channel = i % CHANNELS, x = i / CHANNELS % INPUT_WIDTH;
        const int y = i / CHANNELS / INPUT_WIDTH;
        const PixelScale standard = call.scales[channel];
        float value = INPUT_IS_IMAGE && distorts
                          ? warped_value(row.values, shape, INPUT_FLOATS, &warp, y, x, channel)
                      : INPUT_FLOATS ? ((const float *)row.values)[i]
                                     : (float)((const uint8_t *)row.values)[i];
        if (!INPUT_IS_IMAGE && distorts) {
            Random own = past_channels(random, channel);
            const Jitter jitter = jitter_draw(&own, strength, standard.mean, standard.scale);
            value = ((const float *)row.values)[jitter_source(pace, x, INPUT_WIDTH) * CHANNELS + channel];
            value = value * jitter.gain + jitter.offset;
        }
        pass.values[(channel * HEIGHT + TOP + y) * WIDTH + LEFT + x] =
            (value - standard.mean) * standard.scale;
    }
}

/* By a warp: a softmax, or sigmoids. */
DEVICE void activate(const Classifier &classifier, const float *logits, float *probs) {
    float top = logits[0], total = 0.0f;
    for (int k = 1; k < classifier.symbols; k++)
        top = fmaxf(top, logits[k]);
    for (int k = lane(); k < classifier.symbols; k += WARP)
        total += expf(logits[k] - top);
    total = lane_sum(total);
    for (int k = lane(); k < classifier.symbols; k += WARP)
        probs[k] = term_clamp(classifier.exclusive, classifier.exclusive
                                                        ? expf(logits[k] - top) / total
                                                        : 1.0f / (1.0f + expf(-logits[k])));
}

KERNEL(classify, NET_THREADS, StepCall) {
    const NetBlock block(call);
    const RestartMemory memory = block.move.memory;
    const bool self_trains = block.move.objective.self_training > 0.0f;
    constexpr int LOGITS = STAGES[STAGE_COUNT].values;
    Pass pass = begin_passes(call, block);
    for (int i = threadIdx.x; SHARED_VALUES >= 0 && i < VALUES; i += NET_THREADS)
        shared_floats(SHARED_VALUES)[i] = 0.0f; /* for the borders */
    for (uint32_t i = block.number; i < block.stack.count; i += call.net_blocks) {
        const size_t place = block.stack.first + i;
        const BatchRow row = call.rows[place];
        float *const kept = memory.values + place * VALUES;
        pass.values = SHARED_VALUES >= 0 ? shared_floats(SHARED_VALUES) : kept;
        pass.number = row.number;
        ROLLED for (int clean = self_trains && i < block.stack.frame_count; clean >= 0; clean--) {
            pass.training = !clean;
            __syncthreads();
            load_input(call, block.move, row, pass);
            forward(pass);
            __syncthreads();
            if (threadIdx.x < WARP)
                activate(block.classifier, pass.values + LOGITS,
                         (clean ? memory.clean : memory.probs) + place * SYMBOLS);
        }
        if (SHARED_VALUES >= 0)
            block_copy(kept, pass.values, LOGITS);
    }
}

KERNEL(learn, NET_THREADS, StepCall) {
    const NetBlock block(call);
    const RestartMemory memory = block.move.memory;
    constexpr int LOGITS = STAGES[STAGE_COUNT].values, GRAD_LOGITS = STAGES[STAGE_COUNT].gradients;
    Pass pass = begin_passes(call, block);
    pass.gradients = SHARED_GRADIENTS >= 0 ? shared_floats(SHARED_GRADIENTS)
                                           : memory.gradients + (size_t)blockIdx.x * GRADIENTS;
    pass.grad_parameters =
        memory.partial + (size_t)block.number * PARAMETER_COUNT + block.classifier.first_parameter;
    for (uint32_t i = block.number; i < block.stack.count; i += call.net_blocks) {
        const size_t place = block.stack.first + i;
        float *const kept = memory.values + place * VALUES;
        pass.values = SHARED_VALUES >= 0 ? shared_floats(SHARED_VALUES) : kept;
        pass.number = call.rows[place].number;
        if (SHARED_VALUES >= 0)
            block_copy(pass.values, kept, LOGITS);
        block_copy(pass.gradients + GRAD_LOGITS, memory.grads + place * SYMBOLS, pass.symbols);
        backward(pass);
        pass.adds = true;
        __syncthreads();
    }
}
