/* Distortions of images. */
#include "testing.h"

#include "base/memory.h"
#include "data/augment.h"
#include "data/jitter.h"

#include <string.h>

static Warp any_warp(Random *random) {
    Warp warp = {.gain = 1 + random_within(random, 0.5f)};
    warp.bend = (warp.gain - 1) / 255;
    for (int i = 0; i < 3; i++) {
        warp.x[i] = (float)random_normal(random);
        warp.y[i] = (float)random_normal(random);
    }
    return warp;
}

static void vector_warps_agree_with_plain_ones(void **state) {
    (void)state;
    Random random = random_seeded(4, 0);
    int compared = 0;
    for (int trial = 0; trial < 300; trial++) {
        Shape shape = {trial % 2 ? 1 : 3, 1 + random_below(&random, 40),
                       1 + random_below(&random, 40)};
        size_t size = shape_size(shape);
        uint8_t *source = allocate(size, 1), *wanted = allocate(size, 1), *got = allocate(size, 1);
        for (size_t i = 0; i < size; i++)
            source[i] = (uint8_t)random_bits(&random);
        Warp warp = any_warp(&random);
        warp_plainly(source, shape, false, &warp, wanted);
        int set = trial % (simd_best() + 1);
        bool taken = SIMD_FOR(set, warp_bytes)(source, shape, &warp, got);
        for (size_t i = 0; taken && i < size; i++)
            assert_true(abs(got[i] - wanted[i]) <= 1);
        compared += taken;
        free(source);
        free(wanted);
        free(got);
    }
    assert_true(compared > 200);
}

static void augmentation_moves_an_image_within_its_limits(void **state) {
    (void)state;
    enum { SIDE = 21, MIDDLE = SIDE / 2 };
    uint8_t dot_image[SIDE][SIDE] = {{0}}, moved[SIDE][SIDE];
    dot_image[MIDDLE][MIDDLE] = 255;
    Shape shape = {1, SIDE, SIDE};
    Random random = random_seeded(5, 0);
    augment_image(*dot_image, shape, (Augmentation){0}, &random, *moved);
    assert_memory_equal(dot_image, moved, sizeof moved);
    int farthest = 0;
    for (int trial = 0; trial < 100; trial++) {
        augment_image(*dot_image, shape, (Augmentation){.shift = 3.0f / SIDE, .rigid = 1}, &random,
                      *moved);
        for (int i = 0; i < SIDE * SIDE; i++)
            if (moved[i / SIDE][i % SIDE] && abs(i % SIDE - MIDDLE) > farthest)
                farthest = abs(i % SIDE - MIDDLE);
        augment_image(*dot_image, shape, (Augmentation){1, 0.5f, .shear = 1}, &random, *moved);
        assert_int_equal(moved[MIDDLE][MIDDLE], 255); /* the rest turns about the middle */
    }
    assert_int_equal(farthest, 3);
}

static void floats_are_distorted_as_bytes_are(void **state) {
    (void)state;
    enum { SIZE = 3 * 9 * 20 };
    uint8_t bytes[SIZE], moved_bytes[SIZE];
    float floats[SIZE], moved_floats[SIZE];
    Random random = random_seeded(6, 0);
    for (size_t i = 0; i < SIZE; i++)
        floats[i] = bytes[i] = (uint8_t)(50 + random_below(&random, 100));
    Augmentation limits = {0.3f, 0.1f, 0.1f, 0.1f, .light = 0.3f, .rigid = 0.5f};
    Random twin = random;
    augment_image(bytes, (Shape){3, 9, 20}, limits, &random, moved_bytes);
    augment_floats(floats, (Shape){3, 9, 20}, limits, &twin, moved_floats);
    for (size_t i = 0; i < SIZE; i++)
        assert_true(fabsf(moved_floats[i] - (float)moved_bytes[i]) < 0.51f);
}

static void light_moves_greys_and_leaves_black_and_white(void **state) {
    (void)state;
    Random random = random_seeded(7, 0);
    uint8_t pixels[] = {0, 85, 255}, changed[3], least = 255, most = 0;
    for (int trial = 0; trial < 2000; trial++) {
        augment_image(pixels, (Shape){1, 1, 3}, (Augmentation){.light = logf(2), .white = 255},
                      &random, changed);
        assert_true(changed[0] == 0 && changed[2] == 255);
        least = changed[1] < least ? changed[1] : least;
        most = changed[1] > most ? changed[1] : most;
    }
    /* Odds of 1 to 2 are halved or doubled. */
    assert_in_range(least, 51, 52);
    assert_in_range(most, 126, 128);
}

static void a_share_of_images_is_not_blurred(void **state) {
    (void)state;
    enum { SIDE = 28, TRIALS = 400 };
    uint8_t board[SIDE * SIDE], moved[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        board[i] = (i / SIDE + i) % 2 ? 255 : 0;
    Random random = random_seeded(8, 0);
    int sharp = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        augment_image(board, (Shape){1, SIDE, SIDE}, DEFAULT_AUGMENTATION, &random, moved);
        int greys = 0;
        for (int i = 0; i < SIDE * SIDE; i++)
            greys += moved[i] % 255 != 0;
        sharp += greys == 0;
    }
    assert_in_range(sharp, TRIALS * 2 / 5, TRIALS * 3 / 5);
}

static void a_window_changes_pace_about_its_middle(void **state) {
    (void)state;
    enum { WIDTH = 101, MIDDLE = 50, AWAY = 40 };
    Random random = random_seeded(1, 0);
    uint32_t nearest = WIDTH, farthest = 0;
    for (int trial = 0; trial < 200; trial++) {
        float pace = jitter_draw_pace(&random, 1);
        assert_int_equal(jitter_source(pace, MIDDLE, WIDTH), MIDDLE);
        assert_in_range(jitter_source(pace, 0, WIDTH), 0, 9);
        assert_in_range(jitter_source(pace, WIDTH - 1, WIDTH), WIDTH - 10, WIDTH - 1);
        uint32_t distance = jitter_source(pace, MIDDLE + AWAY, WIDTH) - MIDDLE;
        nearest = distance < nearest ? distance : nearest;
        farthest = distance > farthest ? distance : farthest;
    }
    assert_int_equal(nearest, lround(AWAY * exp(-0.2)));
    assert_int_equal(farthest, lround(AWAY * exp(0.2)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vector_warps_agree_with_plain_ones),
        cmocka_unit_test(augmentation_moves_an_image_within_its_limits),
        cmocka_unit_test(a_window_changes_pace_about_its_middle),
        cmocka_unit_test(a_share_of_images_is_not_blurred),
        cmocka_unit_test(floats_are_distorted_as_bytes_are),
        cmocka_unit_test(light_moves_greys_and_leaves_black_and_white),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
