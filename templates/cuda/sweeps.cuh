/* A block sweeps one sequence, with a thread for each node and a barrier for each level. Every
 * node's weight goes to the workspace. The next level reads it from shared memory if a level fits
 * there, and else from the workspace. All sums have a fixed order. */

/* A block's shared memory: two levels, which take turns, and the weights of some steps. */
template <class Number> struct Nearby {
    Number *read, *written, *weights;
    bool holds_levels;

    DEVICE explicit Nearby(const Sequence &sequence)
        : read((Number *)shared_memory), written(read + SHARED_SLOTS),
          weights(written + SHARED_SLOTS),
          holds_levels(WIDEST * sequence.memory_count<Number>() <= SHARED_SLOTS) {
    }

    DEVICE const Number *level(const Number *in_workspace) const {
        return holds_levels ? read : in_workspace;
    }

    DEVICE void put(Number *in_workspace, int slot, Number x) const {
        in_workspace[slot] = x = settled(x);
        if (holds_levels)
            written[slot] = x;
    }

    DEVICE void finish_level() {
        Number *const spare = read;
        read = written;
        written = spare;
        __syncthreads();
    }

    /* Step t's weights. `entering` is whether the sweep has just come to their run of steps. */
    DEVICE const Number *weights_at(const Sequence &sequence, int t, bool entering) const {
        if (!STAGES_WEIGHTS)
            return sequence.weights<Number>(t);
        if (entering) {
            const int first = t - t % STAGED_STEPS;
            const int count = min(STAGED_STEPS, sequence.length - first) * WEIGHT_ROW;
            block_copy(weights, sequence.weights<Number>(first), count);
            __syncthreads();
        }
        return weights + t % STAGED_STEPS * WEIGHT_ROW;
    }
};

/* A node's entries in ARCS or CHILDREN. Where a thread has the same node at every step, and HELD is
 * how many entries that has, they stay in its registers. */
template <int HELD, class Entry> struct Entries {
    const Entry *table;
    uint32_t held[HELD ? HELD : 1];

    DEVICE explicit Entries(const Entry *all) : table(all) {
#pragma unroll
        for (int k = 0; k < HELD; k++)
            held[k] = table[k * STATE_COUNT + min((int)threadIdx.x, STATE_COUNT - 1)];
    }

    DEVICE uint32_t first(int at) const {
        return HELD ? held[0] : table[at];
    }

    /* Of term(k, entry k), for the `count` entries that lie `stride` apart from `at` on. */
    template <class Term> DEVICE auto sum(int at, int stride, int count, Term term) const {
        auto total = term(0, first(at));
#pragma unroll
        for (int k = 1; k < HELD; k++)
            total = total + term(k, held[k]);
#pragma unroll 4
        for (int k = 1; !HELD && k < count; k++)
            total = total + term(k, table[at + k * stride]);
        return total;
    }
};

/* What reaches a node with this memory along one arc. */
template <class Number>
DEVICE Number arriving(const Level &level, const Prior<Number> &prior, const Number *sources,
                       const Number *weights, int memories, int memory, uint32_t arc) {
    const int weight = arc & ((1u << WEIGHT_BITS) - 1), value = weight - level.first_weight;
    const Number *source = sources + (arc >> WEIGHT_BITS) * memories;
    if (!prior.stride)
        return source[memory] * weights[weight];
    Number sum = number<Number>(0.0f);
    if (value != prior.remembered(memory))
        return sum;
    ROLLED for (int last = 0; last < level.size; last++)
        sum = sum + source[memory + (last - value) * prior.stride] *
                        (last == value ? prior.kept : prior.changed);
    return sum * weights[weight];
}

template <class Number, class Arcs>
DEVICE void level_forward(const Sequence &sequence, const Level &level, int t, const Arcs &arcs,
                          const Nearby<Number> &nearby, const Number *weights, Number *nodes) {
    const int memories = sequence.memory_count<Number>();
    const Prior<Number> prior(sequence, level, t);
    const Number *const sources = nearby.level(nodes);
    Number *const targets = nodes + level.node_count * memories;
    ROLLED for (int slot = threadIdx.x; slot < level.target_count * memories; slot += blockDim.x) {
        const int at = level.first_arc + slot / memories, memory = slot % memories;
        const auto term = [&](int, uint32_t arc) {
            return arriving(level, prior, sources, weights, memories, memory, arc);
        };
        if (level.crowd_count == 0 || arcs.first(at) != CROWDED)
            nearby.put(targets, slot, arcs.sum(at, level.target_count, level.degree, term));
    }
    const int warps = blockDim.x / WARP;
    ROLLED for (int i = threadIdx.x / WARP; i < level.crowd_count * memories; i += warps) {
        const Crowd crowd = CROWDS[level.first_crowd + i / memories];
        Number sum = number<Number>(0.0f);
        for (int k = lane(); k < crowd.arc_count; k += WARP)
            sum = sum + arriving(level, prior, sources, weights, memories, i % memories,
                                 ARCS[crowd.first_arc + k]);
        sum = lane_sum(sum);
        if (lane() == 0)
            nearby.put(targets, crowd.node * memories + i % memories, sum);
    }
}

template <class Number> DEVICE Outcomes sweep_forward(const Sequence &sequence) {
    const int memories = sequence.memory_count<Number>();
    const Entries<IS_FLOAT<Number> ? HELD_ARCS : 0, uint32_t> arcs(ARCS);
    Nearby<Number> nearby(sequence);
    Number *nodes = sequence.nodes<Number>(sequence.before, 0);
    ROLLED for (int slot = threadIdx.x; slot < STATE_COUNT * memories; slot += blockDim.x)
        nearby.put(nodes, slot, number<Number>(slot == 0 ? 1.0f : 0.0f));
    nearby.finish_level();
    for (int t = 0; t < sequence.length; t++) {
        const Number *weights = nearby.weights_at(sequence, t, t % STAGED_STEPS == 0);
#pragma unroll UNROLLED_LEVELS
        for (int l = 0; l < LEVEL_COUNT; l++) {
            const Level level = LEVELS[l];
            level_forward(sequence, level, t, arcs, nearby, weights, nodes);
            nearby.finish_level();
            nodes += level.node_count * memories;
        }
    }
    return outcomes_at<Number>(sequence, sequence.length);
}

