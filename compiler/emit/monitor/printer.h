/* What the printers of a monitor's parts share: the plan, the names, and ways to spell. */
#ifndef EMIT_MONITOR_PRINTER_H
#define EMIT_MONITOR_PRINTER_H

#include "base/c_text.h"
#include "emit/monitor/plan.h"
#include "emit/template.h"

typedef struct {
    const MonitorPlan *plan;
    const Vocabulary *vocabulary;
    const char *name, *capitals; /* "door" and "DOOR" */
    const char *linkage;         /* goes before each public function */
    const char *state_type;
    const char **fields;  /* [variable] */
    const char ***values; /* [variable][value]: a constant's name; NULL for a Boolean */
    const char **rules;   /* [rule]: a constant's name */
    const char **steps;   /* [machine]: its function, if it is unrolled */
    Names constant_scope, field_scope, step_scope;
    Arena arena;
} Printer;

void printer_init(Printer *printer, const MonitorPlan *plan, const EmitOptions *options);
void printer_free(Printer *printer);

/* Fills templates/monitor/`path`. It may also use ${name}, ${NAME}, ${linkage}, ${state_type}. */
void print_template(Text *out, const Printer *printer, const char *path, const Hole *holes);
/* These strings live as long as the printer. `keep` empties the text. */
const char *keep(Printer *printer, Text *text);
const char *spell_number(Printer *printer, size_t number);
const char *spell_numbered(Printer *printer, const char *name, size_t number); /* "masks_2" */
/* "the whole spec", or "rule calm". */
const char *spell_machine(Printer *printer, uint32_t index);
/* The letter of the event *e, as an expression. A `fast` one needs print_reading. */
const char *spell_letter(Printer *printer, const Digits *digits, bool fast);

/* The same, for the events of a stride from e on. A shift's load may reach beyond them. */
const char *spell_stride_letter(Printer *printer, const Pass *pass);
uint32_t stride_bytes(const Printer *printer, const Pass *pass);

const char *unsigned_type(uint32_t largest);
const char *field_type(const Printer *printer, size_t index);

/* A statement or a comment, wrapped if it is long. A comment's text may be a user's. */
void print_statement(Text *out, int depth, const char *format, ...) PRINTF_LIKE(3, 4);
void print_comment(Text *out, int depth, const char *format, ...) PRINTF_LIKE(3, 4);

/* A constant array of the narrowest type that will do, or of 64-bit words. */
typedef struct {
    const char *about;
    const char *name; /* follows the prefix */
    size_t sizes[3];  /* the dimensions, as many as are not 0 */
    const uint32_t *numbers;
    const uint64_t *words;
} Array;

/* Gives the type of its elements. */
const char *print_array(Text *out, const Printer *printer, Array array);

/* The parts, each in its own file. */
void print_interface(Text *out, Printer *printer, const char *definitions);
void print_machines(Text *out, Printer *printer);
void print_slices(Text *out, Printer *printer);
void print_reading(Text *out, Printer *printer);
void print_passes(Text *out, Printer *printer);
/* Statements that step the machines from `first` up to `end` on the event *e. */
const char *spell_steps(Printer *printer, uint32_t first, uint32_t end);

#endif
