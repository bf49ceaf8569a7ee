/* NAME_observe: every comparison and every `let` about one step, once and under its name. */
#include "emit/expr_c.h"
#include "emit/monitor/part_printer.h"

#include <inttypes.h>
#include <string.h>

struct Terms {
    ExprPool pool; /* the spec's nodes, but a term with a name is an input */
    ExprPrinter c;
    const char **fields; /* [expr]: of the facts, for those */
    const char **names;  /* [expr]: their `let` */
    bool *used;          /* [expr] */
    bool *tabled;        /* [variable]: its integers are looked up */
    Printer *printer;
};

static bool counts_up(const Variable *variable) {
    for (uint32_t value = 1; value < variable->size; value++)
        if ((uint64_t)variable->numbers[value].integer - (uint64_t)variable->numbers[0].integer !=
            value)
            return false;
    return true;
}

static void spell_input(Text *out, Expr expr, void *context) {
    Terms *terms = context;
    const Printer *printer = terms->printer;
    const Vocabulary *vocabulary = printer->vocabulary;
    ExprNode node = expr_node(&terms->pool, expr);
    if (node.op == EXPR_PREV) {
        text_format(out, "m->before_%u", expr);
    } else if (node.op == EXPR_VARIABLE && counts_up(&vocabulary->variables.items[node.index])) {
        text_format(out, "((int64_t)event->%s + %" PRId64 ")", printer->fields[node.index],
                    vocabulary->variables.items[node.index].numbers[0].integer);
    } else if (node.op == EXPR_VARIABLE) {
        terms->tabled[node.index] = true;
        text_format(out, "%s_integers_%u[event->%s]", printer->name, node.index,
                    printer->fields[node.index]);
    } else if (node.index == NO_VARIABLE) {
        text_format(out, "e->%s", terms->fields[expr]);
    } else if (vocabulary->signals.items[node.index].kind == SIGNAL_TIME) {
        text_add(out, "m->now.time");
    } else {
        text_format(out, "event->%s", printer->signals[node.index]);
    }
}

const char *spell_expression(Printer *printer, Expr expr) {
    Text out = {0};
    expr_print_c(&out, &printer->terms->c, expr);
    return keep(printer, &out);
}

static void mark_used(Terms *terms, const MonitorPlan *plan) {
    const Vocabulary *vocabulary = &plan->spec->vocabulary;
    for (size_t i = 0; i < plan->facts.list.count; i++) {
        FormulaNode node = formula_node(&plan->spec->formulas, plan->facts.list.items[i].formula);
        if (node.op == OP_COMPARE)
            terms->used[node.expr] = true;
    }
    for (size_t v = 0; v < vocabulary->variables.count; v++) {
        const Variable *variable = &vocabulary->variables.items[v];
        for (uint32_t i = 0; plan->facts.variables[v] && variable->tests && i + 1 < variable->size;
             i++)
            terms->used[variable->tests[i]] = true;
    }
    exprs_mark_operands(&vocabulary->exprs, terms->used);
}

Terms *terms_create(Printer *printer) {
    const Spec *spec = printer->plan->spec;
    Arena *arena = &printer->arena;
    size_t count = spec->vocabulary.exprs.nodes.count;
    Terms *terms = arena_allocate(arena, 1, sizeof *terms);
    *terms =
        (Terms){.c = {&terms->pool, printer->name, spell_input, terms, "m->now.step == 1u"},
                .fields = arena_allocate(arena, count, sizeof(char *)),
                .names = arena_allocate(arena, count, sizeof(char *)),
                .used = arena_allocate(arena, count, sizeof(bool)),
                .tabled = arena_allocate(arena, spec->vocabulary.variables.count, sizeof(bool)),
                .printer = printer};
    terms->pool.nodes.items = arena_allocate(arena, count, sizeof(ExprNode));
    for (; terms->pool.nodes.count < count; terms->pool.nodes.count++)
        terms->pool.nodes.items[terms->pool.nodes.count] =
            spec->vocabulary.exprs.nodes.items[terms->pool.nodes.count];
    mark_used(terms, printer->plan);
    for (size_t i = 0; i < spec->definitions.count; i++) {
        Definition let = spec->definitions.items[i];
        if (let.is_term && terms->used[let.meaning] && !terms->names[let.meaning] &&
            expr_node(&terms->pool, let.meaning).op != EXPR_CONSTANT) {
            terms->names[let.meaning] = let.name;
            terms->fields[let.meaning] = name_field(printer, let.name);
        }
    }
    return terms;
}

static const char *c_type(const Terms *terms, Expr expr) {
    return expr_node(&terms->pool, expr).type == TYPE_REAL ? "double" : "int64_t";
}

static bool is_kept(const Terms *terms, Expr expr) {
    return terms->used[expr] && expr_node(&terms->printer->vocabulary->exprs, expr).op == EXPR_PREV;
}

static const char *spell_term(Printer *printer, Expr expr) {
    Text out = {0};
    quote_term(&out, &printer->quoter, expr);
    return keep(printer, &out);
}

void print_kept_terms(Text *members, Printer *printer) {
    for (Expr expr = 0; expr < printer->terms->pool.nodes.count; expr++)
        if (is_kept(printer->terms, expr))
            c_line(members, 0, "%s before_%u;", c_type(printer->terms, expr), expr);
}

typedef struct {
    Text fields, body;
} Observer;

