#include "emit/theory/loops.h"

#include "base/c_text.h"
#include "emit/theory/lookup.h"

#include <string.h>

static KbLoops lowest(KbLoops loops) {
    return loops & (~loops + 1);
}

static const KbVariable *leader_of(const Printer *p, KbLoops loop) {
    return p->loops[__builtin_ctz(loop)];
}

static bool is_listed(const KbFormula *quantifier, const KbFormula *condition) {
    KbLoops own = condition->uses & kb_loops(quantifier);
    return condition->fixed && own && !(own & ~kb_listed_loops(quantifier));
}

/* Whether the condition can first be tested once `opened` has joined the loops `before` it. */
static bool is_due(const KbFormula *quantifier, const KbFormula *condition, KbLoops before,
                   KbLoops opened) {
    KbLoops own = condition->uses & kb_loops(quantifier);
    return !(own & ~(before | opened)) && (opened ? own & opened : !own);
}

void loops_close_function(Printer *p, KbLoops parameters, Text *statements) {
    if (!strstr(text_string(statements), "world"))
        c_line(p->out, 1, "(void)world;");
    for (KbLoops unused = parameters & ~p->spelled; unused; unused -= lowest(unused))
        c_line(p->out, 1, "(void)%s;", rule_loops(p, lowest(unused), ""));
    text_format(p->out, "%s}\n\n", text_string(statements));
    text_free(statements);
}

/* Listing. */

static const char *spell_quantity(Printer *p, Quantity quantity) {
    const char *sign = quantity.negated ? "-" : "";
    if (quantity.kind == QUANTITY_NONE)
        return "0";
    if (quantity.kind == QUANTITY_FEATURE)
        return arena_format(&p->arena, "%sltlfc_first_feature(world, %s, %s)", sign,
                            rule_domain(p, quantity.term->domain), rule_row(p, quantity.term));
    return arena_format(&p->arena, "%s(double)%s", sign,
                        quantity.term ? rule_row(p, quantity.term)
                                      : rule_arithmetic(p, quantity.expr));
}

static bool filters(const KbFormula *condition, KbLoops loop) {
    return condition->fixed && condition->uses == loop;
}

/* A row that fails a condition of its own has no key, and stays out of the index. */
static void print_key(Printer *p, const KbFormula *quantifier, KbLoops loop, Quantity key) {
    Text code = {0};
    c_line(p->out, 0, "static double key_%zu(const ltlfc_world *world%s) {", p->plan->index_count,
           rule_loops(p, loop, ", uint32_t "));
    p->spelled = 0;
    for (uint32_t c = 0; c < quantifier->condition_count; c++) {
        if (filters(quantifier->conditions[c], loop)) {
            c_line(&code, 1, "if (!(%s))", rule_condition(p, quantifier->conditions[c]));
            c_line(&code, 2, "return ltlfc_no_key();");
        }
    }
    c_line(&code, 1, "return %s;", spell_quantity(p, key));
    loops_close_function(p, loop, &code);
    text_format(&p->indexes, "{%s, .key = key_%zu},\n", rule_domain(p, leader_of(p, loop)->domain),
                p->plan->index_count);
}

static void print_window(Printer *p, Text *out, int depth, const char *name, const Lookup *lookup) {
    c_line(out, depth, "ltlfc_window window_%s = ltlfc_anywhere();", name);
    for (const Bound *bound = lookup->bounds; bound < lookup->bounds + lookup->bound_count;
         bound++) {
        Text parts = {0};
        for (size_t i = 0; i < bound->count; i++)
            text_format(&parts, "%s%s", i ? ", " : "", spell_quantity(p, bound->parts[i]));
        c_line(out, depth, "ltlfc_at_%s(&window_%s, %zu, (const double[]){%s});",
               bound->upper ? "most" : "least", name, bound->count, parts.bytes);
        text_free(&parts);
    }
}

/* Declares rows_NAME: what the loop has to try. `repeats` if it is not run just once. */
static void print_candidates(Printer *p, Text *out, int depth, const KbFormula *quantifier,
                             KbLoops loop, const Lookup *lookup, bool repeats) {
    const char *name = rule_loops(p, loop, ""),
               *domain = rule_domain(p, leader_of(p, loop)->domain);
    bool keyed = lookup->bound_count > 0;
    for (uint32_t c = 0; repeats && c < quantifier->condition_count; c++)
        keyed |= filters(quantifier->conditions[c], loop);
    if (lookup->atom) {
        text_format(&p->indexes, "{%s, .predicate = %u, .known = %u, .wanted = %u},\n", domain,
                    lookup->atom->predicate, lookup->known, lookup->wanted);
        c_line(out, depth, "const ltlfc_rows rows_%s = ltlfc_related(world, %zu, %s);", name,
               p->plan->index_count++, rule_row(p, &lookup->atom->terms[lookup->known]));
    } else if (keyed) {
        print_key(p, quantifier, loop, lookup->key);
        print_window(p, out, depth, name, lookup);
        c_line(out, depth, "const ltlfc_rows rows_%s = ltlfc_within(world, %zu, window_%s);", name,
               p->plan->index_count++, name);
    } else {
        c_line(out, depth, "const ltlfc_rows rows_%s = world->spaces[%s].rows;", name, domain);
    }
}

