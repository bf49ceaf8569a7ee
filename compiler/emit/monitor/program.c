/* The monitor as a program: its main.c, with every way to spell a part of an event. */
#include "base/c_text.h"
#include "emit/monitor/monitor.h"
#include "emit/template.h"
#include "syntax/symbols.h"

static void add_spelling(Text *out, const char *place, const char *name, Symbol symbol) {
    text_format(out, "{%s, ", place);
    c_add_string(out, name);
    if (symbol.value == NAME_ABSENT)
        text_format(out, ", %u, AMBIGUOUS},\n", symbol.variable);
    else
        text_format(out, ", %u, %u},\n", symbol.variable, symbol.value);
}

static bool is_declare_model(const Vocabulary *vocabulary) {
    return vocabulary->variables.count > 0 && vocabulary->variables.items[0].open;
}

static void add_values(Text *out, const Variable *variable, uint32_t v) {
    static const char *const TRUTHS[] = {"false", "true", "0", "1", "no", "yes"};
    char place[16];
    snprintf(place, sizeof place, "%u", v);
    bool boolean = variable_is_boolean(variable);
    for (uint32_t i = 0; i < (boolean ? COUNT_OF(TRUTHS) : variable->size); i++)
        add_spelling(out, place, boolean ? TRUTHS[i] : variable->values[i],
                     (Symbol){v, i % variable->size});
}

static void add_spellings(Text *out, const Vocabulary *vocabulary, uint32_t declared) {
    Symbols symbols;
    symbols_init(&symbols, vocabulary);
    for (size_t i = 0; i < symbols.meaning.count; i++)
        if (symbols.meaning.items[i].variable < declared)
            add_spelling(out, "ALONE", symbols.bare.list.items[i], symbols.meaning.items[i]);
    symbols_free(&symbols);
    for (uint32_t v = 0; v < declared; v++) {
        add_spelling(out, "BEFORE_EQUALS", vocabulary->variables.items[v].name, (Symbol){v, 0});
        add_values(out, &vocabulary->variables.items[v], v);
    }
    for (uint32_t i = 0; i < vocabulary->signals.count; i++)
        add_spelling(out, "BEFORE_EQUALS", vocabulary->signals.items[i].name,
                     (Symbol){declared + i, 0});
    /* What event logs call these columns. */
    if (is_declare_model(vocabulary))
        add_spelling(out, "BEFORE_EQUALS", "concept:name", (Symbol){0, 0});
    if (is_declare_model(vocabulary) && vocabulary->has_clock) {
        add_spelling(out, "BEFORE_EQUALS", "timestamp", (Symbol){declared, 0});
        add_spelling(out, "BEFORE_EQUALS", "time:timestamp", (Symbol){declared, 0});
    }
}

/* For each declared variable and then each signal. The caller frees it. */
static bool *find_needed(const Spec *spec, uint32_t declared) {
    const Vocabulary *vocabulary = &spec->vocabulary;
    bool *needed = allocate(declared + vocabulary->signals.count, sizeof *needed);
    for (Formula formula = 0; formula < spec->formulas.nodes.count; formula++) {
        FormulaNode node = formula_node(&spec->formulas, formula);
        if (node.op == OP_ATOM && node.variable < declared)
            needed[node.variable] = true;
    }
    for (Expr expr = 0; expr < vocabulary->exprs.nodes.count; expr++) {
        ExprNode node = expr_node(&vocabulary->exprs, expr);
        if (node.op == EXPR_VARIABLE || node.op == EXPR_SIGNAL)
            needed[node.index + (node.op == EXPR_SIGNAL ? declared : 0)] = true;
    }
    if (vocabulary->has_clock)
        needed[declared + vocabulary->clock] = true;
    return needed;
}

static void add_field(Text *out, const char *name, const char *kind, const char *example,
                      bool needed) {
    text_add(out, "{");
    c_add_string(out, name);
    text_format(out, ", %s, ", kind);
    c_add_string(out, example);
    text_format(out, ", %s},\n", needed ? "true" : "false");
}

