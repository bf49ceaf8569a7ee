/* A network, specialised to its shapes. A block takes one input through all the stages, and back.
 * Each stage's input is kept [channel][row][column] with its border of zeros, and so is the
 * gradient by it. */

/* A thread sums `rows` by `columns` results, and `split` lanes share each sum. */
struct Tiling {
    int rows, columns, split;
};

DEVICE constexpr int ceiling(int a, int b) {
    return (a + b - 1) / b;
}

/* Roughly in cycles: those of the processor's loads, or of one warp if there are too few warps. */
DEVICE constexpr float tiling_cost(Tiling t, int m, int n, int outer, int inner) {
    const float tiles = (float)ceiling(m, t.rows) * ceiling(n, t.columns);
    const float results = t.rows * t.columns, turns = (float)ceiling(outer, t.split) * inner;
    float loads = turns * (t.rows + t.columns) + results;
    for (int width = t.split; width > 1; width /= 2)
        loads += 3 * results;
    const float warps = tiles * t.split / WARP;
    return (loads + turns * results / 4) *
           (warps > NET_THREADS / WARP ? warps : NET_THREADS / WARP);
}

DEVICE constexpr Tiling best_tiling(int m, int n, int outer, int inner, int least_split) {
    Tiling best = {1, 1, least_split};
    for (int rows = 1; rows <= 8; rows *= 2)
        for (int columns = 1; columns <= 4; columns *= 2)
            for (int split = least_split; split <= WARP; split *= 2)
                if (tiling_cost({rows, columns, split}, m, n, outer, inner) <
                    tiling_cost(best, m, n, outer, inner))
                    best = {rows, columns, split};
    return best;
}

/* put(m, n, the sum of a(m, o, i) * b(n, o, i)), for m < rows <= M and n < N, over o < outers <=
 * OUTER and i < INNER. Every weighted layer, either way, is this product. */
template <int M, int N, int OUTER, int INNER, int LEAST_SPLIT = 1, class A, class B, class Put>
DEVICE void product(int rows, int outers, A a, B b, Put put) {
    constexpr Tiling TILE = best_tiling(M, N, OUTER, INNER, LEAST_SPLIT);
    constexpr int ROWS = TILE.rows, COLUMNS = TILE.columns, SPLIT = TILE.split;
    constexpr int DOWN = ceiling(M, ROWS), ACROSS = ceiling(N, COLUMNS);
    for (int job = threadIdx.x; job - lane() < DOWN * ACROSS * SPLIT; job += NET_THREADS) {
        const int part = job % SPLIT, m = job / SPLIT / ACROSS, n = job / SPLIT % ACROSS;
        float sums[ROWS * COLUMNS] = {};
#pragma unroll(INNER *ROWS *COLUMNS < 16 ? 4 : 1)
        for (int o = part; o < outers; o += SPLIT) {
#pragma unroll
            for (int i = 0; i < INNER; i++) {
                float across[COLUMNS];
#pragma unroll
                for (int c = 0; c < COLUMNS; c++)
                    across[c] = b(min(n + c * ACROSS, N - 1), o, i);
#pragma unroll
                for (int r = 0; r < ROWS; r++) {
                    const float down = a(min(m + r * DOWN, rows - 1), o, i);
#pragma unroll
                    for (int c = 0; c < COLUMNS; c++)
                        sums[r * COLUMNS + c] += down * across[c];
                }
            }
        }
#pragma unroll
        for (int k = 0; k < ROWS * COLUMNS; k++) {
            const int row = m + k / COLUMNS * DOWN, column = n + k % COLUMNS * ACROSS;
            const float sum = lane_sum<SPLIT>(sums[k]);
            if (part == 0 && m < DOWN && row < rows && column < N)
                put(row, column, sum);
        }
    }
}

/* One input's way through one classifier's net. */
struct Pass {
    const float *parameters;
    float *values, *gradients; /* of all the stages */
    float *grad_parameters;
    bool adds;   /* to grad_parameters, which else it sets */
    int symbols; /* the last stage's outputs */
    bool training;
    uint64_t seed;
    uint32_t number; /* of the input, for dropout */
};

