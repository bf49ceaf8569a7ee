/* Atoms, terms and arithmetic, each of which can hold the others. */
#include "logic/slope.h"
#include "syntax/ltn/scope.h"

#include <errno.h>
#include <string.h>

/* Integer names are at most 2 to this power, so that a double holds them. */
enum { NUMBERED_BITS = 40 };

static KbTerm *new_terms(Scope *scope, size_t count) {
    return arena_allocate(&scope->kb->arena, count + 1, sizeof(KbTerm));
}

/* `symbol` is a copy, since reading an argument may add a function. */
static bool read_arguments(Scope *scope, const LtnNode *call, ltlfc_symbol symbol, uint32_t count,
                           KbTerm *terms) {
    const LtnNode *argument = ltn_arguments(call);
    size_t written = ltn_length(argument);
    if (written != count)
        return ltn_fail(scope->reader, call, "%s takes %u argument%s, but has %zu here",
                        symbol.name, count, plural(count), written);
    for (uint32_t i = 0; argument; i++, argument = argument->next) {
        if (!ltn_read_term(scope, argument, symbol.domains[i], &terms[i]))
            return false;
        if (terms[i].kind == KB_ARGMAX)
            return ltn_fail(scope->reader, argument,
                            "an argmax can be compared, but cannot be an argument");
        bool is_class = symbol.head != LTLFC_SIGMOID && i + 1 == symbol.arity;
        bool by_name =
            is_class || symbol.grounding == LTLFC_GIVEN || symbol.grounding == LTLFC_COLUMN;
        if (by_name && !kb_row_is_fixed(&terms[i]))
            return ltn_fail(
                scope->reader, argument,
                "%s goes by this argument's name, so it takes only variables and constants, "
                "or columns and arithmetic of those",
                symbol.name);
    }
    return true;
}

bool ltn_read_atom(Scope *scope, const LtnNode *node, KbFormula *atom) {
    if (node->kind != LTN_NAME && node->kind != LTN_CALL)
        return ltn_fail(scope->reader, node,
                        "this is a number, where a formula is needed; compare it with another");
    const LtnNode *name = ltn_head(node);
    if (names_find(&scope->reader->functions, name->text) != NAME_ABSENT)
        return ltn_fail(scope->reader, name, "%s is a function, where a predicate is needed",
                        name->text);
    *atom = (KbFormula){.kind = KB_ATOM};
    if (!ltn_look_up(scope->reader, name, &scope->reader->predicates, "predicate",
                     &atom->predicate))
        return false;
    const ltlfc_symbol *predicate = kb_predicate(scope->kb, atom->predicate);
    KbTerm *terms = new_terms(scope, predicate->arity);
    if (!read_arguments(scope, node, *predicate, predicate->arity, terms))
        return false;
    atom->terms = terms;
    atom->term_count = predicate->arity;
    atom->fixed = !ltn_is_learned(predicate);
    for (uint32_t i = 0; i < predicate->arity; i++) {
        atom->uses |= terms[i].uses;
        atom->fixed &=
            predicate->grounding == LTLFC_GIVEN || kb_vector_is_fixed(scope->kb, &terms[i]);
    }
    return true;
}

static bool apply(Scope *scope, const LtnNode *node, uint32_t index, KbTerm *term) {
    const ltlfc_symbol function = *kb_function(scope->kb, index);
    KbTerm *arguments = new_terms(scope, function.arity);
    if (!scope_count(scope, node) ||
        !read_arguments(scope, node, function, function.arity, arguments))
        return false;
    *term = (KbTerm){function.grounding == LTLFC_COLUMN ? KB_CELL : KB_APPLICATION, function.result,
                     index, .argument_count = function.arity, .arguments = arguments};
    scope_finish_term(scope, term);
    return term->uses || term->kind != KB_CELL ||
           ltn_fail(
               scope->reader, node,
               "a cell may be empty, so a column needs a variable: write forall x where x = ...");
}

