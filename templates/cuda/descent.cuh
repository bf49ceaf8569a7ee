/* The last kernel of a step: the blocks' gradients are summed in a fixed order, and Adam moves. */

/* By a warp: of `count` floats that lie `stride` apart. */
DEVICE void add_to_total(double *total, const float *terms, uint32_t count, int stride) {
    float sum = 0.0f;
    for (uint32_t i = lane(); i < count; i += WARP)
        sum += terms[(size_t)i * stride];
    sum = lane_sum(sum);
    if (lane() == 0)
        *total += sum;
}

DEVICE void add_totals(const StepCall &call, const RestartMemory &memory, int warp) {
    if (warp < 2)
        add_to_total(memory.totals + warp, memory.scores + LOSS + warp, call.sequence_count,
                     SCORES);
    else if (warp == 2 && call.known_count + call.verdict_count + call.state_count > 0)
        add_to_total(memory.totals + warp, memory.label_losses, call.step_count + call.row_count,
                     1);
}

/* The blocks that had a row of this parameter's classifier. */
DEVICE uint32_t partial_count(const StepCall &call, int parameter) {
    int c = CLASSIFIER_COUNT - 1;
    while (c > 0 && parameter < CLASSIFIERS[c].first_parameter)
        c--;
    return parameter < PARAMETER_COUNT ? min(call.net_blocks, call.stacks[c].count) : 0;
}

/* A block takes a parameter for each lane, and its warps share out the terms. One more block adds
 * up the losses. */
KERNEL(descend, DESCENT_THREADS, StepCall) {
    static_assert(DESCENT_WIDTH == WARP, "the host counts the blocks");
    const BatchMove &move = call.moves[blockIdx.y];
    const RestartMemory memory = move.memory;
    const int warp = threadIdx.x / WARP, parameter = blockIdx.x * WARP + lane();
    if (blockIdx.x + 1 == gridDim.x)
        return add_totals(call, memory, warp);
    const uint32_t count = partial_count(call, parameter);
    float gradient = 0.0f, *const sums = shared_floats(0);
#pragma unroll 8
    for (uint32_t block = warp; block < count; block += DESCENT_THREADS / WARP)
        gradient += memory.partial[(size_t)block * PARAMETER_COUNT + parameter];
    sums[threadIdx.x] = gradient;
    __syncthreads();
    if (warp > 0 || parameter >= PARAMETER_COUNT)
        return;
    for (int i = WARP + lane(); i < DESCENT_THREADS; i += WARP)
        gradient += sums[i];
    float &first = memory.first_moments[parameter], &second = memory.second_moments[parameter];
    first = move.first_decay * first + (1.0f - move.first_decay) * gradient;
    second = move.second_decay * second + (1.0f - move.second_decay) * gradient * gradient;
    float &weight = memory.parameters[parameter];
    weight = weight * (1.0f - move.shrink) - move.rate * first / (sqrtf(second) + move.epsilon);
}
