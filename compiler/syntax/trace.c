/* Traces as the command line takes them. A name may hold spaces without being quoted. */
#include "logic/derive.h"
#include "syntax/ltlf.h"
#include "syntax/symbols.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

enum { MAX_TRACE_VALUES = 1 << 26 };

static const uint32_t UNSET = UINT32_MAX;

typedef struct {
    const Source *source;
    Symbols symbols;
    uint32_t at;
    Number *signals; /* of the step being read */
    bool *signal_is_set;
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

static bool read_number(SignalKind kind, const char *text, Number *number) {
    char *end;
    errno = 0;
    if (kind == SIGNAL_DOUBLE || kind == SIGNAL_FLOAT) {
        double real = strtod(text, &end);
        number->real = kind == SIGNAL_FLOAT ? (float)real : real;
        return end > text && !*end;
    }
    number->integer = strtoll(text, &end, 10);
    return end > text && !*end && !errno && number->integer != NO_INTEGER &&
           (kind == SIGNAL_TIME || number->integer == (int32_t)number->integer);
}

static bool fail_twice(TraceReader *reader, Span span, const char *name) {
    return fail_at(reader->source, span, reader->error,
                   "'%s' has one value at each step, and this step gives it two", name);
}

static bool set_signal(TraceReader *reader, uint32_t index, Mention mention) {
    static const char *const WANTED[] = {"a number", "a number", "a whole number of 32 bits",
                                         "a whole number of 64 bits"};
    const Signal *signal = &reader->symbols.vocabulary->signals.items[index];
    Word value = mention.value.text ? mention.value : mention.name;
    if (!mention.value.text || !read_number(signal->kind, value.text, &reader->signals[index]))
        return fail_at(reader->source, value.span, reader->error, "'%s' needs %s, as in %s=1",
                       signal->name, WANTED[signal->kind], signal->name);
    if (reader->signal_is_set[index])
        return fail_twice(reader, mention.name.span, signal->name);
    reader->signal_is_set[index] = true;
    return true;
}

static bool read_symbol(TraceReader *reader, uint32_t *letter) {
    Mention mention = {0};
    if (!read_word(reader, &mention.name))
        return false;
    if (!mention.name.quoted && strcmp(mention.name.text, "-") == 0)
        return true;
    if (take(reader, '=') && !read_word(reader, &mention.value))
        return false;
    uint32_t signal = names_find(&reader->symbols.signals, mention.name.text);
    if (signal != NAME_ABSENT &&
        (mention.value.text || names_find(&reader->symbols.bare, mention.name.text) == NAME_ABSENT))
        return set_signal(reader, signal, mention);
    Symbol symbol;
    if (!resolve(reader, mention, &symbol))
        return false;
    if (letter[symbol.variable] != UNSET && letter[symbol.variable] != symbol.value)
        return fail_twice(reader, mention.name.span,
                          reader->symbols.variables.list.items[symbol.variable]);
    letter[symbol.variable] = symbol.value;
    return true;
}

/* Makes ready for the next step. */
static bool finish_signals(TraceReader *reader, Span step, bool is_first) {
    const Vocabulary *vocabulary = reader->symbols.vocabulary;
    size_t count = vocabulary->signals.count;
    for (size_t i = 0; i < count; i++) {
        if (!reader->signal_is_set[i])
            return fail_at(reader->source, step, reader->error,
                           "this step gives '%s' no value, and it needs one, as in %s=1",
                           vocabulary->signals.items[i].name, vocabulary->signals.items[i].name);
        reader->signal_is_set[i] = false;
    }
    if (vocabulary->has_clock && !is_first &&
        reader->signals[vocabulary->clock].integer <
            (reader->signals - count)[vocabulary->clock].integer)
        source_warn(reader->source, step,
                    "the clock runs backwards; this step counts as at the latest time before it");
    if (count)
        reader->signals += count;
    return true;
}

static bool read_step(TraceReader *reader, uint32_t *letter, bool is_first) {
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
        if (letter[i] != UNSET || variable_is_derived(variable))
            continue;
        if (!variable_is_boolean(variable) && !variable->open)
            return fail_at(reader->source, ((Span){start, reader->at}), reader->error,
                           "this step gives '%s' no value, and it needs one, such as %s",
                           variable->name, variable->values[0]);
        letter[i] = variable->open ? variable->size - 1 : 0;
    }
    return finish_signals(reader, (Span){start, reader->at}, is_first);
}

static bool read_steps(TraceReader *reader, Trace *trace) {
    size_t width = reader->symbols.vocabulary->variables.count, most_steps = 1;
    size_t signal_count = reader->symbols.vocabulary->signals.count;
    if (!peek(reader))
        return fail_at(reader->source, ((Span){0}), reader->error,
                       "a trace has at least one step; write - for one in which nothing holds");
    for (const char *c = reader->source->text; *c; c++)
        most_steps += *c == ';';
    if (most_steps * (width + signal_count) > MAX_TRACE_VALUES)
        return fail(reader->error, STATUS_LIMIT,
                    "%s: %zu steps of %zu variables are past the limit of %d values",
                    reader->source->path, most_steps, width + signal_count, MAX_TRACE_VALUES);
    trace->values = allocate(most_steps * width, sizeof *trace->values);
    if (signal_count)
        reader->signals = trace->signals = allocate(most_steps * signal_count, sizeof(Number));
    reader->signal_is_set = arena_allocate(&reader->arena, signal_count, sizeof(bool));
    do {
        if (!read_step(reader, &trace->values[trace->length * width], trace->length == 0))
            return false;
        trace->length++;
    } while (take(reader, ';'));
    return !peek(reader) || fail_at(reader->source, ((Span){reader->at, reader->at + 1}),
                                    reader->error, "expected ';' or ','");
}

bool parse_trace(const Source *source, const Vocabulary *vocabulary, Trace *trace, Error *error) {
    TraceReader reader = {.source = source, .error = error};
    symbols_init(&reader.symbols, vocabulary);
    *trace = (Trace){0};
    bool ok = read_steps(&reader, trace);
    if (ok)
        trace_derive(vocabulary, trace);
    else
        trace_free(trace);
    symbols_free(&reader.symbols);
    arena_free(&reader.arena);
    return ok;
}
