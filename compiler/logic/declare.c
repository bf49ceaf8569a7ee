#include "logic/declare.h"

#include "base/names.h"

#include <ctype.h>
#include <string.h>

typedef struct TemplateArguments {
    FormulaPool *pool;
    Formula a, b;
    uint32_t n;
} Arguments;

/* So that each definition below reads as its formula. */
#define NOT(p) formula_unary(t->pool, OP_NOT, p)
#define X(p) formula_unary(t->pool, OP_NEXT, p)
#define WX(p) formula_unary(t->pool, OP_WEAK_NEXT, p)
#define F(p) formula_unary(t->pool, OP_EVENTUALLY, p)
#define G(p) formula_unary(t->pool, OP_ALWAYS, p)
#define LAST formula_constant(t->pool, OP_LAST)
#define AND(p, q) formula_binary(t->pool, OP_AND, p, q)
#define OR(p, q) formula_binary(t->pool, OP_OR, p, q)
#define XOR(p, q) formula_binary(t->pool, OP_XOR, p, q)
#define IMPLIES(p, q) formula_binary(t->pool, OP_IMPLIES, p, q)
#define IFF(p, q) formula_binary(t->pool, OP_IFF, p, q)
#define UNTIL(p, q) formula_binary(t->pool, OP_UNTIL, p, q)
#define UNLESS(p, q) formula_binary(t->pool, OP_WEAK_UNTIL, p, q)

static Formula at_least(const Arguments *t, uint32_t times) {
    Formula formula = F(t->a);
    while (times-- > 1)
        formula = F(AND(t->a, X(formula)));
    return formula;
}

static Formula existence(const Arguments *t) {
    return at_least(t, t->n);
}

static Formula absence(const Arguments *t) {
    return NOT(at_least(t, t->n));
}

static Formula exactly(const Arguments *t) {
    Formula no_more = NOT(at_least(t, t->n + 1));
    return t->n == 0 ? no_more : AND(at_least(t, t->n), no_more);
}

static Formula init(const Arguments *t) {
    return t->a;
}

static Formula end(const Arguments *t) {
    return F(AND(t->a, LAST));
}

static Formula choice(const Arguments *t) {
    return OR(F(t->a), F(t->b));
}

static Formula exclusive_choice(const Arguments *t) {
    return XOR(F(t->a), F(t->b));
}

static Formula responded_existence(const Arguments *t) {
    return IMPLIES(F(t->a), F(t->b));
}

static Formula co_existence(const Arguments *t) {
    return IFF(F(t->a), F(t->b));
}

static Formula response(const Arguments *t) {
    return G(IMPLIES(t->a, F(t->b)));
}

static Formula precedence(const Arguments *t) {
    return UNLESS(NOT(t->b), t->a);
}

static Formula succession(const Arguments *t) {
    return AND(response(t), precedence(t));
}

static Formula alternate_response(const Arguments *t) {
    return G(IMPLIES(t->a, X(UNTIL(NOT(t->a), t->b))));
}

static Formula alternate_precedence(const Arguments *t) {
    return AND(precedence(t), G(IMPLIES(t->b, WX(precedence(t)))));
}

static Formula alternate_succession(const Arguments *t) {
    return AND(alternate_response(t), alternate_precedence(t));
}

static Formula chain_response(const Arguments *t) {
    return G(IMPLIES(t->a, X(t->b)));
}

/* Texts often leave out the first half, and so accept a trace that starts with b. */
static Formula chain_precedence(const Arguments *t) {
    return AND(NOT(t->b), G(IMPLIES(X(t->b), t->a)));
}

static Formula chain_succession(const Arguments *t) {
    return AND(chain_response(t), chain_precedence(t));
}

static Formula never_both(const Arguments *t) {
    return NOT(AND(F(t->a), F(t->b)));
}

static Formula never_after(const Arguments *t) {
    return G(IMPLIES(t->a, NOT(F(t->b))));
}

static Formula never_next(const Arguments *t) {
    return G(IMPLIES(t->a, NOT(X(t->b))));
}