/* The first of the loops that can be looked up from those outside, or else the first. */
static KbLoops choose_loop(const Printer *p, const KbFormula *quantifier, KbLoops left,
                           KbLoops outside, Lookup *lookup) {
    for (KbLoops rest = left; rest; rest -= lowest(rest))
        if (lookup_plan(p->plan->kb, quantifier, lowest(rest), outside, lookup))
            return lowest(rest);
    return lowest(left);
}

static void print_enumeration(Printer *p, Text *out, const Function *function) {
    const KbFormula *quantifier = function->formula;
    const KbLoops listed = kb_listed_loops(quantifier);
    Lookup *lookup = allocate(1, sizeof *lookup);
    int depth = 1;
    for (KbLoops open = 0, loop; open != listed; open |= loop) {
        loop = choose_loop(p, quantifier, listed & ~open, function->key | open, lookup);
        const char *name = rule_loops(p, loop, "");
        print_candidates(p, out, depth, quantifier, loop, lookup, function->key | open);
        c_line(out, depth, "if (!ltlfc_scan(world, rows_%s.count))", name);
        c_line(out, depth + 1, "return;");
        c_line(out, depth++, "for (size_t at_%s = 0; at_%s < rows_%s.count; at_%s++) {", name, name,
               name, name);
        c_line(out, depth, "const uint32_t %s = rows_%s.items[at_%s];", name, name, name);
        for (uint32_t c = 0; c < quantifier->condition_count; c++) {
            const KbFormula *condition = quantifier->conditions[c];
            if (is_listed(quantifier, condition) && is_due(quantifier, condition, open, loop)) {
                c_line(out, depth, "if (!(%s))", rule_condition(p, condition));
                c_line(out, depth + 1, "continue;");
            }
        }
    }
    c_line(out, depth, "ltlfc_keep(world, %u, %s);", function->list, rule_tuple(p, listed));
    while (depth > 1)
        c_line(out, --depth, "}");
    free(lookup);
}

void loops_print_list(Printer *p, Function *function) {
    const KbFormula *quantifier = function->formula;
    KbLoops listed = kb_listed_loops(quantifier);
    if (!listed)
        return;
    for (uint32_t c = 0; c < quantifier->condition_count; c++)
        if (is_listed(quantifier, quantifier->conditions[c]))
            function->key |= quantifier->conditions[c]->uses & ~listed;
    function->list = (uint32_t)p->plan->list_count++;
    text_format(&p->lists, "{.key_width = %d, .width = %d},\n", __builtin_popcount(function->key),
                __builtin_popcount(listed));
    Text code = {0};
    print_enumeration(p, &code, function);
    c_line(p->out, 0, "static void list_%s(ltlfc_world *world%s) {", function->name,
           rule_loops(p, function->key, ", uint32_t "));
    c_line(p->out, 1, "if (!ltlfc_start_list(world, %u, %s))", function->list,
           rule_tuple(p, function->key));
    c_line(p->out, 2, "return;");
    text_format(p->out, "%s}\n\n", code.bytes);
    text_free(&code);
}

/* The passes. */

typedef struct {
    Printer *p;
    const Function *function;
    Instance instance;
} Pass;

static bool has_quantifier(const KbFormula *formula) {
    return formula && (kb_is_quantifier(formula) || has_quantifier(formula->left) ||
                       has_quantifier(formula->right));
}

/* Only the instances of the innermost quantifiers are ground clauses. */
static void print_count(const Pass *pass, Text *out, int depth, const char *count) {
    const KbFormula *quantifier = pass->function->formula;
    bool nests = has_quantifier(quantifier->left);
    for (uint32_t c = 0; c < quantifier->condition_count; c++)
        nests |= has_quantifier(quantifier->conditions[c]);
    c_line(out, depth, "if (!ltlfc_%s(world, %s))", nests ? "scan" : "ground", count);
    c_line(out, depth + 1, "return;");
}

