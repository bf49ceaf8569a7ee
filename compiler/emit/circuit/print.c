#include "emit/circuit/print.h"

#include "base/c_text.h"
#include "base/decimal.h"

#include <string.h>

enum { LINE_WIDTH = 100, COMMENT_COLUMN = 44, LONGEST_EXPRESSION = 400 };

/* How tightly an expression binds. */
typedef enum { BINDS_CHOICE, BINDS_SUM, BINDS_PRODUCT, BINDS_NAME } Binding;

typedef struct {
    const char *text; /* NULL until the wire has been spelled */
    Binding binding;
    uint32_t uses;
    bool defined;
} Spelling;

typedef struct {
    Text *out;
    int depth;
    const Gate *gates;
    Dialect dialect;
    const char *prefix;
    Spelling *wires;
    uint32_t temporaries;
    Arena arena;
} Printer;

static bool is_minimum(const Gate *gate) {
    return gate->operands[0] == gate->operands[2] && gate->operands[1] == gate->operands[3];
}

static bool is_maximum(const Gate *gate) {
    return gate->operands[0] == gate->operands[3] && gate->operands[1] == gate->operands[2];
}

/* Operands, counted as often as the dialect writes them. */
static int written_arity(const Printer *printer, const Gate *gate) {
    bool short_form = printer->dialect == DIALECT_LANES && gate->kind == GATE_IF_AT_MOST &&
                      (is_minimum(gate) || is_maximum(gate));
    return short_form ? 2 : gate_arity(gate);
}

static void count_uses(Printer *printer, size_t wire_count, const Statement *statements,
                       size_t count) {
    for (size_t i = 0; i < count; i++)
        if (statements[i].kind == STATEMENT_ASSIGN || statements[i].kind == STATEMENT_ACCUMULATE)
            printer->wires[statements[i].value].uses++;
    for (size_t wire = wire_count; wire-- > 0;) {
        const Gate *gate = &printer->gates[wire];
        for (int i = 0; printer->wires[wire].uses && i < written_arity(printer, gate); i++)
            printer->wires[gate->operands[i]].uses++;
    }
}

static const char *spell_constant(Arena *arena, float value) {
    Text digits = {0};
    text_add_float(&digits, value);
    const char *spelled = arena_format(arena, value < 0 ? "(%s%sf)" : "%s%sf", digits.bytes,
                                       strpbrk(digits.bytes, ".e") ? "" : ".0");
    text_free(&digits);
    return spelled;
}

static const char *operand(Printer *printer, Wire wire, Binding at_least) {
    const Spelling *spelling = &printer->wires[wire];
    return spelling->binding >= at_least ? spelling->text
                                         : arena_format(&printer->arena, "(%s)", spelling->text);
}

/* C widens a constant to a vector only beside an arithmetic operator. */
static const char *whole_value(Printer *printer, Wire wire) {
    const char *text = printer->wires[wire].text;
    if (printer->dialect == DIALECT_LANES && printer->gates[wire].kind == GATE_CONSTANT)
        return arena_format(&printer->arena, "splat(%s)", text);
    return text;
}

static const char *spell_choice(Printer *printer, const Gate *gate) {
    const char *parts[4];
    for (int i = 0; i < 4; i++)
        parts[i] = printer->dialect == DIALECT_LANES
                       ? whole_value(printer, gate->operands[i])
                       : operand(printer, gate->operands[i], BINDS_SUM);
    if (written_arity(printer, gate) == 2)
        return arena_format(&printer->arena, "%s(%s, %s)", is_minimum(gate) ? "minimum" : "maximum",
                            parts[2], parts[3]);
    return arena_format(&printer->arena,
                        printer->dialect == DIALECT_LANES ? "if_at_most(%s, %s, %s, %s)"
                                                          : "%s <= %s ? %s : %s",
                        parts[0], parts[1], parts[2], parts[3]);
}

/* The operands have been spelled. */
static void spell_gate(Printer *printer, Wire wire) {
    static const char SIGNS[] = {
        [GATE_ADD] = '+', [GATE_SUBTRACT] = '-', [GATE_MULTIPLY] = '*', [GATE_DIVIDE] = '/'};
    const Gate *gate = &printer->gates[wire];
    Spelling *spelling = &printer->wires[wire];
    Arena *arena = &printer->arena;
    Wire a = gate->operands[0], b = gate->operands[1];
    spelling->binding = BINDS_NAME;
    if (gate->kind == GATE_CONSTANT) {
        spelling->text = spell_constant(arena, gate->constant);
    } else if (gate->kind == GATE_INPUT) {
        spelling->text = gate->input;
    } else if (gate->kind == GATE_IF_AT_MOST) {
        spelling->text = spell_choice(printer, gate);
        spelling->binding = printer->dialect == DIALECT_LANES ? BINDS_NAME : BINDS_CHOICE;
    } else if (gate->kind == GATE_SUBTRACT && a == WIRE_ZERO) {
        spelling->text = arena_format(arena, "-%s", operand(printer, b, BINDS_NAME));
        spelling->binding = BINDS_PRODUCT;
    } else {
        spelling->binding = gate->kind >= GATE_MULTIPLY ? BINDS_PRODUCT : BINDS_SUM;
        spelling->text =
            arena_format(arena, "%s %c %s", operand(printer, a, spelling->binding),
                         SIGNS[gate->kind], operand(printer, b, spelling->binding + 1));
    }
}

