/* The public functions, which tie the automata and the parts together. */
#include "emit/monitor/part_printer.h"

#include <string.h>

static bool has_ranges(const Printer *printer) {
    for (size_t v = 0; v < printer->declared; v++)
        if (printer->values[v])
            return true;
    return false;
}

static const char *spell_range_check(Printer *printer) {
    Text tests = {0}, out = {0};
    for (size_t v = 0; v < printer->declared; v++)
        if (printer->values[v])
            text_format(&tests, "%s(e->%s < %uu)", tests.length ? " && " : "", printer->fields[v],
                        printer->vocabulary->variables.items[v].size);
    if (tests.length == 0)
        return "(void)e;\nreturn true;";
    print_statement(&out, 0, "return %s;", keep(printer, &tests));
    return keep(printer, &out);
}

static const char *spell_take(Printer *printer, const char *checks) {
    const MonitorPlan *plan = printer->plan;
    const char *name = printer->name;
    Text out = {0}, rules = {0};
    text_add(&rules, spell_steps(printer, 0, plan->machine_count));
    if (plan->slices.bank_count > 0) {
        c_line(&rules, 0, "%s_step_slices(m->planes, e);", name);
        c_line(&rules, 0, "m->started = true;");
    }
    text_add(&rules, checks);
    if (plan->has_facts)
        c_line(&out, 0, "%s_facts facts;", name);
    c_line(&out, 0, "const %s *const e = %s;", printer->facts_type,
           plan->has_facts ? "&facts" : "event");
    if (plan_counts_steps(plan))
        c_line(&out, 0, "m->now.step++;");
    if (printer->vocabulary->has_clock) {
        const char *clock = printer->signals[printer->vocabulary->clock];
        print_statement(&out, 0,
                        "m->now.time = (event->%s > m->now.time) ? event->%s : m->now.time;", clock,
                        clock);
    }
    if (plan->has_facts)
        c_line(&out, 0, "%s_observe(m, event, &facts);", name);
    text_add(&out, keep(printer, &rules));
    return keep(printer, &out);
}

static void print_worse(Text *out, int depth, const Printer *printer, const char *verdict) {
    c_line(out, depth, "verdict = %s_worst(verdict, %s_%s);", printer->name, printer->name,
           verdict);
}

static void print_worst_of(Text *out, Printer *printer, uint32_t first, uint32_t end,
                           const char *judgement) {
    if (first >= end)
        return;
    c_line(out, 0, "for (size_t i = %uu; i < %uu; i++) {", first, end);
    print_worse(out, 1, printer, judgement);
    c_line(out, 0, "}");
}

static const char *spell_verdict_of(Printer *printer, size_t part) {
    return arena_format(&printer->arena, "verdict_of_%s(m)", printer->parts[part]);
}

static uint32_t product_place(const MonitorPlan *plan) {
    uint32_t place = 0;
    while (place < plan->machine_count && plan->machines[place].rule != WHOLE_SPEC)
        place++;
    return place;
}

/* Sets `verdict` to the worst of the rules', or of those whose verdict tells acceptance. */
static const char *spell_worst(Printer *printer, bool with_cautious) {
    const MonitorPlan *plan = printer->plan;
    uint32_t product = product_place(plan);
    Text out = {0};
    c_line(&out, 0, "verdict = %s_SATISFIED;", printer->capitals);
    print_worst_of(&out, printer, 0, product, "judge(m, i)");
    print_worst_of(&out, printer, product + 1, plan->machine_count, "judge(m, i)");
    print_worst_of(&out, printer, 0, plan->slices.word_count, "judge_lanes(m, i, UINT64_MAX)");
    for (size_t i = 0; i < plan->parts.count; i++)
        if (plan->parts.items[i].judges &&
            (with_cautious || !part_is_unsure(&plan->parts.items[i])))
            print_worse(&out, 0, printer, spell_verdict_of(printer, i));
    return keep(printer, &out);
}

static bool has_one_verdict(const MonitorPlan *plan) {
    return plan->spec->rules.count == 1 && plan->sees_conflicts;
}