static bool read_argmax(Scope *scope, const LtnNode *node, KbTerm *term) {
    const LtnNode *call = ltn_arguments(node);
    uint32_t domain = scope_domain_of(scope, node);
    if (domain == KB_NONE || call->next)
        return ltn_fail(
            scope->reader, node,
            "argmax takes a predicate with a softmax or sigmoids, less its last argument, like argmax(P(x))");
    uint32_t index = scope_predicate(scope, call);
    const ltlfc_symbol *predicate = kb_predicate(scope->kb, index);
    KbTerm *arguments = new_terms(scope, predicate->arity);
    if (!scope_count(scope, node) ||
        !read_arguments(scope, call, *predicate, predicate->arity - 1, arguments))
        return false;
    *term = (KbTerm){KB_ARGMAX, domain, index, .argument_count = predicate->arity - 1,
                     .arguments = arguments};
    scope_finish_term(scope, term);
    return true;
}

/* A constant is of the first domain that has it. */
static uint32_t any_domain_of(const Scope *scope, const LtnNode *node) {
    uint32_t domain = scope_domain_of(scope, node);
    for (uint32_t d = 0; domain == KB_NONE && node->text && d < scope->kb->domains.count; d++)
        if (!scope_find(scope, node) &&
            names_find(&scope->kb->domains.items[d].constants, node->text) != NAME_ABSENT)
            domain = d;
    return domain;
}

/* `distance` is a function of its own for each pair of domains. */
static bool read_distance(Scope *scope, const LtnNode *node, KbTerm *term) {
    const LtnNode *left = ltn_arguments(node);
    if (ltn_length(left) != 2)
        return ltn_fail(scope->reader, node, "distance takes two terms");
    uint32_t a = scope_domain_of(scope, left), b = scope_domain_of(scope, left->next);
    a = a != KB_NONE ? a : b != KB_NONE ? b : any_domain_of(scope, left);
    if (a == KB_NONE)
        return ltn_fail(
            scope->reader, node,
            "nothing shows the domain of these terms; bind a variable with x in DOMAIN");
    KbSymbol distance = {.about = {"distance", .grounding = LTLFC_DISTANCE, .arity = 2,
                                   .domains = {a, b == KB_NONE ? a : b},
                                   .result = ltn_number_domain(scope->reader)}};
    uint32_t index = 0;
    while (index < scope->kb->functions.count &&
           (kb_function(scope->kb, index)->grounding != LTLFC_DISTANCE ||
            memcmp(kb_function(scope->kb, index)->domains, distance.about.domains,
                   sizeof distance.about.domains) != 0))
        index++;
    if (index == scope->kb->functions.count) {
        if (!ltn_check_arguments(scope->reader, node, &distance.about))
            return false;
        VEC_PUSH(scope->kb->functions, distance);
    }
    return apply(scope, node, index, term);
}

static Expr as_input(Scope *scope, KbInput input, NumberType type) {
    Text key = {0};
    text_format(&key, "%u", input.term ? input.term->identity : input.atom->predicate);
    for (uint32_t i = 0; input.atom && i < input.atom->term_count; i++)
        text_format(&key, " %u", input.atom->terms[i].identity);
    text_add(&key, input.term ? "" : " atom");
    uint32_t index = names_intern(&scope->reader->inputs, key.bytes);
    text_free(&key);
    if (index == scope->kb->inputs.count)
        VEC_PUSH(scope->kb->inputs, input);
    return expr_input(&scope->kb->exprs, EXPR_SIGNAL, index, type,
                      type == TYPE_INTEGER ? NUMBERED_BITS : 0);
}

static bool read_term_as_number(Scope *scope, const LtnNode *node, Expr *number) {
    KbTerm *term = new_terms(scope, 1);
    bool is_word = node->kind == LTN_NAME && !scope_find(scope, node);
    if (is_word)
        return ltn_fail(scope->reader, node,
                        "'%s' is not a number, a bound variable or a predicate; a constant can be "
                        "compared only with a variable, a column or an argmax",
                        node->text);
    if (!(scope_calls(scope, node, "distance")
              ? read_distance(scope, node, term)
              : ltn_read_term(scope, node, scope_domain_of(scope, node), term)))
        return false;
    const KbDomain *domain = &scope->kb->domains.items[term->domain];
    bool by_name = domain->about.numbered;
    if (by_name ? term->kind == KB_APPLICATION : domain->about.width != 1)
        return ltn_fail(
            scope->reader, node,
            "this term of %s is no number: that takes a constant of a domain whose names are "
            "all numbers, or a vector of width 1",
            domain->about.name);
    *number = as_input(scope, (KbInput){.term = term},
                       by_name && domain->whole ? TYPE_INTEGER : TYPE_REAL);
    return true;
}

