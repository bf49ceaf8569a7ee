/* Prints rules.c. Each quantifier becomes a function with a loop for each variable, and the
 * connectives between quantifiers become one circuit. A backward function runs the same loops
 * again, so nothing is stored for each ground clause. */
#include "base/c_text.h"
#include "emit/circuit/print.h"
#include "emit/template.h"
#include "emit/theory/formulas.h"

#include <string.h>

/* ltlfc_mean_add(&all, instance) */
static const char *aggregator_call(Arena *arena, KbAggregator aggregator, const char *verb,
                                   const char *arguments) {
    return arena_format(arena, "ltlfc_%s_%s(%s%s)", KB_AGGREGATIONS[aggregator.kind], verb,
                        arguments,
                        aggregator.p ? arena_format(arena, ", %.17g", aggregator.p) : "");
}

/* Prints the heads of the loops and the guard, and gives the depth inside them. */
static int open_loops(Printer *p, Text *out, const KbFormula *formula) {
    int depth = 1;
    for (uint32_t v = 0; v < formula->variable_count; v++) {
        const KbVariable *variable = &formula->variables[v];
        const char *name = rule_variable(p, variable);
        if (variable->leader == variable)
            c_line(out, depth++, "for (size_t %s = 0; %s < %s; %s++) {", name, name,
                   p->plan->counts[variable->domain], name);
    }
    if (is_quantifier(formula) && formula->right) {
        Text guard = {0};
        rule_add_condition(p, &guard, formula->right);
        c_line(out, depth++, "if (%s) {", guard.bytes);
        text_free(&guard);
    }
    return depth;
}

static bool sends_gradient(const Leaf *leaf, const Wire *gradients) {
    return gradients[leaf->wire] != WIRE_ZERO && (!leaf->inner || leaf->inner->learns);
}

/* One instance of the body: its truth, and with `gradients`, what flows back from it. */
static void print_instance(Printer *p, Text *out, int depth, const KbFormula *formula, Body *body,
                           Wire truth, const Wire *gradients) {
    VEC(Statement) statements = {0};
    Text calls = {0};
    if (!gradients || is_quantifier(formula))
        VEC_PUSH(statements, (Statement){STATEMENT_ASSIGN, "const float instance", truth, NULL});
    if (gradients && is_quantifier(formula)) {
        const char *slope =
            aggregator_call(&p->arena, formula->aggregator, "slope", "&all, instance");
        VEC_PUSH(statements,
                 (Statement){STATEMENT_ASSIGN, "const float slope",
                             circuit_input(&body->circuit, "weight * %s", slope), NULL});
    }
    for (size_t i = 0; i < body->leaves.count; i++) {
        const Leaf *leaf = &body->leaves.items[i];
        const Function *inner = leaf->inner;
        if (inner)
            c_line(out, depth, "const ltlfc_aggregate %s = %s(truth%s);", leaf->name, inner->name,
                   inner->arguments);
        if (!gradients || !sends_gradient(leaf, gradients))
            continue;
        const char *target =
            arena_format(&p->arena, inner ? "const float %s_weight" : "gradient->%s", leaf->name);
        VEC_PUSH(statements, (Statement){inner ? STATEMENT_ASSIGN : STATEMENT_ACCUMULATE, target,
                                         gradients[leaf->wire], NULL});
        if (inner) {
            c_line(&calls, depth, "if (%s_weight != 0)", leaf->name);
            c_line(&calls, depth + 1, "backward_%s(truth, gradient, %s, %s_weight%s);", inner->name,
                   leaf->name, leaf->name, inner->arguments);
        }
    }
    circuit_print(out, depth, &body->circuit, DIALECT_FLOAT, "t", statements.items,
                  statements.count);
    text_add(out, text_string(&calls));
    text_free(&calls);
    free(statements.items);
}

static void print_pass(Printer *p, const Function *function, Body *body, Wire truth,
                       const Wire *gradients) {
    const KbFormula *formula = function->formula;
    bool loops = is_quantifier(formula);
    Text code = {0};
    if (loops && !gradients)
        c_line(&code, 1, "ltlfc_aggregate all = {0};");
    else if (!loops && gradients)
        c_line(&code, 1, "(void)all;");
    int depth = open_loops(p, &code, formula);
    print_instance(p, &code, depth, formula, body, truth, gradients);
    if (loops && !gradients)
        c_line(&code, depth, "%s;",
               aggregator_call(&p->arena, formula->aggregator, "add", "&all, instance"));
    while (depth > 1)
        c_line(&code, --depth, "}");
    if (!gradients)
        c_line(&code, 1, "return %s;",
               loops ? aggregator_call(&p->arena, formula->aggregator, "end",
                                       formula->kind == KB_FORALL ? "all, 1" : "all, 0")
                     : "(ltlfc_aggregate){.truth = instance}");
    if (!strstr(code.bytes, "truth->") && !strstr(code.bytes, "(truth"))
        c_line(p->out, 1, "(void)truth;");
    text_format(p->out, "%s}\n\n", code.bytes);
    text_free(&code);
}

static bool terms_mention(const KnowledgeBase *kb, const KbTerm *terms, uint32_t count,
                          const KbVariable *loop) {
    for (const KbTerm *term = terms; term < terms + count; term++)
        if (term->kind == KB_APPLICATION
                ? terms_mention(kb, term->arguments, kb->functions.items[term->index].arity, loop)
                : term->variable && term->variable->leader == loop)
            return true;
    return false;
}

