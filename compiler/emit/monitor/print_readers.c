/* The automata of a part, as tables over letters with a bit for each input. */
#include "emit/monitor/part_printer.h"

enum { MOST_COUNTER_HOLES = 16 };

static void print_inputs(Text *out, const PartPrinter *own, const Reader *reader) {
    const Rule *rule = &own->printer->plan->spec->rules.items[own->part->rule];
    print_comment(out, 0, "The automaton of %srule %s.%s",
                  reader == &own->part->judge ? "" : "what each step must meet in ", rule->name,
                  reader->input_count > 0 ? " The bits of its letter:" : "");
    for (uint32_t i = 0; i < reader->input_count; i++)
        print_comment(out, 0, "%4u: %s", 1u << i,
                      spell_condition(own->printer, reader->sources[i]));
}

void print_reader(Text *out, const PartPrinter *own, const Reader *reader, const char *role) {
    Printer *printer = own->printer;
    Arena *arena = &printer->arena;
    const char *table = arena_format(arena, "%s_table_%s", role, own->suffix);
    if (reader->state_count == 0)
        return;
    print_inputs(out, own, reader);
    if (reader->next) {
        print_array(out, printer,
                    (Array){"The next state: [state][letter].",
                            table,
                            {reader->state_count, (size_t)1 << reader->input_count},
                            .numbers = reader->next});
    } else {
        print_array(out, printer,
                    (Array){"Each state's step: twice a node's place, or twice a state plus one.",
                            table,
                            {reader->state_count},
                            .numbers = reader->roots});
        print_array(out, printer,
                    (Array){"A node is a bit's number, then a step for each of its values.",
                            arena_format(arena, "%s_nodes_%s", role, own->suffix),
                            {reader->node_words ? reader->node_words : 1},
                            .numbers = reader->node_words ? reader->nodes : &reader->node_words});
    }
    print_array(out, printer,
                (Array){"The verdict in each state.",
                        arena_format(arena, "%s_verdicts_%s", role, own->suffix),
                        {reader->state_count},
                        .numbers = reader->verdicts});
    const Hole holes[] = {{"role", role}, {0}};
    print_part_template(out, own, reader->next ? "move_table.c" : "move_diagram.c", holes);
    if (reader_looks_past_unknowns(reader))
        print_part_template(out, own, "can_move.c", holes);
    if (reader == &own->part->counter)
        print_part_template(out, own, "follow.c", counter_holes(own, NULL));
}

void print_letter(Text *out, const PartPrinter *own, const char *name, const char **bits,
                  uint32_t count) {
    Text sum = {0};
    for (uint32_t i = 0; i < count; i++)
        if (bits[i])
            text_format(&sum, "%s%s_only(%s, %uu)", sum.length ? " | " : "", own->printer->name,
                        bits[i], 1u << i);
    print_statement(out, 0, "const uint32_t %s = %s;", name,
                    sum.length ? keep(own->printer, &sum) : "0u");
}

Hole *counter_holes(const PartPrinter *own, const Hole *more) {
    Printer *printer = own->printer;
    const Reader *counter = &own->part->counter;
    Hole *holes = arena_allocate(&printer->arena, MOST_COUNTER_HOLES, sizeof *holes), *next = holes;
    *next++ = (Hole){"open", spell_number(printer, counter->open_count)};
    *next++ = (Hole){"slots", spell_number(printer, reader_slots(counter))};
    *next++ = (Hole){"start", spell_number(printer, counter->start)};
    *next++ = (Hole){"copy_time", spell_time(printer, "copies[i].last.time")};
    while (more && more->name)
        *next++ = *more++;
    return holes;
}
