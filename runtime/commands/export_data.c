#include "base/bundle.h"
#include "commands/commands.h"
#include "data/automaton.h"
#include "data/columns.h"
#include "data/draw.h"
#include "data/image_file.h"
#include "data/words.h"

#include <stdio.h>

static const char *const FORMATS[] = {[IMAGE_PNG] = "png", [IMAGE_PGM] = "pgm", NULL};

typedef struct {
    const ltlfc_spec *spec;
    int format;                /* an ImageFormat */
    const char *folder, *name; /* the table is name.csv, and its images are in name/ */
    const Dataset *data;
    const ImageLabel **labels; /* by classifier and image; NULL where the table shows none */
    bool labelled;             /* whether it shows any */
    bool *written;             /* by image */
    Text table;
    Bundle *bundle;
    Arena arena;
} Export;

static const ImageLabel **label_of(const Export *job, uint32_t classifier, uint32_t image) {
    return &job->labels[classifier * job->data->images.count + image];
}

/* Keeps the labels of the first `most` images that show each symbol alone, or of all. */
static void choose_labels(Export *job, const ImageLabels *truth, uint64_t most) {
    const ltlfc_spec *spec = job->spec;
    const Dataset *data = job->data;
    size_t slots = spec->classifier_count * data->images.count;
    const ImageLabel **known = arena_allocate(&job->arena, slots, sizeof *known);
    uint64_t *kept =
        arena_allocate(&job->arena, symbols_before(spec, spec->classifier_count), sizeof *kept);
    job->labels = arena_allocate(&job->arena, slots, sizeof *job->labels);
    for (const ImageLabel *label = truth->items; label != truth->items + truth->count; label++)
        known[label_of(job, label->classifier, label->image) - job->labels] = label;
    for (size_t frame = 0; frame < data->frames.count; frame++) {
        uint32_t c = spec->streams[frame % spec->stream_count].classifier;
        const ImageLabel **slot = label_of(job, c, data->frames.items[frame]);
        const ImageLabel *label = known[slot - job->labels];
        bool exclusive = spec->classifiers[c].exclusive, wanted = label && most == UINT64_MAX;
        if (label && !wanted && !*slot &&
            (exclusive || __builtin_popcountll(label->reading) == 1)) {
            Reading symbol = exclusive ? label->reading : (Reading)__builtin_ctzll(label->reading);
            wanted = kept[symbols_before(spec, c) + symbol]++ < most;
        }
        if (wanted)
            *slot = label;
        job->labelled |= wanted;
    }
}

static void add_header(Export *job) {
    text_add(&job->table, "sequence,label");
    for (int symbols = 0; symbols <= job->labelled; symbols++) {
        for (uint32_t s = 0; s < job->spec->stream_count; s++) {
            text_add_char(&job->table, ',');
            csv_add_cell(&job->table,
                         (symbols ? symbol_heading : image_heading)(job->spec, s, &job->arena));
        }
    }
    for (uint32_t g = 0; g < job->spec->given_count; g++) {
        text_add_char(&job->table, ',');
        csv_add_cell(&job->table, job->spec->givens[g].name);
    }
    text_add_char(&job->table, '\n');
}

static void add_givens(Export *job, size_t step) {
    for (uint32_t g = 0; g < job->spec->given_count; g++) {
        const char *const *values = job->spec->givens[g].values;
        uint32_t value = job->data->givens.items[step * job->spec->given_count + g];
        text_add_char(&job->table, ',');
        csv_add_cell(&job->table, values ? values[value] : value ? "1" : "0");
    }
}

