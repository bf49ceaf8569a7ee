/* The list of tokens. Two names in a row were never a formula, so a word such as `double` or `let`
 * can be a keyword before a name and still be a name everywhere else. */
#include "syntax/ltlf_parser.h"

#include <string.h>

int kind_back(const Reader *reader, size_t back) {
    return back <= reader->tokens.count ? reader->tokens.items[reader->tokens.count - back].kind
                                        : TOKEN_END;
}

bool ends_operand(int kind) {
    return kind == TOKEN_NAME || kind == TOKEN_NUMBER || kind == TOKEN_DECIMAL ||
           kind == TOKEN_DURATION || kind == TOKEN_CONSTANT || kind == ')' || kind == ']' ||
           kind == '}' || kind == TOKEN_CLOSE || kind == TOKEN_REPEATED;
}

static bool may_end_statement(int kind) {
    return ends_operand(kind) || kind == ';' || kind == TOKEN_END;
}

Word token_word(const Reader *reader, const Token *token) {
    char first = reader->source->text[token->span.start];
    return (Word){reader->words.list.items[token->word], token->span,
                  first == '"' || first == '\''};
}

static bool is_word(const Reader *reader, const Token *token, const char *text) {
    return token->kind == TOKEN_NAME && !token_word(reader, token).quoted &&
           strcmp(token_word(reader, token).text, text) == 0;
}

/* Of a word that starts a statement, before a name. */
static void promote_opener(const Reader *reader, Token *word) {
    for (SignalKind kind = SIGNAL_DOUBLE; kind <= SIGNAL_TIME; kind++) {
        if (is_word(reader, word, signal_kind_name(kind))) {
            word->kind = kind == SIGNAL_TIME ? TOKEN_TIME : TOKEN_SIGNAL;
            word->detail = (uint8_t)kind;
        }
    }
    if (is_word(reader, word, "let"))
        word->kind = TOKEN_LET;
    else if (is_word(reader, word, "like") && kind_back(reader, 2) == '}')
        word->kind = TOKEN_LIKE;
    else if (is_word(reader, word, "in") && kind_back(reader, 3) == TOKEN_TIME)
        word->kind = TOKEN_IN;
}

/* Whether the latest token is a name that a declaration lists. */
static bool is_being_declared(const Reader *reader) {
    int before = kind_back(reader, 2);
    return before == TOKEN_BOOL || before == TOKEN_ONEOF || before == TOKEN_SIGNAL ||
           before == TOKEN_LIKE ||
           (before == ',' && reader->open_brackets == 0 && reader->open_squares == 0 &&
            !reader->in_braces);
}

/* Decides whether the latest token, a name, is a keyword, now that the next one is known. */
static void promote(Reader *reader, int next) {
    Token *word = &reader->tokens.items[reader->tokens.count - 1];
    bool next_is_word =
        next == TOKEN_NAME || next == TOKEN_PREFIX || next == TOKEN_RUN || next == TOKEN_CONSTANT;
    ExprOp function;
    if (token_word(reader, word).quoted || is_being_declared(reader))
        return;
    if (next == '(' && expr_function_named(token_word(reader, word).text, &function))
        *word = (Token){word->span, .kind = TOKEN_FUNCTION, .detail = (uint8_t)function};
    else if (next == '(' && is_word(reader, word, "isnan"))
        word->kind = TOKEN_ISNAN;
    else if (next == '{' && is_word(reader, word, "in"))
        word->kind = TOKEN_IN;
    else if (next == '{' && is_word(reader, word, "matches"))
        word->kind = TOKEN_MATCHES;
    else if (next_is_word && !reader->in_braces && may_end_statement(kind_back(reader, 2)))
        promote_opener(reader, word);
}

/* Braces enclose a pattern or a part of one, or else values. */
static int open_braces(Reader *reader) {
    int before = kind_back(reader, 1);
    reader->in_braces = before != TOKEN_MATCHES && (before == TOKEN_IN || !reader->open_patterns);
    reader->open_patterns += !reader->in_braces;
    return reader->in_braces ? '{' : TOKEN_OPEN;
}

static int close_braces(Reader *reader) {
    bool ends_pattern = !reader->in_braces && reader->open_patterns > 0;
    reader->in_braces = false;
    reader->open_patterns -= ends_pattern;
    return ends_pattern ? TOKEN_CLOSE : '}';
}

static void count_brackets(Reader *reader, int kind) {
    reader->open_brackets += kind == '(';
    reader->open_brackets -= kind == ')' && reader->open_brackets > 0;
}

void add_token(Reader *reader, Token token) {
    if (kind_back(reader, 1) == TOKEN_NAME)
        promote(reader, token.kind);
    if (token.kind == '{' || token.kind == '}')
        token.kind = (int16_t)(token.kind == '{' ? open_braces : close_braces)(reader);
    if ((token.kind == TOKEN_REPEAT || token.kind == TOKEN_REPEATED) &&
        !ends_operand(kind_back(reader, 1))) /* [*] is true[*] */
        VEC_PUSH(reader->tokens, (Token){token.span, .kind = TOKEN_CONSTANT, .detail = OP_TRUE});
    count_brackets(reader, token.kind);
    reader->open_squares += token.kind == '[' || token.kind == TOKEN_REPEAT;
    reader->open_squares -= token.kind == ']' && reader->open_squares > 0;
    if (reader->open_brackets > MAX_NESTING) {
        reject_nesting(reader, token.span);
        token.kind = TOKEN_LTLF_error;
    }
    VEC_PUSH(reader->tokens, token);
}

static bool starts_declaration(int kind) {
    return kind == TOKEN_BOOL || kind == TOKEN_ONEOF || kind == TOKEN_SIGNAL || kind == TOKEN_TIME;
}

/* In `bool given  given bool p`, the second `given` is the spec's formula. */
void settle_given(Reader *reader) {
    if (!has_name(&reader->words, "given"))
        return;
    Token *tokens = reader->tokens.items;
    bool is_name = false, has_rules = false;
    for (size_t i = 1; i < reader->tokens.count; i++) {
        int before = tokens[i - 1].kind;
        has_rules |= before == TOKEN_RULE;
        is_name |= tokens[i].kind == TOKEN_NAME &&
                   strcmp(token_word(reader, &tokens[i]).text, "given") == 0 &&
                   (before == TOKEN_BOOL || before == ',' || before == '{');
    }
    for (size_t i = 0; i + 1 < reader->tokens.count; i++) {
        int before = i ? tokens[i - 1].kind : TOKEN_END;
        bool may_be_operand = is_name && (!has_rules || before == ']');
        if (is_word(reader, &tokens[i], "given") && starts_declaration(tokens[i + 1].kind) &&
            may_end_statement(before) && !may_be_operand)
            tokens[i].kind = TOKEN_GIVEN;
    }
}

int ltlf_next_token(LTLF_STYPE *value, Span *span, Reader *reader) {
    Token *token = &reader->tokens.items[reader->next_token];
    reader->next_token += reader->next_token + 1 < reader->tokens.count;
    reader->previous = reader->token;
    reader->previous_kind = reader->kind;
    *span = reader->token = token->span;
    reader->kind = token->kind;
    count_brackets(reader, token->kind);
    if (token->kind >= TOKEN_NAME && token->kind <= TOKEN_DURATION)
        value->token = token;
    else if (token->kind == TOKEN_ORDER || token->kind == TOKEN_FUNCTION)
        value->arithmetic = (ExprOp)token->detail;
    else if (token->kind == TOKEN_SIGNAL)
        value->kind = (SignalKind)token->detail;
    else
        value->op = (Operator)token->detail;
    return token->kind;
}