template <int S> struct Geometry {
    static constexpr StageKind KIND = STAGES[S].kind;
    static constexpr int CHANNELS = STAGES[S].channels, WIDTH = STAGES[S].width;
    static constexpr int AREA = STAGES[S].height * WIDTH, STRIDE = STAGES[S].stride;
    static constexpr int TAPS_DOWN = STAGES[S].window_height, TAPS_ACROSS = STAGES[S].window_width;
    static constexpr int TAPS = TAPS_DOWN * TAPS_ACROSS, FAN_IN = CHANNELS * TAPS;
    static constexpr int OUTPUTS = STAGES[S].outputs;
    static constexpr int ROWS = (STAGES[S].height - TAPS_DOWN) / STRIDE + 1;
    static constexpr int COLUMNS = (WIDTH - TAPS_ACROSS) / STRIDE + 1, POSITIONS = ROWS * COLUMNS;
    static constexpr int TOP = STAGES[S + 1].top, LEFT = STAGES[S + 1].left; /* of the next input */
    static constexpr int WEIGHTS = STAGES[S].parameters;
    static constexpr int INPUT = STAGES[S].values, OUTPUT = STAGES[S + 1].values;
    static constexpr int GRAD_INPUT = STAGES[S].gradients, GRAD_OUTPUT = STAGES[S + 1].gradients;
    static constexpr bool RELU = STAGES[S].relu;
    static constexpr float RATE = STAGES[S].rate;

    DEVICE static int outputs(const Pass &pass) {
        return S + 1 == STAGE_COUNT ? pass.symbols : OUTPUTS;
    }

    DEVICE static int biases(const Pass &pass) {
        return WEIGHTS + outputs(pass) * FAN_IN;
    }

    /* Where a position's window starts, and how far from there a tap of any channel lies. */
    DEVICE static int origin(int position) {
        return (position / COLUMNS * WIDTH + position % COLUMNS) * STRIDE;
    }

    DEVICE static int tap(int k) {
        return k / TAPS * AREA + k % TAPS / TAPS_ACROSS * WIDTH + k % TAPS_ACROSS;
    }

    /* Of an output, within the next stage's border. */
    DEVICE static int place(int channel, int position) {
        return (channel * (ROWS + 2 * TOP) + TOP) * (COLUMNS + 2 * LEFT) + LEFT + position +
               position / COLUMNS * 2 * LEFT;
    }

    /* NaN passes the ReLU, to be found in the loss. */
    DEVICE static void put(const Pass &pass, int channel, int position, float x) {
        pass.values[OUTPUT + place(channel, position)] = RELU && x < 0.0f ? 0.0f : x;
    }
};

/* The length of the even pieces in which a line is unrolled. */
DEVICE constexpr int longest_run(int line) {
    int run = 12;
    while (line % run != 0)
        run--;
    return run;
}

template <int S, class G = Geometry<S>> DEVICE void weighted_forward(const Pass &pass) {
    const float *weights = pass.parameters + G::WEIGHTS, *input = pass.values + G::INPUT;
    constexpr int RUN = longest_run(G::TAPS_ACROSS), RUNS = G::FAN_IN / RUN;
    /* With a single position, only lanes that share a sum read neighbouring weights. */
    product<G::OUTPUTS, G::POSITIONS, RUNS, RUN, G::POSITIONS == 1 ? WARP : 1>(
        G::outputs(pass), RUNS,
        [&](int m, int run, int i) { return weights[m * G::FAN_IN + run * RUN + i]; },
        [&](int n, int run, int i) { return input[G::origin(n) + G::tap(run * RUN) + i]; },
        [&](int m, int n, float x) {
            G::put(pass, m, n, x + pass.parameters[G::biases(pass) + m]);
        });
}

