/* Connectives, comparisons and quantifiers. A variable takes its domain from `in`, or else from its
 * first use. */
#include "syntax/ltn/scope.h"

#include <string.h>

static const KbFormula *read_formula(Scope *scope, const LtnNode *node);

static KbFormula *new_formula(Scope *scope, KbFormula formula) {
    KbFormula *kept = arena_allocate(&scope->kb->arena, 1, sizeof *kept);
    *kept = formula;
    return kept;
}

/* Either operand may be NULL. */
static const KbFormula *connect(Scope *scope, KbFormulaKind kind, const KbFormula *left,
                                const KbFormula *right) {
    return new_formula(scope, (KbFormula){kind, (left ? left->uses : 0) | (right ? right->uses : 0),
                                          (!left || left->fixed) && (!right || right->fixed),
                                          .left = left, .right = right});
}

static const KbFormula *read_connective(Scope *scope, const LtnNode *node) {
    const KbFormula *operands[2] = {NULL, NULL};
    for (int i = 0; i < 2 && node->parts[i]; i++) {
        operands[i] = read_formula(scope, node->parts[i]);
        if (!operands[i])
            return NULL;
    }
    return connect(scope, node->formula, operands[0], operands[1]);
}

static bool is_numeric(const Scope *scope, uint32_t domain) {
    return kb_domain(scope->kb, domain)->numbered || kb_domain(scope->kb, domain)->width == 1;
}

/* The domain of a term that is one of its constants, or KB_NONE. */
static uint32_t domain_of_place(const Scope *scope, const LtnNode *node) {
    uint32_t domain = scope_domain_of(scope, node), function = scope_function(scope, node);
    if (function != KB_NONE && (kb_function(scope->kb, function)->grounding != LTLFC_COLUMN ||
                                kb_domain(scope->kb, domain)->contents == LTLFC_VALUES))
        return KB_NONE;
    return domain;
}

/* Whether the node is meant as a constant of the domain, rather than as a number. */
static bool is_place_in(const Scope *scope, const LtnNode *node, uint32_t domain) {
    uint32_t own = domain_of_place(scope, node);
    if (own != KB_NONE)
        return own == domain || !is_numeric(scope, own) || !is_numeric(scope, domain);
    const KbDomain *among = &scope->kb->domains.items[domain];
    if (node->kind == LTN_NUMBER)
        return !is_numeric(scope, domain) ||
               (!among->about.late && names_find(&among->constants, node->text) != NAME_ABSENT);
    return node->kind == LTN_NAME && (scope_predicate(scope, node) == KB_NONE ||
                                      names_find(&among->constants, node->text) != NAME_ABSENT);
}

static const KbFormula *compare_numbers(Scope *scope, ExprOp op, const LtnNode *left,
                                        const LtnNode *right) {
    Expr a, b;
    if (!ltn_read_number(scope, left, &a) || !ltn_read_number(scope, right, &b))
        return NULL;
    Expr test = expr_binary(&scope->kb->exprs, op, a, b);
    return new_formula(scope,
                       (KbFormula){KB_ARITHMETIC, kb_arithmetic_uses(scope->kb, test),
                                   kb_arithmetic_is_fixed(scope->kb, test), .arithmetic = test});
}

static const KbFormula *compare(Scope *scope, ExprOp op, const LtnNode *left,
                                const LtnNode *right) {
    if (right->kind == LTN_NUMBER && scope_predicate(scope, left) != KB_NONE) {
        const KbFormula *atom = read_formula(scope, left);
        double threshold;
        if (!atom || !ltn_number(scope->reader, right, 0, 1, &threshold))
            return NULL;
        return new_formula(scope, (KbFormula){KB_THRESHOLD, atom->uses, atom->fixed, .left = atom,
                                              .comparison = op, .threshold = threshold});
    }
    uint32_t domain = domain_of_place(scope, left);
    domain = domain == KB_NONE ? domain_of_place(scope, right) : domain;
    if (domain == KB_NONE || !is_place_in(scope, left, domain) ||
        !is_place_in(scope, right, domain))
        return compare_numbers(scope, op, left, right);
    KbTerm *terms = arena_allocate(&scope->kb->arena, 2, sizeof *terms);
    if (!ltn_read_term(scope, left, domain, &terms[0]) ||
        !ltn_read_term(scope, right, domain, &terms[1]))
        return NULL;
    return new_formula(scope, (KbFormula){KB_ORDER, terms[0].uses | terms[1].uses,
                                          kb_row_is_fixed(&terms[0]) && kb_row_is_fixed(&terms[1]),
                                          .term_count = 2, .terms = terms, .comparison = op});
}

