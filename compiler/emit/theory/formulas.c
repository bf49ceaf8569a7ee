#include "emit/theory/formulas.h"

#include "base/c_text.h"
#include "emit/circuit/connectives.h"

#include <string.h>

/* Our own names have capitals or an underscore, or are claimed first, or are t and a number. */
const char *rule_variable(Printer *p, const KbVariable *variable) {
    const char *name = variable->leader->name;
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

static const char *spell_index(Printer *p, const KbTerm *term) {
    if (term->kind == KB_VARIABLE)
        return rule_variable(p, term->variable);
    const Names *constants = &p->plan->kb->domains.items[term->domain].constants;
    return arena_format(&p->arena, "%u %s", term->index,
                        theory_comment(&p->arena, constants->list.items[term->index]));
}

/* F[x][y] */
static const char *spell_atom(Printer *p, const KbFormula *atom) {
    const AtomPlace *place = &p->plan->places[atom->number];
    const PlannedTable *table = &p->plan->atoms.list.items[place->table];
    const char *text = table->name;
    for (uint32_t axis = 0; axis < table->axis_count; axis++)
        text = arena_format(&p->arena, "%s[%s]", text, spell_index(p, &place->coordinates[axis]));
    return text;
}

const Function *rule_function(const Printer *p, const KbFormula *formula) {
    const Function *function = &p->functions.items[p->functions.count - 1];
    while (function->formula != formula)
        function--;
    return function;
}

static void add_operand(Printer *p, Text *out, bool negated, const KbFormula *formula) {
    text_add(out, negated ? "!(" : "(");
    rule_add_condition(p, out, formula);
    text_add(out, ")");
}

void rule_add_condition(Printer *p, Text *out, const KbFormula *f) {
    static const char *const SIGNS[] = {
        [KB_AND] = "&&", [KB_OR] = "||", [KB_XOR] = "!=", [KB_IMPLIES] = "||", [KB_IFF] = "=="};
    if (f->kind == KB_TRUE || f->kind == KB_FALSE) {
        text_add(out, f->kind == KB_TRUE ? "1" : "0");
    } else if (f->kind == KB_ATOM) {
        text_format(out, "truth->%s > 0.5f", spell_atom(p, f));
    } else if (f->kind == KB_THRESHOLD) {
        text_format(out, "truth->%s %s %s", spell_atom(p, f->left), f->comparison,
                    theory_float(&p->arena, f->threshold));
    } else if (f->kind == KB_ORDER) {
        text_format(out, "%s %s %s", spell_index(p, &f->terms[0]), f->comparison,
                    spell_index(p, &f->terms[1]));
    } else if (is_quantifier(f)) {
        const Function *inner = rule_function(p, f);
        text_format(out, "%s(truth%s).truth > 0.5f", inner->name, inner->arguments);
    } else {
        add_operand(p, out, f->kind == KB_NOT || f->kind == KB_IMPLIES, f->left);
        if (f->right) {
            text_format(out, " %s ", SIGNS[f->kind]);
            add_operand(p, out, false, f->right);
        }
    }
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
    if (is_quantifier(formula)) {
        leaf.inner = rule_function(p, formula);
        leaf.name = arena_format(&p->arena, "%s_%zu", formula->kind == KB_FORALL ? "every" : "some",
                                 (size_t)(leaf.inner - p->functions.items) + 1);
        leaf.wire = circuit_input(&body->circuit, "%s.truth", leaf.name);
    } else {
        leaf.name = spell_atom(p, formula);
        leaf.wire = circuit_input(&body->circuit, "truth->%s", leaf.name);
        if (p->plan->kb->predicates.items[formula->predicate].grounding == LTLFC_GIVEN)
            return leaf.wire;
    }
    if (leaf.wire >= known)
        VEC_PUSH(body->leaves, leaf);
    return leaf.wire;
}

Wire rule_lower(Printer *p, Body *body, const KbFormula *formula) {
    if (formula->kind == KB_TRUE || formula->kind == KB_FALSE)
        return formula->kind == KB_TRUE ? WIRE_ONE : WIRE_ZERO;
    if (formula->kind == KB_ATOM || is_quantifier(formula))
        return lower_leaf(p, body, formula);
    if (formula->kind == KB_THRESHOLD || formula->kind == KB_ORDER) {
        Text condition = {0};
        rule_add_condition(p, &condition, formula);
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
