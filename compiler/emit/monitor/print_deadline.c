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

/* Where only the end of its window can fail a request, two stamps say all. */
static bool is_plain_wait(const PartPrinter *own) {
    const LogicGate *window = window_of(own);
    bool is_one_step = window->from == window->to && !own->part->deadline.once;
    return window->left == WIRE_TRUE && (is_wanted(own) || is_one_step);
}

void print_deadline_members(Text *out, const PartPrinter *own) {
    uint32_t size = own->part->deadline.size;
    if (window_of(own)->timed) {
        c_line(out, 0, "%s_backlog backlog;", own->printer->name);
        c_line(out, 0, "%s_requests requests[%u];", own->printer->name, size);
        return;
    }
    if (is_plain_wait(own)) {
        c_line(out, 0, "uint64_t wanted; /* the first step that can answer the latest request */");
        c_line(out, 0, "uint64_t came;   /* the latest answer */");
    } else {
        c_line(out, 0, "uint32_t open;");
        c_line(out, 0, "uint32_t idle;");
    }
    c_line(out, 0, "uint16_t ring[%u];", size / RING_WORD_BITS);
    if (keeps_times(own))
        c_line(out, 0, "int64_t times[%u];", size);
}

static const char *spell_count(const PartPrinter *own) {
    bool in_order = own->part->holds == WIRE_TRUE;
    return arena_format(&own->printer->arena, "%s_count%s", own->printer->name,
                        in_order ? "_on" : "");
}

/* Of the requests whose ages lie between these two. */
static const char *spell_failing(const PartPrinter *own, const char *oldest, const char *youngest) {
    Text out = {0};
    print_part_template(&out, own, "fail_ages.c",
                        (Hole[]){{"oldest", oldest},
                                 {"youngest", youngest},
                                 {"mask", spell_number(own->printer, own->part->deadline.size - 1)},
                                 {"count", spell_count(own)},
                                 {"time", keeps_times(own) ? "s->times[at]" : "0"},
                                 {0}});
    return keep(own->printer, &out);
}

static const char *spell_unanswered(const PartPrinter *own) {
    Printer *printer = own->printer;
    const char *from = spell_number(printer, window_of(own)->from);
    if (window_of(own)->from == 0)
        return arena_format(&printer->arena, "%s_only(!comes, before)", printer->name);
    return arena_format(&printer->arena, "before - %s_only(comes && (before > %su), before - %su)",
                        printer->name, from, from);
}

static void print_waiting(Text *out, const PartPrinter *own, const char *path, const char *fail) {
    Printer *printer = own->printer;
    const LogicGate *window = window_of(own);
    const char *mask = spell_number(printer, own->part->deadline.size - 1);
    bool wanted = is_wanted(own), at_once = window->from == 0;
    const char *closes = at_once ? "!waits && !comes" : "!waits";
    print_part_template(
        out, own, path,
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
            {"fail", fail},
            {"fails_if", wanted ? "<" : ">="},
            {"count", spell_count(own)},
            {"time", keeps_times(own) ? "s->times[at]" : "0"},
            {"if_missing", wanted ? "failures" : "NULL"},
            {"if_coming", wanted ? "NULL" : "failures"},
            {"fails_at_once", wanted    ? closes
                              : at_once ? "comes"
                                        : "false"},
            {"stays_open", at_once ? "waits && !comes" : "waits"},
            {"may_thin", at_once ? "true" : "false"},
            {0}});
}

void print_deadline_step(Text *out, const PartPrinter *own) {
    print_comment(out, 0, "%s", spell_formula(own->printer, window_of(own)->source));
    if (window_of(own)->timed || is_plain_wait(own))
        print_waiting(out, own, window_of(own)->timed ? "deadline_time.c" : "deadline_stamps.c",
                      "");
    else
        print_waiting(
            out, own, "deadline_steps.c",
            is_wanted(own)
                ? spell_failing(own, "unanswered", "((open > idle) ? open : idle)")
                : spell_failing(own, "before", "((unanswered > idle) ? unanswered : idle)"));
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
    if (window_of(own)->timed)
        print_retiring(out, own, 0);
    else if (is_plain_wait(own) && is_wanted(own))
        print_waiting(out, own, "close_stamps.c", "");
    else if (!is_plain_wait(own))
        print_waiting(out, own, "close_ages.c",
                      is_wanted(own) ? spell_failing(own, "s->open", "s->idle") : "");
}

const char *spell_deadline_verdict(const PartPrinter *own) {
    Printer *printer = own->printer;
    const char *capitals = printer->capitals;
    bool once = own->part->deadline.once;
    if (!is_wanted(own) && !once)
        return arena_format(&printer->arena, "%s_SATISFIED_SO_FAR", capitals);
    return arena_format(&printer->arena, "(%s) ? %s_%s_SO_FAR : %s_SATISFIED%s",
                        window_of(own)->timed ? "s->backlog.queue.count > 0u"
                        : is_plain_wait(own)  ? "s->came < s->wanted"
                                              : "s->idle < s->open",
                        capitals, is_wanted(own) ? "VIOLATED" : "SATISFIED", capitals,
                        once ? "" : "_SO_FAR");
}
