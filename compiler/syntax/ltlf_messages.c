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
           kind == TOKEN_IMPLIES || kind == TOKEN_IFF || kind == TOKEN_THEN ||
           kind == TOKEN_OVERLAP;
}

static bool takes_term(int kind) {
    return kind == TOKEN_ORDER || kind == TOKEN_EQUALS || kind == TOKEN_DIFFERS ||
           kind == TOKEN_MINUS || kind == '/' || kind == '%';
}

static bool is_prefix(int kind) {
    return kind == TOKEN_NOT || kind == TOKEN_PREFIX || kind == TOKEN_RUN;
}

static bool starts_operand(int kind) {
    return is_prefix(kind) || kind == TOKEN_NAME || kind == TOKEN_NUMBER || kind == '(' ||
           kind == TOKEN_CONSTANT || kind == TOKEN_TEMPLATE || kind == TOKEN_FUNCTION ||
           kind == TOKEN_DECIMAL;
}

static bool advise_quotes(Reader *reader, Span span, int kind, Text *message) {
    const char *word = spelling(reader, span);
    if (!isalpha((unsigned char)*word) || kind == TOKEN_NAME || kind == TOKEN_TEMPLATE ||
        kind == TOKEN_FUNCTION || kind == TOKEN_ISNAN)
        return false;
    text_format(message, "; to use %s as a name, write \"%s\"", word, word);
    return true;
}

static bool advise_symbol(Reader *reader, Span span, Text *message) {
    static const char *const SYMBOLS[][2] = {
        {"not", "!"},   {"and", "&"},   {"or", "|"},     {"implies", "->"},
        {"iff", "<->"}, {"next", "X"},  {"always", "G"}, {"eventually", "F"},
        {"until", "U"}, {"since", "S"}, {"once", "O"},   {"historically", "H"},
        {"pre", "Y"},   {"mod", "%"}};
    const char *word = spelling(reader, span);
    for (size_t i = 0; i < COUNT_OF(SYMBOLS); i++) {
        if (strcasecmp(word, SYMBOLS[i][0]) == 0) {
            text_format(message, "; '%s' is written %s", word, SYMBOLS[i][1]);
            return true;
        }
    }
    return false;
}

/* Other tools' letters, which are names here. */
static bool advise_letter(Reader *reader, Text *message) {
    static const char *const LETTERS[][2] = {{"wX", "weak next is written WX"},
                                             {"N", "weak next is written WX"},
                                             {"Z", "weak yesterday is written WY"},
                                             {"wY", "weak yesterday is written WY"},
                                             {"P", "'once' is written O"}};
    for (size_t i = 0; i < COUNT_OF(LETTERS); i++) {
        if (strcmp(spelling(reader, reader->previous), LETTERS[i][0]) == 0) {
            text_format(message, "; %s is a name here, and %s", LETTERS[i][0], LETTERS[i][1]);
            return true;
        }
    }
    if (strcmp(spelling(reader, reader->token), "T") != 0)
        return false;
    text_add(message, "; T is a name here, and 'a triggers b' is written !(!a S !b)");
    return true;
}

static void describe_missing_operand(Reader *reader, Text *message) {
    const char *found = quotation(reader, reader->token);
    if (takes_term(reader->previous_kind)) {
        text_format(message, "missing operand: expected a name or a number after %s, found %s",
                    quotation(reader, reader->previous), found);
        advise_quotes(reader, reader->token, reader->kind, message);
        return;
    }
    if (is_prefix(reader->previous_kind) || is_infix(reader->previous_kind)) {
        text_format(message, "missing operand: expected a formula after %s, found %s",
                    quotation(reader, reader->previous), found);
        if (!advise_quotes(reader, reader->token, reader->kind, message))
            advise_quotes(reader, reader->previous, reader->previous_kind, message);
        return;
    }
    text_format(message, "missing operand: expected a formula before %s", found);
    text_add(message, reader->kind == '%' ? "; a comment starts with #" : "");
    advise_quotes(reader, reader->token, reader->kind, message);
}

static void describe_missing_operator(Reader *reader, Text *message) {
    const char *previous = spelling(reader, reader->previous);
    text_format(message, "expected an operator before %s", quotation(reader, reader->token));
    if (advise_symbol(reader, reader->token, message) ||
        advise_symbol(reader, reader->previous, message) || advise_letter(reader, message))
        return;
    if (!previous[strspn(previous, "XFGYOHW")])
        text_format(message, "; %s is a name here, so put spaces between past operators", previous);
    else if (strcspn(reader->source->text + reader->previous.end, "\r\n") <
             reader->token.start - reader->previous.end)
        text_add(message, "; to give several formulas, start each with 'rule'");
    else if (reader->kind == TOKEN_NAME && reader->previous_kind == TOKEN_NAME)
        text_add(message, "; a name with spaces needs quotes");
    else if (reader->kind == '(' && reader->previous_kind == TOKEN_NAME && strchr(previous, '-'))
        text_add(message, "; to subtract, put spaces round the -");
    else if (reader->kind == '(' && reader->previous_kind == TOKEN_NAME &&
             islower((unsigned char)*previous))
        text_add(message, "; the functions are abs, min, max, sqrt, sin, cos, exp and prev, and a "
                          "template takes its arguments in square brackets");
    else if (reader->kind == '(' && reader->previous_kind == TOKEN_NAME)
        text_add(message, "; a template takes its arguments in square brackets");
}

static void describe(Reader *reader, const Expected *expected, Text *message) {
    const char *found = quotation(reader, reader->token);
    if (reader->kind == TOKEN_MATCHES && expected->operand) {
        text_add(message, "'matches' is about the whole trace, so it is a rule by itself");
    } else if (reader->kind == TOKEN_MATCHES) {
        text_add(message, "unexpected 'matches'; to give several formulas, start each with 'rule'");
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
        text_format(message, "expected an operator or '%c', found the end",
                    reader->open_patterns && !reader->open_squares ? '}' : ']');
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
