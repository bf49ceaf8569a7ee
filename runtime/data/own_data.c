#include "data/own_data.h"

#include "base/random.h"
#include "data/table.h"

#include <string.h>

enum { DEFAULT_SIDE = 28, DEFAULT_HOLD_OUT = 20, HOLD_OUT_PURPOSE = 0x686f6c64 };

const Option *own_data_option_table(OwnDataOptions *options) {
    *options = (OwnDataOptions){
        .hold_out = DEFAULT_HOLD_OUT,
        .table =
            {
                {"data", "FILE.csv", "your own sequences: columns sequence, label and image",
                 .text = &options->data},
                {"test", "FILE.csv", "sequences to test on (default: some of --data, held out)",
                 .text = &options->test, .given = &options->given},
                {"hold-out", "PERCENT", "of the sequences, without --test (default: 20)",
                 .count = &options->hold_out, .least = 1, .most = 90, .given = &options->given},
                {"size", "WxH", "what your images are resized to (default: 28x28)",
                 .text = &options->size, .given = &options->given},
                {"channels", "1|3", "grey or colour (default: colour if any image has it)",
                 .count = &options->channels, .least = 1, .most = 3, .given = &options->given},
            },
    };
    return options->table;
}

static bool parse_size(const char *text, Shape *shape, Error *error) {
    char *width_text = copy_string(text), *cross = strpbrk(width_text, "xX");
    if (cross)
        *cross = '\0';
    uint64_t width, height;
    bool ok = parse_count(width_text, &width) &&
              parse_count(cross ? cross + 1 : width_text, &height) && width > 0 && height > 0;
    free(width_text);
    if (!ok)
        return fail(error, STATUS_INPUT, "--size takes a width and a height, as in 32x24, not '%s'",
                    text);
    if (width > MAX_IMAGE_SIDE || height > MAX_IMAGE_SIDE)
        return fail(error, STATUS_LIMIT, "--size %s passes the limit of %d on each side", text,
                    MAX_IMAGE_SIDE);
    shape->width = (uint32_t)width;
    shape->height = (uint32_t)height;
    return true;
}

static bool choose_shape(const OwnDataOptions *options, const Shape *fixed, Shape *shape,
                         Error *error) {
    *shape = fixed ? *fixed : (Shape){0, DEFAULT_SIDE, DEFAULT_SIDE};
    if (options->channels == 2)
        return fail(error, STATUS_INPUT, "--channels takes 1 or 3");
    if (options->channels)
        shape->channels = (uint32_t)options->channels;
    return !options->size || parse_size(options->size, shape, error);
}

/* The same share of each label, so that a small test set has both. */
static bool *choose_held_out(const Dataset *data, uint64_t percent, uint64_t seed) {
    uint32_t count = (uint32_t)data->sequences.count, *order = allocate(count, sizeof *order);
    uint64_t totals[2] = {0}, taken[2] = {0};
    for (uint32_t i = 0; i < count; i++) {
        order[i] = i;
        totals[data->sequences.items[i].accepted]++;
    }
    Random random = random_seeded(seed, HOLD_OUT_PURPOSE);
    random_shuffle(&random, order, count);
    bool *held = allocate(count, sizeof *held);
    for (uint32_t i = 0; i < count; i++) {
        bool label = data->sequences.items[order[i]].accepted;
        held[order[i]] =
            100 * taken[label] < percent * totals[label] && taken[label] + 1 < totals[label];
        taken[label] += held[order[i]];
    }
    free(order);
    return held;
}

static void copy_sequence(Dataset *to, Sequence sequence, const uint32_t *frames, size_t streams) {
    VEC_PUSH(to->sequences,
             (Sequence){(uint32_t)to->frames.count, sequence.length, sequence.accepted});
    for (size_t i = 0; i < sequence.length * streams; i++)
        VEC_PUSH(to->frames, frames[sequence.first + i]);
}

/* An image's label goes to the learner if a training sequence shows the image, else to scoring. */
static void share_labels(const ImageLabels *labels, Dataset *train, TestSet *test) {
    bool *trained_on = allocate(train->images.count, sizeof *trained_on);
    for (size_t i = 0; i < train->frames.count; i++)
        trained_on[train->frames.items[i]] = true;
    for (size_t i = 0; i < labels->count; i++) {
        ImageLabels *side = trained_on[labels->items[i].image] ? &train->given : &test->truth;
        VEC_PUSH(*side, labels->items[i]);
    }
    free(trained_on);
}

static void hold_out(const ltlfc_spec *spec, uint64_t percent, uint64_t seed, Dataset *train,
                     Dataset *test) {
    bool *held = choose_held_out(train, percent, seed);
    Dataset whole = {.frames = train->frames, .sequences = train->sequences};
    memset(&train->frames, 0, sizeof train->frames);
    memset(&train->sequences, 0, sizeof train->sequences);
    for (size_t i = 0; i < whole.sequences.count; i++)
        copy_sequence(held[i] ? test : train, whole.sequences.items[i], whole.frames.items,
                      spec->stream_count);
    test->shape = train->shape;
    for (size_t i = 0; i < train->images.count; i++)
        VEC_PUSH(test->images, train->images.items[i]);
    dataset_free(&whole);
    free(held);
}

bool own_data_load(const ltlfc_spec *spec, const OwnDataOptions *options, const Shape *fixed,
                   uint64_t seed, Dataset *train, TestSet *test, Error *error) {
    TableOptions how = {0};
    TestSet all = {0};
    bool ok = choose_shape(options, fixed, &how.shape, error) &&
              table_read(spec, options->data, how, &all, NULL, error);
    *train = all.data;
    how.shape = train->shape;
    if (ok && options->test)
        ok = table_read(spec, options->test, how, test, NULL, error);
    else if (ok)
        hold_out(spec, options->hold_out, seed, train, &test->data);
    if (ok && test->data.sequences.count == 0)
        ok = fail(error, STATUS_INPUT,
                  "%s has too few sequences to hold some out; add more, or give --test",
                  options->data);
    if (ok)
        share_labels(&all.truth, train, test);
    free(all.truth.items);
    return ok;
}