#define NEEDS(by, where) .arity = 2, .activation = ACTIVATED_BY_##by, .scope = SCOPE_##where
#define FORBIDS(by, where) NEEDS(by, where), .forbids = true

const DeclareTemplate DECLARE_TEMPLATES[] = {
    {"Existence", existence, "a occurs at least n times", .arity = 1, .counted = true},
    {"Absence", absence, "a occurs fewer than n times", .arity = 1, .counted = true},
    {"Exactly", exactly, "a occurs exactly n times", .arity = 1, .counted = true},
    {"Init", init, "a comes first", .arity = 1},
    {"End", end, "a comes last", .arity = 1},
    {"Choice", choice, "a or b occurs", .arity = 2},
    {"Exclusive Choice", exclusive_choice, "a or b occurs, but not both", .arity = 2},
    {"Responded Existence", responded_existence, "if a occurs, so does b", NEEDS(A, TRACE)},
    {"Co-Existence", co_existence, "both occur, or neither", NEEDS(BOTH, TRACE)},
    {"Response", response, "a b follows every a", NEEDS(A, ONWARD)},
    {"Precedence", precedence, "an a precedes every b", NEEDS(B, ONWARD)},
    {"Succession", succession, "Response and Precedence", NEEDS(BOTH, ONWARD)},
    {"Alternate Response", alternate_response, "a b follows every a, before the next a",
     NEEDS(A, ALTERNATE)},
    {"Alternate Precedence", alternate_precedence, "an a precedes every b, since the last b",
     NEEDS(B, ALTERNATE)},
    {"Alternate Succession", alternate_succession, "Alternate Response and Precedence",
     NEEDS(BOTH, ALTERNATE)},
    {"Chain Response", chain_response, "a b comes right after every a", NEEDS(A, CHAIN)},
    {"Chain Precedence", chain_precedence, "an a comes right before every b", NEEDS(B, CHAIN)},
    {"Chain Succession", chain_succession, "Chain Response and Precedence", NEEDS(BOTH, CHAIN)},
    {"Not Responded Existence", never_both, "if a occurs, b does not", FORBIDS(A, TRACE)},
    {"Not Co-Existence", never_both, "a and b do not both occur", FORBIDS(BOTH, TRACE)},
    {"Not Response", never_after, "no b follows an a", FORBIDS(A, ONWARD)},
    {"Not Precedence", never_after, "no a precedes a b", FORBIDS(B, ONWARD)},
    {"Not Succession", never_after, "Not Response and Not Precedence", FORBIDS(BOTH, ONWARD)},
    {"Not Chain Response", never_next, "no b comes right after an a", FORBIDS(A, CHAIN)},
    {"Not Chain Precedence", never_next, "no a comes right before a b", FORBIDS(B, CHAIN)},
    {"Not Chain Succession", never_next, "Not Chain Response and Precedence", FORBIDS(BOTH, CHAIN)},
    {0},
};

enum { TEMPLATE_COUNT = COUNT_OF(DECLARE_TEMPLATES) - 1, LONGEST_SPELLING = 40 };

/* The names that MINERful and pm4py use. */
static const struct Alias {
    const char *name, *template;
    bool counted;
    uint32_t added; /* to the cardinality */
} ALIASES[] = {
    {"AtLeast", "Existence", true, 0},
    {"AtMost", "Absence", true, 1},
    {"Participation", "Existence", false, 0},
    {"AtLeastOne", "Existence", false, 0},
    {"AtMostOne", "Absence", false, 1},
    {"ExactlyOne", "Exactly", false, 0},
    {"AltResponse", "Alternate Response", false, 0},
    {"AltPrecedence", "Alternate Precedence", false, 0},
    {"AltSuccession", "Alternate Succession", false, 0},
    {"NonCoExistence", "Not Co-Existence", false, 0},
    {"NonSuccession", "Not Succession", false, 0},
    {"NonChainSuccession", "Not Chain Succession", false, 0},
};

#define SEPARATORS " \t-_"

static bool same_spelling(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, SEPARATORS);
        b += strspn(b, SEPARATORS);
        if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return !*a && !*b;
    }
}

