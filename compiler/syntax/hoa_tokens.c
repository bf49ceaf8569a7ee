#include "syntax/hoa_tokens.h"

#include <ctype.h>
#include <string.h>

/* Comments nest. Returns `at` if there is none, or it is never closed. */
static const char *after_comment(const char *at) {
    uint32_t depth = 0;
    for (const char *c = at; *c; c++) {
        bool opens = c[0] == '/' && c[1] == '*', closes = c[0] == '*' && c[1] == '/';
        if (depth == 0 && !opens)
            break;
        depth += opens - closes;
        c += opens || closes;
        if (depth == 0)
            return c + 1;
    }
    return at;
}

static bool is_in_word(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '-' || c == '.';
}

/* Moves `at` to the token's end. */
static HoaKind scan(const char **at) {
    const char *c = *at;
    if (!*c)
        return HOA_END;
    if (isdigit((unsigned char)*c)) {
        *at += strspn(c, "0123456789");
        return HOA_NUMBER;
    }
    if (*c == '@' || is_in_word(*c)) {
        while (is_in_word(*++c))
            continue;
        *at = c + (*c == ':');
        return *c == ':' ? HOA_HEADER : HOA_WORD;
    }
    if (*c == '"')
        for (c++; *c && *c != '"';)
            c += *c == '\\' && c[1] ? 2 : 1;
    bool is_string = **at == '"' && *c;
    *at = is_string ? c + 1 : *at + 1;
    return is_string ? HOA_STRING : HOA_SIGN;
}

void hoa_advance(HoaScanner *scanner) {
    const char *text = scanner->source->text, *at = text + scanner->span.end, *before;
    do {
        before = at;
        at = after_comment(at + strspn(at, " \t\r\n"));
    } while (at > before);
    scanner->span.start = (uint32_t)(at - text);
    scanner->kind = scan(&at);
    scanner->span.end = (uint32_t)(at - text);
}

bool hoa_is(const HoaScanner *scanner, const char *text) {
    size_t length = scanner->span.end - scanner->span.start;
    return strlen(text) == length &&
           memcmp(scanner->source->text + scanner->span.start, text, length) == 0;
}

bool hoa_take(HoaScanner *scanner, const char *text) {
    bool found = hoa_is(scanner, text);
    if (found)
        hoa_advance(scanner);
    return found;
}
