/* HOA, read on finite traces: a trace is accepted if a run on it ends in a marked state, or with a
 * marked edge. The header is read twice, since an alias needs the propositions that may follow it.
 */
#include "logic/print.h"
#include "syntax/automaton.h"
#include "syntax/hoa_tokens.h"
#include "syntax/symbols.h"

#include <ctype.h>
#include <string.h>

enum { MAX_LABEL_NESTING = 1000 };

typedef enum { ACCEPT_UNSTATED, ACCEPT_MARKED, ACCEPT_ALL, ACCEPT_NONE } Acceptance;

typedef struct {
    HoaScanner scanner;
    Spec *spec;
    Error *error;
    Arena arena;
    Acceptance acceptance;
    uint32_t state_count;
    const char *declarations; /* from our own header item, or NULL */
    VEC(const char *) propositions;
    Formula *atoms; /* for each of them */
    VEC(Span) alias_places;
    Names alias_names;
    VEC(Formula) aliases;
    Import import;
    VEC(Move) marked; /* edges with which a trace may end */
} HoaReader;

#define refuse(reader, ...) \
    fail_at((reader)->scanner.source, (reader)->scanner.span, (reader)->error, __VA_ARGS__)

static const char *token_text(HoaReader *reader) {
    Span span = reader->scanner.span;
    const char *text = reader->scanner.source->text + span.start;
    return reader->scanner.kind == HOA_STRING
               ? unquote(&reader->arena, text, span.end - span.start)
               : arena_copy(&reader->arena, text, span.end - span.start);
}

static bool expect(HoaReader *reader, const char *text) {
    return hoa_take(&reader->scanner, text) || refuse(reader, "expected %s", text);
}

/* Of a number below `end`. */
static bool read_number(HoaReader *reader, const char *what, size_t end, uint32_t *number) {
    if (reader->scanner.kind != HOA_NUMBER)
        return refuse(reader, "expected the number of %s", what);
    uint64_t value = strtoull(reader->scanner.source->text + reader->scanner.span.start, NULL, 10);
    if (value >= end)
        return refuse(reader, "the number of %s must be below %zu", what, end);
    *number = (uint32_t)value;
    hoa_advance(&reader->scanner);
    return true;
}

static bool read_state(HoaReader *reader, uint32_t *state) {
    if (!read_number(reader, "a state", reader->state_count, state))
        return false;
    *state = import_state(&reader->import, *state);
    return !hoa_is(&reader->scanner, "&") || refuse(reader, "alternating automata are not read");
}

static bool read_label(HoaReader *reader, Operator op, uint32_t depth, Formula *label);

static bool read_literal(HoaReader *reader, uint32_t depth, Formula *literal) {
    HoaScanner *scanner = &reader->scanner;
    FormulaPool *pool = &reader->spec->formulas;
    uint32_t number;
    if (depth > MAX_LABEL_NESTING) {
        source_error(scanner->source, scanner->span, reader->error, STATUS_LIMIT,
                     "the label is nested past the limit of %d levels", MAX_LABEL_NESTING);
        return false;
    }
    if (hoa_take(scanner, "("))
        return read_label(reader, OP_OR, depth + 1, literal) && expect(reader, ")");
    if (hoa_take(scanner, "!")) {
        if (!read_literal(reader, depth + 1, literal))
            return false;
        *literal = formula_unary(pool, OP_NOT, *literal);
    } else if (hoa_is(scanner, "t") || hoa_is(scanner, "f")) {
        *literal = formula_constant(pool, hoa_is(scanner, "t") ? OP_TRUE : OP_FALSE);
        hoa_advance(scanner);
    } else if (scanner->kind == HOA_WORD) {
        number = names_find(&reader->alias_names, token_text(reader));
        if (number >= reader->aliases.count)
            return refuse(reader, "no alias of this name stands above");
        *literal = reader->aliases.items[number];
        hoa_advance(scanner);
    } else if (read_number(reader, "a proposition", reader->propositions.count, &number)) {
        *literal = reader->atoms[number];
    } else {
        return false;
    }
    return true;
}

/* A chain of OP_OR, whose links are chains of OP_AND. */
static bool read_label(HoaReader *reader, Operator op, uint32_t depth, Formula *label) {
    bool is_first = true;
    do {
        Formula link;
        if (!(op == OP_OR ? read_label(reader, OP_AND, depth, &link)
                          : read_literal(reader, depth, &link)))
            return false;
        *label = is_first ? link : formula_binary(&reader->spec->formulas, op, *label, link);
        is_first = false;
    } while (hoa_take(&reader->scanner, op == OP_OR ? "|" : "&"));
    return true;
}

static bool is_in_item(const HoaScanner *scanner) {
    return scanner->kind != HOA_HEADER && scanner->kind != HOA_END && !hoa_is(scanner, "--BODY--");
}