static const DeclareTemplate *find_template(const char *name) {
    for (const DeclareTemplate *each = DECLARE_TEMPLATES; each->name; each++)
        if (same_spelling(name, each->name))
            return each;
    return NULL;
}

static const struct Alias *find_alias(const char *name) {
    for (size_t i = 0; i < COUNT_OF(ALIASES); i++)
        if (same_spelling(name, ALIASES[i].name))
            return &ALIASES[i];
    return NULL;
}

static bool fail_unknown(const char *stem, const char *digits, Error *error) {
    const char *names[TEMPLATE_COUNT + COUNT_OF(ALIASES)];
    for (size_t i = 0; i < COUNT_OF(names); i++)
        names[i] =
            i < TEMPLATE_COUNT ? DECLARE_TEMPLATES[i].name : ALIASES[i - TEMPLATE_COUNT].name;
    const char *close = suggest_name(stem, names, COUNT_OF(names));
    if (close)
        return fail(error, STATUS_INPUT, "unknown template '%s%s'; did you mean '%s%s'?", stem,
                    digits, close, digits);
    return fail(error, STATUS_INPUT, "unknown template '%s%s'; `ltlfc templates` lists them", stem,
                digits);
}

bool declare_lookup(const char *spelling, size_t length, DeclareKind *kind, Error *error) {
    char stem[LONGEST_SPELLING + 1] = "", digits[LONGEST_SPELLING + 1] = "";
    if (length > LONGEST_SPELLING)
        return fail(error, STATUS_INPUT, "unknown template; `ltlfc templates` lists them");
    size_t letters = length;
    while (letters > 0 && isdigit((unsigned char)spelling[letters - 1]))
        letters--;
    memcpy(stem, spelling, letters);
    memcpy(digits, spelling + letters, length - letters);

    const struct Alias *alias = find_alias(stem);
    const DeclareTemplate *template = find_template(alias ? alias->template : stem);
    if (!template)
        return fail_unknown(stem, digits, error);
    if (*digits && !(alias ? alias->counted : template->counted))
        return fail(error, STATUS_INPUT, "'%s' takes no number", stem);
    unsigned long number = *digits ? strtoul(digits, NULL, 10) : 1;
    if (number > MAX_CARDINALITY)
        return fail(error, STATUS_LIMIT, "a template counts to %d at most", MAX_CARDINALITY);
    *kind = (DeclareKind){template, (uint32_t)number + (alias ? alias->added : 0)};
    if (kind->cardinality == 0 && template->define != exactly)
        return fail(error, STATUS_INPUT, "'%s' counts from 1; Absence means never", stem);
    return true;
}

Formula declare_formula(FormulaPool *pool, DeclareKind kind, Formula a, Formula b) {
    return kind.template->define(&(Arguments){pool, a, b, kind.cardinality});
}

Formula declare_strict_formula(FormulaPool *pool, DeclareKind kind, Formula a, Formula b) {
    const Arguments *t = &(Arguments){pool, a, b, kind.cardinality};
    Formula (*define)(const Arguments *) = kind.template->define;
    if (define == response)
        return G(IMPLIES(a, X(F(b))));
    if (define == never_after)
        return G(IMPLIES(a, NOT(X(F(b)))));
    if (define == precedence)
        return UNLESS(NOT(b), AND(a, NOT(b)));
    if (define == alternate_precedence)
        return G(IMPLIES(
            b, formula_unary(pool, OP_YESTERDAY, formula_binary(pool, OP_SINCE, NOT(b), a))));
    return define(t);
}

bool declare_asks_for_one(DeclareKind kind) {
    return (kind.template->define == existence && kind.cardinality == 1) ||
           kind.template->define == choice;
}

Activations declare_activations(DeclareKind kind, Formula a, Formula b) {
    Activation by = kind.template->activation;
    if (by == ACTIVATED_BY_BOTH)
        return (Activations){2, {a, b}};
    return (Activations){by != ACTIVATED_NEVER, {by == ACTIVATED_BY_A ? a : b}};
}

void print_declare_kind(Text *out, DeclareKind kind) {
    text_add(out, kind.template->name);
    if (kind.cardinality != 1)
        text_format(out, "%u", kind.cardinality);
}