template <int S, class G = Geometry<S>> DEVICE void parameter_gradient(const Pass &pass) {
    const float *input = pass.values + G::INPUT, *grad_output = pass.gradients + G::GRAD_OUTPUT;
    constexpr int RUN = longest_run(G::COLUMNS), RUNS = G::POSITIONS / RUN;
    const auto slope = [&](int m, int run, int i) {
        return grad_output[G::place(m, run * RUN) + i];
    };
    const auto add = [&](int at, float x) {
        pass.grad_parameters[at] = pass.adds ? pass.grad_parameters[at] + x : x;
    };
    product<G::OUTPUTS, G::FAN_IN, RUNS, RUN>(
        G::outputs(pass), RUNS, slope,
        [&](int n, int run, int i) {
            return input[G::tap(n) + G::origin(run * RUN) + i * G::STRIDE];
        },
        [&](int m, int n, float x) { add(G::WEIGHTS + m * G::FAN_IN + n, x); });
    product<G::OUTPUTS, 1, RUNS, RUN>(
        G::outputs(pass), RUNS, slope, [](int, int, int) { return 1.0f; },
        [&](int m, int, float x) { add(G::biases(pass) + m, x); });
}

/* A tap at a time, since within one no two positions meet at the same input. */
template <int S, class G = Geometry<S>> DEVICE void weighted_backward(const Pass &pass) {
    const float *weights = pass.parameters + G::WEIGHTS;
    const float *grad_output = pass.gradients + G::GRAD_OUTPUT;
    float *grad_input = pass.gradients + G::GRAD_INPUT;
    for (int i = threadIdx.x; i < G::CHANNELS * G::AREA; i += NET_THREADS)
        grad_input[i] = 0.0f;
    ROLLED for (int k = 0; k < G::TAPS; k++) {
        __syncthreads();
        product<G::CHANNELS, G::POSITIONS, G::OUTPUTS, 1>(
            G::CHANNELS, G::outputs(pass),
            [&](int m, int o, int) { return weights[o * G::FAN_IN + m * G::TAPS + k]; },
            [&](int n, int o, int) { return grad_output[G::place(o, n)]; },
            [&](int m, int n, float x) {
                grad_input[m * G::AREA + G::origin(n) + G::tap(k)] += x;
            });
    }
}

/* A whole warp takes a large window. */
template <int S, class G = Geometry<S>> DEVICE void pool_forward(const Pass &pass) {
    constexpr int LANES = G::TAPS >= WARP ? WARP : 1;
    constexpr bool MEAN = G::KIND == STAGE_MEAN;
    for (int job = threadIdx.x; job < G::CHANNELS * G::POSITIONS * LANES; job += NET_THREADS) {
        const int channel = job / LANES / G::POSITIONS, position = job / LANES % G::POSITIONS;
        const float *window = pass.values + G::INPUT + channel * G::AREA + G::origin(position);
        float x = MEAN ? 0.0f : window[0];
        for (int k = job % LANES; k < G::TAPS; k += LANES)
            x = MEAN ? x + window[G::tap(k)] : fmaxf(x, window[G::tap(k)]);
        for (int mask = LANES / 2; mask > 0; mask /= 2)
            x = MEAN ? x + from_lane_xor(x, mask) : fmaxf(x, from_lane_xor(x, mask));
        if (job % LANES == 0)
            G::put(pass, channel, position, MEAN ? x / G::TAPS : x);
    }
}

/* What one input of a pool gets from the window at `position`, where it is tap k. Of equal maxima
 * the first takes all. */
template <class G> DEVICE float pool_share(const Pass &pass, int channel, int position, int k) {
    const float gradient = pass.gradients[G::GRAD_OUTPUT + G::place(channel, position)];
    if (G::KIND == STAGE_MEAN)
        return gradient / G::TAPS;
    const float *window = pass.values + G::INPUT + channel * G::AREA + G::origin(position);
    const float top = pass.values[G::OUTPUT + G::place(channel, position)];
    bool first = window[G::tap(k)] == top;
    for (int earlier = k - 1; first && earlier >= 0; earlier--)
        first = window[G::tap(earlier)] != top;
    return first ? gradient : 0.0f;
}

