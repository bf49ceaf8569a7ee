/* The verdict of a part. */
#include "emit/monitor/part/waiting.h"
#include "emit/monitor/part_printer.h"

static const char *spell_peek(const PartPrinter *own, const char *unless) {
    Printer *printer = own->printer;
    if (!own->part->peeks)
        return arena_format(&printer->arena, "%s_VIOLATED_SO_FAR", printer->capitals);
    return arena_format(&printer->arena,
                        "(%s%s_accepts_%s(m)) ? %s_SATISFIED_SO_FAR : %s_VIOLATED_SO_FAR", unless,
                        printer->name, own->suffix, printer->capitals, printer->capitals);
}

/* Tests in turn, of which the first that holds sets the verdict. */
typedef struct {
    Text text;
} Cases;

static void add_case(Cases *cases, const char *test, const char *verdict) {
    print_statement(&cases->text, 0, "%sif (%s) {", cases->text.length ? "} else " : "", test);
    print_statement(&cases->text, 1, "verdict = %s;", verdict);
}

static const char *end_cases(Cases *cases, Printer *printer, const char *first,
                             const char *otherwise) {
    Text out = {0};
    text_add(&out, first);
    if (cases->text.length == 0) {
        print_statement(&out, 0, "return %s;", otherwise);
        return keep(printer, &out);
    }
    c_line(&out, 0, "%s_verdict verdict;", printer->name);
    text_add(&out, keep(printer, &cases->text));
    c_line(&out, 0, "} else {");
    print_statement(&out, 1, "verdict = %s;", otherwise);
    c_line(&out, 0, "}");
    c_line(&out, 0, "return verdict;");
    return keep(printer, &out);
}

static const char *constant(Printer *printer, const char *name) {
    return arena_format(&printer->arena, "%s_%s", printer->capitals, name);
}

static const char *spell_by_counting(const PartPrinter *own) {
    Printer *printer = own->printer;
    const Part *part = own->part;
    Cases cases = {0};
    add_case(&cases, "failures->count > 0u", constant(printer, "VIOLATED"));
    add_case(&cases,
             arena_format(&printer->arena, "!s->started%s%s",
                          part_may_stop(part) ? " || s->stopped" : "",
                          part_has_queue(part) ? " || s->backlog.overflowed" : ""),
             constant(printer, "VIOLATED_SO_FAR"));
    return end_cases(&cases, printer, "",
                     part->counting == COUNTING_DEADLINE ? spell_deadline_verdict(own)
                                                         : constant(printer, "SATISFIED_SO_FAR"));
}

static void add_waiting(Cases *cases, Text *out, const PartPrinter *own) {
    Printer *printer = own->printer;
    const Part *part = own->part;
    const char *table = arena_format(&printer->arena, "waiting_%s", own->suffix);
    print_array(out, printer,
                (Array){"The verdict while the automaton waits for the tape; 4 if that depends.",
                        table,
                        {part->judge.state_count},
                        .numbers = part->waiting});
    const char *entry = arena_format(&printer->arena, "%s_%s[s->state]", printer->name, table);
    if (part->depends)
        add_case(cases,
                 arena_format(&printer->arena, "(s->judged != s->length) && (%s == %du)", entry,
                              VERDICT_DEPENDS),
                 spell_peek(own, ""));
    add_case(cases, "s->judged != s->length",
             arena_format(&printer->arena, "(%s_verdict)%s", printer->name, entry));
}

static const char *spell_by_judge(Text *out, const PartPrinter *own) {
    Printer *printer = own->printer;
    const Part *part = own->part;
    Text first = {0};
    Cases cases = {0};
    print_statement(&first, 0, "const %s_verdict read = (%s_verdict)%s_rule_verdicts_%s[s->state];",
                    printer->name, printer->name, printer->name, own->suffix);
    if (part->tally != NO_TALLY)
        add_case(&cases, "failures->count > 0u", constant(printer, "VIOLATED"));
    if (part_may_stop(part))
        add_case(&cases,
                 arena_format(&printer->arena,
                              "s->stopped && (read != %s_SATISFIED) && (read != %s_VIOLATED)",
                              printer->capitals, printer->capitals),
                 constant(printer, "VIOLATED_SO_FAR"));
    if (part->judge.late_inputs)
        add_waiting(&cases, out, own);
    return end_cases(&cases, printer, keep(printer, &first), "read");
}

void print_part_verdict(Text *out, const PartPrinter *own) {
    Printer *printer = own->printer;
    const Part *part = own->part;
    const char *name = printer->name, *body;
    bool guesses = part->network.guess_count > 0 && part->judge.late_inputs;
    if (part->depends)
        print_part_template(out, own, guesses ? "accepts_worlds.c" : "accepts.c", NULL);
    if (guesses) {
        Text text = {0};
        print_part_template(&text, own, "verdict_worlds.c",
                            (Hole[]){{"worlds", spell_number(printer, world_count(part))},
                                     {"so_far", spell_peek(own, "!s->stopped && ")},
                                     {0}});
        body = keep(printer, &text);
    } else {
        body = part->judge.state_count > 0 ? spell_by_judge(out, own) : spell_by_counting(own);
    }
    print_part_function(
        out, own,
        arena_format(&printer->arena,
                     "static inline %s_verdict %s_verdict_of_%s(const %s_monitor *m)", name, name,
                     own->suffix, name),
        true, body);
}