/* How much of `text` goes on a line that is `used` up to some column. If not all, it breaks at a
 * blank after one of `marks`. */
static size_t line_length(const char *text, int used, const char *marks) {
    size_t last_break = 0, i = 1;
    for (; text[i] && (used + i <= LINE_WIDTH || !last_break); i++)
        if (text[i] == ' ' && strchr(marks, text[i - 1]))
            last_break = i;
    return last_break && used + i > LINE_WIDTH ? last_break : i;
}

/* From the column `padding` further on. Comments are mostly formulas, and break as those do. */
static void print_comment(Printer *printer, int padding, const char *comment) {
    Text safe = {0};
    c_add_comment_text(&safe, comment);
    text_add(&safe, " */");
    const char *opening = "/*";
    for (const char *at = safe.bytes; *at; opening = " *") {
        size_t length = line_length(at, padding + 3, "|");
        text_format(printer->out, "%*s%s %.*s\n", padding, "", opening, (int)length, at);
        at += length + (at[length] == ' ');
    }
    text_free(&safe);
}

/* A comment goes beside the code if it fits, else above. */
static void print_code(Printer *printer, const char *code, const char *comment) {
    int margin = 4 * printer->depth, end = margin + (int)strlen(code);
    int column = end < COMMENT_COLUMN ? COMMENT_COLUMN : end + 1;
    if (comment && (size_t)column + strlen(comment) + 6 <= LINE_WIDTH) {
        text_format(printer->out, "%*s%s", margin, "", code);
        print_comment(printer, column - end, comment);
        return;
    }
    if (comment)
        print_comment(printer, margin, comment);
    for (int indent = margin; *code; indent = margin + 4) {
        size_t length = line_length(code, indent, "+-,");
        text_format(printer->out, "%*s%.*s\n", indent, "", (int)length, code);
        code += length + (code[length] == ' ');
    }
}

static void define(Printer *printer, Wire wire, const char *name, const char *comment) {
    const char *type = printer->dialect == DIALECT_LANES ? "lanes" : "float";
    print_code(
        printer,
        arena_format(&printer->arena, "const %s %s = %s;", type, name, whole_value(printer, wire)),
        comment);
    printer->wires[wire].text = name;
    printer->wires[wire].binding = BINDS_NAME;
    printer->wires[wire].defined = true;
}

/* Spells `root` and all below it, depth first, defining the constants that they need. */
static void spell(Printer *printer, Wire root, bool will_be_named) {
    VEC(Wire) stack = {0};
    if (!printer->wires[root].text)
        VEC_PUSH(stack, root);
    while (stack.count) {
        Wire wire = stack.items[stack.count - 1];
        const Gate *gate = &printer->gates[wire];
        int ready = 0;
        while (ready < gate_arity(gate) && printer->wires[gate->operands[ready]].text)
            ready++;
        if (ready < gate_arity(gate)) {
            VEC_PUSH(stack, gate->operands[ready]);
            continue;
        }
        stack.count--;
        spell_gate(printer, wire);
        const Spelling *spelling = &printer->wires[wire];
        if (gate_arity(gate) && !(will_be_named && wire == root) &&
            (spelling->uses > 1 || strlen(spelling->text) > LONGEST_EXPRESSION))
            define(printer, wire,
                   arena_format(&printer->arena, "%s%u", printer->prefix, printer->temporaries++),
                   NULL);
    }
    free(stack.items);
}

static void print_statement(Printer *printer, const Statement *statement, bool first) {
    Wire value = statement->value;
    if (statement->kind == STATEMENT_HEADING || statement->kind == STATEMENT_COMMENT) {
        text_add(printer->out, statement->kind == STATEMENT_HEADING && !first ? "\n" : "");
        print_comment(printer, 4 * printer->depth, statement->comment);
    } else if (statement->kind == STATEMENT_DEFINE) {
        if (printer->wires[value].uses && !printer->wires[value].defined &&
            printer->gates[value].kind != GATE_CONSTANT) {
            spell(printer, value, true);
            define(printer, value, statement->target, statement->comment);
        }
    } else if (statement->kind == STATEMENT_ASSIGN || value != WIRE_ZERO) {
        spell(printer, value, false);
        print_code(printer,
                   arena_format(&printer->arena, "%s %s %s;", statement->target,
                                statement->kind == STATEMENT_ASSIGN ? "=" : "+=",
                                whole_value(printer, value)),
                   statement->comment);
    }
}

void circuit_print(Text *out, int depth, const Circuit *circuit, Dialect dialect,
                   const char *prefix, const Statement *statements, size_t count) {
    Printer printer = {.out = out,
                       .depth = depth,
                       .gates = circuit->gates.items,
                       .dialect = dialect,
                       .prefix = prefix};
    printer.wires = arena_allocate(&printer.arena, circuit->gates.count, sizeof *printer.wires);
    count_uses(&printer, circuit->gates.count, statements, count);
    for (size_t i = 0; i < count; i++)
        print_statement(&printer, &statements[i], i == 0);
    arena_free(&printer.arena);
}
