#include "logic/condition.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"

enum { LONGEST_NUMBER = 64 };

const char *plain_name(const char *bytes, size_t length, Text *room) {
    text_clear(room);
    text_add_bytes(room, bytes, length);
    text_add_char(room, '\0');
    char *name = room->bytes, *end = name;
    for (const char *c = name; *c; c++) {
        bool no_break = c[0] == NO_BREAK_SPACE[0] && c[1] == NO_BREAK_SPACE[1];
        c += no_break;
        *end++ = (char)(no_break ? ' ' : *c);
    }
    while (end > name && end[-1] == ' ')
        end--;
    *end = '\0';
    while (*name == ' ')
        name++;
    return name;
}

bool may_group_thousands(const char *text, char mark) {
    text += strspn(text, "+-");
    size_t lead = strspn(text, DIGITS);
    return *text != '0' && lead >= 1 && lead <= 3 && text[lead] == mark &&
           strspn(text + lead + 1, DIGITS) == 3 && !text[lead + 4];
}

static double number_of(const char *text) {
    if (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0)
        return tolower((unsigned char)*text) == 't';
    size_t length = strspn(text, DIGITS "+-.,eE");
    if (length == 0 || length > LONGEST_NUMBER || text[length])
        return NAN;
    char copy[LONGEST_NUMBER + 1], *end;
    memcpy(copy, text, length + 1);
    char *comma = strchr(copy, ',');
    if (comma && !may_group_thousands(copy, ','))
        *comma = '.';
    double number = strtod(copy, &end);
    return *end ? NAN : number;
}

Value value_of(const char *text) {
    return (Value){text, number_of(text)};
}

bool values_equal(Value a, Value b) {
    /* Past 2^53 a double cannot tell two long identifiers apart. */
    if (fabs(a.number) < 0x1p53 && fabs(b.number) < 0x1p53)
        return a.number == b.number;
    return strcmp(a.text, b.text) == 0;
}

static bool is_among(Value value, const Value *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (values_equal(value, values[i]))
            return true;
    return false;
}

bool comparison_holds(const Comparison *comparison, const Value *left, const Value *right) {
    const Value *others = comparison->value_count ? comparison->values : right;
    size_t count = comparison->value_count ? comparison->value_count : 1;
    if (!left || !others)
        return false;
    switch (comparison->relation) {
    case RELATION_IS:
        return is_among(*left, others, count);
    case RELATION_IS_NOT:
        return !is_among(*left, others, count);
    case RELATION_LESS:
        return left->number < others->number;
    case RELATION_AT_MOST:
        return left->number <= others->number;
    case RELATION_GREATER:
        return left->number > others->number;
    case RELATION_AT_LEAST:
        return left->number >= others->number;
    }
    return false;
}

static void print_word(Text *out, const char *word) {
    if (*word && !strpbrk(word, " ,()'\"<>="))
        text_add(out, word);
    else
        text_format(out, strchr(word, '\'') ? "\"%s\"" : "'%s'", word);
}

void print_comparison(Text *out, const Comparison *comparison, const Names *attributes) {
    static const char *const RELATIONS[] = {" is ", " is not ", " < ", " <= ", " > ", " >= "};
    bool is_list = comparison->value_count > 1;
    print_word(out, attributes->list.items[comparison->left.attribute]);
    if (is_list)
        text_add(out, comparison->relation == RELATION_IS ? " in (" : " not in (");
    else
        text_add(out, RELATIONS[comparison->relation]);
    if (comparison->value_count == 0) {
        text_add(out, "its ");
        print_word(out, attributes->list.items[comparison->right.attribute]);
    }
    for (size_t i = 0; i < comparison->value_count; i++) {
        text_add(out, i ? ", " : "");
        print_word(out, comparison->values[i].text);
    }
    text_add(out, is_list ? ")" : "");
}

bool condition_reads(const Condition *condition, Role role) {
    if (!condition)
        return false;
    const Comparison *comparison = &condition->comparison;
    if (condition->kind == CONDITION_COMPARISON)
        return comparison->left.role == role ||
               (comparison->value_count == 0 && comparison->right.role == role);
    for (const Condition *operand = condition->first; operand; operand = operand->next)
        if (condition_reads(operand, role))
            return true;
    return false;
}