/* With `seeded`, the nodes hold seeds, which are added. */
template <class Number, class Children>
DEVICE void level_backward(const Sequence &sequence, const Level &level, int t, bool seeded,
                           const Children &children, const Nearby<Number> &nearby,
                           const Number *weights, Number *nodes) {
    const int memories = sequence.memory_count<Number>();
    const Prior<Number> prior(sequence, level, t);
    const Number *const targets = nearby.level(nodes + level.node_count * memories);
    ROLLED for (int slot = threadIdx.x; slot < level.node_count * memories; slot += blockDim.x) {
        const int at = level.first_child + slot / memories, memory = slot % memories;
        const Number sum =
            children.sum(at, level.node_count, level.size, [&](int value, uint32_t child) {
                return prior.weigh(weights[level.first_weight + value], memory, value) *
                       targets[child * memories + prior.next(memory, value)];
            });
        nearby.put(nodes, slot, seeded ? sum + nodes[slot] : sum);
    }
}

/* Starts from the seeds of the last states, which thread i wrote from slot i on. */
template <class Number> DEVICE void sweep_backward(const Sequence &sequence) {
    const int memories = sequence.memory_count<Number>();
    const bool at_every_step = !IS_FLOAT<Number> && sequence.at_every_step();
    const Entries<IS_FLOAT<Number> ? HELD_CHILDREN : 0, Child> children(CHILDREN);
    Nearby<Number> nearby(sequence);
    Number *nodes = sequence.nodes<Number>(sequence.after, sequence.length);
    ROLLED for (int slot = threadIdx.x; slot < STATE_COUNT * memories; slot += blockDim.x)
        nearby.put(nodes, slot, nodes[slot]);
    nearby.finish_level();
    for (int t = sequence.length - 1; t >= 0; t--) {
        const bool entering = t == sequence.length - 1 || (t + 1) % STAGED_STEPS == 0;
        const Number *weights = nearby.weights_at(sequence, t, entering);
#pragma unroll UNROLLED_LEVELS
        for (int l = LEVEL_COUNT - 1; l >= 0; l--) {
            const Level level = LEVELS[l];
            nodes -= level.node_count * memories;
            level_backward(sequence, level, t, at_every_step && l == 0 && t > 0, children, nearby,
                           weights, nodes);
            nearby.finish_level();
        }
    }
}

/* By a warp, after both sweeps: the gradient by each weight of step t. */
template <class Number> DEVICE void sum_slopes(const Sequence &sequence, int t) {
    const int memories = sequence.memory_count<Number>();
    const Number *before = sequence.nodes<Number>(sequence.before, t);
    const Number *after = sequence.nodes<Number>(sequence.after, t);
#pragma unroll UNROLLED_LEVELS
    for (int l = 0; l < LEVEL_COUNT; l++) {
        const Level level = LEVELS[l];
        const Prior<Number> prior(sequence, level, t);
        after += level.node_count * memories;
        ROLLED for (int value = 0; value < level.size; value++) {
            const Child *children = CHILDREN + level.first_child + value * level.node_count;
            Number sum = number<Number>(0.0f);
            for (int slot = lane(); slot < level.node_count * memories; slot += WARP) {
                const int memory = slot % memories, child = children[slot / memories];
                sum = sum + prior.weigh(before[slot], memory, value) *
                                after[child * memories + prior.next(memory, value)];
            }
            sum = lane_sum(sum);
            if (lane() == 0)
                sequence.slopes[(size_t)t * WEIGHT_ROW + level.first_weight + value] = widen(sum);
        }
        before += level.node_count * memories;
    }
}

/* Each warp finds the same outcomes, so all of the block takes the same way. */
DEVICE void block_forward(const Sequence &sequence) {
    Outcomes outcomes = {};
    if (!UNROLLED && sequence.is_plain())
        outcomes = sweep_forward<float>(sequence);
    const bool in_floats = outcomes.suit_floats();
    if (!in_floats) {
        __syncthreads();
        outcomes = sweep_forward<Wide>(sequence);
    }
    if (threadIdx.x == 0)
        conclude(sequence, outcomes, in_floats);
}

template <class Number> DEVICE void seed_and_sweep(const Sequence &sequence) {
    if (!sequence.at_every_step()) {
        const Outcomes outcomes = outcomes_at<Number>(sequence, sequence.length);
        seed_outcomes<Number>(sequence, sequence.length, last_slopes(sequence, outcomes),
                              threadIdx.x, blockDim.x);
    }
    sweep_backward<Number>(sequence);
}

DEVICE void block_backward(const Sequence &sequence) {
    if (sequence.length == 0)
        return;
    if (!UNROLLED && *sequence.in_floats)
        seed_and_sweep<float>(sequence);
    else
        seed_and_sweep<Wide>(sequence);
}

/* By a warp: step t's gradient, or its posterior. An unrolled sweep has left the slopes. */
DEVICE void finish_step(const Sequence &sequence, int t) {
    if (t < sequence.length && !sequence.is_unrolled()) {
        if (!UNROLLED && *sequence.in_floats)
            sum_slopes<float>(sequence, t);
        else
            sum_slopes<Wide>(sequence, t);
        __syncwarp();
    }
    write_step(sequence, t);
}
