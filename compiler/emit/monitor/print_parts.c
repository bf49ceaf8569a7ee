/* Each part's state and its functions, and what the public functions call of them. */
#include "emit/monitor/part_printer.h"

#include <string.h>

PartPrinter part_printer(Printer *printer, size_t part) {
    const Part *own = &printer->plan->parts.items[part];
    return (PartPrinter){printer, &own->network, printer->parts[part], NULL, own};
}

void print_part_template(Text *out, const PartPrinter *own, const char *path, const Hole *holes) {
    Hole all[MAX_HOLES] = {{"part", own->suffix}};
    for (size_t count = 1; holes && holes->name && count + 1 < MAX_HOLES; holes++)
        all[count++] = *holes;
    print_template(out, own->printer, arena_format(&own->printer->arena, "part/%s", path), all);
}

static bool guesses(const Part *part) {
    return part->network.guess_count > 0;
}

static bool has_tape(const Part *part) {
    return part->network.tape_length > 0;
}

static const char *spell_members(const PartPrinter *own) {
    const Part *part = own->part;
    const char *name = own->printer->name;
    Text out = {0};
    if (part->judges && part->judge.state_count == 0)
        c_line(&out, 0, "bool started;");
    if (part_may_stop(part) || guesses(part))
        c_line(&out, 0, "bool stopped; /* by an overflow */");
    if (part->judge.state_count > 0)
        c_line(&out, 0, "uint32_t state;");
    if (guesses(part))
        c_line(&out, 0, "%s_tally failures;", name);
    if (part->counting == COUNTING_INSTANCES)
        c_line(&out, 0, "%s_tally copies[%u];", name, reader_slots(&part->counter));
    print_gate_members(&out, own);
    if (part->counting == COUNTING_DEADLINE)
        print_deadline_members(&out, own);
    if (has_tape(part))
        print_tape_members(&out, own);
    return keep(own->printer, &out);
}

bool part_has_state(const Part *part) {
    return part->judges || part->counting != COUNTING_INVARIANT || part_looks_back(part);
}

void print_part_types(Text *types, Text *members, Printer *printer) {
    for (size_t i = 0; i < printer->plan->parts.count; i++) {
        PartPrinter own = part_printer(printer, i);
        if (!part_has_state(own.part))
            continue;
        print_part_template(types, &own, "state.h",
                            (Hole[]){{"members", spell_members(&own)}, {0}});
        text_format(members, "%s_state_%s rule_%s", printer->name, own.suffix, own.suffix);
        if (guesses(own.part))
            text_format(members, "[%u]; /* one for each guess */\n", world_count(own.part));
        else
            text_add(members, ";\n");
    }
}

void print_part_function(Text *out, const PartPrinter *own, const char *head, bool reads_only,
                         const char *body) {
    const char *name = own->printer->name, *constant = reads_only ? "const " : "";
    Text all = {0};
    if (code_mentions(body, "s") && !code_mentions(head, "s"))
        print_statement(&all, 0, "%s%s_state_%s *const s = %sm->rule_%s;", constant, name,
                        own->suffix, guesses(own->part) ? "" : "&", own->suffix);
    if (code_mentions(body, "failures") && code_mentions(head, "s"))
        c_line(&all, 0, "%s_tally *const failures = &s->failures;", name);
    else if (code_mentions(body, "failures"))
        c_line(&all, 0, "%s%s_tally *const failures = &m->tallies[%u];", constant, name,
               own->part->tally);
    text_add(&all, body);
    print_function(out, head, code_mentions(head, "e") ? "m e" : "m", text_string(&all));
    text_free(&all);
}

static void print_present_letter(Text *out, const PartPrinter *own, const Reader *reader,
                                 const char *name) {
    const char *bits[MAX_INPUTS];
    for (uint32_t i = 0; i < reader->input_count; i++)
        bits[i] = spell_wire(own, reader->inputs[i]);
    print_letter(out, own, name, bits, reader->input_count);
}

