/* Formulas and terms: scopes, arities and domains. A variable takes its domain from `in`, or else
 * from its first use. */
#include "base/text.h"
#include "syntax/ltn/reader.h"

#include <string.h>

/* A comparison of terms, checked once all the variables have their domains. */
typedef struct {
    const LtnNode *node;
    KbTerm *terms;
} Comparison;

typedef struct {
    const LtnNode *name;
    KbVariable *variable;
} Binding;

typedef struct {
    LtnReader *reader;
    KnowledgeBase *kb;
    KbVariable *scope[KB_MAX_VARIABLES];
    size_t scope_size;
    VEC(Binding) bindings;
    VEC(Comparison) comparisons;
} Resolver;

static const KbFormula *read_formula(Resolver *r, const LtnNode *node);
static bool read_term(Resolver *r, const LtnNode *node, uint32_t domain, KbTerm *term);

static const char *domain_name(const Resolver *r, uint32_t domain) {
    return r->kb->domains.items[domain].name;
}

static KbVariable *find_variable(const Resolver *r, const LtnNode *name) {
    for (size_t i = 0; name->kind == LTN_NAME && i < r->scope_size; i++)
        if (strcmp(r->scope[i]->name, name->text) == 0)
            return r->scope[i];
    return NULL;
}

static bool wrong_domain(Resolver *r, const LtnNode *node, uint32_t found, uint32_t wanted) {
    return ltn_fail(r->reader, node, "wrong domain: this is in %s, where %s is needed",
                    domain_name(r, found), domain_name(r, wanted));
}

static bool read_constant(Resolver *r, const LtnNode *node, uint32_t domain, KbTerm *term) {
    const Names *constants = &r->kb->domains.items[domain].constants;
    *term =
        (KbTerm){.kind = KB_CONSTANT, .domain = domain, .index = names_find(constants, node->text)};
    if (term->index != NAME_ABSENT)
        return true;
    for (uint32_t other = 0; other < r->kb->domains.count; other++)
        if (names_find(&r->kb->domains.items[other].constants, node->text) != NAME_ABSENT)
            return wrong_domain(r, node, other, domain);
    const char *close = strlen(node->text) > 2
                            ? suggest_name(node->text, constants->list.items, constants->list.count)
                            : NULL;
    if (close || node->kind == LTN_NUMBER)
        return ltn_look_up(r->reader, node, constants, "constant", &term->index);
    return ltn_fail(r->reader, node,
                    "'%s' is a free variable or an unknown constant: bind it with forall or "
                    "exists, or add it to %s",
                    node->text, domain_name(r, domain));
}

static bool count_node(Resolver *r, const LtnNode *node) {
    if (++r->reader->node_count > KB_MAX_NODES)
        return ltn_refuse(r->reader, node,
                          "the rules may have %d atoms, terms and connectives in all",
                          KB_MAX_NODES);
    return true;
}

static KbTerm *read_arguments(Resolver *r, const LtnNode *call, const KbSymbol *symbol) {
    const LtnNode *argument = ltn_arguments(call);
    size_t count = ltn_length(argument);
    if (count != symbol->arity) {
        (void)ltn_fail(r->reader, call, "%s takes %u argument%s, but has %zu here", symbol->name,
                       symbol->arity, plural(symbol->arity), count);
        return NULL;
    }
    KbTerm *terms = arena_allocate(&r->kb->arena, count + 1, sizeof *terms);
    for (size_t i = 0; argument; i++, argument = argument->next) {
        if (symbol->grounding == LTLFC_GIVEN && argument->kind == LTN_CALL) {
            (void)ltn_fail(r->reader, argument,
                           "%s is given by its facts, so it takes only variables and constants",
                           symbol->name);
            return NULL;
        }
        if (!read_term(r, argument, symbol->domains[i], &terms[i]))
            return NULL;
    }
    return terms;
}

static bool read_application(Resolver *r, const LtnNode *node, uint32_t domain, KbTerm *term) {
    const LtnNode *name = ltn_head(node);
    *term = (KbTerm){.kind = KB_APPLICATION, .domain = domain};
    if (names_find(&r->reader->predicates, name->text) != NAME_ABSENT)
        return ltn_fail(r->reader, name, "%s is a predicate, where a term is needed", name->text);
    if (!count_node(r, node) ||
        !ltn_look_up(r->reader, name, &r->reader->functions, "function", &term->index))
        return false;
    const KbSymbol *function = &r->kb->functions.items[term->index];
    if (function->result != domain)
        return wrong_domain(r, node, function->result, domain);
    term->arguments = read_arguments(r, node, function);
    return term->arguments != NULL;
}

