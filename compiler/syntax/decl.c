/* Two passes over the lines: the declared activities first, since they decide where a constraint's
 * arguments part, and then everything else. A line of no known kind is an error. */
#include "syntax/decl.h"

#include "syntax/decl_condition.h"
#include "syntax/ltlf.h"

#include <ctype.h>

enum { MAX_FIELDS = 3, MAX_UNDECLARED_WARNINGS = 10 };

#define ALLOY_DIALECT \
    "the Alloy dialect of Declare, which reverses Precedence and counts Absence differently"

typedef struct {
    const Source *source;
    Model *model;
    Error *error;
    const World *world; /* set if every constraint must become an automaton */
    Slice line;
    uint32_t line_number;
    size_t declared; /* the model's first so many activities */
    Text name, plain;
    bool warned_of_dialect;
} Reader;

#define fail_on(reader, slice, ...) \
    fail_at((reader)->source, slice_span((reader)->source, slice), (reader)->error, __VA_ARGS__)

static bool for_each_line(Reader *reader, bool (*read)(Reader *)) {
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

static bool is_comment(Slice text) {
    return slice_starts(text, "#") || slice_starts(text, "//");
}

static bool is_quoted(Slice text, Slice *inside) {
    Slice rest;
    return slice_quoted(slice_trim(text), inside, &rest) && slice_is_empty(rest);
}

/* Without quotes, and with a doubled comma as one. Valid until the next call. */
static const char *activity_name(Reader *reader, Slice text) {
    Slice inside;
    text = slice_trim(is_quoted(text, &inside) ? inside : text);
    text_clear(&reader->name);
    for (; text.at < text.end; text.at += slice_starts(text, ",,") ? 2 : 1)
        text_add_char(&reader->name, *text.at);
    return plain_name(text_string(&reader->name), reader->name.length, &reader->plain);
}

static bool is_declared(Reader *reader, Slice text) {
    return names_find(&reader->model->activities, activity_name(reader, text)) < reader->declared;
}

static bool check_length(Reader *reader, Slice text, size_t most) {
    if (slice_length(text) <= most)
        return true;
    source_error(reader->source, slice_span(reader->source, text), reader->error, STATUS_LIMIT,
                 "an activity's name has %d bytes at most", MAX_ACTIVITY_BYTES);
    return false;
}

static bool add_activity(Reader *reader, Slice text, uint32_t *activity) {
    const char *name = activity_name(reader, text);
    if (!*name)
        return fail_on(reader, text, "expected an activity");
    *activity = names_intern(&reader->model->activities, name);
    return check_length(reader, slice_trim(text), MAX_ACTIVITY_BYTES);
}

static bool read_declaration(Reader *reader) {
    Slice name;
    uint32_t activity;
    return !after_keyword(reader->line, "activity", &name) || add_activity(reader, name, &activity);
}

/* The marks of dialects that would otherwise pass for the names of undeclared activities. */
static bool check_undeclared(Reader *reader, Slice text) {
    if (slice_starts(text, "{"))
        return fail_on(reader, text,
                       "a set of activities is not read in a .decl file; in a .ltlf spec, write "
                       "Response[a, b | c]");
    const char *space = memrchr(text.at, ' ', slice_length(text));
    if (space && text.end - space == 2 && isupper((unsigned char)space[1]) &&
        is_declared(reader, (Slice){text.at, space}))
        return fail_on(reader, text,
                       "an alias after an activity marks " ALLOY_DIALECT ", and is not read; if "
                       "this is one name, declare it on an 'activity' line");
    return true;
}

static bool read_argument(Reader *reader, Slice text, uint32_t *activity) {
    const Names *activities = &reader->model->activities;
    size_t known = activities->list.count;
    text = slice_trim(text);
    if (!add_activity(reader, text, activity))
        return false;
    if (*activity < known)
        return true;
    if (!check_undeclared(reader, text))
        return false;
    const char *name = activities->list.items[*activity];
    const char *close = known - reader->declared < MAX_UNDECLARED_WARNINGS
                            ? suggest_name(name, activities->list.items, reader->declared)
                            : NULL;
    if (close)
        source_warn(reader->source, slice_span(reader->source, text),
                    "'%s' is not declared; did you mean '%s'?", name, close);
    return true;
}

static int count_whole_names(Reader *reader, Slice left, Slice right) {
    Slice inside;
    return (is_quoted(left, &inside) || is_declared(reader, left)) +
           (is_quoted(right, &inside) || is_declared(reader, right));
}

/* Of the single commas, the one that leaves most declared or quoted names. NULL if there is none;
 * `ambiguous` if another does as well. */
static const char *find_separator(Reader *reader, Slice arguments, bool *ambiguous) {
    const char *best = NULL;
    int best_count = -1;
    *ambiguous = false;
    for (Slice rest = arguments; rest.at < rest.end; rest.at += slice_starts(rest, ",,") ? 2 : 1) {
        if (*rest.at != ',' || slice_starts(rest, ",,"))
            continue;
        int count = count_whole_names(reader, (Slice){arguments.at, rest.at},
                                      (Slice){rest.at + 1, rest.end});
        if (count >= best_count) {
            *ambiguous = count == best_count;
            best_count = count;
            best = rest.at;
        }
    }
    return best;
}

static bool is_number(Slice text) {
    text = slice_trim(text);
    return !slice_is_empty(text) && strspn(text.at, "0123456789") >= slice_length(text);
}

static bool read_arguments(Reader *reader, Slice arguments, Constraint *constraint) {
    const DeclareTemplate *template = constraint->kind.template;
    if (!check_length(reader, arguments, 4 * (size_t)MAX_ACTIVITY_BYTES))
        return false;
    Slice inside;
    bool ambiguous = false;
    bool is_one =
        template->arity == 1 && (is_quoted(arguments, &inside) || is_declared(reader, arguments));
    const char *comma = is_one ? NULL : find_separator(reader, arguments, &ambiguous);
    if (comma && template->counted && is_number((Slice){comma + 1, arguments.end}))
        return fail_on(reader, arguments,
                       "a count as an argument marks " ALLOY_DIALECT ", and is not read");
    if (slice_contains(arguments, "{") && (ambiguous || (comma && template->arity == 1)) &&
        !check_undeclared(reader, (Slice){slice_find(arguments, '{'), arguments.end}))
        return false;
    if (ambiguous || (comma != NULL) != (template->arity == 2))
        return fail_on(reader, arguments, "%s takes %s%s", template->name,
                       template->arity == 1 ? "one activity"
                                            : "two activities, with a comma between",
                       comma ? "; declare a name that has a comma on an 'activity' line" : "");
    uint32_t *activities = constraint->activities;
    if (!read_argument(reader, (Slice){arguments.at, comma ? comma : arguments.end},
                       &activities[0]))
        return false;
    activities[1] = activities[0];
    return !comma || read_argument(reader, (Slice){comma + 1, arguments.end}, &activities[1]);
}

/* The first ']' that only fields or a comment follow: names may hold brackets. */
static const char *find_closing_bracket(Slice text) {
    for (; (text.at = slice_find(text, ']')) < text.end; text.at++) {
        Slice rest = slice_trim((Slice){text.at + 1, text.end});
        if (slice_is_empty(rest) || *rest.at == '|' || is_comment(rest))
            return text.at;
    }
    return NULL;
}

/* The next bar outside quotes. An apostrophe inside a word opens nothing. */
static const char *find_bar(Slice text) {
    for (bool in_word = false; text.at < text.end && *text.at != '|';) {
        Slice inside;
        if (in_word || !slice_quoted(text, &inside, &text))
            in_word = isalnum((unsigned char)*text.at++);
    }
    return text.at;
}

static bool read_field(Reader *reader, Slice field, int position, Constraint *constraint) {
    const DeclareTemplate *template = constraint->kind.template;
    if (template->activation == ACTIVATED_BY_BOTH)
        return fail_on(reader, field,
                       "%s works both ways, so a condition on it has no agreed meaning; write "
                       "a constraint for each direction",
                       template->name);
    if (constraint->window)
        return fail_on(reader, field, "the time window is a constraint's last field");
    if (position == MAX_FIELDS - 1 || isdigit((unsigned char)*field.at)) {
        constraint->window = parse_window(reader->source, field, reader->model, reader->error);
        return constraint->window != NULL;
    }
    Role role = position == 0 ? ROLE_ACTIVATION : ROLE_TARGET;
    if (role == ROLE_TARGET && template->activation == ACTIVATED_NEVER)
        return fail_on(reader, field, "%s has no target: its one condition follows the first bar",
                       template->name);
    constraint->conditions[role] =
        parse_condition(reader->source, field, reader->model, reader->error);
    if (role == ROLE_ACTIVATION && condition_reads(constraint->conditions[role], ROLE_TARGET))
        return fail_on(reader, field,
                       "the condition after the first bar reads only the activating event, A; "
                       "T, 'same' and 'different' follow the second");
    return constraint->conditions[role] != NULL;
}

static bool check_expressible(Reader *reader, Slice field, const Constraint *constraint) {
    if (!reader->world)
        return true;
    if (constraint->window || constraint_pairs_events(constraint))
        return fail_on(reader, field,
                       "%s is beyond a finite automaton; only `ltlfc check MODEL LOG` evaluates it",
                       constraint->window ? "a time window"
                                          : "a condition that relates two events");
    if (*reader->world == WORLD_CLOSED)
        return fail_on(reader, field,
                       "a classifier sees activities and no attributes, so a model for training "
                       "has no conditions; monitors and `ltlfc check` take them");
    return true;
}

/* Moves `written` to the end of the last field that is not empty. */
static bool read_fields(Reader *reader, const char **written, Constraint *constraint) {
    Slice rest = slice_trim((Slice){*written, reader->line.end});
    for (int position = 0; slice_starts(rest, "|"); position++) {
        if (position == MAX_FIELDS)
            return fail_on(reader, rest, "a constraint has three bars at most");
        rest = slice_trim((Slice){rest.at + 1, rest.end});
        if (is_comment(rest))
            break;
        const char *bar = find_bar(rest);
        Slice field = slice_trim((Slice){rest.at, bar});
        rest.at = bar;
        if (slice_is_empty(field))
            continue;
        if (!read_field(reader, field, position, constraint) ||
            !check_expressible(reader, field, constraint))
            return false;
        *written = field.end;
    }
    return true;
}

/* Template[a, b] |activation condition |target condition |time window */
static bool read_constraint(Reader *reader, const char *open) {
    Constraint constraint = {.line = reader->line_number};
    Slice line = reader->line, spelling = slice_trim((Slice){line.at, open});
    Error cause;
    if (!declare_lookup(spelling.at, slice_length(spelling), &constraint.kind, &cause)) {
        source_error(reader->source, slice_span(reader->source, spelling), reader->error,
                     cause.status, "%s", cause.message);
        return false;
    }
    const char *close = find_closing_bracket((Slice){open, line.end});
    if (!close)
        return fail_on(reader, ((Slice){open, line.end}),
                       "expected the activities, ']', and then '|' or the end of the line");
    Slice arguments = {open + 1, close};
    const char *inner = slice_find(arguments, ']');
    if (inner < slice_find(arguments, '[') && slice_find(arguments, '[') < close)
        return fail_on(reader, ((Slice){inner + 1, line.end}), "a line holds one constraint");
    const char *written = close + 1;
    if (!read_arguments(reader, arguments, &constraint) ||
        !read_fields(reader, &written, &constraint))
        return false;
    constraint.name = arena_copy(&reader->model->arena, line.at, (size_t)(written - line.at));
    VEC_PUSH(reader->model->constraints, constraint);
    return true;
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

/* "attribute: values". A key may hold colons, but none with a blank after it. Checking needs
 * nothing from such a line, so it must not be a constraint behind a label. */
static bool is_domain(Slice line) {
    for (Slice rest = line; (rest.at = slice_find(rest, ':')) < rest.end;) {
        Slice key = {line.at, rest.at++};
        if (!slice_is_empty(rest) && !slice_blank(rest))
            continue;
        return !slice_contains(key, "|") && !slice_contains(key, "[") &&
               !(slice_contains(rest, "[") &&
                 (slice_contains(rest, "|") || starts_with_template(rest, '[')));
    }
    return false;
}

/* "Init: a", "Response(a, b): why" and "r1: Respnse[a, b]" all have the form of a domain. */
static void warn_if_like_constraint(const Reader *reader) {
    Slice line = reader->line, values = {slice_find(line, ':') + 1, line.end};
    if (starts_with_template(line, ':') || starts_with_template(line, '(') ||
        starts_with_template(values, '(') || line.end[-1] == ']')
        source_warn(reader->source, slice_span(reader->source, line),
                    "this line is read as an attribute's values, and has no effect; a constraint "
                    "is written Response[a, b], with no label");
}

static bool read_line(Reader *reader) {
    Slice line = reader->line, rest;
    if (is_comment(line) || after_keyword(line, "activity", &rest))
        return true;
    if (*line.at == '/') {
        if (!reader->warned_of_dialect)
            source_warn(reader->source, slice_span(reader->source, line),
                        "a comment after one slash suggests " ALLOY_DIALECT
                        "; this model is read as standard Declare");
        reader->warned_of_dialect = true;
        return true;
    }
    if (after_keyword(line, "trace", &rest) && is_domain(rest))
        return fail_on(reader, line, "a 'trace' line marks " ALLOY_DIALECT ", and is not read");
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
    if (is_domain(line)) {
        warn_if_like_constraint(reader);
        return true;
    }
    const char *open = slice_find(line, '[');
    if (open == line.end)
        return fail_on(reader, line,
                       "expected a constraint such as Response[a, b], 'activity NAME', "
                       "'bind NAME: attributes', 'attribute: values' or a # comment");
    return read_constraint(reader, open);
}

static bool check_count(const Source *source, size_t count, int most, const char *what,
                        Error *error) {
    return count <= (size_t)most ||
           fail(error, STATUS_LIMIT, "%s: a model has %d %s at most", source->path, most, what);
}

static bool read_model(const Source *source, const World *world, Model *model, Error *error) {
    Reader reader = {.source = source, .model = model, .error = error, .world = world};
    bool ok = for_each_line(&reader, read_declaration);
    reader.declared = model->activities.list.count;
    ok = ok && for_each_line(&reader, read_line);
    text_free(&reader.name);
    text_free(&reader.plain);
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
