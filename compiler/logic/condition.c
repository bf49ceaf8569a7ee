#include "logic/condition.h"

#include <string.h>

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

static bool is_among(Value value, const Value *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (values_equal(value, values[i]))
            return true;
    return false;
}

bool comparison_holds(const Comparison *comparison, const Value *left, const Value *right) {
    const Value *others = comparison->value_count ? comparison->values : right;
    size_t count = comparison->value_count ? comparison->value_count : 1;
    if (!left || !others || (comparison_orders(comparison) && !values_have_order(*left, *others)))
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
        Value value = comparison->values[i];
        if (value.is_code && !comparison_orders(comparison) && !value_of(value.text).is_code)
            text_format(out, "'%s'", value.text);
        else
            print_word(out, value.text);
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
