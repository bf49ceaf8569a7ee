/* NAME.h: the types, the constants and what the monitor promises. */
#include "base/file.h"
#include "base/version.h"
#include "emit/monitor/printer.h"

#include <string.h>
#include <strings.h>

enum { MOST_NAMED_RULES = 8 };

static bool ends_in_name(const char *constant, const char *name) {
    size_t length = strlen(constant), wanted = strlen(name);
    return length > wanted && strcasecmp(constant + length - wanted, name) == 0;
}

static const char *spell_values(Printer *printer) {
    Text out = {0};
    for (size_t v = 0; v < printer->declared; v++) {
        const Variable *variable = &printer->vocabulary->variables.items[v];
        if (variable_is_boolean(variable))
            continue;
        print_comment(&out, 0, "The values of %s.", variable->name);
        c_line(&out, 0, "enum {");
        for (uint32_t value = 0; value < variable->size; value++) {
            if (!ends_in_name(printer->values[v][value], variable->values[value]))
                print_comment(&out, 1, "%s", variable->values[value]);
            c_line(&out, 1, "%s = %u%s", printer->values[v][value], value,
                   value + 1 < variable->size ? "," : "");
        }
        text_add(&out, "};\n\n");
    }
    return keep(printer, &out);
}

static const char *spell_fields(Printer *printer) {
    Text out = {0};
    for (size_t v = 0; v < printer->declared; v++) {
        const Variable *variable = &printer->vocabulary->variables.items[v];
        if (strcmp(variable->name, printer->fields[v]) != 0)
            print_comment(&out, 0, "%s", variable->name);
        c_line(&out, 0, "%s %s;", field_type(printer, v), printer->fields[v]);
    }
    for (size_t i = 0; i < printer->vocabulary->signals.count; i++) {
        const Signal *signal = &printer->vocabulary->signals.items[i];
        if (strcmp(signal->name, printer->signals[i]) != 0)
            print_comment(&out, 0, "%s", signal->name);
        if (signal->kind == SIGNAL_TIME)
            c_line(&out, 0, "int64_t %s; /* in %s */", printer->signals[i],
                   time_unit_name(printer->vocabulary->unit));
        else
            c_line(&out, 0, "%s %s;", signal_field_type(signal), printer->signals[i]);
    }
    if (out.length == 0)
        c_line(&out, 0, "bool unused; /* the spec has no variables */");
    return keep(printer, &out);
}

static const char *spell_rules(Printer *printer) {
    const Spec *spec = printer->plan->spec;
    Text out = {0};
    for (size_t i = 0; i < spec->rules.count; i++) {
        print_comment(&out, 0, "%s", spell_formula(printer, spec->rules.items[i].formula));
        c_line(&out, 0, "%s = %zu%s", printer->rules[i], i, i + 1 < spec->rules.count ? "," : "");
    }
    return keep(printer, &out);
}

static void print_members(Text *out, Text *types, Printer *printer) {
    const MonitorPlan *plan = printer->plan;
    if (plan_counts_steps(plan))
        c_line(out, 0, "%s_moment now;", printer->name);
    if (plan->tally_count > 0)
        c_line(out, 0, "%s_tally tallies[%u];", printer->name, plan->tally_count);
    if (plan->slices.bank_count > 0) {
        c_line(out, 0, "uint64_t planes[%u]; /* the states of the bit-sliced rules */",
               plan->slices.plane_count);
        c_line(out, 0, "uint64_t begun[%u]; /* which have had an event, until all have */",
               plan->slices.word_count);
        c_line(out, 0, "bool started;");
    }
    if (plan->machine_count > 0)
        c_line(out, 0, "%s state[%u];", printer->state_type, plan->machine_count);
    if (plan->runs_product || plan->has_joint)
        c_line(out, 0, "bool apart; /* a rule was reset, so the rules follow different traces */");
    c_line(out, 0, "bool out_of_range;");
    print_kept_terms(out, printer);
    print_part_types(types, out, printer);
}

/* The rules whose parts are like this, in words. */
static const char *list_rules(Printer *printer, bool (*is_like)(const Part *)) {
    const MonitorPlan *plan = printer->plan;
    Text out = {0};
    uint32_t count = 0, last = NO_PLACE;
    for (const Part *part = plan->parts.items; part < plan->parts.items + plan->parts.count; part++)
        if (is_like(part) && part->rule != last) {
            last = part->rule;
            if (count++ < MOST_NAMED_RULES)
                text_format(&out, "%s%s", count > 1 ? ", " : "",
                            plan->spec->rules.items[last].name);
        }
    if (count > MOST_NAMED_RULES)
        text_format(&out, " and %u more", count - MOST_NAMED_RULES);
    return keep(printer, &out);
}

static bool may_be_late(const Part *part) {
    return part->judges && !part->exact;
}

static const char *spell_caution(Printer *printer) {
    const char *late = list_rules(printer, may_be_late),
               *unsure = list_rules(printer, part_is_unsure);
    Text out = {0};
    if (*late)
        print_comment(&out, 0,
                      "\"So far\" may be cautious for these rules, whose verdict can become final "
                      "later than it could have: %s. A final verdict is never wrong.",
                      late);
    if (*unsure)
        print_comment(
            &out, 0,
            "While a window is open, these say %s_VIOLATED_SO_FAR even if the trace would "
            "be accepted, which %s_finish tells: %s.",
            printer->capitals, printer->name, unsure);
    text_add(&out, out.length ? "\n" : "");
    return keep(printer, &out);
}

static const char *spell_template(Printer *printer, const char *path, bool wanted) {
    Text out = {0};
    const Hole holes[] = {{"capacity", spell_number(printer, printer->plan->capacity)},
                          {"time", printer->vocabulary->has_clock ? "int64_t time;" : ""},
                          {0}};
    if (wanted)
        print_template(&out, printer, path, holes);
    return keep(printer, &out);
}

void print_interface(Text *out, Printer *printer, const char *code) {
    const MonitorPlan *plan = printer->plan;
    const char *path = plan->spec->path;
    Text members = {0}, part_types = {0}, types = {0};
    print_members(&members, &part_types, printer);
    print_helper_types(&types, printer,
                       arena_format(&printer->arena, "%s%s%s", text_string(&members),
                                    text_string(&part_types), code));
    text_add(&types, keep(printer, &part_types));
    print_comment(out, 0, "A monitor for %s. Generated by ltlfc " LTLFC_VERSION "; do not edit.",
                  path && path[0] != '<' ? path_base(path) : "a spec");
    print_template(
        out, printer, "interface.h",
        (Hole[]){
            {"includes", *printer->linkage ? printer->includes : ""},
            {"values", spell_values(printer)},
            {"fields", spell_fields(printer)},
            {"rule_count", spell_number(printer, plan->spec->rules.count)},
            {"rules", spell_rules(printer)},
            {"members", keep(printer, &members)},
            {"conflicts",
             spell_template(
                 printer, plan->sees_conflicts ? "sees_conflicts.h" : "misses_conflicts.h", true)},
            {"caution", spell_caution(printer)},
            {"moment", spell_template(printer, "moment.h", true)},
            {"private_types", keep(printer, &types)},
            {"failures",
             spell_template(printer, plan->failures == FAILURES_NONE ? "uncounted.h" : "failures.h",
                            true)},
            {"close", spell_template(printer, "close.h", plan->failures == FAILURES_ALL)},
            {"clock", spell_template(printer, "clock.h", printer->vocabulary->has_clock)},
            {"definitions", *printer->linkage ? arena_format(&printer->arena, "\n%s", code) : ""},
            {0}});
}
