/* What the printers of one part, or one fact, share. In a part's functions `m` is the monitor, `s`
 * the part's state, `e` the facts and `failures` the part's tally. */
#ifndef EMIT_MONITOR_PART_PRINTER_H
#define EMIT_MONITOR_PART_PRINTER_H

#include "emit/monitor/printer.h"

/* A gate as an expression. */
typedef struct {
    const char *text, *negation; /* the second if there is a better one than a `!` */
    LogicKind top;               /* its operator; GATE_TRUE if it needs no brackets */
    uint32_t depth;
} Spelling;

typedef struct {
    Printer *printer;
    const Network *network;
    const char *suffix;  /* a part's name, or what tells a fact's temporaries from others' */
    Spelling *spellings; /* [gate], for those that are not late */
    const Part *part;    /* NULL for a fact */
} PartPrinter;

PartPrinter part_printer(Printer *printer, size_t part);
/* As print_template, from the folder part/. It may also use ${part}. */
void print_part_template(Text *out, const PartPrinter *own, const char *path, const Hole *holes);

/* print_gates.c. The statements that the gates need which are not late, after which their wires can
 * be spelled. The gate of the formula `defined` is spelled out, not read from the facts. */
void print_present_gates(Text *out, PartPrinter *own, Formula defined);
const char *spell_wire(const PartPrinter *own, Wire wire);
const char *spell_operand(const PartPrinter *own, Wire wire); /* with brackets if need be */
/* Where a gate that looks back finds its operands, its step's number and its time. */
typedef struct {
    const char *left, *right, *step, *time;
} Feeding;
/* A call that moves such a gate by one step and gives its value. */
const char *spell_memory_step(const PartPrinter *own, uint32_t number, Feeding in);
void print_gate_comment(Text *out, const PartPrinter *own, const LogicGate *gate);
void print_gate_members(Text *out, const PartPrinter *own);
/* " || " and a test, for each gate with too many intervals. */
const char *spell_gate_overflows(const PartPrinter *own);

/* print_readers.c. `role` is "rule" for the judge and "copy" for the counter. */
void print_reader(Text *out, const PartPrinter *own, const Reader *reader, const char *role);
/* `bits` has each input's value. */
void print_letter(Text *out, const PartPrinter *own, const char *name, const char **bits,
                  uint32_t count);
/* For the templates of a counter. They last as long as the printer. */
Hole *counter_holes(const PartPrinter *own, const Hole *more);

/* print_deadline.c */
void print_deadline_members(Text *out, const PartPrinter *own);
void print_deadline_step(Text *out, const PartPrinter *own);
void print_deadline_advance(Text *out, const PartPrinter *own);
void print_deadline_close(Text *out, const PartPrinter *own);
const char *spell_deadline_verdict(const PartPrinter *own); /* where nothing has failed */

/* print_tape.c */
void print_tape_members(Text *out, const PartPrinter *own);
void print_tape_writing(Text *out, const PartPrinter *own);
/* Calls `reading` unless it has nothing to do. */
void print_tape_waking(Text *out, const PartPrinter *own, const char *reading);
void print_tape_reading(Text *out, const PartPrinter *own); /* NAME_read_PART */

/* print_verdict.c: NAME_verdict_of_PART, and NAME_accepts_PART if that can be cautious. */
void print_part_verdict(Text *out, const PartPrinter *own);

/* A function of the part's: `body` gets those of `s` and `failures` that it uses. */
void print_part_function(Text *out, const PartPrinter *own, const char *head, bool reads_only,
                         const char *body);

bool part_has_state(const Part *part);

static inline uint32_t world_count(const Part *part) {
    return 1u << part->network.guess_count;
}

#endif
