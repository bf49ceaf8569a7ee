/* The fast path of NAME_run. */
#include "emit/monitor/printer.h"

static const char *const TEMPLATES[] = {
    [PASS_SHIFT] = "pass_shift.c",   [PASS_NIBBLES] = "pass_shift.c",
    [PASS_PAIRS] = "pass_pairs.c",   [PASS_STREAMS] = "pass_streams.c",
    [PASS_TABLES] = "pass_tables.c", [PASS_STEPS] = "pass_steps.c",
};

static void print_classifier(Text *out, Printer *printer, const Alphabet *alphabet, size_t n) {
    Text body = {0};
    if (alphabet->stages->digits.count == 0)
        c_line(&body, 0, "(void)e;");
    for (uint32_t i = 0; i < alphabet->stage_count; i++) {
        const Stage *stage = &alphabet->stages[i];
        const char *letter = spell_letter(printer, &stage->digits, true);
        const char *table = spell_numbered(printer, spell_numbered(printer, "classes", n), i + 1);
        const char *start = i + 1 == alphabet->stage_count
                                ? "return"
                                : arena_format(&printer->arena, "const size_t c%u =", i + 1);
        Array array = {"The class of each letter.",
                       table,
                       {stage->digits.letter_count},
                       .numbers = stage->classes};
        if (i > 0)
            array = (Array){"The class so far, refined by the letter of some more variables.",
                            table,
                            {stage->classes_before, stage->digits.letter_count},
                            .numbers = stage->classes};
        if (!stage->classes) {
            print_statement(&body, 0, "%s %s;", start, letter);
            continue;
        }
        print_array(out, printer, array);
        print_statement(&body, 0, "%s %s_%s%s[%s];", start, printer->name, table,
                        i > 0 ? arena_format(&printer->arena, "[c%u]", i) : "", letter);
    }
    print_template(out, printer, "class.c",
                   (Hole[]){{"n", spell_number(printer, n)}, {"body", keep(printer, &body)}, {0}});
}

/* Gives the type of the states in them. */
static const char *print_tables(Text *out, Printer *printer, const Pass *pass, size_t n) {
    size_t states = pass->table.state_count, classes = pass->table.alphabet.class_count;
    if (pass->tuples)
        print_array(out, printer,
                    (Array){"The automata's states in each joint state, in ascending order.",
                            spell_numbered(printer, "joint", n),
                            {states, pass->count},
                            .numbers = pass->tuples});
    if (pass->stride_words)
        print_array(
            out, printer,
            (Array){arena_format(&printer->arena,
                                 "For %u events in a row, a word with a field for each state.",
                                 pass->stride),
                    spell_numbered(printer, "strides", n),
                    {pass->stride_letters},
                    .words = pass->stride_words});
    if (pass->words)
        return print_array(out, printer,
                           (Array){"For each class, a word with a field for each state.",
                                   spell_numbered(printer, "words", n),
                                   {classes},
                                   .words = pass->words});
    if (pass->kind == PASS_STREAMS) {
        print_array(out, printer,
                    (Array){"How many verdicts are final in each state.",
                            spell_numbered(printer, "settled", n),
                            {states},
                            .numbers = pass->settled});
        return print_array(
            out, printer,
            (Array){"The state after one event, times the size of a cell: [class][state].",
                    spell_numbered(printer, "after", n),
                    {classes, states},
                    .numbers = pass->offsets});
    }
    const char *type = print_array(out, printer,
                                   (Array){"The state after one event: [class][state].",
                                           spell_numbered(printer, "after", n),
                                           {classes, states},
                                           .numbers = pass->table.next});
    if (pass->pairs)
        type = print_array(
            out, printer,
            (Array){"The state after two events: [first class and second class][state].",
                    spell_numbered(printer, "pairs", n),
                    {classes * classes, states},
                    .numbers = pass->pairs});
    return type;
}

