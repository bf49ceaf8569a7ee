#include "emit/layer/layer.h"

#include "automata/reach.h"
#include "base/c_text.h"
#include "emit/c_array.h"
#include "emit/embedded.h"
#include "emit/layer/tape.h"
#include "emit/template.h"
#include "logic/print.h"

#include <string.h>

enum { MAX_LISTED_RULES = 40, MAX_RULE_BYTES = 400 };

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* Appends a header of the runtime, less its guard and its includes of other such headers. */
static void paste(Text *out, const char *path) {
    const EmbeddedFile *file = EMBEDDED_FILES;
    while (strcmp(file->path, path) != 0)
        file++;
    const char *guard = strstr(file->start, "#ifndef "), *end = file->end - strlen("\n#endif\n");
    text_add(out, out->length ? "\n" : "");
    text_add_bytes(out, file->start, (size_t)(guard - file->start));
    for (const char *line = strstr(guard, "\n\n") + 1, *next; line < end; line = next) {
        next = strchr(line, '\n') + 1;
        bool second_blank = *line == '\n' && out->bytes[out->length - 2] == '\n';
        if (!starts_with(line, "#include \"") && !second_blank)
            text_add_bytes(out, line, (size_t)(next - line));
    }
}

static void print_rules(Text *out, const Spec *spec) {
    Text formula = {0};
    for (size_t i = 0; i < spec->rules.count && i < MAX_LISTED_RULES; i++) {
        text_clear(&formula);
        print_formula_within(&formula, spec, spec->rules.items[i].formula, MAX_RULE_BYTES);
        text_add(out, "*     ");
        c_add_comment_text(out, text_string(&formula));
        text_add_char(out, '\n');
    }
    if (spec->rules.count > MAX_LISTED_RULES)
        text_format(out, "*     and %zu more\n", spec->rules.count - MAX_LISTED_RULES);
    text_free(&formula);
}

static void print_columns(Text *out, const Vocabulary *vocabulary, const char *prefix) {
    Names scope = {0};
    for (uint32_t i = 0; i < vocabulary->variables.count; i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        bool boolean = variable_is_boolean(variable);
        for (uint32_t k = 0; k < (boolean ? 1 : variable->size); k++) {
            const char *wanted =
                boolean ? variable->name
                        : arena_format(&scope.arena, "%s_%s", variable->name, variable->values[k]);
            Text atom = {0};
            print_atom(&atom, vocabulary, i, boolean ? 1 : k);
            text_format(out, "%s_COLUMN_%s = %u, /* ", prefix,
                        c_capitals(&scope.arena, c_suffix(&scope, wanted)), variable->column + k);
            c_add_comment_text(out, text_string(&atom));
            text_add(out, " */\n");
            text_free(&atom);
        }
    }
    names_free(&scope);
}

static void write_header(Text *out, const Spec *spec, const LayerPlan *plan, const char *name) {
    Arena arena = {0};
    Text rules = {0}, columns = {0};
    const char *capitals = c_capitals(&arena, name);
    print_rules(&rules, spec);
    print_columns(&columns, &spec->vocabulary, capitals);
    template_fill(out, "layer/layer.h",
                  (Hole[]){{"name", name},
                           {"NAME", capitals},
                           {"semantics", SEMANTICS_NAMES[plan->semantics]},
                           {"rules", text_string(&rules)},
                           {"columns", text_string(&columns)},
                           {"width", arena_format(&arena, "%u", spec->vocabulary.width)},
                           {0}});
    text_free(&rules);
    text_free(&columns);
    arena_free(&arena);
}

/* The arrays, and the fields of the ltlfc_circuit that point to them. */
static void print_tapes(Text *arrays, Text *fields, const LayerPlan *plan) {
    const struct {
        const char *field, *array;
        const Routine *routine;
    } parts[] = {{"step", "step_tape", &plan->step},
                 {"step_gradient", "step_gradient_tape", &plan->step_gradient},
                 {"judge", "judge_tape", &plan->judge},
                 {"judge_gradient", "judge_gradient_tape", &plan->judge_gradient}};
    uint32_t slot_count = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        Tape tape = tape_record(&plan->circuit, parts[i].routine);
        c_number_array(arrays, "uint32_t", parts[i].array, tape.words.items, tape.words.count);
        text_format(fields, ".%s = {%u, %s},\n", parts[i].field, tape.length, parts[i].array);
        slot_count = tape.slot_count > slot_count ? tape.slot_count : slot_count;
        free(tape.words.items);
    }
    text_format(fields, ".slot_count = %u,\n", slot_count);
}

