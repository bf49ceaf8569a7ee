/* What the printers of a monitor's parts share: the plan, the names, and ways to spell. */
#ifndef EMIT_MONITOR_PRINTER_H
#define EMIT_MONITOR_PRINTER_H

#include "base/c_text.h"
#include "emit/monitor/plan.h"
#include "emit/monitor/quoting.h"
#include "emit/template.h"

enum { MAX_HOLES = 32 };

typedef struct Terms Terms;

typedef struct {
    const MonitorPlan *plan;
    const MonitorOptions *options;
    const Vocabulary *vocabulary;
    const char *name, *capitals; /* "door" and "DOOR" */
    const char *linkage;         /* goes before each public function */
    const char *state_type;
    const char *facts_type; /* what the rules read: "door_facts", or "door_event" */
    size_t declared;        /* how many variables an event has */
    const char **fields;    /* [variable] */
    const char **signals;   /* [signal]: its field */
    const char **facts;     /* [formula]: its field among the facts, or NULL */
    const char **parts;     /* [part]: what its names end in */
    Terms *terms;
    Quoter quoter;
    const char *includes; /* that the terms need; set by print_facts */
    const char ***values; /* [variable][value]: a constant's name; NULL for a Boolean */
    const char **rules;   /* [rule]: a constant's name */
    const char **steps;   /* [machine]: its function, if it is unrolled */
    Names constant_scope, field_scope, step_scope, part_scope;
    Arena arena;
} Printer;

void printer_init(Printer *printer, const MonitorPlan *plan, const EmitOptions *options);
void printer_free(Printer *printer);

/* Fills templates/monitor/`path`. It may also use ${name}, ${NAME}, ${linkage}, ${state_type}
 * and ${facts}. */
void print_template(Text *out, const Printer *printer, const char *path, const Hole *holes);
/* These strings live as long as the printer. `keep` empties the text. */
const char *keep(Printer *printer, Text *text);
const char *spell_number(Printer *printer, size_t number);
const char *spell_numbered(Printer *printer, const char *name, size_t number); /* "masks_2" */
/* As the spec has it, cut short if it is long; and the same, or its `let`. */
const char *spell_formula(Printer *printer, Formula formula);
const char *spell_condition(Printer *printer, Formula formula);
/* The expression, or 0 if the spec has no clock. */
const char *spell_time(const Printer *printer, const char *time);
/* A field of the event or the facts. */
const char *name_field(Printer *printer, const char *wanted);
/* The letter of the event *e, as an expression. A `fast` one needs print_reading. */
const char *spell_letter(Printer *printer, const Digits *digits, bool fast);

/* The same, for the events of a stride from e on. A shift's load may reach beyond them. */
const char *spell_stride_letter(Printer *printer, const Pass *pass);
uint32_t stride_bytes(const Printer *printer, const Pass *pass);

const char *unsigned_type(uint32_t largest);
const char *field_type(const Printer *printer, size_t index);
const char *signal_field_type(const Signal *signal);

/* A statement or a comment, wrapped if it is long. A comment's text may be a user's. */
void print_statement(Text *out, int depth, const char *format, ...) PRINTF_LIKE(3, 4);
void print_comment(Text *out, int depth, const char *format, ...) PRINTF_LIKE(3, 4);

/* A comment with the rule's name, line and text. */
void print_rule_heading(Text *out, Printer *printer, uint32_t rule);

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

/* print_helpers.c */
bool code_mentions(const char *code, const char *name);
/* `optional` lists the parameters that the body may not use. */
void print_function(Text *out, const char *head, const char *optional, const char *body);
void print_helper_functions(Text *out, Printer *printer, const char *code);
void print_all_helpers(Text *out, Printer *printer); /* those of parts */
void print_helper_types(Text *out, Printer *printer, const char *code);

/* print_facts.c */
Terms *terms_create(Printer *printer);
const char *spell_expression(Printer *printer, Expr expr);
void print_facts(Text *out, Printer *printer);
void print_kept_terms(Text *members, Printer *printer);

/* The statements by which the public functions call the parts. */
typedef struct {
    Text check, advance, close;
} PartCalls;

/* The sections of a monitor, each in its own file. */
void print_interface(Text *out, Printer *printer, const char *code); /* NAME.c's */
void print_machines(Text *out, Printer *printer);
void print_slices(Text *out, Printer *printer);
void print_borrowed_slices(Text *out, Printer *printer);
void print_parts(Text *out, Printer *printer, PartCalls *calls);
void print_part_types(Text *types, Text *members, Printer *printer);
void print_functions(Text *out, Printer *printer, PartCalls *calls); /* empties the calls */
void print_reading(Text *out, Printer *printer);
void print_passes(Text *out, Printer *printer);
const char *print_catch_up(Text *out, Printer *printer); /* gives the call */
/* Statements that step the machines from `first` up to `end` on the event *e. */
const char *spell_steps(Printer *printer, uint32_t first, uint32_t end);

#endif
