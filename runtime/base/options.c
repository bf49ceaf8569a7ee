#include "base/options.h"

#include "base/names.h"
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { HELP_COLUMN = 26 };

typedef VEC(const Option *) OptionList;

bool parse_count(const char *text, uint64_t *count) {
    char *end;
    errno = 0;
    *count = strtoull(text, &end, 10);
    return isdigit((unsigned char)text[0]) && *end == '\0' && errno == 0;
}

static void add_choices(Text *out, const Option *option, const char *separator) {
    for (const char *const *choice = option->choices; *choice; choice++)
        text_format(out, "%s%s", choice == option->choices ? "" : separator, *choice);
}

static void print_option(const Option *option) {
    Text left = {0};
    if (option->letter)
        text_format(&left, "-%c, ", option->letter);
    text_format(&left, "--%s%s", option->name, option->flag ? "" : " ");
    if (option->choice)
        add_choices(&left, option, "|");
    else if (option->argument)
        text_add(&left, option->argument);
    if (left.length + 4 > HELP_COLUMN)
        printf("  %s\n%*s%s\n", left.bytes, HELP_COLUMN, "", option->help);
    else
        printf("  %-*s%s\n", HELP_COLUMN - 2, left.bytes, option->help);
    text_free(&left);
}

static void print_help(const CommandLine *line, const OptionList *options) {
    printf("Usage: %s\n\n%s\n\nOptions:\n", line->usage, line->summary);
    for (size_t i = 0; i < options->count; i++)
        print_option(options->items[i]);
    printf("  %-*s%s\n\nExamples:\n", HELP_COLUMN - 2, "-h, --help", "show this help");
    for (const char *example = line->examples; example && *example;) {
        int length = (int)strcspn(example, "\n");
        printf("  %.*s\n", length, example);
        example += length + (example[length] == '\n');
    }
}

static bool store_choice(const Option *option, const char *value, Error *error) {
    for (int i = 0; option->choices[i]; i++) {
        if (strcasecmp(option->choices[i], value) == 0) {
            *option->choice = i;
            return true;
        }
    }
    Text choices = {0};
    add_choices(&choices, option, ", ");
    error_set(error, STATUS_INPUT, "--%s takes one of %s, not '%s'", option->name,
              text_string(&choices), value);
    text_free(&choices);
    return false;
}

static bool store(const Option *option, const char *value, Error *error) {
    if (option->choice)
        return store_choice(option, value, error);
    if (option->text) {
        *option->text = value;
    } else if (option->values) {
        VEC_PUSH(*option->values, value);
    } else if (option->count) {
        uint64_t most = option->most ? option->most : UINT32_MAX;
        if (!parse_count(value, option->count) || *option->count < option->least ||
            *option->count > most)
            return fail(error, STATUS_INPUT,
                        "--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                        option->name, option->least, most, value);
    } else {
        char *end;
        *option->real = strtod(value, &end);
        if (end == value || *end || !isfinite(*option->real) || *option->real < 0)
            return fail(error, STATUS_INPUT, "--%s takes a number that is not negative, not '%s'",
                        option->name, value);
    }
    return true;
}

/* Finds the option that `word` names, and the value attached to it, if any. */
static const Option *find(const OptionList *options, const char *word, const char **value) {
    size_t length = strcspn(word, "=");
    for (size_t i = 0; i < options->count; i++) {
        const Option *option = options->items[i];
        if (word[1] == option->letter) {
            *value = word[2] ? word + 2 : NULL;
            return option;
        }
        if (word[1] == '-' && length == strlen(option->name) + 2 &&
            strncmp(word + 2, option->name, length - 2) == 0) {
            *value = word[length] ? word + length + 1 : NULL;
            return option;
        }
    }
    return NULL;
}

static bool refuse_unknown(const OptionList *options, const char *word, Error *error) {
    const char **names = allocate(options->count, sizeof *names);
    for (size_t i = 0; i < options->count; i++)
        names[i] = options->items[i]->name;
    const char *close = suggest_name(word + strspn(word, "-"), names, options->count);
    free(names);
    if (close)
        return fail(error, STATUS_INPUT, "unknown option %s; did you mean --%s?", word, close);
    return fail(error, STATUS_INPUT, "unknown option %s; --help lists the options", word);
}

static bool add_operand(CommandLine *line, const char *word, bool from_option, Error *error) {
    if (line->operand_count == line->max_operands)
        return fail(error, STATUS_INPUT, "unexpected '%s'; usage: %s", word, line->usage);
    line->from_option[line->operand_count] = from_option;
    line->operands[line->operand_count++] = word;
    return true;
}

/* Takes the option at argv[*at], and its value from the next word if need be. */
static bool take_option(CommandLine *line, const OptionList *options, int argc, char **argv,
                        int *at, Error *error) {
    const char *value = NULL;
    const Option *option = find(options, argv[*at], &value);
    if (!option)
        return refuse_unknown(options, argv[*at], error);
    if (option->given)
        *option->given = true;
    if (option->flag) {
        *option->flag = true;
        return !value || fail(error, STATUS_INPUT, "--%s takes no value", option->name);
    }
    if (!value && ++*at == argc)
        return fail(error, STATUS_INPUT, "--%s needs a value", option->name);
    value = value ? value : argv[*at];
    return option->operand ? add_operand(line, value, true, error) : store(option, value, error);
}

static bool take_words(CommandLine *line, const OptionList *options, int argc, char **argv,
                       Error *error) {
    bool only_operands = false;
    for (int at = 1; at < argc; at++) {
        const char *word = argv[at];
        if (only_operands || word[0] != '-' || word[1] == '\0') {
            if (!add_operand(line, word, false, error))
                return false;
        } else if (strcmp(word, "--") == 0) {
            only_operands = true;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            print_help(line, options);
            error->status = STATUS_OK;
            return false;
        } else if (!take_option(line, options, argc, argv, &at, error)) {
            return false;
        }
    }
    return true;
}

bool options_parse(CommandLine *line, int argc, char **argv, Error *error) {
    OptionList options = {0};
    for (size_t i = 0; i < MAX_OPTION_TABLES; i++)
        for (const Option *option = line->tables[i]; option && option->name; option++)
            VEC_PUSH(options, option);
    bool ok = take_words(line, &options, argc, argv, error);
    free(options.items);
    return ok;
}
