#include "emit/theory/formulas.h"

#include "base/c_text.h"
#include "emit/circuit/connectives.h"

#include <string.h>

/* Our own names have capitals or an underscore, or are claimed first, or are t and a number. */
const char *rule_variable(Printer *p, const KbVariable *variable) {
    const char *name = variable->leader->name;
    p->spelled |= variable->loop;
    uint32_t index = names_intern(&p->variables, name);
    if (index == p->spellings.count) {
        size_t letters = strspn(name, "abcdefghijklmnopqrstuvwxyz");
        size_t digits = strspn(name + letters, "0123456789");
        bool safe = !name[letters + digits] && !(letters == 1 && *name == 't' && digits > 0);
        VEC_PUSH(p->spellings,
                 c_identifier(&p->locals, safe ? name : arena_format(&p->arena, "v %s", name)));
    }
    return p->spellings.items[index];
}

const char *rule_loops(Printer *p, KbLoops loops, const char *before) {
    const char *list = "";
    for (size_t i = 0; i < KB_MAX_VARIABLES; i++)
        if (loops >> i & 1)
            list = arena_format(&p->arena, "%s%s%s", list, before, rule_variable(p, p->loops[i]));
    return list;
}

/* `list` has ", " before each row. */
static const char *as_array(Printer *p, const char *list) {
    return *list ? arena_format(&p->arena, "LTLFC_ROWS(%s)", list + 2) : "NULL";
}

const char *rule_tuple(Printer *p, KbLoops loops) {
    return as_array(p, rule_loops(p, loops, ", "));
}

const char *rule_domain(Printer *p, uint32_t domain) {
    return theory_numbered(&p->arena, domain, kb_domain(p->plan->kb, domain)->name);
}

static const char *spell_predicate(Printer *p, uint32_t predicate) {
    return theory_numbered(&p->arena, predicate, kb_predicate(p->plan->kb, predicate)->name);
}

static const char *spell_function(Printer *p, uint32_t number, const KbTerm *term) {
    return theory_numbered(&p->arena, number, kb_function(p->plan->kb, term->index)->name);
}

static const char *spell_row(Printer *p, const KbTerm *term, bool needing);

static const char *spell_rows(Printer *p, const KbTerm *terms, uint32_t count, bool needing) {
    Text list = {0};
    for (uint32_t i = 0; i < count; i++)
        text_format(&list, ", %s", spell_row(p, &terms[i], needing));
    return arena_keep(&p->arena, &list);
}

/* With `needing`, an application is asked for, rather than looked up. */
static const char *spell_row(Printer *p, const KbTerm *term, bool needing) {
    const KbDomain *domain = &p->plan->kb->domains.items[term->domain];
    const char *rows = spell_rows(p, term->arguments, term->argument_count, needing);
    switch (term->kind) {
    case KB_VARIABLE:
        return rule_variable(p, term->variable);
    case KB_CONSTANT: {
        const char *place =
            theory_numbered(&p->arena, term->index, domain->constants.list.items[term->index]);
        return domain->written
                   ? place
                   : arena_format(&p->arena, "world->spaces[%u].named[%s]", term->domain, place);
    }
    case KB_CELL:
        return arena_format(&p->arena, "world->columns[%s][%s]",
                            spell_function(p, term->index, term), rows + 2);
    case KB_NUMBERED:
        return arena_format(&p->arena, "ltlfc_numbered(world, %s, (double)%s)",
                            rule_domain(p, term->domain), rule_arithmetic(p, term->index));
    case KB_ARGMAX:
        return arena_format(&p->arena,
                            "ltlfc_argmax(%s(world%s, 0), world->predicates[%u].classes)",
                            p->plan->atom_names[term->index], rows, term->index);
    default: {
        const char *table =
            spell_function(p, theory_term_table(p->plan, term->index, term->height), term);
        if (needing)
            return arena_format(&p->arena, "ltlfc_need_term(world, %s, %s)", table,
                                as_array(p, rows));
        return arena_format(&p->arena, "ltlfc_term(&world->terms[%s], %u, %s)", table,
                            term->argument_count, as_array(p, rows));
    }
    }
}

