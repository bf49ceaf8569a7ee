#include "train/predict.h"
#include "base/output.h"
#include "base/quote.h"
#include "commands/commands.h"
#include "data/automaton.h"
#include "data/columns.h"
#include "data/table.h"
#include "train/model_file.h"

#include <string.h>

typedef struct {
    const char *model_path, *data, *output;
    bool json;
    Compute compute;
    Model model;
    TestSet set;
    Names names;
    Predictions predictions;
} Job;

/* Quoted where `ltlfc check --trace` would split it. */
static void add_name(Text *out, const char *name) {
    bool plain = !strpbrk(name, ",;=\"\\") && strcmp(name, "-") != 0;
    (plain ? text_add : text_add_quoted)(out, name);
}

static void add_step(Text *out, const Job *job, const uint32_t *frames) {
    const ltlfc_spec *spec = job->model.spec;
    size_t start = out->length;
    for (uint32_t s = 0; s < spec->stream_count; s++) {
        const ltlfc_classifier *classifier = stream_classifier(spec, s);
        Reading reading = classifier_decode(
            classifier,
            predicted_symbols(&job->predictions, spec->streams[s].classifier, frames[s]));
        for (uint32_t k = 0; k < classifier->symbol_count; k++) {
            if (classifier->exclusive ? reading != k : !(reading >> k & 1))
                continue;
            text_add(out, out->length > start ? "," : "");
            if (classifier->exclusive && spec->stream_count > 1) {
                add_name(out, spec->streams[s].name);
                text_add_char(out, '=');
            }
            add_name(out, classifier->symbols[k]);
        }
    }
    text_add(out, out->length > start ? "" : "-");
}

/* The likeliest symbols, written as a trace. */
static void decode_sequence(Text *out, const Job *job, size_t index) {
    const Dataset *data = &job->set.data;
    Sequence sequence = data->sequences.items[index];
    text_clear(out);
    for (size_t step = 0; step < sequence.length; step++) {
        text_add(out, step > 0 ? ";" : "");
        add_step(out, job,
                 data->frames.items + sequence.first + step * job->model.spec->stream_count);
    }
}

/* A trace that starts with the empty step "-" starts with a blank too: a spreadsheet then takes it
 * for text, and it still reads as a trace. */
static void add_trace_cell(Text *out, const char *trace) {
    Text cell = {0};
    text_format(&cell, "%s%s", trace[0] == '-' && strchr(";", trace[1]) ? " " : "", trace);
    csv_add_cell(out, cell.bytes);
    text_free(&cell);
}

static void print_csv(Text *out, const Job *job) {
    Text trace = {0};
    text_add(out, "sequence,probability,accepted,symbols\n");
    for (size_t i = 0; i < job->names.list.count; i++) {
        float probability = job->predictions.acceptance[i];
        decode_sequence(&trace, job, i);
        csv_add_cell(out, job->names.list.items[i]);
        text_format(out, ",%.6g,%d,", probability, probability > 0.5f);
        add_trace_cell(out, text_string(&trace));
        text_add_char(out, '\n');
    }
    text_free(&trace);
}

static void print_json(Text *out, const Job *job) {
    Text trace = {0};
    json_t *list = json_array();
    for (size_t i = 0; i < job->names.list.count; i++) {
        float probability = job->predictions.acceptance[i];
        decode_sequence(&trace, job, i);
        json_array_append_new(list, json_pack("{s:s, s:f, s:b, s:s}", "sequence",
                                              job->names.list.items[i], "probability", probability,
                                              "accepted", probability > 0.5f, "symbols",
                                              text_string(&trace)));
    }
    text_add_json_line(out, json_pack("{s:o}", "sequences", list), JSON_REAL_PRECISION(6));
    text_free(&trace);
}

static bool run(Job *job, const ltlfc_spec *spec, Error *error) {
    if (!job->data)
        return fail(error, STATUS_INPUT,
                    "give --data FILE.csv, with the columns sequence and image");
    Destination destination = {job->output, FILE_RESULT, {job->data}};
    if ((job->output && !output_allowed(destination, error)) ||
        !model_load(&job->model, spec, job->model_path, error))
        return false;
    TableOptions how = {.shape = job->model.shape, .unlabelled = true};
    if (!table_read(spec, job->data, how, &job->set, &job->names, error) ||
        !compute_begin(&job->compute, spec, error) ||
        !predict(&job->model, &job->compute, &job->set.data, NULL, &job->predictions, error))
        return false;
    Text out = {0};
    (job->json ? print_json : print_csv)(&out, job);
    bool ok = true;
    if (job->output)
        ok = output_write(destination, &out, error);
    else
        fputs(text_string(&out), stdout);
    text_free(&out);
    return ok;
}

Status predict_command(const void *context, int argc, char **argv, Error *error) {
    Job job = {0};
    const Option options[] = {
        {"model", "FILE", "a model.safetensors from train --out", .text = &job.model_path},
        {"data", "FILE.csv", "the sequences: columns sequence and image", .text = &job.data},
        {"out", "FILE", "write here, not to standard output", 'o', .text = &job.output},
        {"json", NULL, "print JSON, not CSV", .flag = &job.json},
        {0},
    };
    CommandLine line = {
        .usage = "TRAINER predict --model FILE --data FILE.csv [options]",
        .summary = "Prints, for each sequence, the probability that the spec accepts it, the\n"
                   "verdict, and the likeliest symbols as a trace.",
        .examples =
            "./trainer predict --model run/model.safetensors --data new.csv > verdicts.csv\n",
        .tables = {options, compute_option_table(&job.compute)},
    };
    bool ok = options_parse(&line, argc, argv, error) && run(&job, context, error);
    predictions_free(&job.predictions);
    compute_end(&job.compute);
    names_free(&job.names);
    test_set_free(&job.set);
    model_free(&job.model);
    return ok ? STATUS_OK : error->status;
}
