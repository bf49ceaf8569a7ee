/* The tape of a part that reads late: how a step is written, and how the late gates and then the
 * automata read as far as they can. */
#include "emit/monitor/part_printer.h"

#include <inttypes.h>
#include <string.h>

static const LogicGate *gate_at(const PartPrinter *own, uint32_t number) {
    return &own->network->gates.items[number];
}

static bool is_late(const LogicGate *gate) {
    return gate->late && gate->uses;
}

static bool has_cursor(const PartPrinter *own, uint32_t number) {
    return is_late(gate_at(own, number)) && !own->network->lone_window;
}

static bool keeps_times(const PartPrinter *own) {
    for (uint32_t i = 0; i < own->network->gates.count; i++)
        if (is_late(gate_at(own, i)) && gate_at(own, i)->timed)
            return true;
    return own->printer->vocabulary->has_clock && own->part->counter.late_inputs &&
           own->part->counting == COUNTING_INSTANCES;
}

static const char *spell_mask(const PartPrinter *own) {
    return spell_number(own->printer, own->network->tape_length - 1);
}

static const char *spell_member(const PartPrinter *own, const char *what, uint32_t gate) {
    return arena_format(&own->printer->arena, "s->%s_%u", what, gate);
}

static const char *spell_row(const PartPrinter *own, const LogicGate *gate) {
    return arena_format(&own->printer->arena, "s->rows[%u]", gate->row);
}

void print_tape_members(Text *out, const PartPrinter *own) {
    const Network *network = own->network;
    c_line(out, 0, "uint32_t length;");
    if (network->lone_window)
        c_line(out, 0, "%s_window ahead;", own->printer->name);
    for (uint32_t i = 0; i < network->gates.count; i++) {
        if (!has_cursor(own, i))
            continue;
        c_line(out, 0, "uint32_t done_%u;", i);
        if (gate_at(own, i)->kind == GATE_UNTIL)
            c_line(out, 0, "uint32_t read_%u;", i);
        if (gate_guesses(gate_at(own, i)))
            c_line(out, 0, "%s_guess guess_%u;", own->printer->name, i);
    }
    if (own->part->judge.late_inputs)
        c_line(out, 0, "uint32_t judged;");
    if (own->part->counter.late_inputs)
        c_line(out, 0, "uint32_t counted;");
    if (network->row_count > 0)
        c_line(out, 0, "uint16_t rows[%u][%u];", network->row_count,
               network->tape_length / RING_WORD_BITS);
    if (keeps_times(own))
        c_line(out, 0, "int64_t times[%u];", network->tape_length);
}

void print_tape_writing(Text *out, const PartPrinter *own) {
    const char *mask = spell_mask(own);
    for (uint32_t i = 0; i < own->network->gates.count; i++)
        if (gate_at(own, i)->row != NO_ROW && !gate_at(own, i)->late)
            print_statement(out, 0, "%s_put(%s, s->length & %su, %s);", own->printer->name,
                            spell_row(own, gate_at(own, i)), mask, spell_wire(own, 2 * i));
    if (keeps_times(own))
        c_line(out, 0, "s->times[s->length & %su] = m->now.time;", mask);
    c_line(out, 0, "s->length++;");
    if (!own->network->lone_window)
        return;
    const LogicGate *window = gate_at(own, own->network->lone_window);
    print_gate_comment(out, own, window);
    print_statement(out, 0, "%s_until(&s->ahead, %s, %s, %" PRIu64 "u, %" PRIu64 "u);",
                    own->printer->name, spell_wire(own, window->left),
                    spell_wire(own, window->right), window->from, window->to);
}

/* A reader that was waiting for a lone window still is, unless that has decided its step. */
void print_tape_waking(Text *out, const PartPrinter *own, const char *reading) {
    const Reader *readers[] = {&own->part->judge, &own->part->counter};
    const char *const cursors[] = {"s->judged", "s->counted"};
    Text tests = {0};
    for (size_t i = 0; own->network->lone_window && i < COUNT_OF(readers); i++)
        if (readers[i]->late_inputs)
            text_format(&tests,
                        " || ((s->length - %s) == 1u) || ((s->length - %s) > s->ahead.open)",
                        cursors[i], cursors[i]);
    if (tests.length == 0) {
        text_add(out, reading);
        return;
    }
    print_statement(out, 0, "if (%s) {", keep(own->printer, &tests) + strlen(" || "));
    template_expand(out, "    ${reading}\n}\n", (Hole[]){{"reading", reading}, {0}});
}

static const char *spell_bit(const PartPrinter *own, Wire wire) {
    if (wire_gate(wire) == 0)
        return wire == WIRE_TRUE ? "true" : "false";
    return arena_format(&own->printer->arena, "%s%s_get(%s, at)", wire & 1 ? "!" : "",
                        own->printer->name, spell_row(own, network_gate(own->network, wire)));
}