/* Fixed conditions come first, since the others' atoms exist only where those hold. */
static int open_conditions(const Pass *pass, Text *out, int depth, KbLoops before, KbLoops opened) {
    const KbFormula *quantifier = pass->function->formula;
    Names needed = {0};
    for (int fixed = 1; fixed >= 0; fixed--) {
        for (uint32_t c = 0; c < quantifier->condition_count; c++) {
            const KbFormula *condition = quantifier->conditions[c];
            if (condition->fixed != fixed || is_listed(quantifier, condition) ||
                !is_due(quantifier, condition, before, opened))
                continue;
            if (fixed || !pass->instance.collecting)
                c_line(out, depth++, "if (%s) {", rule_condition(pass->p, condition));
            else
                rule_print_needs(pass->p, out, depth, condition, &needed);
        }
    }
    names_free(&needed);
    return depth;
}

static void print_inside(const Pass *pass, Text *out, int depth, KbLoops before, KbLoops opened);

/* Classes are all there in every step, so the C compiler may know how many. */
static void print_class_loop(const Pass *pass, Text *out, int depth, KbLoops before,
                             KbLoops opened) {
    Printer *p = pass->p;
    const char *name = rule_loops(p, opened, "");
    uint32_t count = p->plan->kb->domains.items[leader_of(p, opened)->domain].range;
    if (pass->instance.collecting && (before | opened) == kb_loops(pass->function->formula))
        print_count(pass, out, depth, arena_format(&p->arena, "%u", count));
    c_line(out, depth, "for (uint32_t %s = 0; %s < %u; %s++) {", name, name, count, name);
    print_inside(pass, out, depth + 1, before, opened);
    c_line(out, depth, "}");
}

/* Prints the inside first, to declare only the variables that it uses. */
static void print_rows_loop(const Pass *pass, Text *out, int depth, KbLoops before, KbLoops opened,
                            const char *name, const char *rows) {
    Printer *p = pass->p;
    if (pass->instance.collecting && (before | opened) == kb_loops(pass->function->formula))
        print_count(pass, out, depth, arena_format(&p->arena, "%s.count", rows));
    c_line(out, depth, "for (size_t at_%s = 0; at_%s < %s.count; at_%s++) {", name, name, rows,
           name);
    Text inside = {0};
    p->spelled &= ~opened;
    print_inside(pass, &inside, depth + 1, before, opened);
    int width = __builtin_popcount(opened), place = 0;
    for (KbLoops rest = opened; rest; rest -= lowest(rest), place++)
        if (p->spelled & lowest(rest))
            c_line(out, depth + 1, "const uint32_t %s = %s.items[%s];",
                   rule_loops(p, lowest(rest), ""), rows,
                   width > 1 ? arena_format(&p->arena, "%d * at_%s + %d", width, name, place)
                             : arena_format(&p->arena, "at_%s", name));
    text_add(out, text_string(&inside));
    text_free(&inside);
    c_line(out, depth, "}");
}

/* The listed loops run as one, outermost. */
static void print_loop(const Pass *pass, Text *out, int depth, KbLoops before) {
    Printer *p = pass->p;
    const Function *function = pass->function;
    const KbLoops left = kb_loops(function->formula) & ~before,
                  listed = kb_listed_loops(function->formula) & left;
    if (listed) {
        if (pass->instance.collecting)
            c_line(out, depth, "list_%s(world%s);", function->name,
                   rule_loops(p, function->key, ", "));
        c_line(out, depth, "const ltlfc_rows kept = ltlfc_listed(world, %u, %s);", function->list,
               rule_tuple(p, function->key));
        print_rows_loop(pass, out, depth, before, listed, "kept", "kept");
        return;
    }
    uint32_t domain = leader_of(p, lowest(left))->domain;
    if (kb_domain(p->plan->kb, domain)->classes) {
        print_class_loop(pass, out, depth, before, lowest(left));
        return;
    }
    const char *name = rule_loops(p, lowest(left), ""),
               *rows = arena_format(&p->arena, "rows_%s", name);
    c_line(out, depth, "const ltlfc_rows %s = world->spaces[%s].rows;", rows,
           rule_domain(p, domain));
    print_rows_loop(pass, out, depth, before, lowest(left), name, rows);
}

static void print_inside(const Pass *pass, Text *out, int depth, KbLoops before, KbLoops opened) {
    int inner = open_conditions(pass, out, depth, before, opened);
    if ((before | opened) == kb_loops(pass->function->formula))
        pass->instance.print(pass->p, out, inner, pass->instance.context);
    else
        print_loop(pass, out, inner, before | opened);
    while (inner > depth)
        c_line(out, --inner, "}");
}

void loops_print(Printer *p, Text *out, const Function *function, Instance instance) {
    print_inside(&(Pass){p, function, instance}, out, 1, 0, 0);
}
