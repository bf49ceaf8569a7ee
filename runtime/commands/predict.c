#include "base/output.h"
#include "base/quote.h"
#include "commands/commands.h"
#include "commands/inference.h"
#include "data/automaton.h"
#include "train/terms.h"

#include <math.h>
#include <string.h>

typedef struct {
    Inference inference;
    const char *output;
    bool json, steps, decode;
} Job;

/* Quoted where `ltlfc check --trace` would split it. */
static void add_name(Text *out, const char *name) {
    bool plain = !strpbrk(name, ",;=\"\\") && strcmp(name, "-") != 0;
    (plain ? text_add : text_add_quoted)(out, name);
}

/* One of a step's symbols, which begin at `start`. `variable` is optional. */
static void add_symbol(Text *out, size_t start, const char *variable, const char *symbol) {
    text_add(out, out->length > start ? "," : "");
    if (variable) {
        add_name(out, variable);
        text_add_char(out, '=');
    }
    add_name(out, symbol);
}

static void add_givens(Text *out, size_t start, const Inference *inference, size_t step) {
    const ltlfc_spec *spec = inference->model.spec;
    for (uint32_t g = 0; g < spec->given_count; g++) {
        const ltlfc_given *given = &spec->givens[g];
        uint32_t value = inference->table.set.data.givens.items[step * spec->given_count + g];
        if (given->name && given->values)
            add_symbol(out, start, given->name, given->values[value]);
        else if (given->name && value)
            add_symbol(out, start, NULL, given->name);
    }
}

/* What is read at a step. As part of a whole trace, it has the given variables too. */
static void add_step(Text *out, const Inference *inference, size_t step, bool whole) {
    const ltlfc_spec *spec = inference->model.spec;
    const Predictions *predictions = &inference->predictions;
    bool named = spec->stream_count > 1 || (whole && spec->given_count > 0);
    size_t start = out->length;
    for (uint32_t s = 0; s < spec->stream_count; s++) {
        const ltlfc_classifier *classifier = stream_classifier(spec, s);
        size_t frame = step * spec->stream_count + s;
        Reading reading =
            predictions->readings
                ? predictions->readings[frame]
                : predicted_reading(predictions, s, inference->table.set.data.frames.items[frame]);
        for (uint32_t k = 0; k < classifier->symbol_count; k++)
            if (term_holds(classifier->exclusive, reading, k))
                add_symbol(out, start,
                           classifier->exclusive && named ? spec->streams[s].name : NULL,
                           classifier->symbols[k]);
    }
    if (whole)
        add_givens(out, start, inference, step);
    text_add(out, out->length > start ? "" : "-");
}

/* A sequence, and where its steps are. */
typedef struct {
    const char *name;
    size_t first, length;
    float probability;
} Span;

static Span span_of(const Inference *inference, size_t index) {
    Sequence sequence = inference->table.set.data.sequences.items[index];
    return (Span){inference->table.names.list.items[index],
                  sequence.first / inference->model.spec->stream_count, sequence.length,
                  predicted_acceptance(&inference->predictions, index)};
}

static const char *spell_steps(Text *out, const Inference *inference, size_t first, size_t count,
                               bool whole) {
    text_clear(out);
    for (size_t t = 0; t < count; t++) {
        text_add(out, t > 0 ? ";" : "");
        add_step(out, inference, first + t, whole);
    }
    return text_string(out);
}

/* A trace that starts with the empty step "-" starts with a blank too: a spreadsheet then takes it
 * for text, and it still reads as a trace. */
static void add_trace_cell(Text *out, const char *trace) {
    Text cell = {0};
    text_format(&cell, "%s%s", trace[0] == '-' && strchr(";", trace[1]) ? " " : "", trace);
    csv_add_cell(out, cell.bytes);
    text_free(&cell);
}

/* A learned symbol's column among a step's probabilities. */
typedef struct {
    const char *heading;
    uint32_t column;
} Field;

typedef struct {
    Text out, scratch;
    VEC(Field) fields;
    Arena arena;
} Printer;

static void list_fields(Printer *printer, const ltlfc_spec *spec) {
    for (uint32_t s = 0; s < spec->stream_count; s++) {
        const ltlfc_classifier *classifier = stream_classifier(spec, s);
        bool named = classifier->exclusive && spec->stream_count > 1;
        for (uint32_t k = 0; k < classifier->symbol_count; k++)
            if (spec->streams[s].columns[k] != LTLFC_NO_COLUMN)
                VEC_PUSH(printer->fields,
                         (Field){arena_format(&printer->arena, "p_%s%s%s",
                                              named ? spec->streams[s].name : "", named ? "=" : "",
                                              classifier->symbols[k]),
                                 spec->streams[s].columns[k]});
    }
}

static float field_value(const Inference *inference, size_t step, Field field) {
    return inference->predictions
        .columns[step * inference->model.spec->automaton.width + field.column];
}

static void print_sequence_rows(Printer *printer, const Inference *inference) {
    Text *out = &printer->out;
    text_add(out, "sequence,probability,accepted,symbols\n");
    for (size_t i = 0; i < inference->table.names.list.count; i++) {
        Span span = span_of(inference, i);
        csv_add_cell(out, span.name);
        text_format(out, ",%.6g,%d,", span.probability, span.probability > 0.5f);
        add_trace_cell(out,
                       spell_steps(&printer->scratch, inference, span.first, span.length, true));
        text_add_char(out, '\n');
    }
}