const char *rule_row(Printer *p, const KbTerm *term) {
    return spell_row(p, term, false);
}

/* atom_F(world, x, y) */
static const char *spell_atom(Printer *p, const KbFormula *atom) {
    return arena_format(&p->arena, "%s(world%s)", p->plan->atom_names[atom->predicate],
                        spell_rows(p, atom->terms, atom->term_count, false));
}

static const char *spell_truth(Printer *p, const KbFormula *atom, bool direct) {
    if (!direct)
        return arena_format(&p->arena, "%s->truth", spell_atom(p, atom));
    return arena_format(&p->arena, "ltlfc_fixed_truth(world, %s, %s)",
                        spell_predicate(p, atom->predicate),
                        as_array(p, spell_rows(p, atom->terms, atom->term_count, false)));
}

static const char *spell_input(Printer *p, uint32_t index) {
    const KnowledgeBase *kb = p->plan->kb;
    KbInput input = kb->inputs.items[index];
    const KbTerm *term = input.term;
    for (uint32_t i = 0; p->computed && i < p->computed->about.arity; i++)
        if (p->computed->inputs[i] == index)
            return arena_format(&p->arena, "x[%u]", i);
    if (!term)
        return spell_truth(p, input.atom, input.atom->fixed);
    if (term->kind == KB_APPLICATION && kb_input_is_fixed(kb, input))
        return arena_format(&p->arena, "ltlfc_fixed_distance(world, %u, %s)", term->index,
                            as_array(p, spell_rows(p, term->arguments, 2, false)));
    return arena_format(&p->arena,
                        kb_domain(kb, term->domain)->numbered ? "world->spaces[%s].numbers[%s]"
                                                              : "ltlfc_row_number(world, %s, %s)",
                        rule_domain(p, term->domain), rule_row(p, term));
}

static void print_input(Text *out, Expr expr, void *context) {
    Printer *p = context;
    text_add(out, spell_input(p, expr_node(&p->plan->kb->exprs, expr).index));
}

const char *rule_arithmetic(Printer *p, Expr expr) {
    Text text = {0};
    expr_print_c(&text, &p->arithmetic, expr);
    return arena_keep(&p->arena, &text);
}

void rule_printer_init(Printer *p, TheoryPlan *plan, Text *out) {
    static const char *const OURS[] = {"world", "all",      "weight", "instance", "slope",
                                       "kept",  "exponent", "sqrt",   "sin",      "cos",
                                       "exp",   "fmod",     "fabs"};
    *p = (Printer){
        .plan = plan,
        .out = out,
        .arithmetic = {
            .pool = &plan->kb->exprs, .prefix = "theory", .input = print_input, .context = p}};
    for (size_t i = 0; i < COUNT_OF(OURS); i++)
        c_identifier(&p->locals, OURS[i]);
}

void rule_printer_free(Printer *p) {
    text_free(&p->lists);
    text_free(&p->indexes);
    free(p->functions.items);
    free(p->spellings.items);
    names_free(&p->locals);
    names_free(&p->variables);
    arena_free(&p->arena);
}

const Function *rule_function(const Printer *p, const KbFormula *formula) {
    const Function *function = &p->functions.items[p->functions.count - 1];
    while (function->formula != formula)
        function--;
    return function;
}

static const char *spell_comparison(ExprOp op) {
    return op == EXPR_EQUAL ? "==" : expr_spelling(op);
}

static void add_condition(Printer *p, Text *out, const KbFormula *f);

static void add_operand(Printer *p, Text *out, bool negated, const KbFormula *formula) {
    text_add(out, negated ? "!(" : "(");
    add_condition(p, out, formula);
    text_add(out, ")");
}