static bool read_acceptance(HoaReader *reader) {
    HoaScanner *scanner = &reader->scanner;
    Span span = scanner->span;
    Text condition = {0};
    for (; is_in_item(scanner); hoa_advance(scanner)) {
        text_add(&condition,
                 hoa_is(scanner, "(") || hoa_is(scanner, ")") ? "" : token_text(reader));
        span.end = scanner->span.end;
    }
    const char *text = text_string(&condition);
    reader->acceptance = strcmp(text, "1Inf0") == 0 ? ACCEPT_MARKED
                         : strcmp(text, "0t") == 0  ? ACCEPT_ALL
                         : strcmp(text, "0f") == 0  ? ACCEPT_NONE
                                                    : ACCEPT_UNSTATED;
    text_free(&condition);
    return reader->acceptance != ACCEPT_UNSTATED ||
           fail_at(scanner->source, span, reader->error,
                   "only 1 Inf(0), 0 t and 0 f have a meaning on finite traces");
}

static bool read_propositions(HoaReader *reader) {
    uint32_t count;
    if (!read_number(reader, "propositions", MAX_SYMBOLS + 1, &count))
        return false;
    for (; reader->scanner.kind == HOA_STRING; hoa_advance(&reader->scanner))
        VEC_PUSH(reader->propositions, token_text(reader));
    return reader->propositions.count == count ||
           refuse(reader, "AP: counts %u propositions and names %zu", count,
                  reader->propositions.count);
}

static bool read_item(HoaReader *reader) {
    HoaScanner *scanner = &reader->scanner;
    uint32_t state;
    if (hoa_take(scanner, "States:"))
        return read_number(reader, "states", MAX_IMPORTED_STATES + 1, &reader->state_count);
    if (hoa_take(scanner, "AP:"))
        return read_propositions(reader);
    if (hoa_take(scanner, "Acceptance:"))
        return read_acceptance(reader);
    if (hoa_take(scanner, "Start:")) {
        if (!read_state(reader, &state))
            return false;
        VEC_PUSH(reader->import.starts, state);
        return true;
    }
    bool is_ours = hoa_is(scanner, HOA_DECLARATIONS);
    if (hoa_is(scanner, "Alias:"))
        VEC_PUSH(reader->alias_places, scanner->span);
    else if (isupper((unsigned char)*token_text(reader)))
        return refuse(reader,
                      "this header item may change the automaton's meaning, and is not read");
    for (hoa_advance(scanner); is_in_item(scanner); hoa_advance(scanner)) {
        if (hoa_is(scanner, "\"") || hoa_is(scanner, "/"))
            return refuse(reader, "this is never closed");
        reader->declarations = is_ours ? token_text(reader) : reader->declarations;
    }
    return true;
}

/* With our declarations, the propositions are the columns of the variables, and then formulas. */
static bool read_vocabulary(HoaReader *reader, LtlfOptions options) {
    const Source *source = reader->scanner.source;
    size_t count = reader->propositions.count;
    Text listed = {0};
    for (size_t i = 0; i < count && !reader->declarations; i++) {
        text_add(&listed, i                   ? ", "
                          : options.exclusive ? "oneof " EXCLUSIVE_VARIABLE " { "
                                              : "bool ");
        (options.exclusive ? print_value : print_name)(&listed, reader->propositions.items[i]);
        text_add(&listed, options.exclusive && i + 1 == count ? " }" : "");
    }
    const char *declarations = reader->declarations ? reader->declarations : text_string(&listed);
    reader->atoms = arena_allocate(&reader->arena, count, sizeof *reader->atoms);
    Spec plain = {0};
    bool ok =
        import_vocabulary(source, options, declarations, NULL, 0, &plain, NULL, reader->error);
    size_t columns = plain.vocabulary.width;
    if (ok && columns > count)
        ok = refuse(reader, "the header declares %zu propositions and lists %zu", columns, count);
    ok = ok &&
         import_vocabulary(source, options, declarations,
                           count ? reader->propositions.items + columns : NULL, count - columns,
                           reader->spec, reader->atoms + columns, reader->error);
    for (uint32_t i = 0; ok && i < plain.vocabulary.variables.count; i++) {
        const Variable *variable = &plain.vocabulary.variables.items[i];
        for (uint32_t value = first_symbol(variable); value < variable->size; value++)
            reader->atoms[symbol_column(variable, value)] =
                formula_atom(&reader->spec->formulas, i, value);
    }
    spec_free(&plain);
    text_free(&listed);
    return ok;
}