static void add_step(Export *job, size_t step) {
    const ltlfc_spec *spec = job->spec;
    const uint32_t *frames = job->data->frames.items + step * spec->stream_count;
    for (uint32_t s = 0; s < spec->stream_count; s++) {
        char relative[32];
        snprintf(relative, sizeof relative, "%s/%06u.%s", job->name, frames[s],
                 FORMATS[job->format]);
        if (!job->written[frames[s]])
            image_encode(bundle_add(job->bundle, "%s", relative), (ImageFormat)job->format,
                         job->data->images.shape, job->data->images.items[frames[s]]);
        job->written[frames[s]] = true;
        text_format(&job->table, ",%s", relative);
    }
    Text cell = {0};
    for (uint32_t s = 0; s < spec->stream_count && job->labelled; s++) {
        const ImageLabel *label = *label_of(job, spec->streams[s].classifier, frames[s]);
        text_clear(&cell);
        if (label)
            add_reading_text(&cell, stream_classifier(spec, s), label->reading);
        text_add_char(&job->table, ',');
        csv_add_cell(&job->table, text_string(&cell));
    }
    text_free(&cell);
    add_givens(job, step);
    text_add_char(&job->table, '\n');
}

static void add_table(Export job, const char *name, const Dataset *data, const ImageLabels *truth,
                      uint64_t most_labels) {
    job.name = name;
    job.data = data;
    job.written = arena_allocate(&job.arena, data->images.count, sizeof *job.written);
    choose_labels(&job, truth, most_labels);
    add_header(&job);
    for (size_t i = 0; i < data->sequences.count; i++) {
        Sequence sequence = data->sequences.items[i];
        for (size_t step = 0; step < sequence.length; step++) {
            text_format(&job.table, "%zu,%d", i + 1, sequence.accepted);
            add_step(&job, sequence.first / job.spec->stream_count + step);
        }
    }
    *bundle_add(job.bundle, "%s.csv", name) = job.table;
    arena_free(&job.arena);
}

static bool export_sets(Export job, const DrawOptions *draw, uint64_t seed, Error *error) {
    if (!job.folder)
        return fail(error, STATUS_INPUT, "say where to write: --out DIR");
    if (job.spec->signal_count > 0)
        return fail(error, STATUS_INPUT,
                    "export-data draws symbols, but cannot invent the signal %s",
                    job.spec->signals[0].name);
    if (!draw->images)
        fputs("the images are synthetic: built-in drawn shapes (--images DIR takes real ones)\n",
              stderr);
    Dataset train = {0};
    ImageLabels truth = {0};
    TestSet test = {0};
    Bundle bundle = {0};
    job.bundle = &bundle;
    bool ok = draw_sets(job.spec, draw, seed, &train, &truth, &test, error);
    if (ok) {
        add_table(job, "train", &train, &truth, draw->labelled);
        add_table(job, "test", &test.data, &test.truth, UINT64_MAX);
        ok = bundle_write(&bundle, job.folder, error);
    }
    if (ok)
        fprintf(stderr, "wrote %s/train.csv: %zu sequences\nwrote %s/test.csv: %zu sequences\n",
                job.folder, train.sequences.count, job.folder, test.data.sequences.count);
    bundle_free(&bundle);
    dataset_free(&train);
    free(truth.items);
    test_set_free(&test);
    return ok;
}

Status export_data_command(const void *context, int argc, char **argv, Error *error) {
    DrawOptions draw = {0};
    Export job = {.spec = context};
    uint64_t seed = 1;
    const Option options[] = {
        {"out", "DIR", "the folder to write into", 'o', .text = &job.folder},
        {"format", NULL, "of the image files (default: png)", .choice = &job.format,
         .choices = FORMATS},
        {"seed", "N", "decides the drawing (default 1)", .count = &seed, .most = INT64_MAX},
        {0},
    };
    CommandLine line = {
        .usage = "TRAINER export-data --out DIR [options]",
        .summary = "Writes drawn sequences in the form that --data reads: train.csv, test.csv and\n"
                   "images. Test images get their symbols; training images only with --labelled.",
        .examples = "./trainer export-data --images mnist --sequences 500 --out frames\n"
                    "./trainer train --data frames/train.csv --test frames/test.csv\n",
        .tables = {options, draw_option_table(&draw)},
    };
    bool ok = options_parse(&line, argc, argv, error) && export_sets(job, &draw, seed, error);
    return ok ? STATUS_OK : error->status;
}
