/* From the names that a user writes, in a formula or a trace, to variables and values. */
#ifndef SYNTAX_SYMBOLS_H
#define SYNTAX_SYMBOLS_H

#include "base/names.h"
#include "logic/vocabulary.h"
#include "syntax/source.h"

typedef struct {
    const char *text; /* without its quotes */
    Span span;
    bool quoted;
} Word;

/* `name`, or `name = value`. */
typedef struct {
    Word name, value; /* value.text is NULL for a bare name */
} Mention;

typedef struct {
    uint32_t variable, value;
} Symbol;

/* An index of a vocabulary whose variables have distinct names. */
typedef struct {
    const Vocabulary *vocabulary;
    Names variables, signals; /* the variables that are not derived */
    Names *values;            /* of each variable */
    Names bare;               /* every Boolean and value */
    VEC(Symbol) meaning;      /* of each bare name; its value is NAME_ABSENT if it is ambiguous */
} Symbols;

void symbols_init(Symbols *symbols, const Vocabulary *vocabulary);
/* The failure's message suggests what may have been meant. */
bool symbols_resolve(const Symbols *symbols, const Source *source, Mention mention, Symbol *symbol,
                     Error *error);
/* "unknown KIND 'word'", with the nearest of those that are known. Returns false. */
bool fail_unknown(const Source *source, Word word, const char *kind, const Names *known,
                  Error *error);
void symbols_free(Symbols *symbols);

/* The text between a pair of quotes, in which a backslash escapes a backslash or the quote. */
const char *unquote(Arena *arena, const char *quoted, size_t length);

#endif