/* How far both operands have values. */
static const char *spell_known(const PartPrinter *own, const LogicGate *gate) {
    bool left = network_gate(own->network, gate->left)->late;
    bool right = network_gate(own->network, gate->right)->late;
    const char *first = spell_member(own, "done", wire_gate(left ? gate->left : gate->right));
    if (!left || !right)
        return left || right ? first : "s->length";
    return arena_format(&own->printer->arena, "%s_earlier(%s, %s)", own->printer->name, first,
                        spell_member(own, "done", wire_gate(gate->right)));
}

/* The steps that are old enough for the window to have opened take the guess. */
static const char *spell_renewal(const PartPrinter *own, uint32_t number) {
    const LogicGate *gate = gate_at(own, number);
    const char *name = own->printer->name, *done = spell_member(own, "done", number);
    const char *read = spell_member(own, "read", number),
               *guess = spell_member(own, "guess", number);
    Text out = {0};
    print_statement(&out, 0, "agrees = %s_renew_guess(&%s, (guesses & %uu) != 0u) && agrees;", name,
                    guess, 1u << gate->guess);
    if (gate->timed)
        print_statement(&out, 0,
                        "%s = %s_decide_aged(%s, s->times, %su, %s, %s, next_%u, %" PRIu64
                        "u, %s.holds);",
                        done, name, spell_row(own, gate), spell_mask(own), done, read, number,
                        gate->from, guess);
    else
        print_statement(&out, 0, "%s = %s_decide(%s, %su, %s, %s, %" PRIu64 "u, %s.holds);", done,
                        name, spell_row(own, gate), spell_mask(own), done, read, gate->from, guess);
    return keep(own->printer, &out);
}

static void print_until(Text *out, const PartPrinter *own, uint32_t number) {
    Printer *printer = own->printer;
    const LogicGate *gate = gate_at(own, number);
    const char *read = spell_member(own, "read", number);
    bool guesses = gate_guesses(gate);
    bool reads = gate->timed || wire_gate(gate->left) + wire_gate(gate->right) > 0;
    print_part_template(
        out, own, gate->timed ? "until_time.c" : "until_steps.c",
        (Hole[]){{"read", read},
                 {"done", spell_member(own, "done", number)},
                 {"known", spell_known(own, gate)},
                 {"at", reads ? arena_format(&printer->arena, "const uint32_t at = %s & %su;", read,
                                             spell_mask(own))
                              : ""},
                 {"left", spell_bit(own, gate->left)},
                 {"right", spell_bit(own, gate->right)},
                 {"row", spell_row(own, gate)},
                 {"mask", spell_mask(own)},
                 {"from", spell_number(printer, gate->from)},
                 {"to", spell_number(printer, guesses ? UINT32_MAX : gate->to)},
                 {"past", spell_number(printer, guesses ? UINT64_MAX : gate->to + 1)},
                 {"next", spell_numbered(printer, "next", number)},
                 {"test_guess",
                  guesses
                      ? arena_format(&printer->arena,
                                     "agrees = %s_test_guess(&s->guess_%u, left, right) && agrees;",
                                     printer->name, number)
                      : ""},
                 {"renew_guess", guesses ? spell_renewal(own, number) : ""},
                 {0}});
}

static void print_late_gate(Text *out, const PartPrinter *own, uint32_t number) {
    static const char *const JOINTS[] = {[GATE_AND] = "&&", [GATE_OR] = "||", [GATE_XOR] = "!="};
    const LogicGate *gate = gate_at(own, number);
    const char *done = spell_member(own, "done", number);
    Feeding in = {spell_bit(own, gate->left), spell_bit(own, gate->right), done, "s->times[at]"};
    Text value = {0};
    if (gate->memory)
        print_statement(&value, 0, "const bool value = %s;", spell_memory_step(own, number, in));
    else
        print_statement(&value, 0, "const bool value = (%s) %s (%s);", in.left, JOINTS[gate->kind],
                        in.right);
    print_part_template(out, own, "late_gate.c",
                        (Hole[]){{"done", done},
                                 {"known", spell_known(own, gate)},
                                 {"mask", spell_mask(own)},
                                 {"row", spell_row(own, gate)},
                                 {"value", keep(own->printer, &value)},
                                 {0}});
}

/* Declares `letter` and `unknown` for the step at the cursor. */
static const char *spell_late_letter(const PartPrinter *own, const Reader *reader,
                                     const char *cursor) {
    const char *bits[MAX_INPUTS], *unknown[MAX_INPUTS] = {0};
    for (uint32_t i = 0; i < reader->input_count; i++) {
        Wire wire = reader->inputs[i];
        bool late = reader->late_inputs >> i & 1;
        if (late && own->network->lone_window) {
            bits[i] = wire & 1 ? "behind <= s->ahead.unanswered" : "behind > s->ahead.unanswered";
            unknown[i] = "behind <= s->ahead.open";
            continue;
        }
        bits[i] = spell_bit(own, wire);
        if (late)
            unknown[i] = arena_format(&own->printer->arena, "behind <= (s->length - %s)",
                                      spell_member(own, "done", wire_gate(wire)));
    }
    Text letters = {0}, out = {0};
    print_letter(&letters, own, "letter", bits, reader->input_count);
    print_letter(&letters, own, "unknown", unknown, reader->input_count);
    c_line(&out, 0, "const uint32_t behind = s->length - %s;", cursor);
    if (code_mentions(text_string(&letters), "at"))
        c_line(&out, 0, "const uint32_t at = %s & %su;", cursor, spell_mask(own));
    text_add(&out, keep(own->printer, &letters));
    return keep(own->printer, &out);
}

