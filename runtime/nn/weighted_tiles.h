/* What the kernels of convolutions, in one or two dimensions, and of dense layers share.
 *
 * All are one sum, output[channel][place] = bias + weights[channel][k] * input[origin + tap k],
 * where a place is a position in a group. A dense layer has one place for each group. Each kernel
 * holds a tile of sums in registers and loads only the tile's two edges for each step of
 * multiply-adds. The tiles' sizes are constants and the layer's are not, so any shape runs well. */
#ifndef NN_WEIGHTED_TILES_H
#define NN_WEIGHTED_TILES_H

#include "nn/relu.h"
#include "simd/tiles.h"

enum {
    TILE_SUMS = REGISTERS * 3 / 4,
    TILE_LONG = 6,
    TILE_SHORT = 4,
    /* Gradients are gathered into bands of this many vectors, which stay in the nearest cache. */
    BAND_VECTORS = 12 * 1024 / sizeof(lanes),
    BAND_PLACES = 256,
};

typedef lanes Tile[TILE_LONG][2 * TILE_SHORT];

INLINE size_t at_most(size_t count, size_t most) {
    return count < most ? count : most;
}

/* The next of the fewest, most even pieces of at most `most` that cover what is left. Nine are
 * better done as 3 + 3 + 3 than as 4 + 4 + 1, since a small tile waits on its own sums. */
INLINE size_t next_piece(size_t left, size_t most) {
    if (left > most * most)
        return most;
    const uint32_t pieces = (uint32_t)(left + most - 1) / (uint32_t)most;
    return (uint32_t)(left + pieces - 1) / pieces;
}

/* A run of places. Offsets count floats. */
typedef struct {
    size_t left, count;     /* in the flow after these, and here */
    size_t group, position; /* of the next */
    size_t inputs[BAND_PLACES], outputs[BAND_PLACES];
} Places;

INLINE void start_places(const Flow *flow, Places *places) {
    places->left = flow->groups * shape_area(flow->stage->output);
    places->group = places->position = 0;
}

INLINE void take_places(const Stage *stage, size_t count, Places *places) {
    size_t group = places->group, position = places->position, area = shape_area(stage->output);
    size_t input_size = shape_size(stage->padded), output_size = shape_size(stage->output);
    for (size_t i = 0; i < count; i++) {
        places->inputs[i] = group * input_size * LANES + stage->origins[position];
        places->outputs[i] = (group * output_size + position) * LANES;
        if (++position == area)
            position = 0, group++;
    }
    places->group = group;
    places->position = position;
    places->count = count;
    places->left -= count;
}

INLINE void clear_tile(int rows, int columns, Tile sums) {
    FOR_UNROLLED (int i = 0; i < rows; i++)
        FOR_UNROLLED (int j = 0; j < columns; j++)
            sums[i][j] = splat(0);
}

/* sums[i][j] += ROW * COLUMN, which are written in terms of i and of j. The shorter edge is the one
 * that stays in registers. */
#define MULTIPLY_ADD(rows, columns, sums, ROW, COLUMN)       \
    do {                                                     \
        lanes edge[TILE_SHORT];                              \
        if ((rows) < (columns)) {                            \
            FOR_UNROLLED (int i = 0; i < (rows); i++)        \
                edge[i] = in_register(ROW);                  \
            FOR_UNROLLED (int j = 0; j < (columns); j++) {   \
                lanes other = in_register(COLUMN);           \
                FOR_UNROLLED (int i = 0; i < (rows); i++)    \
                    (sums)[i][j] += edge[i] * other;         \
            }                                                \
        } else {                                             \
            FOR_UNROLLED (int j = 0; j < (columns); j++)     \
                edge[j] = in_register(COLUMN);               \
            FOR_UNROLLED (int i = 0; i < (rows); i++) {      \
                lanes other = in_register(ROW);              \
                FOR_UNROLLED (int j = 0; j < (columns); j++) \
                    (sums)[i][j] += other * edge[j];         \
            }                                                \
        }                                                    \
    } while (0)

/* Keeps an address in a register of its own, where the compiler would derive it at each use. */
INLINE const float *pinned(const float *address) {
    __asm__("" : "+r"(address));
    return address;
}

#endif