static const KbFormula *compare_with_range(Scope *scope, const LtnNode *term,
                                           const LtnNode *range) {
    if (strtod(range->parts[0]->text, NULL) > strtod(range->parts[1]->text, NULL)) {
        (void)ltn_fail(scope->reader, range, "a range runs upwards, like 3..5");
        return NULL;
    }
    const KbFormula *low = compare_numbers(scope, EXPR_AT_LEAST, term, range->parts[0]);
    const KbFormula *high =
        low ? compare_numbers(scope, EXPR_AT_MOST, term, range->parts[1]) : NULL;
    return high ? connect(scope, KB_AND, low, high) : NULL;
}

/* x in { 1, 3..5 } */
static const KbFormula *read_among(Scope *scope, const LtnNode *node) {
    if (ltn_length(node->parts[1]) > KB_MAX_NESTING) {
        (void)ltn_refuse(scope->reader, node, "a set may have %d numbers and ranges",
                         KB_MAX_NESTING);
        return NULL;
    }
    const KbFormula *any = NULL;
    for (const LtnNode *item = node->parts[1]; item; item = item->next) {
        const KbFormula *one = item->kind == LTN_RANGE
                                   ? compare_with_range(scope, node->parts[0], item)
                                   : compare(scope, EXPR_EQUAL, node->parts[0], item);
        if (!one || !scope_count(scope, item))
            return NULL;
        any = any ? connect(scope, KB_OR, any, one) : one;
    }
    return any;
}

/* A quantifier that is being read. */
typedef struct {
    KbFormula *formula;
    Conditions conditions;
} Open;

/* A variable that `follows` shares the loop of the one before it. */
static bool bind(Scope *scope, const LtnNode *binder, Open *open, bool follows) {
    const LtnNode *name = binder->parts[0], *domain = binder->parts[1];
    LtnReader *reader = scope->reader;
    if (scope_find(scope, name))
        return ltn_fail(reader, name, "'%s' is already bound here", name->text);
    if (scope->size == KB_MAX_VARIABLES)
        return ltn_refuse(reader, name, "the limit is %d variables at once", KB_MAX_VARIABLES);
    KbVariable *variable = &open->formula->variables[open->formula->variable_count++];
    *variable = follows ? (KbVariable){name->text, KB_NONE, variable[-1].leader, variable[-1].loop}
                        : (KbVariable){name->text, KB_NONE, variable, 1u << scope->size};
    scope->bindings[scope->size++] = (Binding){variable, name, &open->conditions};
    if (domain && !ltn_look_up(reader, domain, &reader->domains, "domain", &variable->domain))
        return false;
    return !domain || kb_domain(scope->kb, variable->domain)->contents != LTLFC_VALUES ||
           ltn_fail(reader, domain, "%s has no constants for a variable to range over",
                    domain->text);
}

static bool bind_diagonal(Scope *scope, const LtnNode *diagonal, Open *open) {
    if (strcmp(diagonal->parts[0]->text, "diag") != 0)
        return ltn_fail(scope->reader, diagonal->parts[0],
                        "expected a variable or diag(...); a ':' comes before the formula");
    for (const LtnNode *binder = diagonal->parts[1]; binder; binder = binder->next)
        if (!bind(scope, binder, open, binder != diagonal->parts[1]))
            return false;
    return true;
}

/* The only domain that has constants, or KB_NONE. */
static uint32_t sole_domain(const KnowledgeBase *kb) {
    uint32_t found = KB_NONE, count = 0;
    for (uint32_t d = 0; d < kb->domains.count; d++) {
        if (kb_domain(kb, d)->contents != LTLFC_VALUES) {
            found = d;
            count++;
        }
    }
    return count == 1 ? found : KB_NONE;
}

static bool bind_all(Scope *scope, const LtnNode *node, Open *open) {
    for (const LtnNode *binder = node->parts[2]; binder; binder = binder->next)
        if (!(binder->kind == LTN_DIAGONAL ? bind_diagonal(scope, binder, open)
                                           : bind(scope, binder, open, false)))
            return false;
    scope_infer(scope, node);
    for (uint32_t v = 0; v < open->formula->variable_count; v++)
        if (open->formula->variables[v].domain == KB_NONE)
            open->formula->variables[v].domain = sole_domain(scope->kb);
    return true;
}