static void add_named_terms(Observer *out, Printer *printer) {
    Terms *terms = printer->terms;
    for (Expr expr = 0; expr < terms->pool.nodes.count; expr++) {
        if (!terms->fields[expr])
            continue;
        c_line(&out->fields, 0, "%s %s;", c_type(terms, expr), terms->fields[expr]);
        print_comment(&out->body, 0, "let %s = %s", terms->names[expr], spell_term(printer, expr));
        print_statement(&out->body, 0, "e->%s = %s;", terms->fields[expr],
                        spell_expression(printer, expr));
        terms->pool.nodes.items[expr].op = EXPR_SIGNAL;
        terms->pool.nodes.items[expr].index = NO_VARIABLE;
    }
}

/* A derived variable is the number of its tests that hold. */
static void add_variables(Observer *out, Printer *printer, bool derived) {
    for (size_t v = 0; v < printer->vocabulary->variables.count; v++) {
        const Variable *variable = &printer->vocabulary->variables.items[v];
        const char *field = printer->fields[v], *type = field_type(printer, v);
        if (!printer->plan->facts.variables[v] || variable_is_derived(variable) != derived)
            continue;
        c_line(&out->fields, 0, "%s %s;", type, field);
        Text sum = {0};
        for (uint32_t i = 0; derived && i + 1 < variable->size; i++)
            text_format(&sum, variable_is_boolean(variable) ? "%s%s" : "%s(%s ? 1u : 0u)",
                        i > 0 ? " + " : "", spell_expression(printer, variable->tests[i]));
        if (derived)
            print_statement(&out->body, 0, "e->%s = (%s)(%s);", field, type, keep(printer, &sum));
        else
            c_line(&out->body, 0, "e->%s = event->%s;", field, field);
    }
}

static void add_facts(Observer *out, Printer *printer) {
    const MonitorPlan *plan = printer->plan;
    for (size_t i = 0; i < plan->facts.list.count; i++) {
        const Fact *fact = &plan->facts.list.items[i];
        const char *let = plan->names[fact->formula], *field = printer->facts[fact->formula];
        PartPrinter own = {printer, &fact->network, arena_format(&printer->arena, "%zu_", i), NULL,
                           NULL};
        c_line(&out->fields, 0, "bool %s;", field);
        print_comment(&out->body, 0, "%s%s%s%s", let ? "let " : "", let ? let : "",
                      let ? " = " : "", spell_formula(printer, fact->formula));
        print_present_gates(&out->body, &own, fact->formula);
        print_statement(&out->body, 0, "e->%s = %s;", field, spell_wire(&own, fact->value));
    }
}

/* An outer `prev` reads an inner one, so it takes its value first. */
static void add_keeping(Observer *out, Printer *printer) {
    const Terms *terms = printer->terms;
    for (Expr expr = (Expr)terms->pool.nodes.count; expr-- > 0;)
        if (is_kept(terms, expr))
            print_statement(&out->body, 0, "m->before_%u = %s;", expr,
                            spell_expression(printer, expr_node(&terms->pool, expr).left));
}

static const char *spell_tables(Printer *printer) {
    Text out = {0}, row = {0};
    for (uint32_t v = 0; v < printer->vocabulary->variables.count; v++) {
        const Variable *variable = &printer->vocabulary->variables.items[v];
        if (!printer->terms->tabled[v])
            continue;
        for (uint32_t value = 0; value < variable->size; value++)
            text_format(&row, "%s%" PRId64, value ? ", " : "", variable->numbers[value].integer);
        print_comment(&out, 0, "The integers of %s.", variable->name);
        print_statement(&out, 0, "static const int64_t %s_integers_%u[%u] = {%s};", printer->name,
                        v, variable->size, keep(printer, &row));
        text_add(&out, "\n");
    }
    return keep(printer, &out);
}

/* Includes must stand outside `extern "C"`, so they are kept apart. */
static void print_arithmetic(Text *out, Printer *printer) {
    Text all = {0}, includes = {0};
    expr_print_c_helpers(&all, &printer->terms->c);
    const char *at = text_string(&all);
    for (size_t length; *at == '#'; at += length) {
        length = strcspn(at, "\n") + 1;
        if (strncmp(at, "#include <stdint.h>", length - 1) != 0)
            text_add_bytes(&includes, at, length);
    }
    if (*at)
        text_format(out, "%s\n", at + 1);
    printer->includes = keep(printer, &includes);
    text_free(&all);
}

void print_facts(Text *out, Printer *printer) {
    Observer observer = {0};
    Text function = {0};
    if (!printer->plan->has_facts)
        return;
    add_variables(&observer, printer, false);
    add_named_terms(&observer, printer);
    add_variables(&observer, printer, true);
    add_facts(&observer, printer);
    add_keeping(&observer, printer);
    if (observer.fields.length == 0) {
        c_line(&observer.fields, 0, "bool unused;");
        c_line(&observer.body, 0, "e->unused = false;");
    }
    const char *name = printer->name;
    print_function(&function,
                   arena_format(&printer->arena,
                                "static inline void %s_observe(%s_monitor *m, const %s_event "
                                "*event, %s_facts *e)",
                                name, name, name, name),
                   "m event", keep(printer, &observer.body));
    print_arithmetic(out, printer);
    print_template(out, printer, "observe.c",
                   (Hole[]){{"tables", spell_tables(printer)},
                            {"fields", keep(printer, &observer.fields)},
                            {"function", keep(printer, &function)},
                            {0}});
}
