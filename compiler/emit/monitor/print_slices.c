/* The step and the verdicts of the bit-sliced rules. */
#include "emit/monitor/printer.h"

#include <inttypes.h>

static const char *spell_factor(Printer *printer, const Bank *bank, uint32_t factor) {
    return factor < bank->planes
               ? arena_format(&printer->arena, "s%u", factor)
               : arena_format(&printer->arena, "inputs[%u][w]", factor - bank->planes);
}

static const char *spell_plane(Printer *printer, const Bank *bank, uint32_t plane) {
    uint32_t first = bank->first_plane + plane * bank->word_count;
    return first ? arena_format(&printer->arena, "planes[%uu + w]", first) : "planes[w]";
}

/* Reads the planes that the polynomials use, since the step overwrites them. */
static void print_loads(Text *out, Printer *printer, const Bank *bank,
                        const Polynomials *polynomials) {
    uint32_t used = 0;
    for (uint32_t i = 0; i < polynomials->term_count; i++)
        used |= polynomials->terms[i].factors;
    for (uint32_t plane = 0; plane < bank->planes; plane++)
        if (used >> plane & 1)
            c_line(out, 0, "const uint64_t s%u = %s;", plane, spell_plane(printer, bank, plane));
}

static const char *spell_polynomial(Printer *printer, const Bank *bank,
                                    const Polynomials *polynomials, uint32_t output,
                                    const char *masks) {
    Text out = {0};
    for (uint32_t i = 0; i < polynomials->term_count; i++) {
        Term term = polynomials->terms[i];
        if (term.output != output)
            continue;
        text_add(&out, term.factors ? " ^ (" : "");
        for (uint32_t factor = 0; term.factors >> factor; factor++)
            if (term.factors >> factor & 1)
                text_format(&out, "%s & ", spell_factor(printer, bank, factor));
        text_format(&out, "%s[%u][w]%s", masks, i, term.factors ? ")" : "");
    }
    return keep(printer, &out);
}

static const char *spell_test(Printer *printer, const Feed *feed) {
    const char *field = printer->fields[feed->variable], **values = printer->values[feed->variable];
    return values ? arena_format(&printer->arena, "e->%s == %s", field, values[feed->value])
                  : arena_format(&printer->arena, "%se->%s", feed->value ? "" : "!", field);
}

static const char *spell_inputs(Printer *printer, const Bank *bank) {
    Text out = {0}, sum = {0};
    c_line(&out, 0, "uint64_t inputs[%u][%u];", bank->inputs, bank->word_count);
    const Feed *feed = bank->feeds, *end = feed + bank->feed_count;
    for (uint32_t input = 0; input < bank->inputs; input++)
        for (uint32_t word = 0; word < bank->word_count; word++) {
            for (; feed < end && feed->input == input && feed->word == word; feed++)
                text_format(&sum, "%s%s_when(%s, 0x%" PRIx64 "u)", sum.length ? " | " : "",
                            printer->name, spell_test(printer, feed), feed->lanes);
            print_statement(&out, 0, "inputs[%u][%u] = %s;", input, word,
                            sum.length ? keep(printer, &sum) : "0u");
        }
    return keep(printer, &out);
}

/* Prints the feeds as tables, and gives the loop that reads them. */
static const char *print_feeds(Text *out, Printer *printer, const Bank *bank, uint32_t n) {
    uint32_t *ends = arena_allocate(&printer->arena, bank->inputs * bank->word_count, sizeof *ends);
    uint32_t *tests = arena_allocate(&printer->arena, 2 * bank->feed_count, sizeof *tests);
    uint64_t *lanes = arena_allocate(&printer->arena, bank->feed_count, sizeof *lanes);
    for (uint32_t i = 0; i < bank->feed_count; i++) {
        Feed feed = bank->feeds[i];
        ends[feed.input * bank->word_count + feed.word] = i + 1;
        tests[2 * i] = feed.variable;
        tests[2 * i + 1] = feed.value;
        lanes[i] = feed.lanes;
    }
    print_array(out, printer,
                (Array){"Where the feeds of each input and word end; 0 if it has none.",
                        spell_numbered(printer, "feed_ends", n),
                        {bank->inputs, bank->word_count},
                        .numbers = ends});
    print_array(out, printer,
                (Array){"The variable that each feed tests, and for which value.",
                        spell_numbered(printer, "feed_tests", n),
                        {bank->feed_count, 2},
                        .numbers = tests});
    print_array(out, printer,
                (Array){"The lanes that it then sets.",
                        spell_numbered(printer, "feed_lanes", n),
                        {bank->feed_count},
                        .words = lanes});
    Text loop = {0};
    print_template(&loop, printer, "feed_loop.c",
                   (Hole[]){{"n", spell_number(printer, n)},
                            {"inputs", spell_number(printer, bank->inputs)},
                            {"words", spell_number(printer, bank->word_count)},
                            {0}});
    return keep(printer, &loop);
}