static bool read_term(Resolver *r, const LtnNode *node, uint32_t domain, KbTerm *term) {
    if (node->kind == LTN_CALL)
        return read_application(r, node, domain, term);
    KbVariable *variable = find_variable(r, node);
    if (!variable)
        return read_constant(r, node, domain, term);
    if (variable->domain == KB_NONE)
        variable->domain = domain;
    *term = (KbTerm){.kind = KB_VARIABLE, .domain = domain, .variable = variable};
    return variable->domain == domain || wrong_domain(r, node, variable->domain, domain);
}

static bool read_atom(Resolver *r, const LtnNode *node, KbFormula *atom) {
    const LtnNode *name = ltn_head(node);
    if (names_find(&r->reader->functions, name->text) != NAME_ABSENT)
        return ltn_fail(r->reader, name, "%s is a function, where a predicate is needed",
                        name->text);
    if (!ltn_look_up(r->reader, name, &r->reader->predicates, "predicate", &atom->predicate))
        return false;
    atom->kind = KB_ATOM;
    atom->number = r->kb->atom_count++;
    atom->terms = read_arguments(r, node, &r->kb->predicates.items[atom->predicate]);
    return atom->terms != NULL;
}

static bool is_atom(const Resolver *r, const LtnNode *node) {
    return node->kind == LTN_CALL ||
           (!find_variable(r, node) &&
            names_find(&r->reader->predicates, node->text) != NAME_ABSENT);
}

static bool read_comparison(Resolver *r, const LtnNode *node, KbFormula *formula) {
    const LtnNode *left = node->parts[0], *right = node->parts[1];
    formula->comparison = node->text;
    if (right->kind == LTN_NUMBER && is_atom(r, left)) {
        formula->kind = KB_THRESHOLD;
        formula->left = read_formula(r, left);
        return formula->left && ltn_number(r->reader, right, 0, 1, &formula->threshold);
    }
    if (left->kind == LTN_CALL || right->kind == LTN_CALL ||
        (!find_variable(r, left) && !find_variable(r, right)))
        return ltn_fail(r->reader, node,
                        "compare a variable with a variable or a constant, like x != y, or an "
                        "atom with a number, like P(x) > 0.8");
    formula->kind = KB_ORDER;
    formula->terms = arena_allocate(&r->kb->arena, 2, sizeof *formula->terms);
    for (int side = 0; side < 2; side++)
        formula->terms[side] =
            (KbTerm){.kind = KB_VARIABLE, .variable = find_variable(r, node->parts[side])};
    VEC_PUSH(r->comparisons, (Comparison){node, formula->terms});
    return true;
}

/* A variable that `follows` shares the loop of the one before it. */
static bool bind(Resolver *r, const LtnNode *binder, KbFormula *quantifier, bool follows) {
    const LtnNode *name = binder->parts[0], *domain = binder->parts[1];
    if (find_variable(r, name))
        return ltn_fail(r->reader, name, "'%s' is already bound here", name->text);
    if (r->scope_size == KB_MAX_VARIABLES)
        return ltn_refuse(r->reader, name, "the limit is %d variables at once", KB_MAX_VARIABLES);
    KbVariable *variable = &quantifier->variables[quantifier->variable_count++];
    *variable = (KbVariable){name->text, KB_NONE, follows ? variable[-1].leader : variable};
    r->scope[r->scope_size++] = variable;
    VEC_PUSH(r->bindings, (Binding){name, variable});
    return !domain ||
           ltn_look_up(r->reader, domain, &r->reader->domains, "domain", &variable->domain);
}

static bool bind_diagonal(Resolver *r, const LtnNode *diagonal, KbFormula *quantifier) {
    if (strcmp(diagonal->parts[0]->text, "diag") != 0)
        return ltn_fail(r->reader, diagonal->parts[0],
                        "expected a variable or diag(...); a ':' comes before the formula");
    for (const LtnNode *binder = diagonal->parts[1]; binder; binder = binder->next)
        if (!bind(r, binder, quantifier, binder != diagonal->parts[1]))
            return false;
    return true;
}

