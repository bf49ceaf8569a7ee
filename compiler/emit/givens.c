#include "emit/givens.h"

#include "base/c_text.h"
#include "emit/c_array.h"
#include "emit/expr_c.h"
#include "emit/template.h"

static void describe_variables(const Vocabulary *vocabulary, Text *definitions, Text *fields) {
    Text givens = {0};
    Arena arena = {0};
    uint32_t count = 0;
    for (uint32_t v = 0; v < vocabulary->variables.count; v++) {
        const Variable *variable = &vocabulary->variables.items[v];
        if (!variable->given)
            continue;
        bool declared = !variable_is_derived(variable);
        Text values = {0};
        for (uint32_t k = 0; declared && variable->values && k < variable->size; k++) {
            c_add_string(&values, variable->values[k]);
            text_add(&values, ",\n");
        }
        text_add_char(&givens, '{');
        if (declared)
            c_add_string(&givens, variable->name);
        text_format(
            &givens, "%s, %u, %s},\n", declared ? "" : "NULL", v,
            c_array(definitions, "char *const", arena_format(&arena, "values_%u", v), values));
        count++;
    }
    c_line(fields, 0, ".given_count = %u,", count);
    c_line(fields, 0, ".givens = %s,", c_array(definitions, "ltlfc_given", "givens", givens));
    arena_free(&arena);
}

static void describe_signals(const Vocabulary *vocabulary, Text *definitions, Text *fields) {
    static const char *const KINDS[] = {[SIGNAL_DOUBLE] = "LTLFC_DOUBLE",
                                        [SIGNAL_FLOAT] = "LTLFC_FLOAT",
                                        [SIGNAL_INT] = "LTLFC_INT",
                                        [SIGNAL_TIME] = "LTLFC_TIME"};
    Text signals = {0};
    for (size_t i = 0; i < vocabulary->signals.count; i++) {
        text_add_char(&signals, '{');
        c_add_string(&signals, vocabulary->signals.items[i].name);
        text_format(&signals, ", %s},\n", KINDS[vocabulary->signals.items[i].kind]);
    }
    c_line(fields, 0, ".signal_count = %zu,", vocabulary->signals.count);
    c_line(fields, 0, ".signals = %s,", c_array(definitions, "ltlfc_signal", "declared", signals));
}

/* Each `prev` has a slot of memory, from when it is first printed. */
typedef struct {
    const ExprPool *pool;
    VEC(Expr) slots;
} Memory;

static const char *member_for(NumberType type) {
    return type == TYPE_REAL ? "real" : "integer";
}

static void print_input(Text *out, Expr expr, void *context) {
    Memory *memory = context;
    ExprNode node = expr_node(memory->pool, expr);
    if (node.op == EXPR_SIGNAL) {
        text_format(out, "signals[%u].%s", node.index, member_for(node.type));
        return;
    }
    size_t slot = 0;
    while (slot < memory->slots.count && memory->slots.items[slot] != expr)
        slot++;
    if (slot == memory->slots.count)
        VEC_PUSH(memory->slots, expr);
    text_format(out, "memory[%zu].%s", slot, member_for(node.type));
}

static void print_tests(Text *body, const Vocabulary *vocabulary, ExprPrinter *printer) {
    for (uint32_t v = 0, given = 0; v < vocabulary->variables.count; v++) {
        const Variable *variable = &vocabulary->variables.items[v];
        for (uint32_t test = 0; variable->tests && test + 1 < variable->size; test++) {
            text_format(body, "givens[%u] %s ", given, test ? "+=" : "=");
            expr_print_c(body, printer, variable->tests[test]);
            text_add(body, ";\n");
        }
        given += variable->given;
    }
}

/* All the new values are computed before any is stored, as one `prev` may read another. */
static void print_memory(Text *body, Memory *memory, ExprPrinter *printer) {
    for (size_t slot = 0; slot < memory->slots.count; slot++) {
        ExprNode node = expr_node(memory->pool, memory->slots.items[slot]);
        text_format(body, "const ltlfc_number next_%zu = {.%s = ", slot, member_for(node.type));
        expr_print_c(body, printer, node.left);
        text_add(body, "};\n");
    }
    for (size_t slot = 0; slot < memory->slots.count; slot++)
        text_format(body, "memory[%zu] = next_%zu;\n", slot, slot);
}

static void describe_derivation(const Vocabulary *vocabulary, Text *definitions, Text *fields) {
    Memory memory = {.pool = &vocabulary->exprs};
    ExprPrinter printer = {&vocabulary->exprs, "term", print_input, &memory, "first", 0};
    Text body = {0};
    print_tests(&body, vocabulary, &printer);
    print_memory(&body, &memory, &printer);
    if (body.length > 0) {
        expr_print_c_helpers(definitions, &printer);
        template_fill(definitions, "layer/trainer_derive.c", (Hole[]){{"body", body.bytes}, {0}});
        c_line(fields, 0, ".memory_count = %zu,", memory.slots.count);
        c_line(fields, 0, ".derive = derive,");
    }
    text_free(&body);
    free(memory.slots.items);
}

void describe_givens(const Vocabulary *vocabulary, Text *definitions, Text *fields) {
    describe_variables(vocabulary, definitions, fields);
    describe_signals(vocabulary, definitions, fields);
    describe_derivation(vocabulary, definitions, fields);
}
