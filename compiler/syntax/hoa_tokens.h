/* The tokens of the Hanoi Omega-Automata format. */
#ifndef SYNTAX_HOA_TOKENS_H
#define SYNTAX_HOA_TOKENS_H

#include "syntax/source.h"

typedef enum {
    HOA_END,
    HOA_HEADER, /* a name and its colon */
    HOA_WORD,   /* a name, an @alias, or a mark such as --BODY-- */
    HOA_NUMBER,
    HOA_STRING,
    HOA_SIGN, /* any other character, or an unclosed comment or string */
} HoaKind;

/* Starts with only `source` set, before the first token. */
typedef struct {
    const Source *source;
    HoaKind kind;
    Span span;
} HoaScanner;

void hoa_advance(HoaScanner *scanner);
/* Whether the current token is this text; the second then moves on. */
bool hoa_is(const HoaScanner *scanner, const char *text);
bool hoa_take(HoaScanner *scanner, const char *text);

#endif
