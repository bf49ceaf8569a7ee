/* Traces as the command line takes them. A name may hold spaces without being quoted. */
#include "syntax/ltlf.h"
#include "syntax/symbols.h"

#include <ctype.h>
#include <string.h>

enum { MAX_TRACE_VALUES = 1 << 26 };

static const uint32_t UNSET = UINT32_MAX;

typedef struct {
    const Source *source;
    Symbols symbols;
    uint32_t at;
    Arena arena;
    Error *error;
} TraceReader;

static char peek(TraceReader *reader) {
    while (isspace((unsigned char)reader->source->text[reader->at]))
        reader->at++;
    return reader->source->text[reader->at];
}

static bool take(TraceReader *reader, char wanted) {
    bool found = peek(reader) == wanted;
    reader->at += found;
    return found;
}

static bool read_quoted(TraceReader *reader, Word *word) {
    const char *text = reader->source->text;
    uint32_t start = reader->at, end = start + 1;
    while (text[end] && text[end] != text[start])
        end += text[end] == '\\' && text[end + 1] ? 2 : 1;
    if (!text[end])
        return fail_at(reader->source, ((Span){start, end}), reader->error,
                       "this quote is never closed");
    reader->at = ++end;
    *word = (Word){unquote(&reader->arena, text + start, end - start), {start, end}, true};
    return true;
}

static bool read_word(TraceReader *reader, Word *word) {
    char first = peek(reader);
    if (first == '"' || first == '\'')
        return read_quoted(reader, word);
    const char *text = reader->source->text;
    uint32_t start = reader->at, end = start + (uint32_t)strcspn(text + start, ";,=");
    while (end > start && isspace((unsigned char)text[end - 1]))
        end--;
    reader->at = end;
    *word = (Word){arena_copy(&reader->arena, text + start, end - start), {start, end}, false};
    return end > start || fail_at(reader->source, word->span, reader->error,
                                  "a name is missing; write - for a step in which nothing holds");
}

/* An open variable takes a name that the spec does not have as its last value. */
static bool resolve(TraceReader *reader, Mention mention, Symbol *symbol) {
    const Symbols *symbols = &reader->symbols;
    Word name = mention.value.text ? mention.value : mention.name;
    if (symbols_resolve(symbols, reader->source, mention, symbol, reader->error))
        return true;
    for (uint32_t i = 0; i < symbols->vocabulary->variables.count; i++) {
        const Variable *variable = &symbols->vocabulary->variables.items[i];
        if (!variable->open ||
            (mention.value.text && strcmp(mention.name.text, variable->name) != 0))
            continue;
        *symbol = (Symbol){i, variable->size - 1};
        const char *close = suggest_name(name.text, variable->values, variable->size);
        source_warn(reader->source, name.span, "the spec has no '%s', so it counts as '%s'%s%s%s",
                    name.text, variable->values[symbol->value], close ? "; did you mean '" : "",
                    close ? close : "", close ? "'?" : "");
        return true;
    }
    return false;
}

static bool read_symbol(TraceReader *reader, uint32_t *letter) {
    Mention mention = {0};
    if (!read_word(reader, &mention.name))
        return false;
    if (!mention.name.quoted && strcmp(mention.name.text, "-") == 0)
        return true;
    Symbol symbol;
    if ((take(reader, '=') && !read_word(reader, &mention.value)) ||
        !resolve(reader, mention, &symbol))
        return false;
    if (letter[symbol.variable] != UNSET && letter[symbol.variable] != symbol.value)
        return fail_at(reader->source, mention.name.span, reader->error,
                       "'%s' has one value at each step, and this step gives it two",
                       reader->symbols.variables.list.items[symbol.variable]);
    letter[symbol.variable] = symbol.value;
    return true;
}

static bool read_step(TraceReader *reader, uint32_t *letter) {
    const Vocabulary *vocabulary = reader->symbols.vocabulary;
    uint32_t start = reader->at;
    for (size_t i = 0; i < vocabulary->variables.count; i++)
        letter[i] = UNSET;
    do {
        if (!read_symbol(reader, letter))
            return false;
    } while (take(reader, ','));
    for (size_t i = 0; i < vocabulary->variables.count; i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        if (letter[i] != UNSET)
            continue;
        if (!variable_is_boolean(variable) && !variable->open)
            return fail_at(reader->source, ((Span){start, reader->at}), reader->error,
                           "this step gives '%s' no value, and it needs one, such as %s",
                           variable->name, variable->values[0]);
        letter[i] = variable->open ? variable->size - 1 : 0;
    }
    return true;
}

static bool read_steps(TraceReader *reader, Trace *trace) {
    size_t width = reader->symbols.vocabulary->variables.count, most_steps = 1;
    if (!peek(reader))
        return fail_at(reader->source, ((Span){0}), reader->error,
                       "a trace has at least one step; write - for one in which nothing holds");
    for (const char *c = reader->source->text; *c; c++)
        most_steps += *c == ';';
    if (most_steps * width > MAX_TRACE_VALUES)
        return fail(reader->error, STATUS_LIMIT,
                    "%s: %zu steps of %zu variables are past the limit of %d values",
                    reader->source->path, most_steps, width, MAX_TRACE_VALUES);
    trace->values = allocate(most_steps * width, sizeof *trace->values);
    do {
        if (!read_step(reader, &trace->values[trace->length++ * width]))
            return false;
    } while (take(reader, ';'));
    return !peek(reader) || fail_at(reader->source, ((Span){reader->at, reader->at + 1}),
                                    reader->error, "expected ';' or ','");
}

bool parse_trace(const Source *source, const Vocabulary *vocabulary, Trace *trace, Error *error) {
    TraceReader reader = {.source = source, .error = error};
    symbols_init(&reader.symbols, vocabulary);
    *trace = (Trace){0};
    bool ok = read_steps(&reader, trace);
    if (!ok) {
        free(trace->values);
        *trace = (Trace){0};
    }
    symbols_free(&reader.symbols);
    arena_free(&reader.arena);
    return ok;
}