static bool read_literal(Scope *scope, const LtnNode *node, Expr *number) {
    char *end;
    errno = 0;
    long long integer = strtoll(node->text, &end, 10);
    double real = strtod(node->text, NULL);
    if (*end ? !isfinite(real) : errno != 0 || integer == NO_INTEGER)
        return ltn_fail(scope->reader, node, "this number is too large");
    *number = *end ? expr_real(&scope->kb->exprs, real) : expr_integer(&scope->kb->exprs, integer);
    return true;
}

static bool check_size(Scope *scope, const LtnNode *node, Expr expr) {
    ExprNode made = expr_node(&scope->kb->exprs, expr);
    return (made.depth <= MAX_EXPR_DEPTH && made.size <= MAX_EXPR_SIZE) ||
           ltn_refuse(scope->reader, node,
                      "arithmetic, with its slopes, may be %d deep and have %d parts",
                      MAX_EXPR_DEPTH, MAX_EXPR_SIZE);
}

static bool calls_arithmetic(const Scope *scope, const LtnNode *node, ExprOp *op) {
    return node->kind == LTN_CALL && expr_function_named(ltn_head(node)->text, op) &&
           scope_calls(scope, node, ltn_head(node)->text);
}

/* `second` is NULL for an operation with one operand. */
static bool operate(Scope *scope, const LtnNode *node, ExprOp op, const LtnNode *first,
                    const LtnNode *second, Expr *number) {
    Expr left, right = 0;
    if (!scope_count(scope, node) || !ltn_read_number(scope, first, &left) ||
        (second && !ltn_read_number(scope, second, &right)))
        return false;
    ExprPool *pool = &scope->kb->exprs;
    *number = second ? expr_binary(pool, op, left, right) : expr_unary(pool, op, left);
    return check_size(scope, node, *number);
}

bool ltn_read_number(Scope *scope, const LtnNode *node, Expr *number) {
    ExprOp op;
    if (node->kind == LTN_NUMBER)
        return read_literal(scope, node, number);
    if (node->kind == LTN_OPERATION)
        return operate(scope, node, node->op, node->parts[0], node->parts[1], number);
    if (calls_arithmetic(scope, node, &op)) {
        const LtnNode *operands = ltn_arguments(node);
        if (op == EXPR_PREV)
            return ltn_fail(scope->reader, node,
                            "prev is for temporal specs: a theory has no steps");
        if (ltn_length(operands) != (size_t)expr_arity(op))
            return ltn_fail(scope->reader, node, "%s takes %s", expr_spelling(op),
                            expr_arity(op) == 1 ? "one number" : "two numbers");
        return operate(scope, node, op, operands, operands->next, number);
    }
    if (scope_predicate(scope, node) == KB_NONE)
        return read_term_as_number(scope, node, number);
    KbFormula *atom = arena_allocate(&scope->kb->arena, 1, sizeof *atom);
    if (!scope_count(scope, node) || !ltn_read_atom(scope, node, atom))
        return false;
    *number = as_input(scope, (KbInput){.atom = atom}, TYPE_REAL);
    return true;
}

/* Makes each distinct input under `expr` an argument of the function. */
static bool gather_inputs(Scope *scope, const LtnNode *node, Expr expr, KbSymbol *function,
                          KbTerm *arguments) {
    ExprNode part = expr_node(&scope->kb->exprs, expr);
    if (part.op != EXPR_SIGNAL)
        return (expr_arity(part.op) < 1 ||
                gather_inputs(scope, node, part.left, function, arguments)) &&
               (expr_arity(part.op) < 2 ||
                gather_inputs(scope, node, part.right, function, arguments));
    uint32_t i = 0;
    while (i < function->about.arity && function->inputs[i] != part.index)
        i++;
    const KbTerm *term = scope->kb->inputs.items[part.index].term;
    if (!term || term->kind == KB_ARGMAX)
        return ltn_fail(scope->reader, node,
                        "an atom or an argmax can be compared, but cannot be part of an argument");
    if (i == KB_MAX_ARITY)
        return ltn_refuse(scope->reader, node, "arithmetic in an argument may read %d terms",
                          KB_MAX_ARITY);
    function->about.arity += i == function->about.arity;
    function->about.domains[i] = term->domain;
    function->inputs[i] = part.index;
    arguments[i] = *term;
    return true;
}

