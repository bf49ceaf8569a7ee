/* `+` and `*` are `or` and `and` between formulas, and arithmetic between terms, where they bind
 * far more tightly. Which they are is settled for a stretch at a time: a run of tokens that could
 * all be part of one comparison. A stretch that reads as atoms joined by connectives, such as
 * `x = 1 + x = 2`, is that. In any other they are arithmetic. */
#include "syntax/ltlf_parser.h"

typedef struct {
    Reader *reader;
    Token *tokens;
    bool *fits;        /* by token: whether it could be part of a term */
    bool *let_is_term; /* of those that have been passed */
} Signs;

/* The tokens first .. end - 1. */
typedef struct {
    size_t first, end;
} Stretch;

static char sign_of(const Signs *signs, size_t at) {
    const Token *token = &signs->tokens[at];
    char first = signs->reader->source->text[token->span.start];
    bool connects = token->kind == TOKEN_OR || token->kind == TOKEN_AND;
    return connects && (first == '+' || first == '*') ? first : '\0';
}

bool is_equality(int kind) {
    return kind == TOKEN_EQUALS || kind == TOKEN_DIFFERS;
}

static bool compares(int kind) {
    return is_equality(kind) || kind == TOKEN_ORDER || kind == TOKEN_IN;
}

/* An unknown name fits, so that it is reported as unknown. */
static bool name_fits(const Signs *signs, Word name) {
    const Reader *reader = signs->reader;
    uint32_t let = names_find(&reader->let_names, name.text);
    if (let != NAME_ABSENT)
        return signs->let_is_term[let];
    return is_number(reader, name) || !has_name(&reader->symbols.bare, name.text);
}

static bool token_fits(const Signs *signs, size_t at) {
    int kind = signs->tokens[at].kind;
    if (kind == TOKEN_NAME)
        return name_fits(signs, token_word(signs->reader, &signs->tokens[at]));
    return sign_of(signs, at) || kind == TOKEN_NUMBER || kind == TOKEN_DECIMAL ||
           kind == TOKEN_DURATION || kind == TOKEN_FUNCTION || kind == TOKEN_MINUS || kind == '/' ||
           kind == '%';
}

/* Round brackets fit if all that they enclose does. */
static void mark_fits(Signs *signs, Stretch body) {
    typedef struct {
        size_t at, misfits;
    } Opening;
    VEC(Opening) open = {0};
    size_t misfits = 0;
    for (size_t i = body.first; i < body.end; i++) {
        int kind = signs->tokens[i].kind;
        if (kind == '(' || kind == '[' || kind == '{' || kind == TOKEN_REPEAT) {
            misfits += kind != '(';
            VEC_PUSH(open, (Opening){i, misfits});
        } else if ((kind == ')' || kind == ']' || kind == '}') && open.count > 0) {
            Opening opening = open.items[--open.count];
            signs->fits[i] = signs->fits[opening.at] = kind == ')' && misfits == opening.misfits;
        } else {
            bool in_round = open.count && signs->tokens[open.items[open.count - 1].at].kind == '(';
            signs->fits[i] = kind == ',' ? in_round : token_fits(signs, i);
            misfits += !signs->fits[i];
        }
    }
    free(open.items);
}

static bool is_in_stretch(const Signs *signs, Stretch body, size_t at) {
    const Token *token = &signs->tokens[at];
    bool is_compared = compares(token[1].kind) || (at > body.first && compares(token[-1].kind));
    return signs->fits[at] || compares(token->kind) || (token->kind == TOKEN_NAME && is_compared);
}

/* How many tokens the atom that starts here has, or 0 if none does. */
static size_t atom_length(const Signs *signs, size_t at) {
    const Reader *reader = signs->reader;
    const Token *token = &signs->tokens[at];
    if (!token->is_operand)
        return 0;
    Word name = token_word(reader, token);
    if (!is_equality(token[1].kind))
        return is_truth_digit(name) || has_name(&reader->symbols.bare, name.text);
    uint32_t variable = names_find(&reader->symbols.variables, name.text);
    if (token->kind != TOKEN_NAME || variable == NAME_ABSENT || !token[2].is_operand)
        return 0;
    bool is_value = !variable_named(reader, name)->numbers ||
                    has_name(&reader->symbols.values[variable], token_word(reader, &token[2]).text);
    return is_value ? 3 : 0;
}

