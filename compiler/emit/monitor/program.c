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

static void add_spellings(Text *out, const Vocabulary *vocabulary) {
    static const char *const TRUTHS[] = {"false", "true", "0", "1"};
    Symbols symbols;
    symbols_init(&symbols, vocabulary);
    for (size_t i = 0; i < symbols.meaning.count; i++)
        add_spelling(out, "ALONE", symbols.bare.list.items[i], symbols.meaning.items[i]);
    symbols_free(&symbols);
    for (uint32_t v = 0; v < vocabulary->variables.count; v++) {
        const Variable *variable = &vocabulary->variables.items[v];
        char place[16];
        snprintf(place, sizeof place, "%u", v);
        add_spelling(out, "BEFORE_EQUALS", variable->name, (Symbol){v, 0});
        bool boolean = variable_is_boolean(variable);
        for (uint32_t i = 0; i < (boolean ? COUNT_OF(TRUTHS) : variable->size); i++)
            add_spelling(out, place, boolean ? TRUTHS[i] : variable->values[i],
                         (Symbol){v, i % variable->size});
    }
}

static void add_variables(Text *out, const Vocabulary *vocabulary) {
    for (size_t v = 0; v < vocabulary->variables.count; v++) {
        const Variable *variable = &vocabulary->variables.items[v];
        text_add(out, "{");
        c_add_string(out, variable->name);
        text_add(out, ", ");
        if (variable_is_boolean(variable))
            text_add(out, "NULL");
        else
            c_add_string(out, variable->values[0]);
        text_add(out, "},\n");
    }
}

static void print_main(Text *out, const MonitorPlan *plan, const EmitOptions *options) {
    const Vocabulary *vocabulary = &plan->spec->vocabulary;
    Text variables = {0}, spellings = {0}, fill = {0};
    Arena arena = {0};
    add_variables(&variables, vocabulary);
    add_spellings(&spellings, vocabulary);
    monitor_print_fill(&fill, plan, options);
    const char *other = vocabulary->variables.count > 0 && vocabulary->variables.items[0].open
                            ? arena_format(&arena, "%u", vocabulary->variables.items[0].size - 1)
                            : "UNSET";
    template_fill(
        out, "monitor/main.c",
        (Hole[]){{"other", other},
                 {"variable_count", arena_format(&arena, "%zu", vocabulary->variables.count)},
                 {"variables", text_string(&variables)},
                 {"spellings", text_string(&spellings)},
                 {"fill", text_string(&fill)},
                 {0}});
    text_free(&variables);
    text_free(&spellings);
    text_free(&fill);
    arena_free(&arena);
}

bool emit_monitor_program(const Spec *spec, const EmitOptions *options, Bundle *bundle,
                          Error *error) {
    EmitOptions own = *options;
    own.name = "monitor";
    own.header_only = true;
    MonitorPlan plan;
    bool ok = monitor_plan(spec, &own, &plan, error);
    if (ok) {
        monitor_print(&plan, &own, bundle);
        print_main(bundle_add(bundle, "main.c"), &plan, &own);
    }
    monitor_plan_free(&plan);
    return ok;
}