static const char *spell_step(Printer *printer, const Bank *bank, uint32_t n) {
    const char *masks = arena_format(&printer->arena, "%s_masks_%u[key]", printer->name, n);
    Text out = {0};
    print_loads(&out, printer, bank, &bank->next);
    for (uint32_t plane = 0; plane < bank->planes; plane++)
        print_statement(&out, 0, "%s = %s;", spell_plane(printer, bank, plane),
                        spell_polynomial(printer, bank, &bank->next, plane, masks));
    return keep(printer, &out);
}

static const char *spell_judgement(Printer *printer, const Bank *bank, uint32_t n) {
    const char *masks = arena_format(&printer->arena, "%s_outcomes_%u", printer->name, n);
    Text out = {0};
    print_loads(&out, printer, bank, &bank->verdict);
    if (out.length == 0)
        c_line(&out, 0, "(void)planes;");
    print_statement(&out, 0, "lanes->rejects = %s;",
                    spell_polynomial(printer, bank, &bank->verdict, OUTPUT_REJECTS, masks));
    print_statement(&out, 0, "lanes->unsettled = %s;",
                    spell_polynomial(printer, bank, &bank->verdict, OUTPUT_UNSETTLED, masks));
    return keep(printer, &out);
}

static void print_bank(Text *out, Printer *printer, const Slices *slices, uint32_t index) {
    const Bank *bank = &slices->banks[index];
    print_array(out, printer,
                (Array){"Coefficients of the step: [key][term][word].",
                        spell_numbered(printer, "masks", index + 1),
                        {slices->key.letter_count, bank->next.term_count, bank->word_count},
                        .words = bank->next.masks});
    const char *inputs = slices->key.count > 0 ? "" : "(void)e;";
    if (bank->inputs > 0)
        inputs = printer->plan->bytewise ? print_feeds(out, printer, bank, index + 1)
                                         : spell_inputs(printer, bank);
    print_template(out, printer, "bank.c",
                   (Hole[]){{"n", spell_number(printer, index + 1)},
                            {"rules", spell_number(printer, bank->rule_count)},
                            {"states", spell_number(printer, 1u << bank->planes)},
                            {"words", spell_number(printer, bank->word_count)},
                            {"key", spell_letter(printer, &slices->key, false)},
                            {"inputs", inputs},
                            {"step", spell_step(printer, bank, index + 1)},
                            {0}});
}

static void print_bank_verdict(Text *out, Printer *printer, uint32_t index) {
    const Bank *bank = &printer->plan->slices.banks[index];
    print_array(out, printer,
                (Array){"Coefficients of the verdicts: [term][word].",
                        spell_numbered(printer, "outcomes", index + 1),
                        {bank->verdict.term_count, bank->word_count},
                        .words = bank->verdict.masks});
    print_template(out, printer, "bank_verdict.c",
                   (Hole[]){{"n", spell_number(printer, index + 1)},
                            {"judge", spell_judgement(printer, bank, index + 1)},
                            {0}});
}

static void print_choice_of_bank(Text *out, Printer *printer, uint32_t index) {
    const Slices *slices = &printer->plan->slices;
    const Bank *bank = &slices->banks[index];
    bool last = index + 1 == slices->bank_count, only = slices->bank_count == 1;
    if (!last)
        c_line(out, 0, "%sif (word < %uu) {", index > 0 ? "} else " : "",
               bank->first_word + bank->word_count);
    else if (!only)
        c_line(out, 0, "} else {");
    c_line(out, !only, "%s_judge_bank_%u(m->planes, word%s, &all);", printer->name, index + 1,
           index > 0 ? arena_format(&printer->arena, " - %uu", bank->first_word) : "");
    if (last && !only)
        c_line(out, 0, "}");
}

