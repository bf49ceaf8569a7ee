/* {"tasks": [NAME, ...], "constraints": [{"template": NAME, "parameters": [[NAME, ...], ...]}]}.
 * Support, confidence and the other measures say how the model was mined, and are not needed. */
#include "syntax/minerful.h"

#include <jansson.h>
#include <string.h>

typedef struct {
    const Source *source;
    Model *model;
    Error *error;
    const char *at; /* just past the "template" at hand, since Jansson keeps no positions */
    uint32_t line;
    Text name, room;
} Reader;

bool is_minerful_model(const char *text) {
    return text[strspn(text, " \t\r\n")] == '{' && strstr(text, "\"constraints\"");
}

static void find_next_line(Reader *reader) {
    static const char KEY[] = "\"template\"";
    const char *next = strstr(reader->at, KEY);
    for (; next && reader->at < next + strlen(KEY); reader->at++)
        reader->line += *reader->at == '\n';
}

static bool add_activity(Reader *reader, const json_t *task, uint32_t *activity) {
    size_t length = json_string_length(task);
    const char *name = length ? plain_name(json_string_value(task), length, &reader->room) : "";
    if (!*name)
        return fail(reader->error, STATUS_INPUT, "expected an activity's name, in quotes");
    if (length > MAX_ACTIVITY_BYTES)
        return fail(reader->error, STATUS_LIMIT, "an activity's name has %d bytes at most",
                    MAX_ACTIVITY_BYTES);
    *activity = names_intern(&reader->model->activities, name);
    return true;
}

/* A list of activities, any of which counts. */
static bool read_parameter(Reader *reader, json_t *tasks, int argument, Constraint *constraint) {
    size_t count = json_array_size(tasks);
    if (count == 0)
        return fail(reader->error, STATUS_INPUT, "a parameter is a list of activities: [\"pay\"]");
    uint32_t *activities = arena_allocate(&reader->model->arena, count, sizeof *activities);
    text_format(&reader->name, "%s%s", argument ? ", " : "[", count > 1 ? "{" : "");
    for (size_t i = 0; i < count; i++) {
        if (!add_activity(reader, json_array_get(tasks, i), &activities[i]))
            return false;
        text_format(&reader->name, "%s%s", i ? ", " : "",
                    reader->model->activities.list.items[activities[i]]);
    }
    text_add(&reader->name, count > 1 ? "}" : "");
    for (int each = argument; each < 2; each++) {
        constraint->activities[each] = activities[0];
        constraint->alternatives[each].count = count - 1;
        constraint->alternatives[each].activities = activities + 1;
    }
    return true;
}

static bool read_constraint(Reader *reader, json_t *entry) {
    const char *template;
    json_t *parameters;
    Constraint constraint = {.line = reader->line};
    if (json_unpack(entry, "{s:s, s:o}", "template", &template, "parameters", &parameters) != 0)
        return fail(reader->error, STATUS_INPUT, "expected \"template\" and \"parameters\"");
    if (!declare_lookup(template, strlen(template), &constraint.kind, reader->error))
        return false;
    int arity = constraint.kind.template->arity;
    if (json_array_size(parameters) != (size_t)arity)
        return fail(reader->error, STATUS_INPUT, "%s takes a list of %d parameter%s", template,
                    arity, plural((size_t)arity));
    text_clear(&reader->name);
    text_add(&reader->name, template);
    for (int i = 0; i < arity; i++)
        if (!read_parameter(reader, json_array_get(parameters, (size_t)i), i, &constraint))
            return false;
    constraint.name = arena_format(&reader->model->arena, "%s]", reader->name.bytes);
    VEC_PUSH(reader->model->constraints, constraint);
    return true;
}

static bool read_lists(Reader *reader, json_t *tasks, json_t *constraints) {
    const char *path = reader->source->path;
    if (!json_is_array(constraints))
        return fail(reader->error, STATUS_INPUT, "%s: expected a list of \"constraints\"", path);
    for (size_t i = 0; i < json_array_size(tasks); i++) {
        uint32_t activity;
        if (!add_activity(reader, json_array_get(tasks, i), &activity)) {
            error_prefix(reader->error, "%s: task %zu: ", path, i + 1);
            return false;
        }
    }
    for (size_t i = 0; i < json_array_size(constraints); i++) {
        find_next_line(reader);
        if (!read_constraint(reader, json_array_get(constraints, i))) {
            error_prefix(reader->error, "%s:%u: constraint %zu: ", path, reader->line, i + 1);
            return false;
        }
    }
    return true;
}

bool parse_minerful(const Source *source, Model *model, Error *error) {
    json_error_t cause;
    json_t *root = json_loadb(source->text, source->length, JSON_REJECT_DUPLICATES, &cause);
    if (!root)
        return fail(error, STATUS_INPUT, "%s:%d:%d: broken JSON: %s", source->path, cause.line,
                    cause.column, cause.text);
    Reader reader = {
        .source = source, .model = model, .error = error, .at = source->text, .line = 1};
    model->dialect_is_known = true;
    bool ok =
        read_lists(&reader, json_object_get(root, "tasks"), json_object_get(root, "constraints"));
    text_free(&reader.name);
    text_free(&reader.room);
    json_decref(root);
    return ok;
}
