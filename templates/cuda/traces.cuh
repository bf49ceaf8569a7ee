/* Decoding and sampling. A backward sweep finds what lies beyond each node, as the heaviest way or
 * as the sum of all, and one thread walks forwards along it. */

/* A place in the walk, and the ways on from it. */
struct Fork {
    Level level;
    Prior<Wide> prior;
    const Wide *weights, *targets;
    int node, memory, memories;

    DEVICE int child(int value) const {
        return CHILDREN[level.first_child + value * level.node_count + node];
    }

    DEVICE Wide way(int value) const {
        return prior.weigh(weights[level.first_weight + value], memory, value) *
               targets[child(value) * memories + prior.next(memory, value)];
    }

    DEVICE int heaviest() const {
        int best = 0;
        Wide weight = way(0);
        ROLLED for (int value = 1; value < level.size; value++) {
            const Wide other = way(value);
            if ((other - weight).mantissa > 0.0f)
                best = value, weight = other;
        }
        return best;
    }

    /* Rounding may leave some of `share` over, which goes to the last possible value. */
    DEVICE int drawn(Wide total, float share) const {
        int chosen = 0;
        ROLLED for (int value = 0; value < level.size && share >= 0.0f; value++) {
            const float own = narrow(quotient(settled(way(value)), total));
            chosen = own > 0.0f ? value : chosen;
            share -= own;
        }
        return chosen;
    }
};

DEVICE void walk(const Sequence &sequence, int32_t *values) {
    const ltlfc_query &query = sequence.query;
    Random random = random_seeded(query.seed, query.first_row + sequence.row);
    const int memories = sequence.memories;
    const Wide *nodes = sequence.after;
    int node = 0, memory = 0;
    for (int t = 0; t < sequence.length; t++, values += LEVEL_COUNT) {
        for (int l = 0; l < LEVEL_COUNT; l++) {
            const Level level = LEVELS[l];
            const Wide here = nodes[node * memories + memory];
            nodes += level.node_count * memories;
            const Fork fork = {
                level,   {sequence, level, t}, sequence.weights<Wide>(t), nodes, node, memory,
                memories};
            const int value = query.question == LTLFC_DECODE
                                  ? fork.heaviest()
                                  : fork.drawn(here, (float)random_uniform(&random));
            values[level.variable] = value;
            node = fork.child(value);
            memory = fork.prior.next(memory, value);
        }
    }
}

DEVICE void block_trace(const Sequence &sequence) {
    const float accepted = sequence.accepted();
    seed_outcomes<Wide>(sequence, sequence.length, {widen(1.0f - accepted), widen(accepted)},
                        threadIdx.x, blockDim.x);
    if (sequence.query.question == LTLFC_DECODE)
        sweep_backward<Heaviest>(sequence);
    else
        sweep_backward<Wide>(sequence);
    const bool possible = sequence.after[0].mantissa > 0.0f;
    int32_t *const values = sequence.query.values + sequence.at(0, LEVEL_COUNT);
    const size_t walked = possible ? (size_t)sequence.length * LEVEL_COUNT : 0;
    const size_t all = sequence.query.steps * LEVEL_COUNT;
    ROLLED for (size_t i = walked + threadIdx.x; i < all; i += blockDim.x)
        values[i] = -1;
    if (possible && threadIdx.x == 0)
        walk(sequence, values);
}
