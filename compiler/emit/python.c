/* The Python files are the same for every spec: users' names reach them only through spec.json. */
#include "base/file.h"
#include "base/json.h"
#include "base/version.h"
#include "emit/layer/layer.h"
#include "emit/template.h"
#include "logic/print.h"

static void describe_variables(json_t *description, const Vocabulary *vocabulary) {
    json_t *variables = json_object(), *columns = json_array(), *in_order = json_array();
    Text atom = {0};
    for (uint32_t i = 0; i < vocabulary->variables.count; i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        bool boolean = variable_is_boolean(variable);
        json_t *values = boolean ? json_null() : json_array();
        for (uint32_t value = boolean; value < variable->size; value++) {
            text_clear(&atom);
            print_atom(&atom, vocabulary, i, value);
            json_array_append_new(columns, json_string(text_string(&atom)));
            if (!boolean)
                json_array_append_new(values, json_string(variable->values[value]));
        }
        json_array_append_new(in_order, json_pack("{ss sO sb sI}", "name", variable->name, "values",
                                                  values, "given", variable->given, "column",
                                                  (json_int_t)variable->column));
        json_object_set_new(variables, variable->name, values);
    }
    json_object_set_new(description, "variables", variables);
    json_object_set_new(description, "columns", columns);
    json_object_set_new(description, "layer_variables", in_order);
    text_free(&atom);
}

static void write_description(Text *out, const Spec *spec, const EmitOptions *options,
                              uint32_t state_count) {
    json_t *rules = json_array();
    for (size_t i = 0; i < spec->rules.count; i++)
        json_array_append_new(rules, json_string(spec->rules.items[i].name));
    json_t *description =
        json_pack("{ss ss ss ss sI so}", "name", options->name, "version", LTLFC_VERSION, "source",
                  spec->text, "semantics", SEMANTICS_NAMES[layer_semantics(options)], "states",
                  (json_int_t)state_count, "rules", rules);
    describe_variables(description, &spec->vocabulary);
    text_add_json_line(out, description, JSON_INDENT(2));
}

static void write_glue(Text *out, const Vocabulary *vocabulary) {
    Text fields = {0}, count = {0};
    for (size_t i = 0; i < vocabulary->variables.count; i++)
        text_format(&fields, "values[%zu],\n", i);
    text_format(&count, "%zu", vocabulary->variables.count);
    template_fill(out, "python/glue.c",
                  (Hole[]){{"fields", fields.length ? fields.bytes : "0"},
                           {"variable_count", count.bytes},
                           {0}});
    text_free(&fields);
    text_free(&count);
}

static void add_fixed_files(Bundle *bundle) {
    static const char *const FILES[] = {
        "__init__.py",   "_layer.py",  "_library.py",      "_monitor.py", "_engine.py",
        "_questions.py", "_arrays.py", "_operators.py",    "_tensors.py", "_cuda.py",
        "_nvrtc.py",     "losses.py",  "_build/backend.py"};
    for (size_t i = 0; i < COUNT_OF(FILES); i++)
        template_fill(bundle_add(bundle, "%s", FILES[i]),
                      arena_format(&bundle->arena, "python/%s", FILES[i]), NULL);
    template_fill(bundle_add(bundle, "pyproject.toml"), "python/pyproject.toml.in", NULL);
    bundle_add(bundle, "py.typed");
}

bool emit_python(const Spec *spec, const EmitOptions *options, Bundle *bundle, Error *error) {
    EmitOptions layer = *options;
    EmitOptions monitor = {.name = "ltlfc_monitor",
                           .semantics = SEMANTICS_DEFAULT,
                           .style = STYLE_TABLE,
                           .limits = options->limits};
    layer.name = "ltlfc_layer";
    size_t first = bundle->files.count;
    uint32_t state_count;
    if (!layer_emit(spec, &layer, LAYER_FOR_PYTHON, bundle, &state_count, error) ||
        !emit_monitor(spec, &monitor, bundle, error))
        return false;
    write_glue(bundle_add(bundle, "glue.c"), &spec->vocabulary);
    for (size_t i = first; i < bundle->files.count; i++) {
        BundleFile *file = bundle->files.items[i];
        if (path_has_extension(file->path, ".c") || path_has_extension(file->path, ".h"))
            file->path = arena_format(&bundle->arena, "src/%s", file->path);
    }
    write_description(bundle_add(bundle, "spec.json"), spec, options, state_count);
    add_fixed_files(bundle);
    return true;
}