static void print_present_readers(Text *out, const PartPrinter *own) {
    const Part *part = own->part;
    const char *name = own->printer->name;
    if (part->judge.state_count > 0 && !part->judge.late_inputs) {
        print_present_letter(out, own, &part->judge, "letter");
        c_line(out, 0, "s->state = %s_rule_step_%s(s->state, letter);", name, own->suffix);
    }
    if (part->counting == COUNTING_INSTANCES && !part->counter.late_inputs) {
        print_present_letter(out, own, &part->counter, "copy_letter");
        print_statement(out, 0, "%s_spawn_%s(s->copies, failures, copy_letter, m->now.step, %s);",
                        name, own->suffix, spell_time(own->printer, "m->now.time"));
    }
}

static void print_driving(Text *out, const PartPrinter *own, const Machine *machine) {
    uint32_t index = own->printer->plan->places[own->part->rule], holding = 0, violated = 0;
    for (uint32_t state = 0; state < machine->dfa->state_count; state++) {
        holding = machine->dfa->accepting[state] ? state : holding;
        violated = dfa_verdict(machine->dfa, state) == VERDICT_VIOLATED ? state : violated;
    }
    c_line(out, 0, "m->state[%u] = (holds && (m->state[%u] != %uu)) ? %uu : %uu;", index, index,
           violated, holding, violated);
}

/* What fails whatever comes later. */
static void print_invariant(Text *out, const PartPrinter *own) {
    const Machine *machine = plan_driven_by(own->printer->plan, own->part);
    if (own->part->holds == WIRE_TRUE && !machine)
        return;
    print_statement(out, 0, "const bool holds = %s;", spell_wire(own, own->part->holds));
    if (machine)
        print_driving(out, own, machine);
    if (own->part->tally == NO_TALLY) {
        if (!machine)
            c_line(out, 0, "(void)holds;");
        return;
    }
    c_line(out, 0, "if (!holds) {");
    c_line(out, 1, "%s_count_on(failures, 1u, m->now.step, %s);", own->printer->name,
           spell_time(own->printer, "m->now.time"));
    c_line(out, 0, "}");
}

static const char *spell_reading(const PartPrinter *own, bool ended) {
    const Printer *printer = own->printer;
    const char *end = ended ? "true" : "false";
    if (guesses(own->part))
        return arena_format(&own->printer->arena, "%s_branch_%s(m, %s);\n", printer->name,
                            own->suffix, end);
    return arena_format(&own->printer->arena, "%s_read_%s(s, %s, &m->now, %s);\n", printer->name,
                        own->suffix, own->part->counter.late_inputs ? "failures" : "NULL", end);
}

/* After an overflow the state stays as it is. */
static const char *unless_stopped(const PartPrinter *own, const char *body) {
    Printer *printer = own->printer;
    const Part *part = own->part;
    if (!part_may_stop(part) || !*body)
        return body;
    Text out = {0};
    bool can_rest = part_may_rest(part);
    if (can_rest)
        print_statement(&out, 0, "const %s_verdict so_far = %s_verdict_of_%s(m);", printer->name,
                        printer->name, own->suffix);
    print_statement(&out, 0, "if (!s->stopped%s) {",
                    can_rest
                        ? arena_format(&printer->arena,
                                       " && (so_far != %s_SATISFIED) && (so_far != %s_VIOLATED)",
                                       printer->capitals, printer->capitals)
                        : "");
    template_expand(&out, "    ${body}\n}\n", (Hole[]){{"body", body}, {0}});
    return keep(printer, &out);
}

static const char *spell_step(PartPrinter *own) {
    const Part *part = own->part;
    Text out = {0};
    print_present_gates(&out, own, NO_FORMULA);
    print_invariant(&out, own);
    if (part->counting == COUNTING_DEADLINE)
        print_deadline_step(&out, own);
    print_present_readers(&out, own);
    if (has_tape(part))
        print_tape_writing(&out, own);
    else if (part_may_stop(part))
        print_statement(&out, 0, "s->stopped = %s;", spell_gate_overflows(own) + strlen(" || "));
    if (part->judges && part->judge.state_count == 0)
        c_line(&out, 0, "s->started = true;");
    return keep(own->printer, &out);
}