static const char *spell_whole_verdict(Printer *printer) {
    const MonitorPlan *plan = printer->plan;
    if (has_one_verdict(plan))
        return arena_format(&printer->arena, "verdict = %s_%s;", printer->name,
                            plan->machine_count ? "judge(m, 0u)" : spell_verdict_of(printer, 0));
    if (!plan->runs_product)
        return spell_worst(printer, true);
    Text out = {0};
    print_template(&out, printer, "product_verdict.c",
                   (Hole[]){{"product", spell_number(printer, product_place(plan))},
                            {"worst", spell_worst(printer, true)},
                            {0}});
    return keep(printer, &out);
}

static const char *spell_finish(Printer *printer) {
    const MonitorPlan *plan = printer->plan;
    Text out = {0}, plays = {0};
    for (size_t i = 0; i < plan->parts.count; i++) {
        const Part *part = &plan->parts.items[i];
        const char *suffix = printer->parts[i];
        if (!part_is_unsure(part))
            continue;
        const char *accepts =
            arena_format(&printer->arena, "%s_accepts_%s(m)", printer->name, suffix);
        if (part_may_stop(part))
            print_statement(
                &plays, 0,
                "accepted = accepted && (m->rule_%s%s.stopped ? (%s_%s == %s_SATISFIED) "
                ": %s);",
                suffix, world_count(part) > 1 ? "[0]" : "", printer->name,
                spell_verdict_of(printer, i), printer->capitals, accepts);
        else
            c_line(&plays, 0, "accepted = accepted && %s;", accepts);
    }
    if (plays.length == 0)
        return arena_format(&printer->arena, "return %s_current(m) <= %s_SATISFIED_SO_FAR;",
                            printer->name, printer->capitals);
    print_template(
        &out, printer, "finish.c",
        (Hole[]){{"worst", spell_worst(printer, false)}, {"plays", keep(printer, &plays)}, {0}});
    return keep(printer, &out);
}

/* `machine` and `lane` are statements about `place`. */
static void print_by_place(Text *out, Printer *printer, const char *machine, const char *lane) {
    const MonitorPlan *plan = printer->plan;
    if (!plan_has_automata(plan))
        return;
    c_line(out, 0, "const size_t place = %s_places[rule];", printer->name);
    if (plan->machine_count > 0) {
        c_line(out, 0, "if (place < %uu) {", plan->machine_count);
        c_line(out, 1, "%s", machine);
        c_line(out, 0, "}");
    }
    if (plan->slices.bank_count > 0) {
        c_line(out, 0, "const size_t lane = place - %uu;", plan->machine_count);
        c_line(out, 0, "if (lane < %uu) {", plan->slices.word_count * LANES);
        c_line(out, 1, "%s", lane);
        c_line(out, 0, "}");
    }
}

static void print_for_rule(Text *out, uint32_t rule, const char *statements) {
    if (!*statements)
        return;
    c_line(out, 0, "if (rule == %uu) {", rule);
    template_expand(out, "    ${statements}\n}\n", (Hole[]){{"statements", statements}, {0}});
}

static const char *spell_rule_verdict(Printer *printer) {
    const MonitorPlan *plan = printer->plan;
    const char *name = printer->name;
    if (plan->spec->rules.count == 1)
        return arena_format(&printer->arena, "return (rule == 0u) ? %s_current(m) : %s_VIOLATED;",
                            name, printer->capitals);
    Text out = {0}, cases = {0}, worse = {0};
    print_by_place(&cases, printer,
                   arena_format(&printer->arena, "verdict = %s_judge(m, place);", name),
                   arena_format(&printer->arena, "verdict = %s_judge_lane(m, lane);", name));
    for (size_t i = 0; i < plan->parts.count; i++) {
        if (plan->parts.items[i].judges)
            print_worse(&worse, 0, printer, spell_verdict_of(printer, i));
        print_for_rule(&cases, plan->parts.items[i].rule, keep(printer, &worse));
    }
    print_template(&out, printer, "rule_verdict.c",
                   (Hole[]){{"cases", keep(printer, &cases)}, {0}});
    return keep(printer, &out);
}