static void write_source(Text *out, const LayerPlan *plan, const char *name, bool share_circuit) {
    Arena arena = {0};
    Text lanes = {0}, routines = {0}, tapes = {0}, fields = {0}, machinery = {0}, types = {0};
    bool exact = plan->semantics == SEMANTICS_EXACT;
    uint32_t states = plan->dfa->state_count;
    paste(&lanes, "runtime/soft/lanes.h");
    paste(&types, "runtime/include/ltlfc_circuit.h");
    if (plan->unrolled)
        layer_print_unrolled(&routines, plan);
    else
        paste(&machinery, "runtime/soft/tape.h");
    if (exact || share_circuit || !plan->unrolled)
        print_tapes(&tapes, &fields, plan);
    paste(&machinery, "runtime/soft/dispatch.h");
    paste(&machinery, "runtime/soft/batch.h");
    paste(&machinery, "runtime/soft/wide.h");
    if (exact)
        paste(&machinery, "runtime/soft/rescaled.h");
    paste(&machinery, "runtime/soft/sweep.h");
    template_fill(
        out, "layer/layer.c",
        (Hole[]){{"name", name},
                 {"semantics", SEMANTICS_NAMES[plan->semantics]},
                 {"states", arena_format(&arena, "%u state%s", states, plural(states))},
                 {"style", plan->unrolled ? "unrolled" : "as tables"},
                 {"lanes", text_string(&lanes)},
                 {"routines", text_string(&routines)},
                 {"types", text_string(&types)},
                 {"tapes", text_string(&tapes)},
                 {"linkage", share_circuit ? "" : "static "},
                 {"circuit", share_circuit ? arena_format(&arena, "%s_circuit", name) : "tables"},
                 {"exact", exact ? "true" : "false"},
                 {"width", arena_format(&arena, "%u", plan->dfa->vocabulary->width)},
                 {"state_count", arena_format(&arena, "%u", states)},
                 {"fields", text_string(&fields)},
                 {"machinery", text_string(&machinery)},
                 {0}});
    Text *texts[] = {&lanes, &routines, &tapes, &fields, &machinery, &types};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        text_free(texts[i]);
    arena_free(&arena);
}

void layer_write(const Spec *spec, const LayerPlan *plan, const char *name, bool share_circuit,
                 Bundle *bundle) {
    write_header(bundle_add(bundle, "%s.h", name), spec, plan, name);
    write_source(bundle_add(bundle, "%s.c", name), plan, name, share_circuit);
}

bool layer_emit(const Spec *spec, const EmitOptions *options, Bundle *bundle, uint32_t *state_count,
                Error *error) {
    Dfa dfa;
    if (!translate_spec(spec, options->limits, &dfa, error))
        return false;
    *state_count = dfa.state_count;
    if (options->notes && !dfa_is_satisfiable(&dfa))
        fprintf(options->notes,
                "%s: warning: the spec is unsatisfiable: the layer rejects every sequence\n",
                spec->path);
    else if (options->notes && dfa_is_valid(&dfa))
        fprintf(options->notes,
                "%s: warning: the spec is always true: the layer accepts every sequence\n",
                spec->path);
    LayerPlan plan;
    bool ok = layer_plan(&dfa, options, &plan, error);
    if (ok)
        layer_write(spec, &plan, options->name, false, bundle);
    layer_plan_free(&plan);
    dfa_free(&dfa);
    return ok;
}

bool emit_layer(const Spec *spec, const EmitOptions *options, Bundle *bundle, Error *error) {
    uint32_t state_count;
    return layer_emit(spec, options, bundle, &state_count, error);
}
