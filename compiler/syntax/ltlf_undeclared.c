/* The variables of a spec that declares none: the names that its formulas mention. */
#include "logic/words.h"
#include "syntax/ltlf_parser.h"

#include <string.h>

static void warn_of_other_reading(Reader *reader, Word name) {
    const char *text = name.text;
    size_t from, to;
    if (name_hides_operator(text, &from, &to))
        caution(reader, name.span,
                "'%s' is read as one name; write \"%s\" or declare it to say so, or write "
                "%.*s%s%.*s %s for the operator%s",
                text, text, (int)from, text, from ? " " : "", (int)(to - from), text + from,
                text + to, plural(to - from));
    else if (strcmp(text, "tt") == 0 || strcmp(text, "ff") == 0)
        caution(reader, name.span,
                "'%s' is read as a name; write \"%s\" or declare it to say so, or write %s for "
                "the constant",
                text, text, *text == 't' ? "true" : "false");
}

/* Sets `name` to the symbol that a mention introduces; its text is NULL for 0 and 1. */
static bool implied_name(Reader *reader, Mention mention, Word *name) {
    *name = mention.name;
    if (mention.value.text) {
        if (!reader->options.exclusive || strcmp(name->text, EXCLUSIVE_VARIABLE) != 0)
            return reject(reader, name->span, "'%s' is not declared; add: oneof %s { %s, ... }%s%s",
                          name->text, name->text, mention.value.text,
                          is_numeral(mention.value.text) ? ", or int " : "",
                          is_numeral(mention.value.text) ? name->text : "");
        *name = mention.value;
    } else if (is_truth_digit(*name)) {
        if (reader->options.exclusive)
            caution(reader, name->span, "read as the constant %s; for a symbol, write \"%s\"",
                    *name->text == '1' ? "true" : "false", name->text);
        name->text = NULL;
    } else if (!name->quoted) {
        if (is_numeral(name->text))
            return reject(reader, name->span,
                          "to be a name, a number needs quotes or a "
                          "declaration such as: oneof digit { 0..9 }");
        warn_of_other_reading(reader, *name);
    } else if (strpbrk(name->text, "<>=")) {
        caution(reader, name->span,
                "the quotes make this one name, and nothing is compared; to compare, leave them "
                "out and declare the signal, as in: double speed  G(speed > 120)");
    }
    return true;
}

/* Runs of digits compare as numbers, so c2 comes before c10. */
static int compare_naturally(const void *a, const void *b) {
    return strverscmp(((const Word *)a)->text, ((const Word *)b)->text);
}

static bool declare_sorted(Reader *reader, Word *names, size_t count) {
    qsort(names, count, sizeof *names, compare_naturally);
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && strcmp(names[i - 1].text, names[i].text) == 0)
            continue;
        if (!(reader->options.exclusive ? declare_value : declare_boolean)(reader, names[i]))
            return false;
    }
    if (reader->line_values.list.count == 0)
        return true;
    if (reader->line_values.list.count == 1)
        caution(reader, names[0].span,
                "with --exclusive, the only symbol holds at every step; to "
                "allow others, declare: oneof symbol { %s, other }",
                names[0].text);
    VEC_PUSH(reader->line_variables, (Word){.text = EXCLUSIVE_VARIABLE});
    return declare_oneof(reader, NULL);
}

static bool is_arithmetic(int kind) {
    return kind == TOKEN_ORDER || kind == TOKEN_MINUS || kind == '/' || kind == '%' ||
           kind == TOKEN_FUNCTION || kind == TOKEN_DECIMAL || kind == TOKEN_IN;
}

/* Whether the operand at this token is used as a number. */
static bool stands_in_arithmetic(const Reader *reader, size_t at) {
    const Token *tokens = reader->tokens.items;
    return is_arithmetic(tokens[at + 1].kind) || (at > 0 && is_arithmetic(tokens[at - 1].kind)) ||
           (at > 1 &&
            (tokens[at - 2].kind == TOKEN_FUNCTION || tokens[at - 2].kind == TOKEN_ISNAN)) ||
           (is_equality(tokens[at + 1].kind) && is_arithmetic(tokens[at + 2].kind));
}

/* Without signals, numbers are of little use, and a name among them is surely meant as one. */
static bool check_no_signals_are_meant(Reader *reader, bool *has_arithmetic) {
    for (size_t i = 0; i < reader->tokens.count; i++) {
        const Token *token = &reader->tokens.items[i];
        if (!token->is_operand || !stands_in_arithmetic(reader, i))
            continue;
        Word name = token_word(reader, token);
        *has_arithmetic = true;
        if (token->kind == TOKEN_NAME && !has_name(&reader->let_names, name.text))
            return reject(reader, name.span,
                          "'%s' is not declared; add: double %s, or int %s. A spec that declares "
                          "anything declares its Booleans too",
                          name.text, name.text, name.text);
    }
    return true;
}

typedef VEC(Word) Words;

/* Each name once, but once more if it is both a quoted and an unquoted number. */
static bool collect_names(Reader *reader, bool skip_numbers, Words *names) {
    bool *seen = allocate(2 * reader->words.list.count, sizeof *seen), ok = true;
    for (size_t i = 0; ok && i < reader->tokens.count; i++) {
        const Token *token = &reader->tokens.items[i];
        if (!token->is_operand)
            continue;
        Mention mention = {.name = token_word(reader, token)};
        if (has_name(&reader->let_names, mention.name.text) ||
            (skip_numbers && token->kind == TOKEN_NUMBER))
            continue;
        bool *known =
            &seen[2 * token->word + (mention.name.quoted && is_numeral(mention.name.text))];
        if (is_equality(token[1].kind) && token[2].is_operand)
            mention.value = token_word(reader, &reader->tokens.items[i += 2]);
        else if (*known)
            continue;
        *known |= !mention.value.text;
        Word name;
        ok = implied_name(reader, mention, &name);
        if (name.text)
            VEC_PUSH(*names, name);
    }
    free(seen);
    return ok;
}

bool declare_mentioned(Reader *reader) {
    Words names = {0};
    bool has_arithmetic = false;
    reader->line_is_given = false;
    bool ok = check_no_signals_are_meant(reader, &has_arithmetic) &&
              collect_names(reader, has_arithmetic, &names) &&
              (names.count == 0 || declare_sorted(reader, names.items, names.count));
    free(names.items);
    return ok;
}
