/* The parts, on the fast path of NAME_run. */
#include "emit/monitor/part_printer.h"

/* Long enough for most copies of an automaton to have ended, and short beside a buffer. */
enum { GUESSED_TAIL = 64 };

/* Whether a pass has left the part's machine to the part. */
static bool is_left_behind(const MonitorPlan *plan, const Part *part) {
    uint32_t place = plan->places[part->rule];
    for (size_t i = 0; plan_driven_by(plan, part) && i < plan->passes.count; i++) {
        const Pass *pass = &plan->passes.items[i];
        if (pass->kind == PASS_STEPS && place >= pass->first && place < pass->first + pass->count)
            return true;
    }
    return false;
}

static bool may_skip_copies(const Part *part) {
    return !part->judges && part->counting == COUNTING_INSTANCES && !part_looks_back(part) &&
           part->network.tape_length == 0;
}

static void print_catching_up(Text *functions, Text *calls, const PartPrinter *own) {
    Printer *printer = own->printer;
    const Part *part = own->part;
    const char *name = printer->name;
    uint64_t tail = is_left_behind(printer->plan, part) ? UNBOUNDED : part_memory(part);
    if (tail == 0 && part->tally == NO_TALLY)
        return;
    const Hole *holes = counter_holes(
        own, (Hole[]){{"tail", spell_number(printer, tail == UNBOUNDED ? GUESSED_TAIL : tail)},
                      {"rule", spell_number(printer, part->rule)},
                      {"tally", spell_number(printer, part->tally)},
                      {"forget", part_has_state(part)
                                     ? arena_format(&printer->arena,
                                                    "%s_clear(&m->rule_%s, sizeof(m->rule_%s));",
                                                    name, own->suffix, own->suffix)
                                     : ""},
                      {0}});
    print_part_template(functions, own, "replay.c", NULL);
    if (tail != UNBOUNDED) {
        print_part_template(calls, own, "catch_up_tail.c", holes);
    } else if (may_skip_copies(part)) {
        print_part_template(functions, own, "skip_copies.c", holes);
        print_part_template(calls, own, "catch_up_copies.c", holes);
    } else {
        c_line(calls, 0, "%s_replay_%s(m, events, 0u, count);", name, own->suffix);
    }
}

const char *print_catch_up(Text *out, Printer *printer) {
    Text functions = {0}, calls = {0};
    if (printer->plan->parts.count == 0)
        return "";
    for (size_t i = 0; i < printer->plan->parts.count; i++) {
        PartPrinter own = part_printer(printer, i);
        print_catching_up(&functions, &calls, &own);
    }
    if (calls.length == 0)
        c_line(&calls, 0, "(void)events;");
    print_template(
        out, printer, "catch_up.c",
        (Hole[]){{"replays", keep(printer, &functions)}, {"calls", keep(printer, &calls)}, {0}});
    return arena_format(&printer->arena, "%s_catch_up(m, events, count);", printer->name);
}