/* The statements that take eight events, and read nothing beyond them. */
static const char *spell_shifts(Printer *printer, const Pass *pass, size_t n) {
    size_t fields = printer->vocabulary->variables.count;
    Text out = {0};
    for (uint32_t i = 0; i < 8;) {
        bool strides = pass->stride > 0 && (8 - i) * fields >= stride_bytes(printer, pass);
        c_line(&out, 0, "at = %s_shift_%zu(at, %s_%s_%zu(&e[%u]));", printer->name, n,
               printer->name, strides ? "stride" : "word", n, i);
        i += strides ? pass->stride : 1;
    }
    return keep(printer, &out);
}

/* The row of the table of pairs for the events e[0] and e[1]. */
static const char *spell_pair(Printer *printer, const Pass *pass, size_t n) {
    if (pass->stride > 0)
        return spell_stride_letter(printer, pass);
    return arena_format(&printer->arena, "(%s_class_%zu(&e[0]) * %uu) + %s_class_%zu(&e[1])",
                        printer->name, n, pass->table.alphabet.class_count, printer->name, n);
}

static void print_pass(Text *out, Printer *printer, const Pass *pass, size_t n) {
    const char *cell_type = "";
    if (pass->kind != PASS_STEPS) {
        print_classifier(out, printer, &pass->table.alphabet, n);
        cell_type = print_tables(out, printer, pass, n);
    }
    const char *steps = pass->kind == PASS_STEPS
                            ? spell_steps(printer, pass->first, pass->first + pass->count)
                            : "";
    bool nibbles = pass->kind == PASS_NIBBLES;
    const Hole holes[] = {
        {"n", spell_number(printer, n)},
        {"first", spell_number(printer, pass->first)},
        {"count", spell_number(printer, pass->count)},
        {"states", spell_number(printer, pass->table.state_count)},
        {"pair", spell_pair(printer, pass, n)},
        {"cell_type", cell_type},
        {"shifts", spell_shifts(printer, pass, n)},
        {"stride_table", pass->stride_words ? "strides" : "words"},
        {"letter", pass->stride ? spell_stride_letter(printer, pass) : ""},
        {"field", nibbles ? "4" : "6"},
        {"steps", *steps ? steps : "(void)m;\n(void)e;"},
        {0},
    };
    if (pass->kind <= PASS_STREAMS)
        print_template(out, printer, pass->tuples ? "enter_joint.c" : "enter_single.c", holes);
    if (pass->words && pass->stride > 0)
        print_template(out, printer, "stride.c", holes);
    if (pass->words)
        print_template(out, printer, nibbles ? "rotate.c" : "shift.c", holes);
    print_template(out, printer, TEMPLATES[pass->kind], holes);
}

void print_passes(Text *out, Printer *printer) {
    const MonitorPlan *plan = printer->plan;
    Text passes = {0}, calls = {0}, body = {0};
    if (!plan->has_fast_run) {
        print_template(out, printer, "run.c", NULL);
        return;
    }
    print_reading(&passes, printer);
    for (size_t i = 0; i < plan->passes.count; i++) {
        print_pass(&passes, printer, &plan->passes.items[i], i + 1);
        text_format(&calls, "%s%s_pass_%zu(m, events, count)", i > 0 ? " && " : "", printer->name,
                    i + 1);
    }
    if (plan->slices.bank_count > 0)
        print_template(&passes, printer, "pass_slices.c",
                       (Hole[]){{"planes", spell_number(printer, plan->slices.plane_count)}, {0}});
    if (plan->borrowed.bank_count > 0)
        print_borrowed_slices(&passes, printer);
    if (plan->slices.bank_count + plan->borrowed.bank_count > 0)
        text_format(&calls, "%s%s_pass_slices(m, events, count)", calls.length ? " && " : "",
                    printer->name);
    print_statement(&body, 0, "return %s;", keep(printer, &calls));
    const char *catch_up = print_catch_up(&passes, printer);
    print_template(
        out, printer, "passes.c",
        (Hole[]){{"passes", keep(printer, &passes)},
                 {"body", keep(printer, &body)},
                 {"catch_up", catch_up},
                 {"applies", plan->has_joint ? "(count > 1u) && !m->apart" : "count > 1u"},
                 {0}});
}
