/* Syntax errors, in the words of someone writing a formula rather than of the grammar. */
#include "syntax/ltlf_parser.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_QUOTATION = 60 };

void reject_nesting(Reader *reader, Span span) {
    (void)reject_past_limit(reader, span, "the formula is nested past the limit of %d levels",
                            MAX_NESTING);
}

static const char *spelling(Reader *reader, Span span) {
    return arena_format(&reader->arena, "%.*s", SPAN_TEXT(reader, span));
}

static const char *quotation(Reader *reader, Span span) {
    if (span.start == span.end)
        return "the end";
    if (span.end - span.start > LONGEST_QUOTATION)
        return "this";
    return arena_format(&reader->arena, "'%s'", spelling(reader, span));
}

static bool is_infix(int kind) {
    return kind == TOKEN_INFIX || kind == TOKEN_AND || kind == TOKEN_XOR || kind == TOKEN_OR ||
           kind == TOKEN_IMPLIES || kind == TOKEN_IFF;
}

static bool is_prefix(int kind) {
    return kind == TOKEN_NOT || kind == TOKEN_PREFIX || kind == TOKEN_RUN;
}

static bool starts_operand(int kind) {
    return is_prefix(kind) || kind == TOKEN_NAME || kind == TOKEN_NUMBER || kind == '(' ||
           kind == TOKEN_CONSTANT || kind == TOKEN_TEMPLATE;
}

static bool advise_quotes(Reader *reader, Span span, int kind, Text *message) {
    const char *word = spelling(reader, span);
    if (!isalpha((unsigned char)*word) || kind == TOKEN_NAME || kind == TOKEN_TEMPLATE)
        return false;
    text_format(message, "; to use %s as a name, write \"%s\"", word, word);
    return true;
}

static bool advise_symbol(Reader *reader, Span span, Text *message) {
    static const char *const SYMBOLS[][2] = {
        {"not", "!"},  {"and", "&"},    {"or", "|"},         {"implies", "->"}, {"iff", "<->"},
        {"next", "X"}, {"always", "G"}, {"eventually", "F"}, {"until", "U"}};
    const char *word = spelling(reader, span);
    for (size_t i = 0; i < COUNT_OF(SYMBOLS); i++) {
        if (strcasecmp(word, SYMBOLS[i][0]) == 0) {
            text_format(message, "; '%s' is written %s", word, SYMBOLS[i][1]);
            return true;
        }
    }
    return false;
}

static void describe_missing_operand(Reader *reader, Text *message) {
    const char *found = quotation(reader, reader->token);
    if (is_prefix(reader->previous_kind) || is_infix(reader->previous_kind)) {
        text_format(message, "missing operand: expected a formula after %s, found %s",
                    quotation(reader, reader->previous), found);
        if (!advise_quotes(reader, reader->token, reader->kind, message))
            advise_quotes(reader, reader->previous, reader->previous_kind, message);
        return;
    }
    text_format(message, "missing operand: expected a formula before %s", found);
    advise_quotes(reader, reader->token, reader->kind, message);
}

static void describe_missing_operator(Reader *reader, Text *message) {
    const char *previous = spelling(reader, reader->previous);
    text_format(message, "expected an operator before %s", quotation(reader, reader->token));
    if (advise_symbol(reader, reader->token, message) ||
        advise_symbol(reader, reader->previous, message))
        return;
    if (!previous[strspn(previous, "XFGYOHW")])
        text_format(message, "; %s is a name here, so put spaces between past operators", previous);
    else if (strcspn(reader->source->text + reader->previous.end, "\r\n") <
             reader->token.start - reader->previous.end)
        text_add(message, "; to give several formulas, start each with 'rule'");
    else if (reader->kind == TOKEN_NAME && reader->previous_kind == TOKEN_NAME)
        text_add(message, "; a name with spaces needs quotes");
    else if (reader->kind == '(' && reader->previous_kind == TOKEN_NAME)
        text_add(message, "; a template takes its arguments in square brackets");
}

static void describe(Reader *reader, const Expected *expected, Text *message) {
    const char *found = quotation(reader, reader->token);
    if (reader->previous_kind == TOKEN_INFIX && reader->kind == '[') {
        text_add(message, "only X, WX, F and G take bounds");
    } else if (expected->operand) {
        describe_missing_operand(reader, message);
    } else if (expected->infix && starts_operand(reader->kind)) {
        describe_missing_operator(reader, message);
    } else if (expected->infix && reader->open_brackets > 0) {
        text_format(message, "expected an operator or ')', found %s", found);
    } else if (expected->tokens[0]) {
        for (size_t i = 0; expected->tokens[i]; i++)
            text_format(message, "%s%s", i ? " or " : "expected ", expected->tokens[i]);
        text_format(message, ", found %s", found);
        advise_quotes(reader, reader->token, reader->kind, message);
    } else if (reader->kind == TOKEN_END) {
        text_add(message, "expected an operator or ']', found the end");
    } else {
        text_format(message, "unexpected %s", found);
        if (reader->kind == TOKEN_RULE || starts_operand(reader->kind))
            text_add(message, "; to give several formulas, start each with 'rule'");
    }
}

void reject_token(Reader *reader, const Expected *expected) {
    Text message = {0};
    describe(reader, expected, &message);
    (void)reject(reader, reader->token, "%s", text_string(&message));
    text_free(&message);
}