/* The operands of a connective, or the body and guard of a quantifier, in the order written. */
static bool read_parts(Resolver *r, const LtnNode *node, KbFormula *formula) {
    const KbFormula **parts[] = {&formula->left, &formula->right};
    for (int n = 0; n < 2; n++) {
        int i = node->kind == LTN_QUANTIFIER ? 1 - n : n;
        if (!node->parts[i])
            continue;
        *parts[i] = read_formula(r, node->parts[i]);
        if (!*parts[i])
            return false;
    }
    return true;
}

static bool read_quantifier(Resolver *r, const LtnNode *node, KbFormula *formula) {
    const KbSettings *settings = &r->kb->settings;
    formula->aggregator = formula->kind == KB_FORALL ? settings->forall : settings->exists;
    if (node->parts[3] && !ltn_read_aggregator(r->reader, node->parts[3], &formula->aggregator))
        return false;
    formula->variables = arena_allocate(&r->kb->arena, KB_MAX_VARIABLES, sizeof(KbVariable));
    for (const LtnNode *binder = node->parts[2]; binder; binder = binder->next)
        if (!(binder->kind == LTN_DIAGONAL ? bind_diagonal(r, binder, formula)
                                           : bind(r, binder, formula, false)))
            return false;
    if (!read_parts(r, node, formula))
        return false;
    formula->text = ltn_excerpt(&r->kb->arena, r->reader->source, node->span);
    r->scope_size -= formula->variable_count;
    return true;
}

static const KbFormula *read_formula(Resolver *r, const LtnNode *node) {
    KbFormula *formula = arena_allocate(&r->kb->arena, 1, sizeof *formula);
    formula->kind = node->formula;
    if (!count_node(r, node))
        return NULL;
    bool ok = node->kind == LTN_CONNECTIVE   ? read_parts(r, node, formula)
              : node->kind == LTN_QUANTIFIER ? read_quantifier(r, node, formula)
              : node->kind == LTN_COMPARISON ? read_comparison(r, node, formula)
                                             : read_atom(r, node, formula);
    return ok ? formula : NULL;
}

static bool check_binding(Resolver *r, Binding binding) {
    KbVariable *variable = binding.variable;
    if (variable->domain == KB_NONE && r->kb->domains.count == 1)
        variable->domain = 0;
    if (variable->domain == KB_NONE)
        return ltn_fail(r->reader, binding.name,
                        "no predicate shows the domain of '%s'; write %s in DOMAIN", variable->name,
                        variable->name);
    const KbDomain *own = &r->kb->domains.items[variable->domain];
    const KbDomain *leaders = &r->kb->domains.items[variable->leader->domain];
    if (own->range != leaders->range)
        return ltn_fail(r->reader, binding.name,
                        "a diagonal pairs off domains of one size, but %s has %u and %s has %u",
                        leaders->name, leaders->range, own->name, own->range);
    return true;
}

static bool check_comparison(Resolver *r, Comparison comparison) {
    KbTerm *terms = comparison.terms;
    uint32_t domain = (terms[0].variable ? terms[0] : terms[1]).variable->domain;
    for (int side = 0; side < 2; side++) {
        const LtnNode *node = comparison.node->parts[side];
        const KbVariable *variable = terms[side].variable;
        terms[side].domain = domain;
        if (variable && variable->domain != domain)
            return wrong_domain(r, node, variable->domain, domain);
        if (!variable && !read_constant(r, node, domain, &terms[side]))
            return false;
    }
    return true;
}

const KbFormula *ltn_read_formula(LtnReader *reader, const LtnNode *node) {
    if (node->height > KB_MAX_NESTING) {
        (void)ltn_refuse(reader, node, "this is nested more than %d deep", KB_MAX_NESTING);
        return NULL;
    }
    Resolver r = {.reader = reader, .kb = reader->kb};
    const KbFormula *formula = read_formula(&r, node);
    bool ok = formula != NULL;
    for (size_t i = 0; ok && i < r.bindings.count; i++)
        ok = check_binding(&r, r.bindings.items[i]);
    for (size_t i = 0; ok && i < r.comparisons.count; i++)
        ok = check_comparison(&r, r.comparisons.items[i]);
    free(r.bindings.items);
    free(r.comparisons.items);
    return ok ? formula : NULL;
}
