/* From a batch's rows to lanes and back. */
#ifndef SOFT_BATCH_H
#define SOFT_BATCH_H

#include "soft/lanes.h"

/* Up to LANES sequences that run together. A lane without a sequence has the length 0. */
typedef struct {
    size_t first, count; /* within the batch */
    size_t shortest, longest;
    bool shuffled; /* whether its rows can be transposed four columns at a time */
    int_lanes lengths;
} Group;

INLINE Group group_at(const int32_t *lengths, size_t batch, size_t steps, size_t first,
                      bool native) {
    const size_t count = batch - first < LANES ? batch - first : LANES;
    Group group = {first, count, steps, 0, native && count == LANES, splat_int(0)};
    for (size_t lane = 0; lane < group.count; lane++) {
        size_t length = steps;
        if (lengths) {
            length = lengths[first + lane] < 0 ? 0 : (size_t)lengths[first + lane];
            length = length < steps ? length : steps;
        }
        LANE(group.lengths, lane) = (int32_t)length;
        group.shortest = length < group.shortest ? length : group.shortest;
        group.longest = length > group.longest ? length : group.longest;
    }
    return group;
}

/* The lanes whose sequences are `length` steps long. */
INLINE int_lanes ending_at(const Group *group, size_t length) {
    return is_zero(group->lengths - (int32_t)length);
}

/* Whether some sequence may be that long: a cheap test that spares work on the other steps. */
INLINE bool may_end_at(const Group *group, size_t length) {
    return length >= group->shortest;
}

#if LANES > 1 && defined(__has_builtin)
#if __has_builtin(__builtin_shufflevector)
#define HAS_SHUFFLES
#endif
#endif

#ifdef HAS_SHUFFLES
typedef float quad __attribute__((vector_size(16), aligned(4), may_alias));

/* SHUFFLE picks four of the eight floats of a and b, within each quad. */
#if LANES == 8
#define FAR(i) ((i) + (i) / 4 * 4)
#define SHUFFLE(a, b, i, j, k, l)                                                         \
    __builtin_shufflevector(a, b, FAR(i), FAR(j), FAR(k), FAR(l), FAR(i) + 4, FAR(j) + 4, \
                            FAR(k) + 4, FAR(l) + 4)

INLINE lanes load_quads(const float *row, size_t stride) {
    return __builtin_shufflevector(*(const quad *)row, *(const quad *)(row + 4 * stride), 0, 1, 2,
                                   3, 4, 5, 6, 7);
}

INLINE void store_quads(float *row, size_t stride, lanes x) {
    *(quad *)row = __builtin_shufflevector(x, x, 0, 1, 2, 3);
    *(quad *)(row + 4 * stride) = __builtin_shufflevector(x, x, 4, 5, 6, 7);
}
#else
#define SHUFFLE __builtin_shufflevector
#define load_quads(row, stride) (*(const quad *)(row))
#define store_quads(row, stride, x) (*(quad *)(row) = (x))
#endif

INLINE void transpose_quads(lanes a, lanes b, lanes c, lanes d, lanes *out) {
    const lanes ab_low = SHUFFLE(a, b, 0, 4, 1, 5), ab_high = SHUFFLE(a, b, 2, 6, 3, 7);
    const lanes cd_low = SHUFFLE(c, d, 0, 4, 1, 5), cd_high = SHUFFLE(c, d, 2, 6, 3, 7);
    out[0] = SHUFFLE(ab_low, cd_low, 0, 1, 4, 5);
    out[1] = SHUFFLE(ab_low, cd_low, 2, 3, 6, 7);
    out[2] = SHUFFLE(ab_high, cd_high, 0, 1, 4, 5);
    out[3] = SHUFFLE(ab_high, cd_high, 2, 3, 6, 7);
}
#endif

/* Lane k of out[i] becomes element i of the group's row k, for i below `count`. */
INLINE void rows_to_lanes(const Group *group, const float *rows, size_t stride, size_t count,
                          lanes *out) {
    size_t i = 0;
#ifdef HAS_SHUFFLES
    for (; group->shuffled && i + 4 <= count; i += 4) {
        const float *at = rows + group->first * stride + i;
        transpose_quads(load_quads(at, stride), load_quads(at + stride, stride),
                        load_quads(at + 2 * stride, stride), load_quads(at + 3 * stride, stride),
                        out + i);
    }
#endif
    for (; i < count; i++) {
        out[i] = splat(0.0f);
        for (size_t lane = 0; lane < group->count; lane++)
            LANE(out[i], lane) = rows[(group->first + lane) * stride + i];
    }
}

/* The reverse, which also clears the rest of each row. */
INLINE void lanes_to_rows(const Group *group, const lanes *in, size_t count, float *rows,
                          size_t stride) {
    size_t i = 0;
#ifdef HAS_SHUFFLES
    for (; group->shuffled && i + 4 <= count; i += 4) {
        float *at = rows + group->first * stride + i;
        lanes quads[4];
        transpose_quads(in[i], in[i + 1], in[i + 2], in[i + 3], quads);
        store_quads(at, stride, quads[0]);
        store_quads(at + stride, stride, quads[1]);
        store_quads(at + 2 * stride, stride, quads[2]);
        store_quads(at + 3 * stride, stride, quads[3]);
    }
#endif
    for (; i < count; i++)
        for (size_t lane = 0; lane < group->count; lane++)
            rows[(group->first + lane) * stride + i] = LANE(in[i], lane);
    for (size_t lane = 0; count < stride && lane < group->count; lane++)
        memset(rows + (group->first + lane) * stride + count, 0, (stride - count) * sizeof *rows);
}

/* The group's probabilities as p[step][column]. Padding may hold anything, so it is cleared. */
INLINE void load_probabilities(const Group *group, const float *probs, size_t steps, size_t width,
                               lanes *p) {
    rows_to_lanes(group, probs, steps * width, group->longest * width, p);
    for (size_t t = group->shortest; t < group->longest; t++) {
        const int_lanes within = is_negative((int32_t)t - group->lengths);
        for (size_t i = t * width; i < (t + 1) * width; i++)
            p[i] = choose(within, p[i], splat(0.0f));
    }
}

#endif