template <int S, class G = Geometry<S>> DEVICE void pool_backward(const Pass &pass) {
    for (int i = threadIdx.x; i < G::CHANNELS * G::AREA; i += NET_THREADS) {
        const int y = i % G::AREA / G::WIDTH, x = i % G::WIDTH;
        float sum = 0.0f;
        for (int row = min(y / G::STRIDE, G::ROWS - 1);
             row >= 0 && y - row * G::STRIDE < G::TAPS_DOWN; row--)
            for (int column = min(x / G::STRIDE, G::COLUMNS - 1);
                 column >= 0 && x - column * G::STRIDE < G::TAPS_ACROSS; column--)
                sum +=
                    pool_share<G>(pass, i / G::AREA, row * G::COLUMNS + column,
                                  (y - row * G::STRIDE) * G::TAPS_ACROSS + x - column * G::STRIDE);
        pass.gradients[G::GRAD_INPUT + i] = sum;
    }
}

template <int S> DEVICE float dropout_gain(const Pass &pass, uint32_t value) {
    const bool kept =
        dropout_keeps(dropout_key(pass.seed, S, pass.number), value, Geometry<S>::RATE);
    return !pass.training ? 1.0f : kept ? 1.0f / (1.0f - Geometry<S>::RATE) : 0.0f;
}

template <int S, class G = Geometry<S>> DEVICE void point_forward(const Pass &pass) {
    for (int i = threadIdx.x; i < G::CHANNELS * G::AREA; i += NET_THREADS) {
        const float x = pass.values[G::INPUT + i];
        G::put(pass, i / G::AREA, i % G::AREA,
               G::KIND == STAGE_DROPOUT ? x * dropout_gain<S>(pass, i)
               : G::KIND == STAGE_ELU   ? (x > 0.0f ? x : expm1f(x))
               : G::KIND == STAGE_TANH  ? tanhf(x)
                                        : 1.0f / (1.0f + expf(-x)));
    }
}

template <int S, class G = Geometry<S>> DEVICE void point_backward(const Pass &pass) {
    for (int i = threadIdx.x; i < G::CHANNELS * G::AREA; i += NET_THREADS) {
        const int place = G::place(i / G::AREA, i % G::AREA);
        const float y = pass.values[G::OUTPUT + place];
        const float slope = G::KIND == STAGE_DROPOUT ? dropout_gain<S>(pass, i)
                            : G::KIND == STAGE_ELU   ? fminf(1.0f, y + 1.0f)
                            : G::KIND == STAGE_TANH  ? 1.0f - y * y
                                                     : (1.0f - y) * y;
        pass.gradients[G::GRAD_INPUT + i] = slope * pass.gradients[G::GRAD_OUTPUT + place];
    }
}

/* From stage S on. It and `backward` wait for their input, and leave their result for a barrier. */
template <int S = 0, class G = Geometry<S>> DEVICE void forward(const Pass &pass) {
    __syncthreads();
    if constexpr (G::KIND == STAGE_WEIGHTED)
        weighted_forward<S>(pass);
    else if constexpr (G::KIND == STAGE_MAXIMUM || G::KIND == STAGE_MEAN)
        pool_forward<S>(pass);
    else
        point_forward<S>(pass);
    if constexpr (S + 1 < STAGE_COUNT)
        forward<S + 1>(pass);
}

/* From stage S down to the first that has parameters. */
template <int S = STAGE_COUNT - 1, class G = Geometry<S>> DEVICE void backward(const Pass &pass) {
    __syncthreads();
    if constexpr (G::RELU) {
        for (int i = threadIdx.x; i < G::OUTPUTS * G::POSITIONS; i += NET_THREADS) {
            const int place = G::place(i / G::POSITIONS, i % G::POSITIONS);
            if (pass.values[G::OUTPUT + place] == 0.0f)
                pass.gradients[G::GRAD_OUTPUT + place] = 0.0f;
        }
        __syncthreads();
    }
    if constexpr (G::KIND == STAGE_WEIGHTED)
        parameter_gradient<S>(pass);
    if constexpr (G::WEIGHTS > 0) {
        if constexpr (G::KIND == STAGE_WEIGHTED)
            weighted_backward<S>(pass);
        else if constexpr (G::KIND == STAGE_MAXIMUM || G::KIND == STAGE_MEAN)
            pool_backward<S>(pass);
        else
            point_backward<S>(pass);
        backward<S - 1>(pass);
    }
}
