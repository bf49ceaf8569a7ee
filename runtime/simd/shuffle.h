/* Moving values between lanes. Needs SIMD_VECTORS. */
#ifndef SIMD_SHUFFLE_H
#define SIMD_SHUFFLE_H

#include "simd/vector.h"

/* F(0, x), F(1, x) and so on, for every lane. */
#undef EACH_LANE
#define FOUR_LANES(F, x, i) F(i, x), F((i) + 1, x), F((i) + 2, x), F((i) + 3, x)
#if LANES == 4
#define EACH_LANE(F, x) FOUR_LANES(F, x, 0)
#elif LANES == 8
#define EACH_LANE(F, x) FOUR_LANES(F, x, 0), FOUR_LANES(F, x, 4)
#else
#define EACH_LANE(F, x) \
    FOUR_LANES(F, x, 0), FOUR_LANES(F, x, 4), FOUR_LANES(F, x, 8), FOUR_LANES(F, x, 12)
#endif

/* Lane i of the result is number F(i, x) among the lanes of a and then b. */
#ifdef __clang__
#define SHUFFLE(a, b, F, x) __builtin_shufflevector(a, b, EACH_LANE(F, x))
#else
#define SHUFFLE(a, b, F, x) __builtin_shuffle(a, b, (int_lanes){EACH_LANE(F, x)})
#endif

/* Within each four lanes: a[x], b[x], a[x + 1], b[x + 1]. */
#define WOVEN(i, x) ((i) % 2 * LANES + (i) / 4 * 4 + (i) % 4 / 2 + (x))
/* Fours number x, x + 2 and so on, of a and then b. */
#define ALTERNATE_FOURS(i, x) ((i) / 4 * 8 + 4 * (x) + (i) % 4)
#define ACROSS(i, distance) (((i) ^ (distance)) % LANES)

/* Transposes each of the squares that four rows make, four lanes wide. */
INLINE void transpose_fours(lanes rows[4]) {
    const lanes a = SHUFFLE(rows[0], rows[2], WOVEN, 0), b = SHUFFLE(rows[1], rows[3], WOVEN, 0);
    const lanes c = SHUFFLE(rows[0], rows[2], WOVEN, 2), d = SHUFFLE(rows[1], rows[3], WOVEN, 2);
    rows[0] = SHUFFLE(a, b, WOVEN, 0);
    rows[1] = SHUFFLE(a, b, WOVEN, 2);
    rows[2] = SHUFFLE(c, d, WOVEN, 0);
    rows[3] = SHUFFLE(c, d, WOVEN, 2);
}

/* Leaves the even fours of both in a, and the odd ones in b. */
INLINE void deal_fours(lanes *a, lanes *b) {
    const lanes even = SHUFFLE(*a, *b, ALTERNATE_FOURS, 0);
    *b = SHUFFLE(*a, *b, ALTERNATE_FOURS, 1);
    *a = even;
}

/* Exchanges row i's lane j with row j's lane i. */
INLINE void transpose(lanes rows[LANES]) {
    FOR_UNROLLED (int i = 0; i < LANES; i += 4)
        transpose_fours(rows + i);
    FOR_UNROLLED (int distance = 4; distance <= LANES / 2; distance += 4)
        FOR_UNROLLED (int i = 0; i < LANES; i++)
            if (!(i & distance))
                deal_fours(rows + i, rows + (i | distance));
}

/* From each lane, the byte that came `index`th in memory. */
INLINE int_lanes byte_of(int_lanes words, int index) {
    const int place = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? index : 3 - index;
    return words >> 8 * place & 0xff;
}

INLINE float sum_lanes(lanes x) {
    if (LANES > 8)
        x += SHUFFLE(x, x, ACROSS, 8);
    if (LANES > 4)
        x += SHUFFLE(x, x, ACROSS, 4);
    x += SHUFFLE(x, x, ACROSS, 2);
    return x[0] + x[1];
}

/* totals[i] += sum_lanes(rows[i]), for four rows, in less than half the time. */
INLINE void add_sums_of_four(const lanes rows[4], float *totals) {
    const lanes a = SHUFFLE(rows[0], rows[2], WOVEN, 0) + SHUFFLE(rows[0], rows[2], WOVEN, 2);
    const lanes b = SHUFFLE(rows[1], rows[3], WOVEN, 0) + SHUFFLE(rows[1], rows[3], WOVEN, 2);
    lanes sums = SHUFFLE(a, b, WOVEN, 0) + SHUFFLE(a, b, WOVEN, 2);
    if (LANES > 8)
        sums += SHUFFLE(sums, sums, ACROSS, 8);
    if (LANES > 4)
        sums += SHUFFLE(sums, sums, ACROSS, 4);
    typedef float Four __attribute__((vector_size(16), aligned(4), may_alias));
    *(Four *)totals += *(const Four *)&sums;
}

#endif