static void add_condition(Printer *p, Text *out, const KbFormula *f) {
    static const char *const SIGNS[] = {
        [KB_AND] = "&&", [KB_OR] = "||", [KB_XOR] = "!=", [KB_IMPLIES] = "||", [KB_IFF] = "=="};
    if (f->kind == KB_TRUE || f->kind == KB_FALSE) {
        text_add(out, f->kind == KB_TRUE ? "1" : "0");
    } else if (f->kind == KB_ATOM) {
        text_format(out, "%s > 0.5f", spell_truth(p, f, p->direct));
    } else if (f->kind == KB_THRESHOLD) {
        text_format(out, "%s %s %s", spell_truth(p, f->left, p->direct),
                    spell_comparison(f->comparison), theory_float(&p->arena, f->threshold));
    } else if (f->kind == KB_ORDER) {
        text_format(out, "%s %s %s", rule_row(p, &f->terms[0]), spell_comparison(f->comparison),
                    rule_row(p, &f->terms[1]));
    } else if (f->kind == KB_ARITHMETIC) {
        text_format(out, "%s != 0", rule_arithmetic(p, f->arithmetic));
    } else if (f->kind == KB_DEFINED) {
        text_format(out, "%s != LTLFC_NONE", rule_row(p, f->terms));
    } else if (kb_is_quantifier(f)) {
        text_format(out, "%s(world%s).truth > 0.5f", rule_function(p, f)->name,
                    rule_loops(p, f->uses, ", "));
    } else {
        add_operand(p, out, f->kind == KB_NOT || f->kind == KB_IMPLIES, f->left);
        if (f->right) {
            text_format(out, " %s ", SIGNS[f->kind]);
            add_operand(p, out, false, f->right);
        }
    }
}

const char *rule_condition(Printer *p, const KbFormula *condition) {
    Text text = {0};
    p->direct = condition->fixed;
    add_condition(p, &text, condition);
    p->direct = false;
    return arena_keep(&p->arena, &text);
}

typedef struct {
    Printer *p;
    Text *out;
    int depth;
    Names *printed;
} Needs;

static void need(const Needs *needs, const char *call) {
    size_t known = needs->printed->list.count;
    if (names_intern(needs->printed, call) == known)
        c_line(needs->out, needs->depth, "%s;", call);
}

/* One cell holds the atoms of all classes. */
static void need_atoms(const Needs *needs, uint32_t index, const KbTerm *terms) {
    Printer *p = needs->p;
    const ltlfc_symbol *predicate = kb_predicate(p->plan->kb, index);
    const char *rows =
        spell_rows(p, terms, predicate->arity - (predicate->head != LTLFC_SIGMOID), true);
    need(needs, arena_format(&p->arena, "ltlfc_need_atoms(world, %s, %s)",
                             spell_predicate(p, index), as_array(p, rows)));
}

static void need_term(const Needs *needs, const KbTerm *term) {
    if (term->kind == KB_ARGMAX)
        need_atoms(needs, term->index, term->arguments);
    else if (term->kind == KB_APPLICATION)
        need(needs, spell_row(needs->p, term, true));
}

static void need_inputs(const Needs *needs, Expr expr) {
    const KnowledgeBase *kb = needs->p->plan->kb;
    ExprNode node = expr_node(&kb->exprs, expr);
    for (int i = 0; i < expr_arity(node.op); i++)
        need_inputs(needs, i ? node.right : node.left);
    if (node.op != EXPR_SIGNAL || kb_input_is_fixed(kb, kb->inputs.items[node.index]))
        return;
    KbInput input = kb->inputs.items[node.index];
    if (input.term)
        need_term(needs, input.term);
    else
        need_atoms(needs, input.atom->predicate, input.atom->terms);
}

static void need_formula(const Needs *needs, const KbFormula *f) {
    Printer *p = needs->p;
    if (f->kind == KB_ATOM) {
        need_atoms(needs, f->predicate, f->terms);
    } else if (f->kind == KB_ORDER) {
        need_term(needs, &f->terms[0]);
        need_term(needs, &f->terms[1]);
    } else if (f->kind == KB_ARITHMETIC) {
        need_inputs(needs, f->arithmetic);
    } else if (kb_is_quantifier(f)) {
        need(needs, arena_format(&p->arena, "collect_%s(world%s)", rule_function(p, f)->name,
                                 rule_loops(p, f->uses, ", ")));
    } else if (f->left) {
        need_formula(needs, f->left);
        if (f->right)
            need_formula(needs, f->right);
    }
}

