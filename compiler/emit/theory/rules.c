/* Each quantifier becomes three functions over the same loops: one collects the atoms that it
 * needs, one aggregates its instances, and one shares out the gradient. The connectives between
 * quantifiers become one circuit. No truth is stored for a ground clause. */
#include "emit/theory/rules.h"

#include "base/c_text.h"
#include "emit/circuit/print.h"
#include "emit/template.h"
#include "emit/theory/loops.h"

#include <string.h>

/* ltlfc_mean_add(&all, instance) */
static const char *aggregator_call(Arena *arena, KbAggregator aggregator, const char *verb,
                                   const char *arguments) {
    const char *p = aggregator.stages == 0   ? ""
                    : aggregator.stages == 1 ? arena_format(arena, ", %.17g", aggregator.p[0])
                                             : ", exponent";
    return arena_format(arena, "ltlfc_%s_%s(%s%s)", KB_AGGREGATIONS[aggregator.kind], verb,
                        arguments, p);
}

/* Declares `exponent`, for a p that follows a schedule. */
static void print_schedule(Text *out, int depth, KbAggregator aggregator) {
    if (aggregator.stages < 2)
        return;
    Text values = {0};
    for (uint32_t i = 0; i < aggregator.stages; i++)
        text_format(&values, "%s%.17g", i ? ", " : "", aggregator.p[i]);
    c_line(out, depth, "const double exponent = ltlfc_scheduled(world, %u, (const double[]){%s});",
           aggregator.stages, values.bytes);
    text_free(&values);
}

static const KbFormula *body_of(const KbFormula *formula) {
    return kb_is_quantifier(formula) ? formula->left : formula;
}

static void print_needs(Printer *p, Text *out, int depth, const void *formula) {
    Names printed = {0};
    rule_print_needs(p, out, depth, body_of(formula), &printed);
    names_free(&printed);
}

static void print_collect(Printer *p, const Function *function) {
    const KbFormula *formula = function->formula;
    Text code = {0};
    c_line(p->out, 0, "static void collect_%s(ltlfc_world *world%s) {", function->name,
           rule_loops(p, formula->uses, ", uint32_t "));
    p->spelled = 0;
    loops_print(p, &code, function, (Instance){true, print_needs, formula});
    loops_close_function(p, formula->uses, &code);
}

/* A body as a circuit. */
typedef struct {
    const KbFormula *formula;
    Body *body;
    Wire truth;
    const Wire *gradients; /* NULL going forward */
} Lowered;

static bool sends_gradient(const Leaf *leaf, const Wire *gradients) {
    return gradients[leaf->wire] != WIRE_ZERO && (!leaf->inner || leaf->inner->learns);
}

/* A circuit folds away what cannot matter, so its text decides which variables are used. */
static void note_spelled(Printer *p, KbLoops candidates, const char *code) {
    static const char WORD[] = "_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    KbLoops spelled = p->spelled;
    for (const char *c = code; *c;) {
        size_t length = strspn(c, WORD);
        for (size_t i = 0; length > 0 && i < KB_MAX_VARIABLES; i++) {
            const char *name = candidates >> i & 1 ? rule_variable(p, p->loops[i]) : "";
            spelled |= (KbLoops)(strlen(name) == length && strncmp(c, name, length) == 0) << i;
        }
        c = strncmp(c, "/*", 2) == 0 ? strstr(c, "*/") : c + (length ? length : 1);
    }
    p->spelled = spelled;
}

static void print_inner_calls(Printer *p, Text *before, Text *after, int depth, const Leaf *leaf,
                              bool backward) {
    const char *name = leaf->inner->name, *rows = rule_loops(p, leaf->inner->formula->uses, ", ");
    c_line(before, depth, "const ltlfc_aggregate %s = %s(world%s);", leaf->name, name, rows);
    if (backward) {
        c_line(after, depth, "if (%s_weight != 0)", leaf->name);
        c_line(after, depth + 1, "backward_%s(world, %s, %s_weight%s);", name, leaf->name,
               leaf->name, rows);
    }
}