static bool read_alias(HoaReader *reader, Span place) {
    reader->scanner.span = place;
    hoa_advance(&reader->scanner);
    const char *name = token_text(reader);
    if (*name != '@' || names_intern(&reader->alias_names, name) < reader->aliases.count)
        return refuse(reader, "expected a new @name");
    hoa_advance(&reader->scanner);
    Formula label;
    if (!read_label(reader, OP_OR, 0, &label))
        return false;
    /* These only say that a `oneof` has one value, and would be costly to find true. */
    if (reader->declarations && has_prefix(name, HOA_ANY_VALUE))
        label = formula_constant(&reader->spec->formulas, OP_TRUE);
    VEC_PUSH(reader->aliases, label);
    return !is_in_item(&reader->scanner) || refuse(reader, "expected & or |");
}

static bool read_header(HoaReader *reader, LtlfOptions options) {
    HoaScanner *scanner = &reader->scanner;
    hoa_advance(scanner);
    if (!expect(reader, "HOA:") || !expect(reader, "v1"))
        return false;
    while (scanner->kind == HOA_HEADER)
        if (!read_item(reader))
            return false;
    if (hoa_is(scanner, "--BODY--") && reader->acceptance == ACCEPT_UNSTATED)
        return refuse(reader, "the header has no Acceptance: item");
    if (!expect(reader, "--BODY--") || !read_vocabulary(reader, options))
        return false;
    HoaScanner body = *scanner;
    for (size_t i = 0; i < reader->alias_places.count; i++)
        if (!read_alias(reader, reader->alias_places.items[i]))
            return false;
    *scanner = body;
    return true;
}

static bool read_marks(HoaReader *reader, bool *marked) {
    *marked = false;
    if (!hoa_take(&reader->scanner, "{"))
        return true;
    for (uint32_t set; !hoa_take(&reader->scanner, "}"); *marked = true)
        if (!read_number(reader, "an acceptance set", reader->acceptance == ACCEPT_MARKED, &set))
            return false;
    return true;
}

/* Leaves `label` as it is if there is none. */
static bool read_bracketed_label(HoaReader *reader, Formula *label) {
    return !hoa_take(&reader->scanner, "[") ||
           (read_label(reader, OP_OR, 0, label) && expect(reader, "]"));
}

static bool read_state_and_edges(HoaReader *reader) {
    static const Formula NO_LABEL = UINT32_MAX;
    HoaScanner *scanner = &reader->scanner;
    Move all = {.guard = NO_LABEL};
    bool marked;
    if (!read_bracketed_label(reader, &all.guard) || !read_state(reader, &all.from))
        return false;
    if (scanner->kind == HOA_STRING)
        hoa_advance(scanner);
    if (!read_marks(reader, &reader->import.accepting.items[all.from]))
        return false;
    while (hoa_is(scanner, "[") || scanner->kind == HOA_NUMBER) {
        Move move = all;
        if (!read_bracketed_label(reader, &move.guard))
            return false;
        if (move.guard == NO_LABEL)
            return refuse(reader, "this edge has no label, and implicit labels are not read");
        if (!read_state(reader, &move.to) || !read_marks(reader, &marked))
            return false;
        VEC_PUSH(reader->import.moves, move);
        if (marked)
            VEC_PUSH(reader->marked, move);
    }
    return true;
}

/* A marked edge may also lead to one more state, which accepts and has no edges. */
static void settle_acceptance(HoaReader *reader) {
    Import *import = &reader->import;
    for (size_t i = 1; reader->acceptance == ACCEPT_ALL && i < import->accepting.count; i++)
        import->accepting.items[i] = true;
    if (reader->marked.count > 0)
        VEC_PUSH(import->accepting, true);
    for (size_t i = 0; i < reader->marked.count; i++) {
        Move move = reader->marked.items[i];
        move.to = (uint32_t)import->accepting.count - 1;
        VEC_PUSH(import->moves, move);
    }
}

static bool read_body(HoaReader *reader) {
    while (hoa_take(&reader->scanner, "State:"))
        if (!read_state_and_edges(reader))
            return false;
    if (!hoa_take(&reader->scanner, "--END--"))
        return refuse(reader, "expected an edge, State: or --END--");
    if (reader->scanner.kind != HOA_END)
        return refuse(reader, "a spec is one automaton, and this file goes on after it");
    settle_acceptance(reader);
    import_finish(&reader->import, 1, reader->spec);
    return true;
}

bool parse_hoa(const Source *source, LtlfOptions options, Spec *spec, Error *error) {
    HoaReader reader = {
        .scanner.source = source, .spec = spec, .error = error, .state_count = MAX_IMPORTED_STATES};
    bool ok = read_header(&reader, options) && read_body(&reader);
    arena_free(&reader.arena);
    free(reader.propositions.items);
    free(reader.alias_places.items);
    names_free(&reader.alias_names);
    free(reader.aliases.items);
    free(reader.marked.items);
    import_free(&reader.import);
    return ok;
}
