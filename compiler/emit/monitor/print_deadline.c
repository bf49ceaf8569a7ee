/* A rule whose steps wait for one window: in steps a ring of bits, in time a queue of requests. */
#include "emit/monitor/part_printer.h"

#include <inttypes.h>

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

/* A short history fits in its word of recent bits. */
static bool has_ring(const PartPrinter *own) {
    return window_of(own)->to >= RECENT_BITS;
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
        c_line(out, 0, "%s_window window;", own->printer->name);
        c_line(out, 0, "uint32_t idle;");
    }
    c_line(out, 0, "uint32_t recent;");
    if (has_ring(own))
        c_line(out, 0, "uint16_t ring[%u];", size / RING_WORD_BITS);
    if (keeps_times(own))
        c_line(out, 0, "int64_t times[%u];", size);
}

static const char *spell_count(const PartPrinter *own) {
    bool in_order = own->part->holds == WIRE_TRUE;
    return arena_format(&own->printer->arena, "%s_count%s", own->printer->name,
                        in_order ? "_on" : "");
}

static const char *spell_asking_time(const PartPrinter *own) {
    return keeps_times(own) ? arena_format(&own->printer->arena, "s->times[step & %uu]",
                                           own->part->deadline.size - 1)
                            : "0";
}

/* Of `step`. The ring is indexed in place: through a pointer, GCC would keep the whole state in
 * memory. */
static const char *spell_was_asked(const PartPrinter *own, const char *age) {
    Arena *arena = &own->printer->arena;
    const char *word =
        arena_format(arena, "s->ring[((uint32_t)step & %uu) / 16u]", own->part->deadline.size - 1);
    return arena_format(arena, "%s_recall(s->recent, %s, (uint32_t)step, %s)", own->printer->name,
                        has_ring(own) ? word : "0u", age);
}

static const char *spell_note(const PartPrinter *own) {
    uint32_t mask = own->part->deadline.size - 1;
    Text out = {0};
    c_line(&out, 0, "s->recent = %s_remember(s->recent, asked);", own->printer->name);
    if (has_ring(own))
        c_line(&out, 0, "s->ring[((uint32_t)m->now.step & %uu) / 16u] = (uint16_t)s->recent;",
               mask);
    if (keeps_times(own))
        c_line(&out, 0, "s->times[m->now.step & %uu] = m->now.time;", mask);
    return keep(own->printer, &out);
}

/* Of the requests whose ages lie between these two. */
static const char *spell_failing(const PartPrinter *own, const char *oldest, const char *youngest) {
    Text out = {0};
    print_part_template(&out, own, "fail_ages.c",
                        (Hole[]){{"oldest", oldest},
                                 {"youngest", youngest},
                                 {"was_asked", spell_was_asked(own, "age - 1u")},
                                 {"count", spell_count(own)},
                                 {"time", spell_asking_time(own)},
                                 {0}});
    return keep(own->printer, &out);
}

/* Whether a wide window is empty changes seldom enough to branch on. */
static const char *spell_last_chance(const PartPrinter *own) {
    Printer *printer = own->printer;
    const LogicGate *window = window_of(own);
    const char *asked =
        spell_was_asked(own, arena_format(&printer->arena, "%" PRIu64 "u", window->to));
    return window->to - window->from >= RECENT_BITS
               ? arena_format(&printer->arena, "misses && %s", asked)
               : arena_format(&printer->arena, "%s_only(misses, (uint32_t)%s) != 0u", printer->name,
                              asked);
}

static void print_waiting(Text *out, const PartPrinter *own, const char *path, const char *fail) {
    Printer *printer = own->printer;
    const LogicGate *window = window_of(own);
    bool wanted = is_wanted(own), at_once = window->from == 0;
    const char *closes = at_once ? "!waits && !comes" : "!waits";
    print_part_template(
        out, own, path,
        (Hole[]){{"asked", spell_wire(own, own->part->deadline.asked)},
                 {"left", spell_wire(own, window->left)},
                 {"right", spell_wire(own, window->right)},
                 {"from", spell_number(printer, window->from)},
                 {"to", spell_number(printer, window->to)},
                 {"past", spell_number(printer, window->to + 1)},
                 {"size", spell_number(printer, own->part->deadline.size)},
                 {"was_asked", spell_was_asked(own, "age - 1u")},
                 {"before", wanted ? "" : "const uint32_t before = s->window.open + 1u;"},
                 {"fails", spell_last_chance(own)},
                 {"note", spell_note(own)},
                 {"clear_ring",
                  has_ring(own) ? arena_format(&printer->arena,
                                               "%s_clear(s->ring, sizeof(s->ring));", printer->name)
                                : ""},
                 {"fail", fail},
                 {"fails_if", wanted ? "<" : ">="},
                 {"count", spell_count(own)},
                 {"time", spell_asking_time(own)},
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
                ? spell_failing(own, "s->window.unanswered",
                                "((s->window.open > idle) ? s->window.open : idle)")
                : spell_failing(own, "before",
                                "((s->window.unanswered > idle) ? s->window.unanswered : idle)"));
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
                      is_wanted(own) ? spell_failing(own, "s->window.open", "s->idle") : "");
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
                                              : "s->idle < s->window.open",
                        capitals, is_wanted(own) ? "VIOLATED" : "SATISFIED", capitals,
                        once ? "" : "_SO_FAR");
}