/* Arithmetic that gives a vector of width 1 is a function, through which gradients flow. */
static bool read_computed(Scope *scope, const LtnNode *node, uint32_t domain, KbTerm *term) {
    KbSymbol function = {.about = {"arithmetic", .grounding = LTLFC_ARITHMETIC, .result = domain}};
    KbTerm *arguments = new_terms(scope, KB_MAX_ARITY);
    if (!ltn_read_number(scope, node, &function.arithmetic) ||
        !gather_inputs(scope, node, function.arithmetic, &function, arguments))
        return false;
    function.arithmetic = expr_unary(&scope->kb->exprs, EXPR_TO_REAL, function.arithmetic);
    for (uint32_t i = 0; i < function.about.arity; i++) {
        function.slopes[i] = expr_slope(&scope->kb->exprs, function.arithmetic, function.inputs[i]);
        if (!check_size(scope, node, function.slopes[i]))
            return false;
    }
    *term = (KbTerm){KB_APPLICATION, domain, (uint32_t)scope->kb->functions.count,
                     .argument_count = function.about.arity, .arguments = arguments};
    VEC_PUSH(scope->kb->functions, function);
    scope_finish_term(scope, term);
    return true;
}

static bool read_numbered(Scope *scope, const LtnNode *node, uint32_t domain, KbTerm *term) {
    *term = (KbTerm){KB_NUMBERED, domain, .arguments = NULL};
    if (!ltn_read_number(scope, node, &term->index))
        return false;
    if (!kb_arithmetic_is_fixed(scope->kb, term->index))
        return ltn_fail(scope->reader, node,
                        "what is learned cannot choose a constant of %s; compare it in a guard",
                        kb_domain(scope->kb, domain)->name);
    scope_finish_term(scope, term);
    return term->uses ||
           ltn_fail(scope->reader, node, "this reads no variable; write the constant itself");
}

/* Whether a node that does not show this domain is a number, which might stand for a term of it. */
static bool is_arithmetic(const Scope *scope, const LtnNode *node, uint32_t own, uint32_t wanted) {
    ExprOp op;
    if (own != KB_NONE)
        return kb_domain(scope->kb, own)->contents == LTLFC_VALUES ||
               kb_domain(scope->kb, wanted)->contents == LTLFC_VALUES;
    return node->kind == LTN_OPERATION || calls_arithmetic(scope, node, &op) ||
           scope_calls(scope, node, "distance") ||
           (node->kind == LTN_NUMBER && kb_domain(scope->kb, wanted)->contents == LTLFC_VALUES);
}

static bool refuse_call(Scope *scope, const LtnNode *node) {
    const LtnNode *name = ltn_head(node);
    if (scope_predicate(scope, node) != KB_NONE)
        return ltn_fail(scope->reader, name, "%s is a predicate, where a term is needed",
                        name->text);
    return ltn_look_up(scope->reader, name, &scope->reader->functions, "function", &(uint32_t){0});
}

bool ltn_read_term(Scope *scope, const LtnNode *node, uint32_t domain, KbTerm *term) {
    const Binding *binding = scope_find(scope, node);
    uint32_t own = scope_domain_of(scope, node), function = scope_function(scope, node);
    if (binding && !scope_check_typed(scope, binding))
        return false;
    if (own != domain && is_arithmetic(scope, node, own, domain)) {
        const ltlfc_domain *wanted = kb_domain(scope->kb, domain);
        if (wanted->numbered)
            return read_numbered(scope, node, domain, term);
        if (wanted->width == 1)
            return read_computed(scope, node, domain, term);
        if (own == KB_NONE)
            return ltn_fail(scope->reader, node, "this is a number, where a term of %s is needed",
                            wanted->name);
    }
    if (own != domain && own != KB_NONE)
        return scope_wrong_domain(scope, node, own, domain);
    if (scope_calls(scope, node, "argmax"))
        return read_argmax(scope, node, term);
    if (node->kind == LTN_CALL)
        return function == KB_NONE ? refuse_call(scope, node) : apply(scope, node, function, term);
    if (!binding)
        return scope_read_constant(scope, node, domain, term);
    *term = (KbTerm){KB_VARIABLE, domain, .variable = binding->variable};
    scope_finish_term(scope, term);
    return true;
}