static bool mentions(const KnowledgeBase *kb, const KbFormula *formula, const KbVariable *loop) {
    if (formula && formula->terms)
        return terms_mention(
            kb, formula->terms,
            formula->kind == KB_ATOM ? kb->predicates.items[formula->predicate].arity : 2, loop);
    return formula && (mentions(kb, formula->left, loop) || mentions(kb, formula->right, loop));
}

/* The quantifiers around a formula, innermost first. */
typedef struct Scope {
    const KbFormula *quantifier;
    const struct Scope *outer;
} Scope;

static void pass_variables(Printer *p, const Scope *scope, Function *function) {
    if (!scope)
        return;
    pass_variables(p, scope->outer, function);
    for (uint32_t v = 0; v < scope->quantifier->variable_count; v++) {
        const KbVariable *variable = &scope->quantifier->variables[v];
        if (!mentions(p->plan->kb, function->formula, variable))
            continue;
        const char *name = rule_variable(p, variable);
        function->parameters = arena_format(&p->arena, "%s, size_t %s", function->parameters, name);
        function->arguments = arena_format(&p->arena, "%s, %s", function->arguments, name);
    }
}

static void print_function(Printer *p, const KbFormula *formula, const Scope *scope, bool trained) {
    bool whole = formula == p->rule->formula, loops = is_quantifier(formula);
    Function function = {.formula = formula, .parameters = "", .arguments = ""};
    function.name =
        whole
            ? p->rule_name
            : c_suffix(&p->globals, arena_format(&p->arena, "%s %s", p->rule_name,
                                                 formula->kind == KB_FORALL ? "forall" : "exists"));
    pass_variables(p, scope, &function);
    Body body = {0};
    circuit_init(&body.circuit);
    Wire truth = rule_lower(p, &body, loops ? formula->left : formula);
    c_line(p->out, 0, "%s", theory_comment(&p->arena, whole ? p->rule->text : formula->text));
    c_line(p->out, 0, "static ltlfc_aggregate %s(const ltlfc_atoms *truth%s) {", function.name,
           function.parameters);
    print_pass(p, &function, &body, truth, NULL);
    Wire seed = circuit_input(&body.circuit, loops ? "slope" : "weight");
    const Wire *gradients = circuit_gradient(&body.circuit, &truth, &seed, 1);
    for (size_t i = 0; trained && i < body.leaves.count; i++)
        function.learns |= sends_gradient(&body.leaves.items[i], gradients);
    if (function.learns) {
        int margin = (int)(strlen("static void backward_(") + strlen(function.name));
        c_line(p->out, 0,
               "static void backward_%s(const ltlfc_atoms *truth, ltlfc_atoms *gradient,",
               function.name);
        c_line(p->out, 0, "%*sltlfc_aggregate all, float weight%s) {", margin, "",
               function.parameters);
        print_pass(p, &function, &body, truth, gradients);
    }
    circuit_free(&body.circuit);
    free(body.leaves.items);
    VEC_PUSH(p->functions, function);
}

/* Inner functions first. No gradient flows into a guard. */
static void print_functions(Printer *p, const KbFormula *formula, const Scope *scope,
                            bool trained) {
    if (!formula)
        return;
    bool loops = is_quantifier(formula);
    const Scope inside = {formula, scope};
    print_functions(p, formula->left, loops ? &inside : scope, trained);
    print_functions(p, formula->right, loops ? &inside : scope, trained && !loops);
    if (loops || formula == p->rule->formula)
        print_function(p, formula, scope, trained);
}

static void print_rule(Printer *p, const KbRule *rule, size_t number, Text *entries) {
    const char *kind = rule->query ? "query" : "rule";
    bool named = strncmp(rule->name, rule->text, strlen(rule->text)) != 0;
    p->rule = rule;
    p->rule_name = c_suffix(&p->globals, named ? arena_format(&p->arena, "%s %s", kind, rule->name)
                                               : arena_format(&p->arena, "%s %zu", kind, number));
    p->functions.count = 0;
    print_functions(p, rule->formula, NULL, !rule->query);
    text_add(entries, "{.name = ");
    c_add_string(entries, rule->name);
    text_add(entries, ", .text = ");
    c_add_string(entries, rule->text);
    text_format(entries, ",\n .forward = %s", p->rule_name);
    if (rule_function(p, rule->formula)->learns)
        text_format(entries, ", .backward = backward_%s", p->rule_name);
    if (rule->query)
        text_add(entries, ", .query = true},\n");
    else
        text_format(entries, ", .low = %s, .high = %s},\n", theory_float(&p->arena, rule->low),
                    theory_float(&p->arena, rule->high));
}

void theory_print_rules(Text *out, const TheoryPlan *plan, const char *banner) {
    static const char *const OURS[] = {"truth", "gradient", "all", "weight", "instance", "slope"};
    Text functions = {0}, entries = {0};
    Printer p = {.plan = plan, .out = &functions};
    for (size_t i = 0; i < COUNT_OF(OURS); i++)
        c_identifier(&p.locals, OURS[i]);
    for (size_t r = 0; r < plan->kb->rules.count; r++)
        print_rule(&p, &plan->kb->rules.items[r], r + 1, &entries);
    KbAggregator overall = plan->kb->settings.rules;
    const Hole holes[] = {
        {"banner", banner},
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
    free(p.functions.items);
    free(p.spellings.items);
    names_free(&p.globals);
    names_free(&p.locals);
    names_free(&p.variables);
    arena_free(&p.arena);
}
