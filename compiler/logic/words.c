#include "logic/words.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const char *const SPELLINGS[] = {
    [OP_FALSE] = "false",      [OP_TRUE] = "true",      [OP_FIRST] = "first",
    [OP_LAST] = "last",        [OP_ATOM] = "",          [OP_NOT] = "!",
    [OP_NEXT] = "X",           [OP_WEAK_NEXT] = "WX",   [OP_EVENTUALLY] = "F",
    [OP_ALWAYS] = "G",         [OP_YESTERDAY] = "Y",    [OP_WEAK_YESTERDAY] = "WY",
    [OP_ONCE] = "O",           [OP_HISTORICALLY] = "H", [OP_EVENTUALLY_WITHIN] = "F",
    [OP_ALWAYS_WITHIN] = "G",  [OP_AND] = "&",          [OP_OR] = "|",
    [OP_XOR] = "xor",          [OP_IMPLIES] = "->",     [OP_IFF] = "<->",
    [OP_UNTIL] = "U",          [OP_RELEASE] = "R",      [OP_WEAK_UNTIL] = "W",
    [OP_STRONG_RELEASE] = "M", [OP_SINCE] = "S",        [OP_COMPARE] = "",
    [OP_MATCHES] = "",         [OP_ONCE_WITHIN] = "O",  [OP_HISTORICALLY_WITHIN] = "H",
    [OP_UNTIL_WITHIN] = "U",   [OP_SINCE_WITHIN] = "S",
};

static const char DIGITS[] = "0123456789";

const char *operator_spelling(Operator op) {
    return SPELLINGS[op];
}

static bool spells(const char *word, size_t length, const char *spelling, bool any_case) {
    return strlen(spelling) == length &&
           (any_case ? strncasecmp : strncmp)(word, spelling, length) == 0;
}

/* Past operators form no runs, which leaves OFF and GO to be names. */
static size_t run_length(const char *word, size_t length) {
    size_t at = 0;
    while (at < length && (word[at] == 'X' || word[at] == 'F' || word[at] == 'G' ||
                           (word[at] == 'W' && at + 1 < length && word[at + 1] == 'X')))
        at++;
    return at;
}

WordKind classify_word(const char *word, size_t length, Operator *op) {
    for (Operator each = OP_FALSE; each <= OP_SINCE; each++) {
        if (spells(word, length, SPELLINGS[each], operator_arity(each) == 0) ||
            (each == OP_RELEASE && spells(word, length, "V", false))) {
            *op = each;
            return WORD_OPERATOR;
        }
    }
    if (spells(word, length, "rule", false))
        return WORD_RULE;
    if (spells(word, length, "oneof", false))
        return WORD_ONEOF;
    if (spells(word, length, "bool", false))
        return WORD_BOOL;
    return run_length(word, length) == length ? WORD_RUN : WORD_NAME;
}

bool is_numeral(const char *text) {
    return *text && !text[strspn(text, DIGITS)];
}

/* The length of the `a` or `p1` that the text starts with, or 0. */
static size_t short_name_length(const char *text) {
    return islower((unsigned char)*text) ? 1 + strspn(text + 1, DIGITS) : 0;
}

/* As FUTEX_WAIT and XMIT go on, which nobody means as an operator and a name. */
static bool is_in_capitals(const char *rest) {
    for (const char *c = rest; *c; c++)
        if (islower((unsigned char)*c))
            return false;
    return strlen(rest) > 1;
}

bool name_hides_operator(const char *name, size_t *from, size_t *to) {
    *from = 0;
    *to = run_length(name, strlen(name));
    if (*to > 0)
        return (isalpha((unsigned char)name[*to]) || name[*to] == '_') &&
               !is_in_capitals(name + *to);
    *from = short_name_length(name);
    *to = *from + 1;
    if (*from == 0 || !name[*from] || !strchr("URWM", name[*from]))
        return false;
    return name[*to] && !name[*to + short_name_length(name + *to)];
}
