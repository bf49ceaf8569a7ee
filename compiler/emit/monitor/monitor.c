/* NAME.c: the parts in order, and the public functions that tie them together. */
#include "emit/monitor/monitor.h"

#include "base/version.h"
#include "emit/monitor/printer.h"

#include <string.h>

static const char *spell_range_check(Printer *printer) {
    Text tests = {0}, out = {0};
    for (size_t v = 0; v < printer->vocabulary->variables.count; v++)
        if (printer->values[v])
            text_format(&tests, "%s(e->%s < %uu)", tests.length ? " && " : "", printer->fields[v],
                        printer->vocabulary->variables.items[v].size);
    if (tests.length == 0)
        return "(void)e;\nreturn true;";
    print_statement(&out, 0, "return %s;", keep(printer, &tests));
    return keep(printer, &out);
}

static const char *spell_reset(Printer *printer) {
    const MonitorPlan *plan = printer->plan;
    Text out = {0};
    if (plan->slices.bank_count > 0) {
        c_line(&out, 0, "for (size_t i = 0u; i < %uu; i++) {", plan->slices.plane_count);
        c_line(&out, 1, "m->planes[i] = 0u;");
        c_line(&out, 0, "}");
        c_line(&out, 0, "m->started = false;");
    }
    if (plan->machine_count > 0) {
        c_line(&out, 0, "for (size_t i = 0u; i < %uu; i++) {", plan->machine_count);
        c_line(&out, 1, "m->state[i] = 0u;");
        c_line(&out, 0, "}");
    }
    return keep(printer, &out);
}

static const char *spell_advance(Printer *printer) {
    Text out = {0};
    text_add(&out, spell_steps(printer, 0, printer->plan->machine_count));
    if (printer->plan->slices.bank_count > 0) {
        c_line(&out, 0, "%s_step_slices(m->planes, e);", printer->name);
        c_line(&out, 0, "m->started = true;");
    }
    return keep(printer, &out);
}

static void print_worst_of(Text *out, Printer *printer, uint32_t count, const char *judgement) {
    if (count == 0)
        return;
    c_line(out, 0, "for (size_t i = 0u; i < %uu; i++) {", count);
    c_line(out, 1, "const %s_verdict part = %s_%s;", printer->name, printer->name, judgement);
    c_line(out, 1, "verdict = (part > verdict) ? part : verdict;");
    c_line(out, 0, "}");
}

static const char *spell_whole_verdict(Printer *printer) {
    const MonitorPlan *plan = printer->plan;
    for (uint32_t i = 0; i < plan->machine_count; i++)
        if (plan->machines[i].dfa == plan->whole)
            return arena_format(&printer->arena, "verdict = %s_judge(m, %uu);", printer->name, i);
    Text out = {0};
    c_line(&out, 0, "/* The worst of the rules' verdicts. */");
    c_line(&out, 0, "verdict = %s_SATISFIED;", printer->capitals);
    print_worst_of(&out, printer, plan->machine_count, "judge(m, i)");
    print_worst_of(&out, printer, plan->slices.word_count, "judge_lanes(m, i, UINT64_MAX)");
    return keep(printer, &out);
}

static const char *spell_rule_verdict(Printer *printer) {
    const MonitorPlan *plan = printer->plan;
    const char *name = printer->name;
    if (plan->slices.bank_count == 0)
        return arena_format(&printer->arena, "%s_judge(m, place)", name);
    if (plan->machine_count == 0)
        return arena_format(&printer->arena, "%s_judge_lane(m, place)", name);
    return arena_format(&printer->arena,
                        "(place < %uu) ? %s_judge(m, place) : %s_judge_lane(m, place - %uu)",
                        plan->machine_count, name, name, plan->machine_count);
}

/* Rows of characters, not pointers: those would need relocating, and so writable memory. */
static const char *spell_rule_tables(Printer *printer) {
    const Spec *spec = printer->plan->spec;
    Text out = {0};
    print_array(&out, printer,
                (Array){printer->plan->slices.bank_count > 0
                            ? "Each rule's automaton or, counting on from those, its lane."
                            : "Each rule's automaton.",
                        "places",
                        {spec->rules.count},
                        .numbers = printer->plan->places});
    size_t longest = 0;
    for (size_t i = 0; i < spec->rules.count; i++)
        if (strlen(spec->rules.items[i].name) > longest)
            longest = strlen(spec->rules.items[i].name);
    c_line(&out, 0, "static const char %s_rule_names[%zu][%zu] = {", printer->name,
           spec->rules.count, longest + 1);
    for (size_t i = 0; i < spec->rules.count; i++) {
        text_add(&out, "    ");
        c_add_string(&out, spec->rules.items[i].name);
        text_add(&out, ",\n");
    }
    c_line(&out, 0, "};");
    return keep(printer, &out);
}

static void print_definitions(Text *out, Printer *printer) {
    if (printer->plan->bytewise)
        print_template(
            out, printer, "byte_view.c",
            (Hole[]){{"fields", spell_number(printer, printer->vocabulary->variables.count)}, {0}});
    print_machines(out, printer);
    print_slices(out, printer);
    print_template(out, printer, "functions.c",
                   (Hole[]){{"range_check", spell_range_check(printer)},
                            {"reset", spell_reset(printer)},
                            {"advance", spell_advance(printer)},
                            {"whole_verdict", spell_whole_verdict(printer)},
                            {"rule_tables", spell_rule_tables(printer)},
                            {"rule_verdict", spell_rule_verdict(printer)},
                            {0}});
    print_passes(out, printer);
}

void monitor_print(const MonitorPlan *plan, const EmitOptions *options, Bundle *bundle) {
    Printer printer;
    printer_init(&printer, plan, options);
    Text *header = bundle_add(bundle, "%s.h", options->name), inlined = {0};
    if (options->header_only) {
        text_add(&inlined, "\n");
        print_definitions(&inlined, &printer);
    } else {
        Text *source = bundle_add(bundle, "%s.c", options->name);
        print_comment(source, 0, "Generated by ltlfc " LTLFC_VERSION "; do not edit.");
        text_format(source, "#include \"%s.h\"\n\n", options->name);
        print_definitions(source, &printer);
    }
    print_interface(header, &printer, text_string(&inlined));
    text_free(&inlined);
    printer_free(&printer);
}

void monitor_print_fill(Text *out, const MonitorPlan *plan, const EmitOptions *options) {
    Printer printer;
    printer_init(&printer, plan, options);
    size_t count = printer.vocabulary->variables.count;
    c_line(out, 0, "static void %s_fill(%s_event *e, const uint32_t *values) {", options->name,
           options->name);
    for (size_t v = 0; v < count; v++)
        c_line(out, 1, "e->%s = (%s)values[%zu];", printer.fields[v], field_type(&printer, v), v);
    if (count == 0)
        c_line(out, 1, "e->unused = values == NULL;");
    c_line(out, 0, "}");
    printer_free(&printer);
}

bool emit_monitor(const Spec *spec, const EmitOptions *options, Bundle *bundle, Error *error) {
    MonitorPlan plan;
    bool ok = monitor_plan(spec, options, &plan, error);
    if (ok)
        monitor_print(&plan, options, bundle);
    monitor_plan_free(&plan);
    return ok;
}