static const char *spell_reset_rule(Printer *printer) {
    const MonitorPlan *plan = printer->plan;
    const char *name = printer->name;
    Text out = {0}, clears = {0};
    print_by_place(&out, printer, "m->state[place] = 0u;",
                   arena_format(&printer->arena, "%s_reset_lane(m, lane);", name));
    if (plan->runs_product || plan->has_joint)
        c_line(&out, 0, "m->apart = true;");
    for (size_t i = 0; i < plan->parts.count; i++) {
        const Part *part = &plan->parts.items[i];
        const char *suffix = printer->parts[i];
        if (part_has_state(part))
            print_statement(&clears, 0, "%s_clear(&m->rule_%s, sizeof(m->rule_%s));", name, suffix,
                            suffix);
        if (part->tally != NO_TALLY)
            c_line(&clears, 0, "%s_clear(&m->tallies[%u], sizeof(%s_tally));", name, part->tally,
                   name);
        print_for_rule(&out, part->rule, keep(printer, &clears));
    }
    return keep(printer, &out);
}

static void print_places(Text *out, Printer *printer) {
    const MonitorPlan *plan = printer->plan;
    size_t count = plan->spec->rules.count;
    uint32_t *places = arena_allocate(&printer->arena, count, sizeof *places);
    uint32_t none = plan->machine_count + plan->slices.word_count * LANES;
    for (size_t i = 0; i < count; i++)
        places[i] = plan->places[i] == NO_PLACE ? none : plan->places[i];
    const char *about = arena_format(
        &printer->arena, "Each rule's automaton%s; %u if it has code of its own instead.",
        plan->slices.bank_count > 0 ? " or, counting on from those, its lane" : "", none);
    print_array(out, printer, (Array){about, "places", {count}, .numbers = places});
}

/* Rows of characters, not pointers: those would need relocating, and so writable memory. */
static const char *spell_rule_tables(Printer *printer) {
    const Spec *spec = printer->plan->spec;
    Text out = {0};
    if (plan_has_automata(printer->plan))
        print_places(&out, printer);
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

static const char *spell_overflowed(Printer *printer) {
    Text out = {0};
    for (size_t i = 0; i < printer->plan->parts.count; i++) {
        const Part *part = &printer->plan->parts.items[i];
        if (part_may_stop(part))
            c_line(&out, 0, "any = any || m->rule_%s%s.stopped;", printer->parts[i],
                   world_count(part) > 1 ? "[0]" : "");
        if (part_has_queue(part))
            c_line(&out, 0, "any = any || m->rule_%s.backlog.overflowed;", printer->parts[i]);
    }
    return out.length ? keep(printer, &out) : "(void)m;";
}

void print_functions(Text *out, Printer *printer, PartCalls *calls) {
    const MonitorPlan *plan = printer->plan;
    bool has_clock = printer->vocabulary->has_clock;
    Text last = {0};
    print_template(&last, printer, has_clock ? "last_time.c" : "last_step.c", NULL);
    const Hole holes[] = {
        {"return_last", keep(printer, &last)},
        {"range_check", spell_range_check(printer)},
        {"take", spell_take(printer, keep(printer, &calls->check))},
        {"start_clock", has_clock ? "m->now.time = INT64_MIN;" : ""},
        {"whole_verdict", spell_whole_verdict(printer)},
        {"unless_out_of_range",
         has_ranges(printer)
             ? arena_format(&printer->arena, "m->out_of_range ? %s_VIOLATED : ", printer->capitals)
             : ""},
        {"finish", spell_finish(printer)},
        {"rule_tables", spell_rule_tables(printer)},
        {"rule_verdict", spell_rule_verdict(printer)},
        {"reset_rule", spell_reset_rule(printer)},
        {"told", spell_number(printer, plan->told_count)},
        {"no_moment", has_clock ? "{0u, 0}" : "{0u}"},
        {"close", calls->close.length ? keep(printer, &calls->close) : "(void)m;"},
        {"advance", keep(printer, &calls->advance)},
        {"overflowed", spell_overflowed(printer)},
        {0},
    };
    print_template(out, printer, "functions.c", holes);
    if (plan->failures != FAILURES_NONE)
        print_template(out, printer, plan->told_count ? "failures.c" : "no_failures.c", holes);
    if (plan->failures == FAILURES_ALL)
        print_template(out, printer, "close.c", holes);
    if (has_clock)
        print_template(out, printer, "clock.c", holes);
}
