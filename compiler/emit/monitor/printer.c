#include "emit/monitor/printer.h"

#include <inttypes.h>
#include <string.h>

enum { INDENT = 4, COLUMNS = 96 };

/* What templates/monitor/ defines in capitals. */
static const char *const FIXED_CONSTANTS[] = {
    "SATISFIED",  "SATISFIED_SO_FAR", "VIOLATED_SO_FAR", "VIOLATED",
    "RULE_COUNT", "SEES_CONFLICTS",   "FAST_RUN",        "MONITOR_H",
};

static const char *name_constant(Printer *printer, const char *group, const char *member) {
    const char *suffix =
        c_suffix(&printer->constant_scope, arena_format(&printer->arena, "%s_%s", group, member));
    return arena_format(&printer->arena, "%s_%s", printer->capitals,
                        c_capitals(&printer->arena, suffix));
}

/* A name of no letters or digits would leave only its group's, so it gets its number. */
static const char *or_number(Printer *printer, const char *name, size_t number) {
    for (const char *c = name; *c; c++)
        if ((*c >= '0' && *c <= '9') || ((*c | ' ') >= 'a' && (*c | ' ') <= 'z'))
            return name;
    return spell_number(printer, number);
}

const char *name_field(Printer *printer, const char *wanted) {
    const char *prefix = printer->options->field_prefix;
    return c_identifier(&printer->field_scope,
                        prefix ? arena_format(&printer->arena, "%s%s", prefix, wanted) : wanted);
}

static void name_variable(Printer *printer, size_t v) {
    const Variable *variable = &printer->vocabulary->variables.items[v];
    printer->fields[v] = name_field(printer, variable->name);
    if (variable_is_boolean(variable))
        return;
    const char *group = printer->options->field_prefix ? variable->name : printer->fields[v];
    printer->values[v] = arena_allocate(&printer->arena, variable->size, sizeof(char *));
    for (uint32_t value = 0; value < variable->size; value++)
        printer->values[v][value] =
            variable_is_derived(variable)
                ? arena_format(&printer->arena, "%uu", value)
                : name_constant(printer, group, or_number(printer, variable->values[value], value));
}

/* What the user declared has the first choice of names. */
static void name_fields(Printer *printer) {
    const Vocabulary *vocabulary = printer->vocabulary;
    const MonitorPlan *plan = printer->plan;
    size_t count = vocabulary->variables.count;
    printer->fields = arena_allocate(&printer->arena, count, sizeof *printer->fields);
    printer->values = arena_allocate(&printer->arena, count, sizeof *printer->values);
    printer->signals = arena_allocate(&printer->arena, vocabulary->signals.count, sizeof(char *));
    printer->facts =
        arena_allocate(&printer->arena, plan->spec->formulas.nodes.count, sizeof(char *));
    printer->declared = count_declared(vocabulary);
    for (size_t v = 0; v < printer->declared; v++)
        name_variable(printer, v);
    for (size_t i = 0; i < vocabulary->signals.count; i++)
        printer->signals[i] = name_field(printer, vocabulary->signals.items[i].name);
    printer->terms = terms_create(printer);
    for (size_t i = 0; i < plan->facts.list.count; i++) {
        Formula formula = plan->facts.list.items[i].formula;
        printer->facts[formula] = name_field(printer, spell_condition(printer, formula));
    }
    for (size_t v = printer->declared; v < count; v++)
        name_variable(printer, v);
}

static void name_rules(Printer *printer) {
    const MonitorPlan *plan = printer->plan;
    const Rule *rules = plan->spec->rules.items;
    printer->rules = arena_allocate(&printer->arena, plan->spec->rules.count, sizeof(char *));
    for (size_t i = 0; i < plan->spec->rules.count; i++) {
        const char *name = rules[i].name;
        name += has_prefix(name, "rule_") ? strlen("rule_") : 0;
        printer->rules[i] = name_constant(printer, "rule", or_number(printer, name, i + 1));
    }
    printer->steps = arena_allocate(&printer->arena, plan->machine_count, sizeof(char *));
    for (uint32_t i = plan->tabled; i < plan->machine_count; i++) {
        const Machine *machine = &plan->machines[i];
        const char *wanted = machine->rule == WHOLE_SPEC ? "state" : rules[machine->rule].name;
        printer->steps[i] = arena_format(&printer->arena, "%s_next_%s", printer->name,
                                         c_suffix(&printer->step_scope, wanted));
    }
    printer->parts = arena_allocate(&printer->arena, plan->parts.count, sizeof(char *));
    for (size_t i = 0; i < plan->parts.count; i++)
        printer->parts[i] = c_suffix(&printer->part_scope, rules[plan->parts.items[i].rule].name);
}

