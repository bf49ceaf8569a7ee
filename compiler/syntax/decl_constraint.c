#include "syntax/decl_constraint.h"

#include <ctype.h>

enum { MAX_FIELDS = 3, MAX_UNDECLARED_WARNINGS = 10 };

static bool is_quoted(Slice text, Slice *inside) {
    Slice rest;
    return slice_quoted(slice_trim(text), inside, &rest) && slice_is_empty(rest);
}

/* Without quotes, and with a doubled comma as one. Valid until the next call. */
static const char *activity_name(DeclReader *reader, Slice text) {
    Slice inside;
    text = slice_trim(is_quoted(text, &inside) ? inside : text);
    text_clear(&reader->name);
    for (; text.at < text.end; text.at += slice_starts(text, ",,") ? 2 : 1)
        text_add_char(&reader->name, *text.at);
    return plain_name(text_string(&reader->name), reader->name.length, &reader->plain);
}

bool decl_is_declared(DeclReader *reader, Slice text) {
    return names_find(&reader->model->activities, activity_name(reader, text)) < reader->declared;
}

static bool check_length(DeclReader *reader, Slice text, size_t most) {
    if (slice_length(text) <= most)
        return true;
    source_error(reader->source, slice_span(reader->source, text), reader->error, STATUS_LIMIT,
                 "an activity's name has %d bytes at most", MAX_ACTIVITY_BYTES);
    return false;
}

bool decl_add_activity(DeclReader *reader, Slice text, uint32_t *activity) {
    const char *name = activity_name(reader, text);
    if (!*name)
        return fail_on(reader, text, "expected an activity");
    *activity = names_intern(&reader->model->activities, name);
    return check_length(reader, slice_trim(text), MAX_ACTIVITY_BYTES);
}

/* The marks of dialects that would otherwise pass for the names of undeclared activities. */
static bool check_undeclared(DeclReader *reader, Slice text) {
    if (slice_starts(text, "{"))
        return fail_on(reader, text,
                       "a set of activities is not read in a .decl file; in a .ltlf spec, write "
                       "Response[a, b | c]");
    const char *space = memrchr(text.at, ' ', slice_length(text));
    if (space && text.end - space == 2 && isupper((unsigned char)space[1]) &&
        decl_is_declared(reader, (Slice){text.at, space}))
        return fail_on(reader, text,
                       "an alias after an activity marks " ALLOY_DIALECT
                       "; if this is one name, declare it on an 'activity' line");
    return true;
}

static bool is_alloy(const DeclReader *reader) {
    return reader->source->dialect == DIALECT_ALLOY;
}

/* "Book transport A" is an activity and a name for its event. Where no activity is declared, that
 * name is a capital letter. */
static Slice without_alias(DeclReader *reader, Slice text, Slice *alias) {
    text = slice_trim(text);
    const char *space = memrchr(text.at, ' ', slice_length(text));
    if (!is_alloy(reader) || !space || decl_is_declared(reader, text))
        return text;
    Slice name = slice_trim((Slice){text.at, space}), last = {space + 1, text.end};
    if (!decl_is_declared(reader, name) &&
        !(slice_length(last) == 1 && isupper((unsigned char)*last.at)))
        return text;
    *alias = last;
    return name;
}

