#include "data/own_data.h"

#include "base/random.h"

enum { DEFAULT_HOLD_OUT = 20, HOLD_OUT_PURPOSE = 0x686f6c64 };

/* Each kind of sequence is held out in the same share, so that a small test set has them all. */
typedef enum { REJECTED, ACCEPTED, UNLABELLED, ANNOTATED, KIND_COUNT } Kind;

Option assume_accepted_option(bool *flag) {
    return (Option){"assume-accepted", NULL, "label as accepted each sequence that has no label",
                    .flag = flag};
}

const Option *own_data_option_table(OwnDataOptions *options) {
    *options = (OwnDataOptions){
        .hold_out = DEFAULT_HOLD_OUT,
        .table =
            {
                {"data", "FILE.csv", "your own table: a row for each recording, or for each step",
                 .text = &options->data},
                {"test", "FILE.csv", "sequences to test on (default: some of --data, held out)",
                 .text = &options->test, .given = &options->given},
                {"hold-out", "PERCENT", "of the sequences, without --test (default: 20)",
                 .count = &options->hold_out, .most = 90, .given = &options->given},
                assume_accepted_option(&options->assume_accepted),
            },
    };
    options->table[3].given = &options->given;
    return options->table;
}

/* Where only some recordings have labelled steps, those are a kind of their own. */
static Kind *sort_into_kinds(const ltlfc_spec *spec, const Table *table) {
    const Dataset *data = &table->set.data;
    uint32_t *known = labels_by_frame(data, &table->set.truth, spec);
    Kind *kinds = allocate(data->sequences.count, sizeof *kinds);
    size_t annotated = 0;
    for (size_t i = 0; i < data->sequences.count && table->recordings; i++) {
        Sequence sequence = data->sequences.items[i];
        for (size_t f = 0; f < (size_t)sequence.length * spec->stream_count; f++)
            kinds[i] = known[sequence.first + f] == NO_LABEL ? kinds[i] : ANNOTATED;
        annotated += kinds[i] == ANNOTATED;
    }
    for (size_t i = 0; i < data->sequences.count; i++) {
        Sequence sequence = data->sequences.items[i];
        if (kinds[i] != ANNOTATED || annotated == data->sequences.count)
            kinds[i] = sequence.unlabelled ? UNLABELLED : sequence.accepted ? ACCEPTED : REJECTED;
    }
    free(known);
    return kinds;
}

/* Shares are rounded up, except that of the annotated recordings, which are precious. */
static bool *choose_held_out(const Kind *kinds, uint32_t count, uint64_t percent, uint64_t seed) {
    uint32_t *order = allocate(count, sizeof *order);
    uint64_t totals[KIND_COUNT] = {0}, taken[KIND_COUNT] = {0};
    for (uint32_t i = 0; i < count; i++) {
        order[i] = i;
        totals[kinds[i]]++;
    }
    Random random = random_seeded(seed, HOLD_OUT_PURPOSE);
    random_shuffle(&random, order, count);
    bool *held = allocate(count, sizeof *held);
    for (uint32_t i = 0; i < count; i++) {
        Kind kind = kinds[order[i]];
        uint64_t share = (percent * totals[kind] + (kind == ANNOTATED ? 0 : 99)) / 100;
        held[order[i]] = taken[kind] < share && taken[kind] + 1 < totals[kind];
        taken[kind] += held[order[i]];
    }
    free(order);
    return held;
}

/* An image's label goes to the learner if a training sequence shows the image, else to scoring. */
static void share_labels(const ImageLabels *labels, Dataset *train, TestSet *test) {
    bool *trained_on = allocate(train->images.count, sizeof *trained_on);
    for (size_t i = 0; i < train->frames.count; i++)
        trained_on[train->frames.items[i]] = true;
    for (size_t i = 0; i < labels->count; i++) {
        ImageLabels *side = trained_on[labels->items[i].image] ? &train->labels : &test->truth;
        VEC_PUSH(*side, labels->items[i]);
    }
    free(trained_on);
}

/* Takes the images from the table. */
static void divide(const ltlfc_spec *spec, Table *table, uint64_t percent, uint64_t seed,
                   OwnData own) {
    Dataset *whole = &table->set.data;
    Kind *kinds = sort_into_kinds(spec, table);
    bool *held = choose_held_out(kinds, (uint32_t)whole->sequences.count, percent, seed);
    for (size_t i = 0; i < whole->sequences.count; i++) {
        dataset_copy_sequence(held[i] ? &own.test->data : own.train, whole, i, spec);
        if (held[i])
            names_intern(own.test_names, table->names.list.items[i]);
    }
    own.train->images = whole->images;
    whole->images = (Samples){0};
    if (percent > 0)
        own.test->data.images = samples_borrow(&own.train->images);
    share_labels(&table->set.truth, own.train, own.test);
    free(held);
    free(kinds);
}

static bool read_test_table(const ltlfc_spec *spec, const char *path, LabelPolicy labels,
                            OwnData own, Error *error) {
    Table table = {
        .set.data.images = {.shape = own.train->images.shape, .floats = own.train->images.floats}};
    bool ok = table_read(spec, path, own.source, labels, &table, error);
    *own.test = table.set;
    *own.test_names = table.names;
    return ok;
}

bool own_data_load(const ltlfc_spec *spec, const OwnDataOptions *options, uint64_t seed,
                   OwnData own, Error *error) {
    LabelPolicy labels = options->assume_accepted ? LABELS_ASSUMED : LABELS_AS_WRITTEN;
    Table table = {.set.data.images = own.train->images};
    bool ok = table_read(spec, options->data, own.source, labels, &table, error) &&
              source_settle(&options->source, &table.set.data.images, own.source, error);
    if (ok)
        divide(spec, &table, options->test ? 0 : options->hold_out, seed, own);
    table_free(&table);
    if (ok && options->test)
        return read_test_table(spec, options->test, labels, own, error);
    return ok && (own.test->data.sequences.count > 0 || options->hold_out == 0 ||
                  fail(error, STATUS_INPUT,
                       "%s has too few sequences to hold some out; add more, or give --test or "
                       "--hold-out 0",
                       options->data));
}