void printer_init(Printer *printer, const MonitorPlan *plan, const EmitOptions *options) {
    *printer = (Printer){plan,
                         &options->monitor,
                         &plan->spec->vocabulary,
                         options->name,
                         .linkage = options->header_only ? "static inline " : "",
                         .includes = ""};
    printer->capitals = c_capitals(&printer->arena, options->name);
    printer->facts_type =
        arena_format(&printer->arena, "%s_%s", options->name, plan->has_facts ? "facts" : "event");
    printer->quoter = quoter_of(plan->spec, &printer->arena);
    uint32_t most_states = 1;
    for (uint32_t i = 0; i < plan->machine_count; i++)
        if (plan->machines[i].dfa->state_count > most_states)
            most_states = plan->machines[i].dfa->state_count;
    printer->state_type = unsigned_type(most_states - 1);
    for (size_t i = 0; i < COUNT_OF(FIXED_CONSTANTS); i++) {
        names_intern(&printer->constant_scope, FIXED_CONSTANTS[i]);
        names_intern(&printer->field_scope,
                     arena_format(&printer->arena, "%s_%s", printer->capitals, FIXED_CONSTANTS[i]));
    }
    name_fields(printer);
    name_rules(printer);
}

void printer_free(Printer *printer) {
    names_free(&printer->constant_scope);
    names_free(&printer->field_scope);
    names_free(&printer->step_scope);
    names_free(&printer->part_scope);
    arena_free(&printer->arena);
}

void print_template(Text *out, const Printer *printer, const char *path, const Hole *holes) {
    Hole all[MAX_HOLES] = {{"name", printer->name},
                           {"NAME", printer->capitals},
                           {"linkage", printer->linkage},
                           {"state_type", printer->state_type},
                           {"facts", printer->facts_type}};
    for (size_t count = 5; holes && holes->name && count + 1 < MAX_HOLES; holes++)
        all[count++] = *holes;
    Text full_path = {0};
    text_format(&full_path, "monitor/%s", path);
    template_fill(out, text_string(&full_path), all);
    text_free(&full_path);
}

const char *keep(Printer *printer, Text *text) {
    return arena_keep(&printer->arena, text);
}

const char *spell_number(Printer *printer, size_t number) {
    return arena_format(&printer->arena, "%zu", number);
}

const char *spell_numbered(Printer *printer, const char *name, size_t number) {
    return arena_format(&printer->arena, "%s_%zu", name, number);
}

const char *spell_formula(Printer *printer, Formula formula) {
    Text out = {0};
    quote_formula(&out, &printer->quoter, formula);
    return keep(printer, &out);
}

const char *spell_condition(Printer *printer, Formula formula) {
    const char *let = printer->plan->names[formula];
    return let ? let : spell_formula(printer, formula);
}

const char *spell_time(const Printer *printer, const char *time) {
    return printer->vocabulary->has_clock ? time : "0";
}

void print_rule_heading(Text *out, Printer *printer, uint32_t rule) {
    const Rule *own = &printer->plan->spec->rules.items[rule];
    print_comment(out, 0, "Line %u, rule %s: %s", own->line, own->name,
                  spell_formula(printer, own->formula));
}

const char *unsigned_type(uint32_t largest) {
    return largest <= UINT8_MAX ? "uint8_t" : largest <= UINT16_MAX ? "uint16_t" : "uint32_t";
}

/* The type holds a value that is out of range too, so the check for one is never vain. */
const char *field_type(const Printer *printer, size_t index) {
    const Variable *variable = &printer->vocabulary->variables.items[index];
    return variable_is_boolean(variable) ? "bool" : unsigned_type(variable->size);
}