static void add_fields(Text *out, const Spec *spec, uint32_t declared) {
    static const char *const KINDS[] = {[SIGNAL_DOUBLE] = "REAL",
                                        [SIGNAL_FLOAT] = "REAL",
                                        [SIGNAL_INT] = "INTEGER",
                                        [SIGNAL_TIME] = "TIME"};
    const Vocabulary *vocabulary = &spec->vocabulary;
    bool *needed = find_needed(spec, declared);
    for (size_t v = 0; v < declared; v++) {
        const Variable *variable = &vocabulary->variables.items[v];
        bool boolean = variable_is_boolean(variable);
        add_field(out, variable->name, boolean ? "BOOLEAN" : "CHOICE",
                  boolean ? "false" : variable->values[0], needed[v]);
    }
    for (size_t i = 0; i < vocabulary->signals.count; i++)
        add_field(out, vocabulary->signals.items[i].name, KINDS[vocabulary->signals.items[i].kind],
                  "0", needed[declared + i]);
    free(needed);
}

static const char *flag(bool value) {
    return value ? "1" : "0";
}

static void print_spec(Text *out, const MonitorPlan *plan, const EmitOptions *options) {
    static const char *const NANOSECONDS[] = {
        [UNIT_S] = "1000000000", [UNIT_MS] = "1000000", [UNIT_US] = "1000", [UNIT_NS] = "1"};
    const Vocabulary *vocabulary = &plan->spec->vocabulary;
    uint32_t declared = count_declared(vocabulary);
    bool counts = plan->failures != FAILURES_NONE;
    Text fields = {0}, spellings = {0}, fill = {0};
    Arena arena = {0};
    add_fields(&fields, plan->spec, declared);
    add_spellings(&spellings, vocabulary, declared);
    monitor_print_fill(&fill, plan, options);
    const char *other = is_declare_model(vocabulary)
                            ? arena_format(&arena, "%u", vocabulary->variables.items[0].size - 1)
                            : "UNSET";
    template_fill(
        out, "monitor/program/spec.h",
        (Hole[]){{"has_signals", flag(vocabulary->signals.count > 0)},
                 {"has_clock", flag(vocabulary->has_clock)},
                 {"tallies", arena_format(&arena, "%u", plan->told_count)},
                 {"counts", flag(counts)},
                 {"closes", flag(plan->failures == FAILURES_ALL)},
                 {"other", other},
                 {"unit", time_unit_name(vocabulary->unit)},
                 {"nanoseconds", NANOSECONDS[vocabulary->unit]},
                 {"variable_count", arena_format(&arena, "%u", declared)},
                 {"field_count", arena_format(&arena, "%zu", declared + vocabulary->signals.count)},
                 {"fields", text_string(&fields)},
                 {"spellings", text_string(&spellings)},
                 {"fill", text_string(&fill)},
                 {0}});
    text_free(&fields);
    text_free(&spellings);
    text_free(&fill);
    arena_free(&arena);
}

static void print_main(Text *out, const MonitorPlan *plan, const EmitOptions *options) {
    static const char *const SECTIONS[] = {
        "monitor/program/session.h", "monitor/program/values.h", "monitor/program/names.h",
        "monitor/program/table.h",   "monitor/program/json.h",   "monitor/program/objects.h",
        "monitor/program/report.h",
    };
    Text sections = {0};
    print_spec(&sections, plan, options);
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++)
        template_fill(&sections, SECTIONS[i], NULL);
    template_fill(out, "monitor/program/main.c",
                  (Hole[]){{"sections", text_string(&sections)}, {0}});
    text_free(&sections);
}

bool emit_monitor_program(const Spec *spec, const EmitOptions *options, Bundle *bundle,
                          Error *error) {
    EmitOptions own = *options;
    own.name = "monitor";
    own.header_only = true;
    own.monitor = monitor_options_for_host(spec, options->monitor);
    own.monitor.announces = true;
    MonitorPlan plan;
    bool ok = monitor_plan(spec, &own, &plan, error);
    if (ok) {
        monitor_print(&plan, &own, bundle);
        print_main(bundle_add(bundle, "main.c"), &plan, &own);
    }
    monitor_plan_free(&plan);
    return ok;
}