static bool unbind(Scope *scope, const Binding *binding) {
    const KbVariable *variable = binding->variable;
    if (!scope_check_typed(scope, binding))
        return false;
    KbDomain *own = &scope->kb->domains.items[variable->domain];
    const KbDomain *leaders = &scope->kb->domains.items[variable->leader->domain];
    ltn_sample(own);
    if (own == leaders)
        return true;
    VEC_PUSH(scope->kb->diagonals, (ltlfc_pair){variable->leader->domain, variable->domain});
    return own->about.late || leaders->about.late || own->range == leaders->range ||
           ltn_fail(scope->reader, binding->name,
                    "a diagonal pairs off domains of one size, but %s has %u and %s has %u",
                    leaders->about.name, leaders->range, own->about.name, own->range);
}

static void add_conjuncts(Conditions *conditions, const KbFormula *guard) {
    if (guard->kind == KB_AND) {
        add_conjuncts(conditions, guard->left);
        add_conjuncts(conditions, guard->right);
    } else {
        VEC_PUSH(*conditions, guard);
    }
}

static bool read_inside(Scope *scope, const LtnNode *node, Open *open) {
    KbFormula *formula = open->formula;
    const KbFormula *guard = node->parts[1] ? read_formula(scope, node->parts[1]) : NULL;
    formula->left = guard || !node->parts[1] ? read_formula(scope, node->parts[0]) : NULL;
    if (!formula->left)
        return false;
    if (guard)
        add_conjuncts(&open->conditions, guard);
    formula->condition_count = (uint32_t)open->conditions.count;
    formula->conditions =
        arena_allocate(&scope->kb->arena, open->conditions.count + 1, sizeof(KbFormula *));
    for (size_t c = 0; c < open->conditions.count; c++)
        formula->conditions[c] = open->conditions.items[c];
    formula->uses = (formula->left->uses | (guard ? guard->uses : 0)) & ~kb_loops(formula);
    return true;
}

static const KbFormula *read_quantifier(Scope *scope, const LtnNode *node) {
    KnowledgeBase *kb = scope->kb;
    Open open = {.formula = new_formula(
                     scope, (KbFormula){
                                .kind = node->formula,
                                .aggregator = node->formula == KB_FORALL ? kb->settings.forall
                                                                         : kb->settings.exists,
                                .variables = arena_allocate(&kb->arena, KB_MAX_VARIABLES,
                                                            sizeof(KbVariable)),
                            })};
    size_t outer = scope->size;
    bool ok = (!node->parts[3] ||
               ltn_read_aggregator(scope->reader, node->parts[3], &open.formula->aggregator)) &&
              bind_all(scope, node, &open) && read_inside(scope, node, &open);
    for (size_t i = outer; ok && i < scope->size; i++)
        ok = unbind(scope, &scope->bindings[i]);
    scope->size = outer;
    free(open.conditions.items);
    open.formula->text = ok ? ltn_excerpt(&kb->arena, scope->reader->source, node->span) : NULL;
    return ok ? open.formula : NULL;
}

static const KbFormula *read_formula(Scope *scope, const LtnNode *node) {
    if (!scope_count(scope, node))
        return NULL;
    switch (node->kind) {
    case LTN_CONNECTIVE:
        return read_connective(scope, node);
    case LTN_QUANTIFIER:
        return read_quantifier(scope, node);
    case LTN_COMPARISON:
        return compare(scope, node->op, node->parts[0], node->parts[1]);
    case LTN_AMONG:
        return read_among(scope, node);
    default: {
        KbFormula atom;
        return ltn_read_atom(scope, node, &atom) ? new_formula(scope, atom) : NULL;
    }
    }
}

const KbFormula *ltn_read_formula(LtnReader *reader, const LtnNode *node) {
    if (node->height > KB_MAX_NESTING) {
        (void)ltn_refuse(reader, node, "this is nested more than %d deep", KB_MAX_NESTING);
        return NULL;
    }
    Scope scope = {.reader = reader, .kb = reader->kb};
    return read_formula(&scope, node);
}