const char *signal_field_type(const Signal *signal) {
    static const char *const TYPES[] = {[SIGNAL_DOUBLE] = "double",
                                        [SIGNAL_FLOAT] = "float",
                                        [SIGNAL_INT] = "int32_t",
                                        [SIGNAL_TIME] = "int64_t"};
    return TYPES[signal->kind];
}

/* How good a place this is to start a new line; 0 for none. */
typedef int RateBreak(const char *at);

static int rate_code_break(const char *at) {
    if (*at != ' ')
        return 0;
    bool loose = at[-1] == '|' || at[-1] == '^' || at[-1] == '+' || at[-1] == ',';
    return loose ? 2 : at[-1] == '&';
}

static int rate_prose_break(const char *at) {
    return *at == ' ' || at[-1] == ';';
}

static void add_wrapped(Text *out, int depth, const char *text, const char *continuation,
                        RateBreak *rate) {
    for (const char *lead = ""; *text; lead = continuation) {
        size_t room = COLUMNS - (size_t)depth * INDENT - strlen(lead), length = 0;
        if (strnlen(text, room + 1) > room)
            for (size_t i = 1, best = 1; text[i] && (i <= room || length == 0); i++)
                if ((size_t)rate(text + i) >= best) {
                    best = (size_t)rate(text + i);
                    length = i;
                }
        length = length ? length : strlen(text);
        c_line(out, depth, "%s%.*s", lead, (int)length, text);
        text += length + strspn(text + length, " ");
    }
}

void print_statement(Text *out, int depth, const char *format, ...) {
    Text line = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&line, format, arguments);
    va_end(arguments);
    add_wrapped(out, depth, text_string(&line), "    ", rate_code_break);
    text_free(&line);
}

void print_comment(Text *out, int depth, const char *format, ...) {
    Text raw = {0}, comment = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&raw, format, arguments);
    va_end(arguments);
    text_add(&comment, "/* ");
    c_add_comment_text(&comment, text_string(&raw));
    add_wrapped(out, depth, text_string(&comment), " * ", rate_prose_break);
    out->length--; /* the last line goes on */
    text_add(out, " */\n");
    text_free(&raw);
    text_free(&comment);
}

static void add_row(Text *row, Array array, size_t first, size_t count) {
    for (size_t i = first; i < first + count; i++) {
        text_add(row, i > first ? ", " : "");
        if (array.words)
            text_format(row, "0x%" PRIx64 "u", array.words[i]);
        else
            text_format(row, "%u", array.numbers[i]);
    }
}

static void print_rows(Text *out, Array array, int dimension, size_t first, size_t count) {
    int depth = dimension + 1;
    Text row = {0};
    if (dimension == 2 || array.sizes[dimension + 1] == 0) {
        add_row(&row, array, first, count);
        add_wrapped(out, depth, text_string(&row), "", rate_code_break);
        text_free(&row);
        return;
    }
    size_t each = count / array.sizes[dimension];
    bool innermost = dimension == 1 || array.sizes[2] == 0;
    for (size_t at = first; at < first + count; at += each) {
        if (innermost) {
            text_add(&row, "{");
            add_row(&row, array, at, each);
            text_add(&row, "},");
            add_wrapped(out, depth, text_string(&row), " ", rate_code_break);
            text_clear(&row);
        } else {
            c_line(out, depth, "{");
            print_rows(out, array, dimension + 1, at, each);
            c_line(out, depth, "},");
        }
    }
    text_free(&row);
}

const char *print_array(Text *out, const Printer *printer, Array array) {
    Text shape = {0};
    size_t count = 1;
    for (size_t i = 0; i < COUNT_OF(array.sizes) && array.sizes[i]; i++) {
        text_format(&shape, "[%zu]", array.sizes[i]);
        count *= array.sizes[i];
    }
    uint32_t largest = 0;
    for (size_t i = 0; array.numbers && i < count; i++)
        largest = array.numbers[i] > largest ? array.numbers[i] : largest;
    const char *type = array.words ? "uint64_t" : unsigned_type(largest);
    print_comment(out, 0, "%s", array.about);
    c_line(out, 0, "static const %s %s_%s%s = {", type, printer->name, array.name,
           text_string(&shape));
    print_rows(out, array, 0, 0, count);
    text_add(out, "};\n\n");
    text_free(&shape);
    return type;
}