static bool reads_as_atoms(const Signs *signs, Stretch stretch) {
    for (size_t i = stretch.first, length; i < stretch.end; i += length) {
        int kind = signs->tokens[i].kind;
        length = sign_of(signs, i) || kind == '(' || kind == ')' ? 1 : atom_length(signs, i);
        if (length == 0)
            return false;
    }
    return true;
}

static void warn_of_connective(const Signs *signs, size_t at, const char *advice) {
    bool is_or = sign_of(signs, at) == '+';
    caution(signs->reader, signs->tokens[at].span,
            "this %c joins two formulas, so it is '%s'; write %c to say so%s", sign_of(signs, at),
            is_or ? "or" : "and", is_or ? '|' : '&', advice);
}

/* Of `2 * x = 4` where 2 is a value of x. */
static void warn_of_bare_number(const Signs *signs, Stretch stretch) {
    const Token *tokens = signs->tokens;
    for (size_t i = stretch.first + 1; i + 1 < stretch.end; i++) {
        bool before = tokens[i - 1].kind == TOKEN_NUMBER &&
                      (i - 1 == stretch.first || !is_equality(tokens[i - 2].kind));
        if (sign_of(signs, i) && (before || tokens[i + 1].kind == TOKEN_NUMBER)) {
            warn_of_connective(signs, i, ", or put brackets round the arithmetic");
            return;
        }
    }
}

static void settle_stretch(Signs *signs, Stretch whole, bool is_term) {
    Stretch inner = whole;
    inner.first += sign_of(signs, inner.first) != '\0';
    inner.end -= inner.end > inner.first && sign_of(signs, inner.end - 1);
    size_t comparisons = 0, orders = 0;
    for (size_t i = inner.first; i < inner.end; i++) {
        comparisons += compares(signs->tokens[i].kind);
        orders += signs->tokens[i].kind == TOKEN_ORDER;
    }
    if (!is_term && reads_as_atoms(signs, inner)) {
        if (comparisons)
            warn_of_bare_number(signs, inner);
        return;
    }
    bool joins_comparisons = comparisons > 1 && orders < comparisons;
    uint32_t depth = 0;
    for (size_t i = whole.first; i < whole.end; i++) {
        depth += signs->tokens[i].kind == '(';
        depth -= signs->tokens[i].kind == ')';
        if (!sign_of(signs, i))
            continue;
        if (i >= inner.first && i < inner.end && (depth > 0 || !joins_comparisons))
            signs->tokens[i].kind = (int16_t)sign_of(signs, i);
        else if (comparisons)
            warn_of_connective(signs, i, "");
    }
}

/* Returns whether the body is a `let` of a term. */
static bool settle_body(Signs *signs, Stretch body, bool is_let) {
    mark_fits(signs, body);
    bool is_term = is_let;
    for (size_t i = body.first; i < body.end; i++)
        is_term &= signs->fits[i];
    for (size_t first = body.first, end; first < body.end; first = end + 1) {
        for (end = first; end < body.end && is_in_stretch(signs, body, end);)
            end++;
        if (end > first)
            settle_stretch(signs, (Stretch){first, end}, is_term);
    }
    return is_term;
}

void settle_signs(Reader *reader) {
    Signs signs = {.reader = reader, .tokens = reader->tokens.items};
    bool has_signs = false;
    for (size_t i = 0; i < reader->tokens.count; i++)
        has_signs |= sign_of(&signs, i) != '\0';
    if (!has_signs)
        return;
    signs.fits = allocate(reader->tokens.count, sizeof(bool));
    signs.let_is_term = allocate(reader->let_names.list.count, sizeof(bool));
    Stretch stretch = {0};
    for (size_t i = 0, lets = 0; i < reader->bodies.count; i++) {
        Body body = reader->bodies.items[i];
        for (stretch.first = stretch.end; signs.tokens[stretch.first].span.start < body.span.start;)
            stretch.first++;
        for (stretch.end = stretch.first; signs.tokens[stretch.end].span.start < body.span.end;)
            stretch.end++;
        bool is_term = settle_body(&signs, stretch, body.is_let);
        if (body.is_let)
            signs.let_is_term[lets++] = is_term;
    }
    free(signs.fits);
    free(signs.let_is_term);
}