void rule_print_needs(Printer *p, Text *out, int depth, const KbFormula *formula, Names *printed) {
    need_formula(&(Needs){p, out, depth, printed}, formula);
}

static Semantics semantics_of(const KbSettings *settings) {
    static const Semantics SEMANTICS[] = {SEMANTICS_LUKASIEWICZ, SEMANTICS_PRODUCT,
                                          SEMANTICS_GODEL};
    return SEMANTICS[settings->semantics];
}

static Wire implication(Circuit *circuit, const KbSettings *settings, Wire a, Wire b) {
    switch (settings->implication) {
    case KB_IMPLY_LUKASIEWICZ:
        return circuit_implies(circuit, SEMANTICS_LUKASIEWICZ, a, b);
    case KB_IMPLY_REICHENBACH:
        return circuit_implies(circuit, SEMANTICS_PRODUCT, a, b);
    case KB_IMPLY_KLEENE_DIENES:
        return circuit_implies(circuit, SEMANTICS_GODEL, a, b);
    case KB_IMPLY_GODEL:
        return circuit_residuum(circuit, SEMANTICS_GODEL, a, b);
    case KB_IMPLY_GOGUEN:
        return circuit_residuum(circuit, SEMANTICS_PRODUCT, a, b);
    default:
        return circuit_implies(circuit, semantics_of(settings), a, b);
    }
}

static Wire connect(Circuit *circuit, const KbSettings *settings, KbFormulaKind kind, Wire a,
                    Wire b) {
    if (kind == KB_AND || kind == KB_OR)
        return (kind == KB_AND ? circuit_and : circuit_or)(circuit, semantics_of(settings), a, b);
    Wire forwards = implication(circuit, settings, a, b);
    if (kind == KB_IMPLIES)
        return forwards;
    Wire backwards = implication(circuit, settings, b, a);
    Wire both = circuit_and(circuit, semantics_of(settings), forwards, backwards);
    return kind == KB_IFF ? both : circuit_not(circuit, both);
}

static Wire lower_leaf(Printer *p, Body *body, const KbFormula *formula) {
    size_t known = body->circuit.gates.count;
    Leaf leaf = {0};
    if (kb_is_quantifier(formula)) {
        leaf.inner = rule_function(p, formula);
        leaf.name = arena_format(&p->arena, "%s_%zu", formula->kind == KB_FORALL ? "every" : "some",
                                 (size_t)(leaf.inner - p->functions.items) + 1);
        leaf.wire = circuit_input(&body->circuit, "%s.truth", leaf.name);
    } else {
        leaf.name = spell_atom(p, formula);
        leaf.wire = circuit_input(&body->circuit, "%s->truth", leaf.name);
        if (formula->fixed)
            return leaf.wire;
    }
    if (leaf.wire >= known)
        VEC_PUSH(body->leaves, leaf);
    return leaf.wire;
}

Wire rule_lower(Printer *p, Body *body, const KbFormula *formula) {
    if (formula->kind == KB_TRUE || formula->kind == KB_FALSE)
        return formula->kind == KB_TRUE ? WIRE_ONE : WIRE_ZERO;
    if (formula->kind == KB_ATOM || kb_is_quantifier(formula))
        return lower_leaf(p, body, formula);
    if (formula->kind == KB_THRESHOLD || formula->kind == KB_ORDER ||
        formula->kind == KB_ARITHMETIC) {
        Text condition = {0};
        add_condition(p, &condition, formula);
        Wire wire = circuit_input(&body->circuit, "(float)(%s)", condition.bytes);
        text_free(&condition);
        return wire;
    }
    Wire left = rule_lower(p, body, formula->left);
    if (formula->kind == KB_NOT)
        return circuit_not(&body->circuit, left);
    Wire right = rule_lower(p, body, formula->right);
    return connect(&body->circuit, &p->plan->kb->settings, formula->kind, left, right);
}