/* One instance of the body: its truth, and with gradients, what flows back from it. */
static void print_instance(Printer *p, Text *out, int depth, const void *context) {
    const Lowered *lowered = context;
    const KbFormula *formula = lowered->formula;
    const Wire *gradients = lowered->gradients;
    Body *body = lowered->body;
    VEC(Statement) statements = {0};
    Text after = {0};
    if (!gradients || kb_is_quantifier(formula))
        VEC_PUSH(statements,
                 (Statement){STATEMENT_ASSIGN, "const float instance", lowered->truth, NULL});
    if (gradients && kb_is_quantifier(formula)) {
        const char *slope =
            aggregator_call(&p->arena, formula->aggregator, "slope", "&all, instance");
        VEC_PUSH(statements,
                 (Statement){STATEMENT_ASSIGN, "const float slope",
                             circuit_input(&body->circuit, "weight * %s", slope), NULL});
    }
    for (size_t i = 0; i < body->leaves.count; i++) {
        const Leaf *leaf = &body->leaves.items[i];
        bool backward = gradients && sends_gradient(leaf, gradients);
        if (leaf->inner)
            print_inner_calls(p, out, &after, depth, leaf, backward);
        if (backward)
            VEC_PUSH(statements, (Statement){leaf->inner ? STATEMENT_ASSIGN : STATEMENT_ACCUMULATE,
                                             arena_format(&p->arena,
                                                          leaf->inner ? "const float %s_weight"
                                                                      : "%s->gradient",
                                                          leaf->name),
                                             gradients[leaf->wire], NULL});
    }
    if (!gradients && kb_is_quantifier(formula))
        c_line(&after, depth, "%s;",
               aggregator_call(&p->arena, formula->aggregator, "add", "&all, instance"));
    size_t start = out->length;
    circuit_print(out, depth, &body->circuit, DIALECT_FLOAT, "t", statements.items,
                  statements.count);
    note_spelled(p, body_of(formula)->uses, text_string(out) + start);
    text_add(out, text_string(&after));
    text_free(&after);
    free(statements.items);
}

static void print_pass(Printer *p, const Function *function, const Lowered *lowered) {
    const KbFormula *formula = function->formula;
    bool loops = kb_is_quantifier(formula), forward = !lowered->gradients;
    Text code = {0};
    p->spelled = 0;
    print_schedule(&code, 1, formula->aggregator);
    if (loops && forward)
        c_line(&code, 1, "ltlfc_aggregate all = {0};");
    else if (!loops && !forward)
        c_line(&code, 1, "(void)all;");
    loops_print(p, &code, function, (Instance){false, print_instance, lowered});
    if (forward)
        c_line(&code, 1, "return %s;",
               loops ? aggregator_call(&p->arena, formula->aggregator, "end",
                                       formula->kind == KB_FORALL ? "all, 1" : "all, 0")
                     : "(ltlfc_aggregate){.truth = instance}");
    loops_close_function(p, formula->uses, &code);
}

/* Gives whether there is a backward function. */
static bool print_passes(Printer *p, const Function *function, bool trained) {
    const KbFormula *formula = function->formula;
    const char *parameters = rule_loops(p, formula->uses, ", uint32_t ");
    Body body = {0};
    circuit_init(&body.circuit);
    Lowered lowered = {formula, &body, rule_lower(p, &body, body_of(formula)), NULL};
    c_line(p->out, 0, "static ltlfc_aggregate %s(const ltlfc_world *world%s) {", function->name,
           parameters);
    print_pass(p, function, &lowered);
    Wire seed = circuit_input(&body.circuit, kb_is_quantifier(formula) ? "slope" : "weight");
    lowered.gradients = circuit_gradient(&body.circuit, &lowered.truth, &seed, 1);
    bool learns = false;
    for (size_t i = 0; trained && i < body.leaves.count; i++)
        learns |= sends_gradient(&body.leaves.items[i], lowered.gradients);
    if (learns) {
        int margin = (int)(strlen("static void backward_(") + strlen(function->name));
        c_line(p->out, 0, "static void backward_%s(const ltlfc_world *world, ltlfc_aggregate all,",
               function->name);
        c_line(p->out, 0, "%*sfloat weight%s) {", margin, "", parameters);
        print_pass(p, function, &lowered);
    }
    circuit_free(&body.circuit);
    free(body.leaves.items);
    return learns;
}

static void print_function(Printer *p, const KbFormula *formula, bool trained) {
    bool whole = formula == p->rule->formula;
    Function function = {.formula = formula, .name = p->rule_name};
    if (!whole)
        function.name = c_suffix(&p->plan->globals,
                                 arena_format(&p->arena, "%s %s", p->rule_name,
                                              formula->kind == KB_FORALL ? "forall" : "exists"));
    c_line(p->out, 0, "%s\n", theory_comment(&p->arena, whole ? p->rule->text : formula->text));
    loops_print_list(p, &function);
    print_collect(p, &function);
    function.learns = print_passes(p, &function, trained);
    VEC_PUSH(p->functions, function);
}