static void print_step_rows(Printer *printer, const Inference *inference) {
    Text *out = &printer->out;
    text_add(out, "sequence,step,accepted,symbol");
    for (size_t f = 0; f < printer->fields.count; f++) {
        text_add_char(out, ',');
        csv_add_cell(out, printer->fields.items[f].heading);
    }
    for (size_t i = 0; i < inference->table.names.list.count; i++) {
        Span span = span_of(inference, i);
        for (size_t step = span.first; step < span.first + span.length; step++) {
            text_add_char(out, '\n');
            csv_add_cell(out, span.name);
            text_format(out, ",%zu,%d,", step - span.first,
                        inference->predictions.so_far[step] > 0.5f);
            add_trace_cell(out, spell_steps(&printer->scratch, inference, step, 1, false));
            for (size_t f = 0; f < printer->fields.count; f++)
                text_format(out, ",%.6g", field_value(inference, step, printer->fields.items[f]));
        }
    }
    text_add_char(out, '\n');
}

static json_t *steps_json(Printer *printer, const Inference *inference, Span span) {
    json_t *list = json_array();
    for (size_t step = span.first; step < span.first + span.length; step++) {
        float so_far = inference->predictions.so_far[step];
        json_t *row =
            json_pack("{s:f, s:b, s:s}", "probability", so_far, "accepted", so_far > 0.5f, "symbol",
                      spell_steps(&printer->scratch, inference, step, 1, false));
        for (size_t f = 0; f < printer->fields.count; f++)
            json_object_set_new(row, printer->fields.items[f].heading,
                                json_real(field_value(inference, step, printer->fields.items[f])));
        json_array_append_new(list, row);
    }
    return list;
}

static void print_json(Printer *printer, const Inference *inference, bool steps) {
    json_t *list = json_array();
    for (size_t i = 0; i < inference->table.names.list.count; i++) {
        Span span = span_of(inference, i);
        json_t *sequence =
            json_pack("{s:s, s:f, s:b, s:s}", "sequence", span.name, "probability",
                      span.probability, "accepted", span.probability > 0.5f, "symbols",
                      spell_steps(&printer->scratch, inference, span.first, span.length, true));
        if (steps)
            json_object_set_new(sequence, "steps", steps_json(printer, inference, span));
        json_array_append_new(list, sequence);
    }
    text_add_json_line(&printer->out, json_pack("{s:o}", "sequences", list),
                       JSON_REAL_PRECISION(6));
}

static bool print(const Job *job, Destination destination, Error *error) {
    const Inference *inference = &job->inference;
    for (size_t i = 0; job->decode && i < inference->table.names.list.count; i++)
        if (inference->predictions.impossible[i])
            fprintf(
                stderr,
                "warning: the spec rejects every reading of %s, so that sequence is not decoded\n",
                inference->table.names.list.items[i]);
    Printer printer = {0};
    list_fields(&printer, inference->model.spec);
    if (job->json)
        print_json(&printer, inference, job->steps);
    else
        (job->steps ? print_step_rows : print_sequence_rows)(&printer, inference);
    bool ok = !job->output || output_write(destination, &printer.out, error);
    if (!job->output)
        fputs(text_string(&printer.out), stdout);
    text_free(&printer.out);
    text_free(&printer.scratch);
    free(printer.fields.items);
    arena_free(&printer.arena);
    return ok;
}

static bool run(Job *job, const ltlfc_spec *spec, Error *error) {
    Inference *inference = &job->inference;
    if (!inference->data)
        return fail(
            error, STATUS_INPUT,
            "give --data FILE.csv, with a column recording, or the columns sequence and image");
    Destination destination = {job->output, FILE_RESULT, {inference->data}};
    Request request = {.steps = job->steps || job->decode,
                       .condition = job->decode ? GIVEN_ACCEPTANCE : GIVEN_NOTHING};
    return (!job->output || output_allowed(destination, error)) &&
           inference_open(inference, error) &&
           inference_read_table(inference, spec, LABELS_IGNORED, error) &&
           inference_make_model(inference, spec, error) &&
           inference_run(inference, request, error) && print(job, destination, error);
}

Status predict_command(const void *context, int argc, char **argv, Error *error) {
    Job job = {.inference.stay = NAN};
    Inference *inference = &job.inference;
    const Option options[] = {
        {"model", "FILE", "a model.safetensors from train --out", .text = &inference->model_path},
        {"data", "FILE.csv", "the sequences: a row for each recording, or for each step",
         .text = &inference->data},
        {"steps", NULL, "print a row for each step, with each symbol's probability",
         .flag = &job.steps},
        {"decode", NULL, "read the symbols given that the spec holds", .flag = &job.decode},
        stay_option(&inference->stay),
        {"out", "FILE", "write here, not to standard output", 'o', .text = &job.output},
        {"json", NULL, "print JSON, not CSV", .flag = &job.json},
        {0},
    };
    CommandLine line = {
        .usage = "TRAINER predict --model FILE --data FILE.csv [options]",
        .summary = "Prints, for each sequence, the probability that the spec accepts it, the\n"
                   "verdict, and the likeliest symbols as a trace.",
        .examples =
            "./trainer predict --model run/model.safetensors --data new.csv > verdicts.csv\n"
            "./trainer predict --model run/model.safetensors --data new.csv --steps --decode\n",
        .tables = {options, source_option_table(&inference->source_options),
                   compute_option_table(&inference->compute)},
    };
    bool ok = options_parse(&line, argc, argv, error) && run(&job, context, error);
    inference_free(inference);
    return ok ? STATUS_OK : error->status;
}