static bool read_argument(DeclReader *reader, Slice text, int argument, Constraint *constraint) {
    uint32_t *activity = &constraint->activities[argument];
    const Names *activities = &reader->model->activities;
    size_t known = activities->list.count;
    text = without_alias(reader, text, &reader->aliases[argument]);
    if (!decl_add_activity(reader, text, activity))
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

static int count_whole_names(DeclReader *reader, Slice left, Slice right) {
    Slice inside;
    left = without_alias(reader, left, &inside);
    right = without_alias(reader, right, &inside);
    return (is_quoted(left, &inside) || decl_is_declared(reader, left)) +
           (is_quoted(right, &inside) || decl_is_declared(reader, right));
}

/* Of the single commas, the one that leaves most declared or quoted names. NULL if there is none;
 * `ambiguous` if another does as well. */
static const char *find_separator(DeclReader *reader, Slice arguments, bool *ambiguous) {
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

static bool look_up(DeclReader *reader, Slice spelling, Slice place, Constraint *constraint) {
    Error cause;
    if (declare_lookup(spelling.at, slice_length(spelling), &constraint->kind, &cause))
        return true;
    source_error(reader->source, slice_span(reader->source, place), reader->error, cause.status,
                 "%s", cause.message);
    return false;
}

static bool is_number(Slice text) {
    text = slice_trim(text);
    return !slice_is_empty(text) && strspn(text.at, "0123456789") >= slice_length(text);
}

/* The Alloy dialect's Absence[a, 2] allows two, where Absence2[a] allows one. */
static bool read_count(DeclReader *reader, Slice count, Constraint *constraint) {
    const DeclareTemplate *template = constraint->kind.template;
    count = slice_trim(count);
    if (constraint->kind.cardinality != 1)
        return fail_on(reader, count, "the template's name has a count already");
    const char *spelling = arena_format(
        &reader->model->arena, "%s%.*s",
        strcmp(template->name, "Absence") == 0 ? "AtMost" : template->name, SLICE_ARGUMENTS(count));
    return look_up(reader, (Slice){spelling, spelling + strlen(spelling)}, count, constraint);
}

static bool read_arguments(DeclReader *reader, Slice arguments, Constraint *constraint) {
    const DeclareTemplate *template = constraint->kind.template;
    if (!check_length(reader, arguments, 4 * (size_t)MAX_ACTIVITY_BYTES))
        return false;
    const char *last = memrchr(arguments.at, ',', slice_length(arguments));
    if (is_alloy(reader) && template->counted && last &&
        is_number((Slice){last + 1, arguments.end})) {
        if (!read_count(reader, (Slice){last + 1, arguments.end}, constraint))
            return false;
        arguments.end = last;
    }
    Slice inside, name = without_alias(reader, arguments, &inside);
    bool ambiguous = false;
    bool is_one =
        template->arity == 1 && (is_quoted(name, &inside) || decl_is_declared(reader, name));
    const char *comma = is_one ? NULL : find_separator(reader, arguments, &ambiguous);
    if (comma && template->counted && is_number((Slice){comma + 1, arguments.end}))
        return fail_on(reader, arguments, "a count as an argument marks " ALLOY_DIALECT);
    if (slice_contains(arguments, "{") && (ambiguous || (comma && template->arity == 1)) &&
        !check_undeclared(reader, (Slice){slice_find(arguments, '{'), arguments.end}))
        return false;
    if (ambiguous || (comma != NULL) != (template->arity == 2))
        return fail_on(reader, arguments, "%s takes %s%s", template->name,
                       template->arity == 1 ? "one activity"
                                            : "two activities, with a comma between",
                       comma ? "; declare a name that has a comma on an 'activity' line" : "");
    if (!read_argument(reader, (Slice){arguments.at, comma ? comma : arguments.end}, 0, constraint))
        return false;
    constraint->activities[1] = constraint->activities[0];
    return !comma || read_argument(reader, (Slice){comma + 1, arguments.end}, 1, constraint);
}

/* There the activation always comes first, and no event follows or precedes itself. */
static void convert_from_alloy(Constraint *constraint) {
    uint32_t first = constraint->activities[0], second = constraint->activities[1];
    if (constraint->kind.template->activation == ACTIVATED_BY_B) {
        constraint->activities[0] = second;
        constraint->activities[1] = first;
    }
    constraint->strict =
        first == second && constraint->kind.template->activation != ACTIVATED_BY_BOTH;
}

/* The first ']' that only fields or a comment follow: names may hold brackets. */
static const char *find_closing_bracket(Slice text) {
    for (; (text.at = slice_find(text, ']')) < text.end; text.at++) {
        Slice rest = slice_trim((Slice){text.at + 1, text.end});
        if (slice_is_empty(rest) || *rest.at == '|' || slice_starts_comment(rest))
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

static bool read_field(DeclReader *reader, Slice field, int position, Constraint *constraint) {
    const DeclareTemplate *template = constraint->kind.template;
    if (constraint->window)
        return fail_on(reader, field, "the time window is a constraint's last field");
    if (position == MAX_FIELDS - 1 || isdigit((unsigned char)*field.at)) {
        constraint->window = parse_window(reader->source, field, reader->model, reader->error);
        return constraint->window != NULL;
    }
    if (template->activation == ACTIVATED_BY_BOTH)
        return fail_on(reader, field,
                       "%s works both ways, so a condition on it has no agreed meaning; write "
                       "a constraint for each direction",
                       template->name);
    if (is_alloy(reader) && template->arity == 2 && template->activation == ACTIVATED_NEVER)
        return fail_on(reader, field,
                       "the Alloy dialect's conditions on %s, one for each activity, are not read",
                       template->name);
    Role role = position == 0 ? ROLE_ACTIVATION : ROLE_TARGET;
    if (role == ROLE_TARGET && template->activation == ACTIVATED_NEVER)
        return fail_on(reader, field, "%s has no target: its one condition follows the first bar",
                       template->name);
    constraint->conditions[role] =
        parse_condition(reader->source, field, reader->aliases, reader->model, reader->error);
    if (role == ROLE_ACTIVATION && condition_reads(constraint->conditions[role], ROLE_TARGET))
        return fail_on(reader, field,
                       "the condition after the first bar reads only the activating event, A; "
                       "T, 'same' and 'different' follow the second");
    return constraint->conditions[role] != NULL;
}

static bool check_expressible(DeclReader *reader, Slice field, const Constraint *constraint) {
    if (!reader->world)
        return true;
    if (constraint_pairs_data(constraint))
        return fail_on(reader, field,
                       "a condition that relates two events is beyond a finite automaton; only "
                       "`ltlfc check MODEL LOG` evaluates it");
    if (constraint->window && *reader->world != WORLD_TIMED)
        return fail_on(reader, field,
                       "a time window is beyond a finite automaton; only monitors and `ltlfc check "
                       "MODEL LOG` evaluate it");
    if (constraint->window && !window_has_formula(constraint))
        return fail_on(reader, field,
                       "a monitor cannot time this template from an activity to its own next or "
                       "previous event; only `ltlfc check MODEL LOG` evaluates that");
    if (*reader->world == WORLD_CLOSED)
        return fail_on(reader, field,
                       "a classifier sees activities and no attributes, so a model for training "
                       "has no conditions; monitors and `ltlfc check` take them");
    return true;
}

/* Moves `written` to the end of the last field that is not empty. */
static bool read_fields(DeclReader *reader, const char **written, Constraint *constraint) {
    Slice rest = slice_trim((Slice){*written, reader->line.end});
    for (int position = 0; slice_starts(rest, "|"); position++) {
        if (position == MAX_FIELDS)
            return fail_on(reader, rest, "a constraint has three bars at most");
        rest = slice_trim((Slice){rest.at + 1, rest.end});
        if (slice_starts_comment(rest))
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
bool decl_read_constraint(DeclReader *reader, const char *open) {
    Constraint constraint = {.line = reader->line_number};
    Slice line = reader->line, spelling = slice_trim((Slice){line.at, open});
    if (!look_up(reader, spelling, spelling, &constraint))
        return false;
    reader->aliases[0] = reader->aliases[1] = (Slice){0};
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
    if (is_alloy(reader))
        convert_from_alloy(&constraint);
    constraint.name = arena_copy(&reader->model->arena, line.at, (size_t)(written - line.at));
    VEC_PUSH(reader->model->constraints, constraint);
    return true;
}
