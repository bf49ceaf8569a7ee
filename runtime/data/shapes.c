/* Synthetic images, so that a trainer runs with no data at hand: shaky pen strokes on noise. */
#include "base/random.h"
#include "data/classes.h"

#include <math.h>

enum { SIDE = 28, TRAIN_IMAGES = 1000, TEST_IMAGES = 250 };

/* Strokes between the keys of a telephone, 1 at the top left; a space lifts the pen. None of the
 * first five hides in a union of the others, so they suit Booleans too. */
static const char *const STROKES[SHAPE_COUNT] = {
    "13971",  "28",     "46",    "19 37",    "26842",  "2792",   "179",   "13 28",
    "1379",   "183",    "1793",  "17 39 46", "28 46",  "7193",   "7139",  "3179",
    "1397",   "349",    "167",   "314697",   "136479", "71364",  "13 79", "17 39",
    "153 58", "713 45", "71539", "17593",    "13791",  "146 39", "137",   "17 349",
};

typedef struct {
    float x, y;
} Point;

static float around(Random *random, float centre, float reach) {
    return centre + reach * (2 * (float)random_uniform(random) - 1);
}

static void place_keys(Random *random, Point keys[9]) {
    float angle = around(random, 0, 0.2f), size = around(random, 7.5f, 1.5f);
    Point centre = {around(random, 13.5f, 2), 0};
    centre.y = around(random, 13.5f, 2);
    for (int key = 0; key < 9; key++) {
        int row = key / 3 - 1, column = key % 3 - 1;
        float x = around(random, size * column, 1), y = around(random, size * row, 1);
        keys[key] = (Point){centre.x + x * cosf(angle) - y * sinf(angle),
                            centre.y + x * sinf(angle) + y * cosf(angle)};
    }
}

static float clamp(float value) {
    return value < 0 ? 0 : value > 1 ? 1 : value;
}

static void draw_line(uint8_t *pixels, Point from, Point to, float pen, float ink) {
    float dx = to.x - from.x, dy = to.y - from.y, scale = 1 / (dx * dx + dy * dy);
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            float px = x - from.x, py = y - from.y, along = clamp((px * dx + py * dy) * scale);
            px -= along * dx;
            py -= along * dy;
            uint8_t shade = (uint8_t)(ink * clamp(pen - sqrtf(px * px + py * py)));
            if (shade > pixels[y * SIDE + x])
                pixels[y * SIDE + x] = shade;
        }
    }
}

static void draw_shape(Random *random, const char *strokes, uint8_t *pixels) {
    for (int i = 0; i < SIDE * SIDE; i++)
        pixels[i] = (uint8_t)random_below(random, 32);
    Point keys[9];
    place_keys(random, keys);
    float pen = around(random, 1.7f, 0.4f), ink = around(random, 220, 35);
    for (const char *key = strokes; key[1]; key++)
        if (key[0] != ' ' && key[1] != ' ')
            draw_line(pixels, keys[key[0] - '1'], keys[key[1] - '1'], pen, ink);
}

bool shapes_draw(Part part, ImageClass classes[CLASS_COUNT], Samples *samples, Error *error) {
    samples->shape = (Shape){1, SIDE, SIDE};
    for (uint32_t c = 0; c < CLASS_COUNT; c++) {
        if (!classes[c].wanted)
            continue;
        if (c >= SHAPE_COUNT)
            return fail(error, STATUS_INPUT,
                        "the built-in shapes have no images of class %u, only of 0 to %d; give "
                        "--images or --data",
                        c, SHAPE_COUNT - 1);
        Random random = random_seeded(c, part);
        for (int i = 0; i < (part == PART_TRAIN ? TRAIN_IMAGES : TEST_IMAGES); i++) {
            VEC_PUSH(classes[c].images, (uint32_t)samples->count);
            uint8_t *pixels = samples_add(samples, error);
            if (!pixels)
                return false;
            draw_shape(&random, STROKES[c], pixels);
        }
    }
    return true;
}
