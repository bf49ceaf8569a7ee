/* The words of the spec language, which the scanner and the printer must agree on. */
#ifndef LOGIC_WORDS_H
#define LOGIC_WORDS_H

#include "logic/formula.h"

typedef enum {
    WORD_NAME,
    WORD_OPERATOR, /* or a constant */
    WORD_RUN,      /* several of X, WX, F and G, as in GF */
    WORD_RULE,
    WORD_ONEOF,
    WORD_BOOL,
} WordKind;

/* Sets `op` for WORD_OPERATOR. */
WordKind classify_word(const char *word, size_t length, Operator *op);

/* "" for an atom; "F" or "G" for a bounded form. */
const char *operator_spelling(Operator op);

/* Digits and nothing else. */
bool is_numeral(const char *text);

/* Whether Spot or Lydia would find an operator inside the name, as in Fault, GFa or aUb. If so,
 * the name's other reading is the operators in its bytes from .. to - 1, with names around them. */
bool name_hides_operator(const char *name, size_t *from, size_t *to);

#endif
