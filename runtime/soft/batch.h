/* From a batch's rows to lanes and back: each lane of a vector holds one sequence. */
#ifndef SOFT_BATCH_H
#define SOFT_BATCH_H

#include "ltlfc_query.h"
#include "simd/vector.h"

#if SIMD_VECTORS
#include "simd/shuffle.h"
#endif

/* Up to LANES sequences that run together. A lane without a sequence has the length 0. */
typedef struct {
    int_lanes lengths;
    size_t first, count; /* within the batch */
    size_t steps, shortest, longest;
} Group;

INLINE void find_group(const ltlfc_query *query, size_t first, Group *group) {
    group->lengths = splat_int(0);
    group->first = first;
    group->count = query->batch - first < LANES ? query->batch - first : LANES;
    group->steps = group->shortest = query->steps;
    group->longest = 0;
    for (size_t lane = 0; lane < group->count; lane++) {
        size_t length = query->steps;
        if (query->lengths) {
            length = query->lengths[first + lane] < 0 ? 0 : (size_t)query->lengths[first + lane];
            length = length < query->steps ? length : query->steps;
        }
        LANE(group->lengths, lane) = (int32_t)length;
        group->shortest = length < group->shortest ? length : group->shortest;
        group->longest = length > group->longest ? length : group->longest;
    }
}

/* The lanes whose sequences are `length` steps long. */
INLINE int_lanes ending_at(const Group *group, size_t length) {
    return MASK(group->lengths == (int32_t)length);
}

/* The lanes whose sequences have a step t, counting from 0. */
INLINE int_lanes having_step(const Group *group, size_t t) {
    return MASK(group->lengths > (int32_t)t);
}

INLINE bool any_lane(int_lanes mask) {
#if SIMD_SET == SIMD_AVX512
    return __builtin_ia32_cvtd2mask512(mask) != 0;
#elif SIMD_SET == SIMD_AVX2
    return __builtin_ia32_movmskps256(from_bits(mask)) != 0;
#else
    int32_t any = 0;
    for (size_t lane = 0; lane < LANES; lane++)
        any |= LANE(mask, lane);
    return any != 0;
#endif
}

INLINE bool any_end_at(const Group *group, size_t length) {
    return length >= group->shortest && any_lane(ending_at(group, length));
}

/* Lane k of out[i] becomes element i of the group's row k, for i below `count`. A lane without a
 * sequence repeats the first. */
VECTOR_CODE static void rows_to_lanes(const Group *group, const float *rows, size_t stride,
                                      size_t count, lanes *out) {
    size_t i = 0;
    rows += group->first * stride;
#if SIMD_VECTORS
    for (; i + LANES <= count; i += LANES) {
        lanes square[LANES];
        FOR_UNROLLED (size_t lane = 0; lane < LANES; lane++) {
            square[lane] = load(rows + (lane < group->count ? lane * stride : 0) + i);
        }
        transpose(square);
        FOR_UNROLLED (size_t k = 0; k < LANES; k++) {
            out[i + k] = square[k];
        }
    }
#endif
    for (; i < count; i++) {
        out[i] = splat(rows[i]);
        for (size_t lane = 1; lane < group->count; lane++)
            LANE(out[i], lane) = rows[lane * stride + i];
    }
}

/* The reverse, for elements of any type as large as a float. The rest of each row is filled with
 * the byte `rest`. */
VECTOR_CODE static void lanes_to_rows(const Group *group, const lanes *in, size_t count, void *rows,
                                      size_t stride, int rest) {
    if (stride == 0)
        return;
    float *const first = (float *)rows + group->first * stride;
    size_t i = 0;
#if SIMD_VECTORS
    for (; i + LANES <= count; i += LANES) {
        lanes square[LANES];
        FOR_UNROLLED (size_t k = 0; k < LANES; k++) {
            square[k] = in[i + k];
        }
        transpose(square);
        FOR_UNROLLED (size_t lane = 0; lane < LANES; lane++) {
            if (lane < group->count)
                store(first + lane * stride + i, square[lane]);
        }
    }
#endif
    for (size_t lane = 0; lane < group->count; lane++) {
        for (size_t k = i; k < count; k++)
            memcpy(first + lane * stride + k, (const float *)&in[k] + lane, sizeof(float));
        if (count < stride)
            memset(first + lane * stride + count, rest, (stride - count) * sizeof(float));
    }
}

/* In a table of [step][width]. */
VECTOR_CODE static void clear_padding(const Group *group, lanes *table, size_t width) {
    for (size_t t = group->shortest; t < group->longest; t++)
        for (size_t i = t * width; i < (t + 1) * width; i++)
            table[i] = keep_where(having_step(group, t), table[i]);
}

/* Between [batch][steps][width] and the group's [step][width]. Padding becomes 0. */
INLINE void load_steps(const Group *group, const float *rows, size_t width, lanes *table) {
    if (width > 0)
        rows_to_lanes(group, rows, group->steps * width, group->longest * width, table);
    clear_padding(group, table, width);
}

INLINE void store_steps(const Group *group, lanes *table, size_t width, float *rows) {
    clear_padding(group, table, width);
    lanes_to_rows(group, table, group->longest * width, rows, group->steps * width, 0);
}

#endif
