#include "syntax/symbols.h"

#include "logic/print.h"

#include <string.h>
#include <strings.h>

enum { MAX_LISTED = 12 };

/* A Boolean has no other spelling, so it keeps its name even if a value has it too. */
static void add_bare(Symbols *symbols, const char *name, Symbol symbol) {
    const Variable *variables = symbols->vocabulary->variables.items;
    uint32_t number = names_intern(&symbols->bare, name);
    if (number >= symbols->meaning.count)
        VEC_PUSH(symbols->meaning, symbol);
    else if (variable_is_boolean(&variables[symbol.variable]))
        symbols->meaning.items[number] = symbol;
    else if (!variable_is_boolean(&variables[symbols->meaning.items[number].variable]))
        symbols->meaning.items[number].value = NAME_ABSENT;
}

void symbols_init(Symbols *symbols, const Vocabulary *vocabulary) {
    *symbols = (Symbols){.vocabulary = vocabulary,
                         .values = allocate(vocabulary->variables.count, sizeof(Names))};
    for (size_t i = 0; i < vocabulary->signals.count; i++)
        names_intern(&symbols->signals, vocabulary->signals.items[i].name);
    for (uint32_t index = 0; index < vocabulary->variables.count; index++) {
        const Variable *variable = &vocabulary->variables.items[index];
        if (variable_is_derived(variable))
            break;
        names_intern(&symbols->variables, variable->name);
        if (variable_is_boolean(variable)) {
            add_bare(symbols, variable->name, (Symbol){index, 1});
            continue;
        }
        for (uint32_t value = 0; value < variable->size; value++) {
            names_intern(&symbols->values[index], variable->values[value]);
            add_bare(symbols, variable->values[value], (Symbol){index, value});
        }
    }
}

void symbols_free(Symbols *symbols) {
    for (uint32_t i = 0; i < symbols->variables.list.count; i++)
        names_free(&symbols->values[i]);
    free(symbols->values);
    free(symbols->meaning.items);
    names_free(&symbols->variables);
    names_free(&symbols->signals);
    names_free(&symbols->bare);
}

bool fail_unknown(const Source *source, Word word, const char *kind, const Names *known,
                  Error *error) {
    Text advice = {0};
    size_t count = known->list.count;
    const char *close = suggest_name(word.text, known->list.items, count);
    if (close) {
        text_add(&advice, "did you mean ");
        print_name(&advice, close);
        text_add(&advice, "?");
    } else {
        text_format(&advice, count ? "the %ss are " : "there are no %ss", kind);
        for (size_t i = 0; i < count && i < MAX_LISTED; i++)
            text_format(&advice, "%s%s", i ? ", " : "", known->list.items[i]);
        if (count > MAX_LISTED)
            text_format(&advice, " and %zu more", count - MAX_LISTED);
    }
    source_error(source, word.span, error, STATUS_INPUT, "unknown %s '%.100s'; %s", kind, word.text,
                 text_string(&advice));
    text_free(&advice);
    return false;
}

static bool resolve_bare(const Symbols *symbols, const Source *source, Word name, Symbol *symbol,
                         Error *error) {
    const Variable *variables = symbols->vocabulary->variables.items;
    uint32_t number = names_find(&symbols->bare, name.text);
    if (number == NAME_ABSENT) {
        uint32_t variable = names_find(&symbols->variables, name.text);
        if (variable == NAME_ABSENT)
            return fail_unknown(source, name, "name", &symbols->bare, error);
        return fail_at(source, name.span, error, "'%s' needs a value, as in %s = %s", name.text,
                       name.text, variables[variable].values[0]);
    }
    *symbol = symbols->meaning.items[number];
    if (symbol->value == NAME_ABSENT)
        return fail_at(source, name.span, error,
                       "'%s' is a value of several variables; say which, as in %s = %s", name.text,
                       variables[symbol->variable].name, name.text);
    return true;
}

bool symbols_resolve(const Symbols *symbols, const Source *source, Mention mention, Symbol *symbol,
                     Error *error) {
    const char *value = mention.value.text;
    if (!value)
        return resolve_bare(symbols, source, mention.name, symbol, error);
    symbol->variable = names_find(&symbols->variables, mention.name.text);
    if (symbol->variable == NAME_ABSENT)
        return fail_unknown(source, mention.name, "variable", &symbols->variables, error);
    const Variable *variable = &symbols->vocabulary->variables.items[symbol->variable];
    if (variable_is_boolean(variable)) {
        symbol->value = strcasecmp(value, "true") == 0 || strcmp(value, "1") == 0;
        return symbol->value || strcasecmp(value, "false") == 0 || strcmp(value, "0") == 0 ||
               fail_at(source, mention.value.span, error, "'%s' is a Boolean: true or false",
                       variable->name);
    }
    const Names *values = &symbols->values[symbol->variable];
    symbol->value = names_find(values, value);
    return symbol->value != NAME_ABSENT ||
           fail_unknown(source, mention.value, "value", values, error);
}

const char *unquote(Arena *arena, const char *quoted, size_t length) {
    char *text = arena_allocate(arena, length, 1), *to = text;
    for (size_t at = 1; at + 1 < length; at++) {
        at += quoted[at] == '\\' && (quoted[at + 1] == '\\' || quoted[at + 1] == quoted[0]);
        *to++ = quoted[at];
    }
    *to = '\0';
    return text;
}