static const char *spell_head(const PartPrinter *own, const char *verb, const char *more) {
    const char *name = own->printer->name;
    return arena_format(&own->printer->arena, "static inline void %s_%s_%s(%s_monitor *m%s)", name,
                        verb, own->suffix, name, more);
}

static void print_check(Text *out, PartPrinter *own) {
    Printer *printer = own->printer;
    const Part *part = own->part;
    const char *facts = arena_format(&printer->arena, ", const %s *e", printer->facts_type);
    const char *step = spell_step(own);
    Text body = {0};
    if (guesses(part)) {
        const char *more =
            arena_format(&printer->arena, ", %s_state_%s *s%s", printer->name, own->suffix, facts);
        print_part_function(out, own, spell_head(own, "write", more), false, step);
        c_line(&body, 0, "for (size_t i = 0u; i < %uu; i++) {", world_count(part));
        c_line(&body, 1, "%s_write_%s(m, &s[i], e);", printer->name, own->suffix);
        c_line(&body, 0, "}");
    } else {
        text_add(&body, step);
    }
    if (has_tape(part))
        print_tape_waking(&body, own, spell_reading(own, false));
    print_rule_heading(out, printer, part->rule);
    if (part->formula != printer->plan->spec->rules.items[part->rule].formula)
        print_comment(out, 0, "This checks its part %s.", spell_formula(printer, part->formula));
    else if (!part->judges && !plan_driven_by(printer->plan, part))
        print_comment(out, 0, "This counts its failures.");
    print_part_function(out, own, spell_head(own, "check", facts), false,
                        unless_stopped(own, keep(printer, &body)));
}

static const char *spell_advance(const PartPrinter *own) {
    Text out = {0};
    if (own->part->counting == COUNTING_DEADLINE)
        print_deadline_advance(&out, own);
    text_add(&out, own->network->tape_is_timed ? spell_reading(own, false) : "");
    return unless_stopped(own, keep(own->printer, &out));
}

static const char *spell_close(const PartPrinter *own) {
    const Part *part = own->part;
    Text out = {0};
    if (part->counting == COUNTING_DEADLINE)
        print_deadline_close(&out, own);
    text_add(&out, has_tape(part) ? spell_reading(own, true) : "");
    if (part->counting == COUNTING_INSTANCES)
        print_part_template(
            &out, own, "close_copies.c",
            (Hole[]){{"slots", spell_number(own->printer, reader_slots(&part->counter))},
                     {"copy_time", spell_time(own->printer, "s->copies[i].last.time")},
                     {0}});
    return unless_stopped(own, keep(own->printer, &out));
}

static void print_if_any(Text *out, Text *calls, const PartPrinter *own, const char *verb,
                         const char *body) {
    if (!*body)
        return;
    print_part_function(out, own, spell_head(own, verb, ""), false, body);
    c_line(calls, 0, "%s_%s_%s(m);", own->printer->name, verb, own->suffix);
}

static void print_part(Text *out, PartPrinter *own, PartCalls *calls) {
    Printer *printer = own->printer;
    const Part *part = own->part;
    print_reader(out, own, &part->judge, "rule");
    print_reader(out, own, &part->counter, "copy");
    if (has_tape(part))
        print_tape_reading(out, own);
    if (guesses(part))
        print_part_template(out, own, "worlds.c",
                            (Hole[]){{"worlds", spell_number(printer, world_count(part))},
                                     {"tally", spell_number(printer, part->tally)},
                                     {0}});
    if (part->judges)
        print_part_verdict(out, own);
    print_check(out, own);
    c_line(&calls->check, 0, "%s_check_%s(m, e);", printer->name, own->suffix);
    print_if_any(out, &calls->advance, own, "wait", spell_advance(own));
    if (printer->plan->failures == FAILURES_ALL && part->is_told)
        print_if_any(out, &calls->close, own, "end", spell_close(own));
}

void print_parts(Text *out, Printer *printer, PartCalls *calls) {
    for (size_t i = 0; i < printer->plan->parts.count; i++) {
        PartPrinter own = part_printer(printer, i);
        print_part(out, &own, calls);
    }
}
