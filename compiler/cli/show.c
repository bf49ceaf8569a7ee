#include "base/file.h"
#include "base/output.h"
#include "cli/commands.h"
#include "cli/input.h"
#include "cli/process.h"
#include "emit/exchange.h"

#include <string.h>

/* Graphviz takes minutes to lay out more edges than this. */
enum { MAX_DRAWN_EDGES = 500, MAX_CUBES = 250000 };

typedef enum { FORMAT_DOT, FORMAT_SVG, FORMAT_HOA, FORMAT_JSON, FORMAT_UNSTATED } Format;

static const char *const FORMATS[] = {"dot", "svg", "hoa", "json", NULL};
static const char *const EXTENSIONS[] = {".dot", ".svg", ".hoa", ".json"};

static bool print_svg(Text *out, const Dfa *dfa, const Edges *edges, Error *error) {
    Text folder = {0}, path = {0}, dot = {0};
    print_dot(&dot, dfa, edges);
    sigset_t before = signals_hold();
    bool ok = scratch_create(&folder, error);
    text_format(&path, "%s/automaton.dot", text_string(&folder));
    ok = ok && output_write((Destination){.path = path.bytes, .kind = FILE_RESULT}, &dot, error) &&
         process_capture((const char *[]){"dot", "-Tsvg", path.bytes, NULL}, out, error);
    if (!ok)
        error_prefix(error, "--format svg needs Graphviz: ");
    text_free(&dot);
    text_free(&path);
    scratch_remove(&folder);
    signals_release(&before);
    return ok;
}

static bool print_automaton(Text *out, const Dfa *dfa, Format format, Error *error) {
    if (format == FORMAT_SVG && dfa_count_edges(dfa, MAX_DRAWN_EDGES + 1) > MAX_DRAWN_EDGES)
        return fail(error, STATUS_LIMIT,
                    "the automaton has more than %d edges, too many to draw; --format dot "
                    "still writes it",
                    MAX_DRAWN_EDGES);
    Edges edges;
    if (!dfa_edges(dfa, MAX_CUBES, &edges, error))
        return false;
    bool ok = true;
    if (format == FORMAT_SVG)
        ok = print_svg(out, dfa, &edges, error);
    else if (format == FORMAT_HOA)
        print_hoa(out, dfa, &edges);
    else if (format == FORMAT_JSON)
        text_add_json_line(out, automaton_json(dfa, &edges), 0);
    else
        print_dot(out, dfa, &edges);
    edges_free(&edges);
    return ok;
}

/* A name wins over a number. */
static bool translate_chosen(const Input *input, const char *name, Dfa *dfa, Error *error) {
    const Spec *spec = &input->spec;
    if (!name)
        return translate_spec(spec, input->limits, dfa, error);
    size_t rule = 0;
    while (rule < spec->rules.count && strcmp(spec->rules.items[rule].name, name) != 0)
        rule++;
    uint64_t number;
    if (rule == spec->rules.count && parse_count(name, &number))
        rule = number - 1;
    if (rule >= spec->rules.count)
        return fail(error, STATUS_INPUT,
                    "%s has no rule '%s'; give a name, or a number from 1 to %zu", spec->path, name,
                    spec->rules.count);
    return translate_rules(spec, &spec->rules.items[rule], 1, input->limits, dfa, error);
}

static bool show(const Input *input, const char *rule, Format format, const char *path,
                 Error *error) {
    for (size_t i = 0; i < COUNT_OF(EXTENSIONS) && path && format == FORMAT_UNSTATED; i++)
        if (path_has_extension(path, EXTENSIONS[i]))
            format = (Format)i;
    Dfa dfa = {0};
    Text out = {0};
    bool ok =
        translate_chosen(input, rule, &dfa, error) && print_automaton(&out, &dfa, format, error);
    if (ok && path)
        ok = output_write((Destination){path, FILE_RESULT, {input->source.path}}, &out, error);
    else if (ok)
        fputs(text_string(&out), stdout);
    text_free(&out);
    dfa_free(&dfa);
    return ok;
}

Status run_show(const void *context, int argc, char **argv, Error *error) {
    (void)context;
    Input input;
    input_init(&input);
    int format = FORMAT_UNSTATED;
    bool json = false;
    const char *path = NULL, *rule = NULL;
    const Option options[] = {
        {"format", NULL, "default: by the output's extension, else dot", .choice = &format,
         .choices = FORMATS},
        {"json", NULL, "the same as --format json", .flag = &json},
        {"rule", "NAME", "only this rule, by its name or its number", .text = &rule},
        {"output", "FILE", "write here, not to standard output", 'o', .text = &path},
        {0},
    };
    CommandLine line = {
        .usage = "ltlfc show SPEC [options]",
        .summary = "Prints the spec's minimal automaton, with a short guard on each edge.\n"
                   "svg needs Graphviz.",
        .examples = "ltlfc show -f 'G(a -> F b)' -o response.svg\n"
                    "ltlfc show door.ltlf --format hoa | autfilt --stats=%s\n",
        .tables = {options, input.options},
        .max_operands = 1,
    };
    bool ok = input_load(&input, &line, argc, argv, error) &&
              show(&input, rule, json ? FORMAT_JSON : (Format)format, path, error);
    input_free(&input);
    return ok ? STATUS_OK : error->status;
}