/* Inner functions first. No gradient flows into a guard. */
static void print_functions(Printer *p, const KbFormula *formula, bool trained) {
    if (!formula)
        return;
    for (const KbVariable *v = formula->variables;
         v && v < formula->variables + formula->variable_count; v++)
        p->loops[__builtin_ctz(v->loop)] = v->leader;
    for (uint32_t c = 0; c < formula->condition_count; c++)
        print_functions(p, formula->conditions[c], false);
    print_functions(p, formula->left, trained);
    print_functions(p, formula->right, trained);
    if (kb_is_quantifier(formula) || formula == p->rule->formula)
        print_function(p, formula, trained);
}

static void print_arithmetic(Printer *p, uint32_t index) {
    const KbSymbol *function = p->computed = &p->plan->kb->functions.items[index];
    c_line(p->out, 0, "double arithmetic_%u(const double *x, double *slopes) {", index);
    c_line(p->out, 1, "(void)x, (void)slopes;");
    for (uint32_t i = 0; i < function->about.arity; i++)
        c_line(p->out, 1, "slopes[%u] = %s;", i, rule_arithmetic(p, function->slopes[i]));
    c_line(p->out, 1, "return %s;", rule_arithmetic(p, function->arithmetic));
    c_line(p->out, 0, "}\n");
    p->computed = NULL;
}

static void print_rule(Printer *p, const KbRule *rule, size_t number, Text *entries) {
    const char *kind = rule->query ? "query" : "rule";
    bool named = !has_prefix(rule->name, rule->text);
    p->rule = rule;
    p->rule_name =
        c_suffix(&p->plan->globals, named ? arena_format(&p->arena, "%s %s", kind, rule->name)
                                          : arena_format(&p->arena, "%s %zu", kind, number));
    p->functions.count = 0;
    print_functions(p, rule->formula, !rule->query);
    text_add(entries, "{.name = ");
    c_add_string(entries, rule->name);
    text_add(entries, ", .text = ");
    c_add_string(entries, rule->text);
    text_format(entries, ",\n .collect = collect_%s, .forward = %s", p->rule_name, p->rule_name);
    if (rule_function(p, rule->formula)->learns)
        text_format(entries, ",\n .backward = backward_%s", p->rule_name);
    if (rule->query)
        text_add(entries, ", .query = true},\n");
    else
        text_format(entries, ", .low = %s, .high = %s},\n", theory_float(&p->arena, rule->low),
                    theory_float(&p->arena, rule->high));
}

void theory_print_rules(Text *out, TheoryPlan *plan, const char *banner) {
    const KnowledgeBase *kb = plan->kb;
    Text helpers = {0}, functions = {0}, entries = {0}, schedule = {0};
    Printer p;
    rule_printer_init(&p, plan, &functions);
    for (uint32_t f = 0; f < kb->functions.count; f++)
        if (kb_function(kb, f)->grounding == LTLFC_ARITHMETIC)
            print_arithmetic(&p, f);
    for (size_t r = 0; r < kb->rules.count; r++)
        print_rule(&p, &kb->rules.items[r], r + 1, &entries);
    expr_print_c_helpers(&helpers, &p.arithmetic);
    KbAggregator overall = kb->settings.rules;
    print_schedule(&schedule, 0, overall);
    const Hole holes[] = {
        {"banner", banner},
        {"helpers", text_string(&helpers)},
        {"lists", text_string(&p.lists)},
        {"indexes", text_string(&p.indexes)},
        {"schedule", schedule.length ? schedule.bytes : "(void)world;"},
        {"functions", text_string(&functions)},
        {"entries", text_string(&entries)},
        {"add", aggregator_call(&p.arena, overall, "add", "&all, each[i]")},
        {"end", aggregator_call(&p.arena, overall, "end", "all, 1")},
        {"slope", aggregator_call(&p.arena, overall, "slope", "&all, each[i]")},
        {NULL, NULL},
    };
    template_fill(out, "theory/rules.c", holes);
    text_free(&functions);
    text_free(&entries);
    text_free(&helpers);
    text_free(&schedule);
    rule_printer_free(&p);
}