static const char *spell_ready(const PartPrinter *own, const Reader *reader, const char *role,
                               const char *state) {
    if (!reader_looks_past_unknowns(reader))
        return "(unknown == 0u)";
    return arena_format(&own->printer->arena, "%s_%s_ready_%s(%s, letter, unknown)",
                        own->printer->name, role, own->suffix, state);
}

static bool have_same_inputs(const Reader *a, const Reader *b) {
    return a->input_count == b->input_count &&
           memcmp(a->inputs, b->inputs, a->input_count * sizeof *a->inputs) == 0;
}

static void print_late_counter(Text *out, const PartPrinter *own, bool with_judge) {
    Printer *printer = own->printer;
    const Reader *counter = &own->part->counter;
    const char *start = arena_format(&printer->arena, "%uu", counter->start);
    const char *time =
        arena_format(&printer->arena, "s->times[(s->counted - 1u) & %su]", spell_mask(own));
    Text judging = {0};
    if (with_judge)
        print_part_template(
            &judging, own, "late_together.c",
            (Hole[]){{"ready", spell_ready(own, counter, "rule", "s->state")}, {0}});
    print_part_template(
        out, own, "late_counter.c",
        counter_holes(own, (Hole[]){{"letter", spell_late_letter(own, counter, "s->counted")},
                                    {"judging", keep(printer, &judging)},
                                    {"fresh_ready", spell_ready(own, counter, "copy", start)},
                                    {"ready", spell_ready(own, counter, "copy", "i")},
                                    {"time", spell_time(printer, time)},
                                    {0}}));
}

/* A letter costs more than a move, so the two automata share it while they are at one step. */
static void print_late_readers(Text *out, const PartPrinter *own) {
    const Reader *judge = &own->part->judge, *counter = &own->part->counter;
    bool together = judge->late_inputs && have_same_inputs(judge, counter);
    if (counter->late_inputs)
        print_late_counter(out, own, together);
    if (judge->late_inputs)
        print_part_template(
            out, own, "late_judge.c",
            (Hole[]){
                {"alone", together ? "(failures == NULL) || (s->judged != s->counted)" : "true"},
                {"letter", spell_late_letter(own, judge, "s->judged")},
                {"ready", spell_ready(own, judge, "rule", "s->state")},
                {0}});
}

/* The automata are never further behind than all of the gates. */
static void print_overflow_test(Text *out, const PartPrinter *own) {
    Text tests = {0};
    for (uint32_t i = 0; own->network->tape_is_timed && i < own->network->gates.count; i++)
        if (is_late(gate_at(own, i)))
            text_format(&tests, " || ((s->length - s->done_%u) > %su)", i, spell_mask(own));
    print_statement(out, 0, "s->stopped = s->stopped%s%s;", keep(own->printer, &tests),
                    spell_gate_overflows(own));
}

void print_tape_reading(Text *out, const PartPrinter *own) {
    const char *name = own->printer->name;
    bool guesses = own->network->guess_count > 0;
    Text body = {0};
    if (guesses)
        c_line(&body, 0, "bool agrees = true;");
    if (own->network->lone_window)
        c_line(&body, 0, "s->ahead.open = %s_only(!ended, s->ahead.open);", name);
    for (uint32_t i = 0; i < own->network->gates.count; i++) {
        if (!has_cursor(own, i))
            continue;
        print_gate_comment(&body, own, gate_at(own, i));
        if (gate_at(own, i)->kind == GATE_UNTIL)
            print_until(&body, own, i);
        else
            print_late_gate(&body, own, i);
    }
    print_late_readers(&body, own);
    if (part_may_stop(own->part))
        print_overflow_test(&body, own);
    if (guesses)
        c_line(&body, 0, "return agrees;");
    print_comment(out, 0, "Works out what the tape decides%s.",
                  guesses ? ", and gives false if an earlier guess was wrong" : "");
    print_function(out,
                   arena_format(&own->printer->arena,
                                "static %s %s_read_%s(%s_state_%s *s, %s_tally *failures, "
                                "const %s_moment *now, bool ended%s)",
                                guesses ? "bool" : "void", name, own->suffix, name, own->suffix,
                                name, name, guesses ? ", uint32_t guesses" : ""),
                   "failures now", text_string(&body));
    text_free(&body);
}
