/* A rule whose steps wait for one window: in steps a ring of bits, in time a queue of requests. */
#include "emit/monitor/part_printer.h"

static const LogicGate *window_of(const PartPrinter *own) {
    return network_gate(own->network, own->part->deadline.window);
}

static bool is_wanted(const PartPrinter *own) {
    return !(own->part->deadline.window & 1);
}

/* Only a failure's report needs to know when its step was. */
static bool keeps_times(const PartPrinter *own) {
    return own->printer->vocabulary->has_clock && own->part->is_told;
}

void print_deadline_members(Text *out, const PartPrinter *own) {
    uint32_t size = own->part->deadline.size;
    if (window_of(own)->timed) {
        c_line(out, 0, "%s_backlog backlog;", own->printer->name);
        c_line(out, 0, "%s_requests requests[%u];", own->printer->name, size);
        return;
    }
    c_line(out, 0, "uint32_t open;");
    c_line(out, 0, "uint32_t idle;");
    c_line(out, 0, "uint16_t ring[%u];", size / RING_WORD_BITS);
    if (keeps_times(own))
        c_line(out, 0, "int64_t times[%u];", size);
}

/* Of the requests whose ages lie between these two. */
static void print_failing(Text *out, const PartPrinter *own, const char *path, const char *oldest,
                          const char *youngest) {
    Printer *printer = own->printer;
    bool in_order = own->part->holds == WIRE_TRUE;
    print_part_template(
        out, own, path,
        (Hole[]){{"oldest", oldest},
                 {"youngest", youngest},
                 {"to", spell_number(printer, window_of(own)->to)},
                 {"mask", spell_number(printer, own->part->deadline.size - 1)},
                 {"count",
                  arena_format(&printer->arena, "%s_count%s", printer->name, in_order ? "_on" : "")},
                 {"time", keeps_times(own) ? "s->times[at]" : "0"},
                 {0}});
}

static const char *spell_unanswered(const PartPrinter *own) {
    Printer *printer = own->printer;
    const char *from = spell_number(printer, window_of(own)->from);
    if (window_of(own)->from == 0)
        return arena_format(&printer->arena, "%s_only(!comes, before)", printer->name);
    return arena_format(&printer->arena, "before - %s_only(comes && (before > %su), before - %su)",
                        printer->name, from, from);
}

void print_deadline_step(Text *out, const PartPrinter *own) {
    Printer *printer = own->printer;
    const LogicGate *window = window_of(own);
    const char *mask = spell_number(printer, own->part->deadline.size - 1);
    bool wanted = is_wanted(own), at_once = window->from == 0;
    Text fail = {0};
    bool one_at_a_time = wanted && window->left == WIRE_TRUE;
    print_failing(&fail, own, one_at_a_time ? "fail_oldest.c" : "fail_ages.c", wanted ? "unanswered" : "before",
                  wanted ? "((open > idle) ? open : idle)"
                         : "((unanswered > idle) ? unanswered : idle)");
    const char *closes = at_once ? "!waits && !comes" : "!waits";
    print_comment(out, 0, "%s", spell_formula(printer, window->source));
    print_part_template(
        out, own, window->timed ? "deadline_time.c" : "deadline_steps.c",
        (Hole[]){
            {"asked", spell_wire(own, own->part->deadline.asked)},
            {"left", spell_wire(own, window->left)},
            {"right", spell_wire(own, window->right)},
            {"from", spell_number(printer, window->from)},
            {"to", spell_number(printer, window->to)},
            {"past", spell_number(printer, window->to + 1)},
            {"size", spell_number(printer, own->part->deadline.size)},
            {"mask", mask},
            {"unanswered", spell_unanswered(own)},
            {"keep_time",
             keeps_times(own)
                 ? arena_format(&printer->arena, "s->times[m->now.step & %su] = m->now.time;", mask)
                 : ""},
            {"fail", keep(printer, &fail)},
            {"if_missing", wanted ? "failures" : "NULL"},
            {"if_coming", wanted ? "NULL" : "failures"},
            {"fails_at_once", wanted    ? closes
                              : at_once ? "comes"
                                        : "false"},
            {"stays_open", at_once ? "waits && !comes" : "waits"},
            {"may_thin", at_once ? "true" : "false"},
            {0}});
}

static void print_retiring(Text *out, const PartPrinter *own, uint64_t age) {
    print_statement(out, 0, "%s_retire(&s->backlog, s->requests, %uu, m->now.time, %su, %s);",
                    own->printer->name, own->part->deadline.size, spell_number(own->printer, age),
                    is_wanted(own) ? "failures" : "NULL");
}

void print_deadline_advance(Text *out, const PartPrinter *own) {
    if (window_of(own)->timed)
        print_retiring(out, own, window_of(own)->to + 1);
}

void print_deadline_close(Text *out, const PartPrinter *own) {
    if (window_of(own)->timed) {
        print_retiring(out, own, 0);
        return;
    }
    if (is_wanted(own))
        print_failing(out, own, "fail_ages.c", "s->open", "s->idle");
    c_line(out, 0, "s->open = 0u;");
    c_line(out, 0, "s->idle = 0u;");
}

const char *spell_deadline_verdict(const PartPrinter *own) {
    Printer *printer = own->printer;
    const char *capitals = printer->capitals;
    bool once = own->part->deadline.once;
    if (!is_wanted(own) && !once)
        return arena_format(&printer->arena, "%s_SATISFIED_SO_FAR", capitals);
    return arena_format(&printer->arena, "(%s) ? %s_%s_SO_FAR : %s_SATISFIED%s",
                        window_of(own)->timed ? "s->backlog.queue.count > 0u" : "s->idle < s->open",
                        capitals, is_wanted(own) ? "VIOLATED" : "SATISFIED", capitals,
                        once ? "" : "_SO_FAR");
}
