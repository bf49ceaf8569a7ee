/* Two passes over the lines: the declared activities first, since they decide where a constraint's
 * arguments part, and then everything else. A line of no known kind is an error. */
#include "syntax/decl.h"

#include "syntax/decl_constraint.h"
#include "syntax/ltlf.h"
#include "syntax/minerful.h"

static bool for_each_line(DeclReader *reader, bool (*read)(DeclReader *)) {
    const char *at = reader->source->text, *end = at + reader->source->length;
    for (reader->line_number = 1; at < end; reader->line_number++) {
        const char *stop = at + strcspn(at, "\r\n");
        reader->line = slice_trim((Slice){at, stop});
        if (!slice_is_empty(reader->line) && !read(reader))
            return false;
        at = stop + (stop[0] == '\r' && stop[1] == '\n' ? 2 : 1);
    }
    return true;
}

/* What follows the keyword that opens the line, if it does. */
static bool after_keyword(Slice line, const char *keyword, Slice *rest) {
    if (!slice_starts_word(line, keyword))
        return false;
    *rest = slice_trim((Slice){line.at + strlen(keyword), line.end});
    return true;
}

static bool read_declaration(DeclReader *reader) {
    Slice name;
    uint32_t activity;
    return !after_keyword(reader->line, "activity", &name) ||
           decl_add_activity(reader, name, &activity);
}

/* "pos(a, 1, _)", "!absolute_pos(a, 2, 2)" or "payload(...)". */
static bool is_positional(Slice line) {
    Slice head = {line.at, slice_find(line, '(')};
    return head.end < line.end && !slice_contains(head, "[") && !slice_contains(head, ":") &&
           (slice_contains(head, "pos") || slice_contains(head, "payload"));
}

/* Whether what stands before the first `mark` is a template's name. */
static bool starts_with_template(Slice text, char mark) {
    Slice head = slice_trim((Slice){text.at, slice_find(text, mark)});
    DeclareKind kind;
    Error unknown;
    return slice_find(text, mark) < text.end &&
           declare_lookup(head.at, slice_length(head), &kind, &unknown);
}

/* "Weight [kg]" is a key, but "Respnse[a, b]" is meant as a constraint. */
static bool is_key(DeclReader *reader, Slice key) {
    const char *open = slice_find(key, '[');
    if (slice_contains(key, "|") || open == key.end)
        return !slice_contains(key, "|");
    Slice inside = {open + 1, slice_find((Slice){open, key.end}, ']')};
    return inside.end < key.end && !starts_with_template(key, '[') &&
           !slice_contains(inside, ",") && !decl_is_declared(reader, inside);
}

/* "attribute: values". A key may hold colons, but none with a blank after it. Checking needs
 * nothing from such a line, so it must not be a constraint behind a label. */
static bool is_domain(DeclReader *reader, Slice line) {
    for (Slice rest = line; (rest.at = slice_find(rest, ':')) < rest.end;) {
        Slice key = {line.at, rest.at++};
        if (!slice_is_empty(rest) && !slice_blank(rest))
            continue;
        return is_key(reader, key) &&
               !(slice_contains(rest, "[") &&
                 (slice_contains(rest, "|") || starts_with_template(rest, '[')));
    }
    return false;
}

/* "Init: a", "Response(a, b): why" and "r1: Respnse[a, b]" all have the form of a domain. */
static void warn_if_like_constraint(const DeclReader *reader) {
    Slice line = reader->line, values = {slice_find(line, ':') + 1, line.end};
    if (starts_with_template(line, ':') || starts_with_template(line, '(') ||
        starts_with_template(values, '(') || line.end[-1] == ']')
        source_warn(reader->source, slice_span(reader->source, line),
                    "this line is read as an attribute's values, and has no effect; a constraint "
                    "is written Response[a, b], with no label");
}

static bool read_line(DeclReader *reader) {
    Slice line = reader->line, rest;
    if (slice_starts_comment(line) || after_keyword(line, "activity", &rest))
        return true;
    if (*line.at == '/') {
        if (!reader->warned_of_dialect && !reader->model->dialect_is_known)
            source_warn(reader->source, slice_span(reader->source, line),
                        "a comment after one slash suggests " ALLOY_DIALECT
                        "; without that, this model is read as standard Declare");
        reader->warned_of_dialect = true;
        return true;
    }
    if (after_keyword(line, "trace", &rest) && is_domain(reader, rest))
        return reader->source->dialect == DIALECT_ALLOY ||
               fail_on(reader, line, "a 'trace' line marks " ALLOY_DIALECT);
    if (is_positional(line))
        return fail_on(reader, line,
                       "this is the language of Declare4Py's positional log generator, which "
                       "shares the .decl extension but holds no Declare constraints");
    if (*line.at == '"')
        return fail_on(reader, line,
                       "this line is in quotes, as a spreadsheet saves a cell; save the model as "
                       "plain text");
    if (after_keyword(line, "bind", &rest) && slice_contains(rest, ":"))
        return true;
    if (is_domain(reader, line)) {
        warn_if_like_constraint(reader);
        return true;
    }
    const char *open = slice_find(line, '[');
    if (open == line.end)
        return fail_on(reader, line,
                       "expected a constraint such as Response[a, b], 'activity NAME', "
                       "'bind NAME: attributes', 'attribute: values' or a # comment");
    return decl_read_constraint(reader, open);
}

static bool check_count(const Source *source, size_t count, int most, const char *what,
                        Error *error) {
    return count <= (size_t)most ||
           fail(error, STATUS_LIMIT, "%s: a model has %d %s at most", source->path, most, what);
}

static bool read_lines(const Source *source, const World *world, Model *model, Error *error) {
    model->dialect_is_known = source->dialect != DIALECT_UNSTATED;
    DeclReader reader = {.source = source, .model = model, .error = error, .world = world};
    bool ok = for_each_line(&reader, read_declaration);
    reader.declared = model->activities.list.count;
    ok = ok && for_each_line(&reader, read_line);
    text_free(&reader.name);
    text_free(&reader.plain);
    return ok;
}

static bool read_model(const Source *source, const World *world, Model *model, Error *error) {
    bool is_json = is_minerful_model(source->text);
    if (is_json && source->dialect == DIALECT_ALLOY)
        return fail(error, STATUS_INPUT, "%s is JSON; --dialect alloy is for .decl files",
                    source->path);
    bool ok =
        is_json ? parse_minerful(source, model, error) : read_lines(source, world, model, error);
    if (ok && model->constraints.count == 0)
        return fail(error, STATUS_INPUT, "%s has no constraints", source->path);
    return ok && check_count(source, model->constraints.count, MAX_RULES, "constraints", error) &&
           check_count(source, model->activities.list.count, MAX_SYMBOLS, "activities", error);
}

bool parse_model(const Source *source, Model *model, Error *error) {
    return read_model(source, NULL, model, error);
}

bool parse_decl(const Source *source, World world, Spec *spec, Error *error) {
    Model model = {0};
    EventTests tests = {0};
    bool ok = read_model(source, &world, &model, error);
    if (ok) {
        spec->path = arena_format(&spec->arena, "%s", source->path);
        spec->text = arena_copy(&spec->arena, source->text, source->length);
        model_to_spec(&model, world, spec, &tests);
        ok = check_count(source, spec->vocabulary.variables.count - 1, MAX_VARIABLES,
                         "distinct comparisons", error);
    }
    free(tests.items);
    declare_model_free(&model);
    return ok;
}
