/* The Python files are the same for every spec: users' names reach them only through spec.json. */
#include "base/file.h"
#include "base/json.h"
#include "base/version.h"
#include "emit/layer/layer.h"
#include "emit/monitor/monitor.h"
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
        if (!variable_is_derived(variable))
            json_object_set(variables, variable->name, values);
        json_decref(values);
    }
    json_object_set_new(description, "variables", variables);
    json_object_set_new(description, "columns", columns);
    json_object_set_new(description, "layer_variables", in_order);
    text_free(&atom);
}

static void describe_monitor(json_t *description, const MonitorPlan *plan) {
    static const char *const FAILURES[] = {
        [FAILURES_NONE] = "none", [FAILURES_KNOWN] = "known", [FAILURES_ALL] = "all"};
    const Vocabulary *vocabulary = &plan->spec->vocabulary;
    json_t *signals = json_object();
    for (size_t i = 0; i < vocabulary->signals.count; i++)
        json_object_set_new(signals, vocabulary->signals.items[i].name,
                            json_string(signal_kind_name(vocabulary->signals.items[i].kind)));
    json_object_set_new(description, "signals", signals);
    json_object_set_new(description, "unit",
                        vocabulary->has_clock ? json_string(time_unit_name(vocabulary->unit))
                                              : json_null());
    json_object_set_new(description, "failures", json_string(FAILURES[plan->failures]));
}

/* `no_layer` says why there is none, or is NULL. */
static void write_description(Text *out, const MonitorPlan *plan, const EmitOptions *options,
                              uint32_t state_count, const Error *no_layer) {
    const Spec *spec = plan->spec;
    json_t *rules = json_array();
    for (size_t i = 0; i < spec->rules.count; i++)
        json_array_append_new(rules, json_string(spec->rules.items[i].name));
    json_t *description =
        json_pack("{ss ss ss ss sI so}", "name", options->name, "version", LTLFC_VERSION, "source",
                  spec->text, "semantics", SEMANTICS_NAMES[layer_semantics(options)], "states",
                  (json_int_t)state_count, "rules", rules);
    describe_variables(description, &spec->vocabulary);
    describe_monitor(description, plan);
    json_object_set_new(description, "no_layer",
                        no_layer ? json_string(no_layer->message) : json_null());
    if (no_layer)
        json_object_set_new(description, "no_layer_status", json_integer(no_layer->status));
    text_add_json_line(out, description, JSON_INDENT(2));
}

static void write_glue(Bundle *bundle, const MonitorPlan *plan, const EmitOptions *options) {
    const Vocabulary *vocabulary = &plan->spec->vocabulary;
    Text fill = {0};
    monitor_print_fill(&fill, plan, options);
    template_fill(
        bundle_add(bundle, "glue.c"), "python/glue.c",
        (Hole[]){{"fill", text_string(&fill)},
                 {"variable_count", arena_format(&bundle->arena, "%u", count_declared(vocabulary))},
                 {"signal_count", arena_format(&bundle->arena, "%zu", vocabulary->signals.count)},
                 {0}});
    text_free(&fill);
}

static void add_fixed_files(Bundle *bundle) {
    static const char *const FILES[] = {
        "__init__.py",   "_layer.py",  "_library.py",         "_monitor.py", "_engine.py",
        "_questions.py", "_arrays.py", "_operators.py",       "_tensors.py", "_cuda.py",
        "_nvrtc.py",     "_events.py", "_monitor_library.py", "losses.py",   "_build/backend.py"};
    for (size_t i = 0; i < COUNT_OF(FILES); i++)
        template_fill(bundle_add(bundle, "%s", FILES[i]),
                      arena_format(&bundle->arena, "python/%s", FILES[i]), NULL);
    template_fill(bundle_add(bundle, "pyproject.toml"), "python/pyproject.toml.in", NULL);
    bundle_add(bundle, "py.typed");
}

static bool has_windows(const MonitorPlan *plan) {
    for (size_t i = 0; i < plan->parts.count; i++)
        if (plan->parts.items[i].judges && !plan->parts.items[i].judge.whole)
            return true;
    return false;
}

/* A window that has no automaton still has a monitor, and the package is then for that alone. */
static bool add_package(const MonitorPlan *plan, const EmitOptions *options,
                        const EmitOptions *monitor, Bundle *bundle, Error *error) {
    EmitOptions layer = *options;
    layer.name = "ltlfc_layer";
    size_t first = bundle->files.count;
    uint32_t state_count = 0;
    bool has_layer = !options->no_layer &&
                     layer_emit(plan->spec, &layer, LAYER_FOR_PYTHON, bundle, &state_count, error);
    if (options->no_layer)
        error_set(error, STATUS_OK, "it was built with --no-layer");
    else if (!has_layer && (error->status == STATUS_SYSTEM || !has_windows(plan)))
        return false;
    else if (!has_layer && options->notes)
        fprintf(options->notes, "ltlfc: note: the package has a monitor, but no layer: %s\n",
                error->message);
    monitor_print(plan, monitor, bundle);
    write_glue(bundle, plan, monitor);
    for (size_t i = first; i < bundle->files.count; i++) {
        BundleFile *file = bundle->files.items[i];
        if (path_has_extension(file->path, ".c") || path_has_extension(file->path, ".h"))
            file->path = arena_format(&bundle->arena, "src/%s", file->path);
    }
    write_description(bundle_add(bundle, "spec.json"), plan, options, state_count,
                      has_layer ? NULL : error);
    add_fixed_files(bundle);
    return true;
}

bool emit_python(const Spec *spec, const EmitOptions *options, Bundle *bundle, Error *error) {
    EmitOptions monitor = {.name = "ltlfc_monitor",
                           .semantics = SEMANTICS_DEFAULT,
                           .style = STYLE_TABLE,
                           .monitor = monitor_options_for_host(spec, options->monitor),
                           .limits = options->limits};
    MonitorPlan plan;
    bool ok = monitor_plan(spec, &monitor, &plan, error) &&
              add_package(&plan, options, &monitor, bundle, error);
    monitor_plan_free(&plan);
    return ok;
}