/* Every rule starts in the state 0. */
static void print_reset(Text *out, const Bank *bank) {
    c_line(out, 0, "for (size_t k = 0u; ((word - %uu) < %uu) && (k < %uu); k++) {",
           bank->first_word, bank->word_count, bank->planes);
    c_line(out, 1, "m->planes[%uu + (k * %uu) + (word - %uu)] &= others;", bank->first_plane,
           bank->word_count, bank->first_word);
    c_line(out, 0, "}");
}

static void print_stepping(Text *out, Printer *printer, const Slices *slices) {
    Text banks = {0}, steps = {0}, when = {0};
    for (uint32_t i = 0; i < slices->bank_count; i++) {
        if (slices->banks[i].inputs > 0 && when.length == 0)
            print_template(&when, printer, "when.c", NULL);
        print_bank(&banks, printer, slices, i);
        c_line(&steps, 0, "%s_step_bank_%u(planes, e);", printer->name, i + 1);
    }
    print_template(out, printer, "slices.c",
                   (Hole[]){{"when", keep(printer, &when)},
                            {"banks", keep(printer, &banks)},
                            {"steps", keep(printer, &steps)},
                            {0}});
}

void print_slices(Text *out, Printer *printer) {
    const Slices *slices = &printer->plan->slices;
    if (slices->bank_count == 0)
        return;
    Text banks = {0}, choice = {0}, reset = {0};
    print_stepping(out, printer, slices);
    for (uint32_t i = 0; i < slices->bank_count; i++) {
        print_bank_verdict(&banks, printer, i);
        print_choice_of_bank(&choice, printer, i);
        print_reset(&reset, &slices->banks[i]);
    }
    print_template(out, printer, "lanes.c",
                   (Hole[]){{"banks", keep(printer, &banks)},
                            {"reset", keep(printer, &reset)},
                            {"words", spell_number(printer, slices->word_count)},
                            {"choice", keep(printer, &choice)},
                            {0}});
}

enum { LANE_NUMBERS = 4 };

static void describe_lane(const Slices *slices, uint32_t lane, uint32_t *numbers) {
    const Bank *bank = slices->banks;
    while (lane / LANES >= bank->first_word + bank->word_count)
        bank++;
    numbers[0] = bank->first_plane + lane / LANES - bank->first_word;
    numbers[1] = bank->word_count;
    numbers[2] = bank->planes;
    numbers[3] = lane % LANES;
}

void print_borrowed_slices(Text *out, Printer *printer) {
    const MonitorPlan *plan = printer->plan;
    uint32_t *lanes =
        arena_allocate(&printer->arena, plan->machine_count, sizeof(uint32_t[LANE_NUMBERS]));
    uint32_t *codes = arena_allocate(&printer->arena, plan->state_count, sizeof(uint32_t[2]));
    for (size_t i = plan->runs_product; i < plan->machine_count; i++) {
        const Machine *machine = &plan->machines[i];
        describe_lane(&plan->borrowed, plan->borrowed_lanes[machine->rule],
                      lanes + LANE_NUMBERS * i);
        for (uint32_t k = 0; k < machine->dfa->state_count; k++) {
            uint32_t *pair = codes + (size_t)2 * (machine->first_state + k);
            pair[0] = slices_code(machine->dfa, k);
            pair[1] = slices_state(machine->dfa, k);
        }
    }
    print_stepping(out, printer, &plan->borrowed);
    print_array(
        out, printer,
        (Array){
            "Each automaton's first plane, the distance to its next, their number, and its lane.",
            "lanes",
            {plan->machine_count, LANE_NUMBERS},
            .numbers = lanes});
    print_array(
        out, printer,
        (Array){"What a lane holds in each state, and the state in which it holds each number.",
                "codes",
                {plan->state_count, 2},
                .numbers = codes});
    print_template(out, printer, "pass_borrowed.c",
                   (Hole[]){{"planes", spell_number(printer, plan->borrowed.plane_count)},
                            {"first", spell_number(printer, plan->runs_product)},
                            {"end", spell_number(printer, plan->machine_count)},
                            {0}});
}
