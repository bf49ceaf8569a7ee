/* One sequence of a query, and its part of the workspace. */
constexpr int WEIGHT_ROW = WEIGHT_COUNT + 1;

DEVICE int cells_for(const ltlfc_query &query) {
    return query.stay > 0.0f ? STAY_CELLS : CELLS;
}

struct Sequence {
    const ltlfc_query &query;
    size_t row;
    int length;
    int memories;                /* the letters that a node may remember: 1 without `stay` */
    Wide *wide_weights, *slopes; /* [step][WEIGHT_ROW]: the weights, and the gradient by them */
    float *float_weights;
    Wide *before, *after; /* [step][node][memory]: the weight of the ways there, and from there */
    int *in_floats;       /* whether those two hold floats */

    DEVICE Sequence(const ltlfc_query &asked, size_t number, void *workspace)
        : query(asked), row(number) {
        const size_t rows = query.steps + 1;
        length = (int)query.steps;
        if (query.lengths)
            length = max(0, min(query.lengths[row], length));
        memories = query.stay > 0.0f ? MEMORIES : 1;
        wide_weights = (Wide *)workspace + row * rows * cells_for(query);
        slopes = wide_weights + rows * WEIGHT_ROW;
        float_weights = (float *)(slopes + rows * WEIGHT_ROW);
        in_floats = (int *)(float_weights + rows * WEIGHT_ROW);
        before = slopes + 2 * rows * WEIGHT_ROW;
        after = before + rows * NODE_COUNT * memories;
    }

    /* Where step t starts in an array with `width` numbers a step. */
    DEVICE size_t at(int t, int width) const {
        return (row * query.steps + t) * width;
    }

    DEVICE bool accepted() const {
        return !query.accepted || query.accepted[row];
    }

    DEVICE bool at_every_step() const {
        return query.question == LTLFC_PREFIXES || query.question == LTLFC_STATES;
    }

    /* Whether floats are worth a try. Their test looks only at the last step. */
    DEVICE bool is_plain() const {
        return query.stay == 0.0f &&
               (query.question == LTLFC_OUTCOME || query.question == LTLFC_POSTERIOR);
    }

    DEVICE bool is_unrolled() const {
        return UNROLLED && (!EXACT || is_plain());
    }

    template <class Number> DEVICE int memory_count() const {
        return IS_FLOAT<Number> ? 1 : memories;
    }

    template <class Number> DEVICE const Number *weights(int t) const {
        const void *all = IS_FLOAT<Number> ? (void *)float_weights : (void *)wide_weights;
        return (const Number *)all + (size_t)t * WEIGHT_ROW;
    }

    template <class Number> DEVICE Number *nodes(Wide *history, int t) const {
        return (Number *)history + (size_t)t * NODE_COUNT * memory_count<Number>();
    }
};

/* What `stay` makes of one level at one step. */
template <class Number> struct Prior {
    int stride, size;
    Number kept, changed;

    DEVICE Prior(const Sequence &sequence, const Level &level, int t)
        : stride(sequence.memory_count<Number>() > 1 ? level.memory_stride : 0), size(level.size) {
        const bool applies = stride > 0 && t > 0;
        const float stay = sequence.query.stay;
        kept = number<Number>(applies ? stay : 1.0f);
        changed = number<Number>(applies ? (1.0f - stay) / (float)(size - 1) : 1.0f);
    }

    DEVICE int remembered(int memory) const {
        return memory / stride % size;
    }

    /* The memory after reading `value`. */
    DEVICE int next(int memory, int value) const {
        return stride ? memory + (value - remembered(memory)) * stride : memory;
    }

    DEVICE Number weigh(Number x, int memory, int value) const {
        return stride ? x * (value == remembered(memory) ? kept : changed) : x;
    }
};
