/* The JSON that `show` writes. An edge is taken by its `cubes`; its `guard` is for people. */
#include "base/json.h"
#include "base/names.h"
#include "logic/print.h"
#include "syntax/automaton.h"

typedef struct {
    const Source *source;
    Spec *spec;
    Error *error;
    Names variables;
    Names keys;        /* a variable's number, then one of its values as JSON */
    Formula *formulas; /* for each of those */
    size_t state_count;
    Import import;
} JsonReader;

#define refuse(reader, format, ...) \
    fail((reader)->error, STATUS_INPUT, "%s: " format, (reader)->source->path, __VA_ARGS__)

static bool is_boolean_domain(const json_t *values) {
    return json_array_size(values) == 2 && json_is_false(json_array_get(values, 0)) &&
           json_is_true(json_array_get(values, 1));
}

/* Valid until `key` changes. */
static const char *key_of(Text *key, uint32_t variable, const json_t *value) {
    text_clear(key);
    if (json_is_string(value))
        text_format(key, "%u:%s", variable, json_string_value(value));
    else
        text_format(key, "%u %d", variable, (int)json_typeof(value));
    return key->bytes;
}

static void declare(Text *out, const char *name, const json_t *values) {
    text_add(out, is_boolean_domain(values) ? "\nbool " : "\noneof ");
    print_name(out, name);
    for (size_t i = 0; !is_boolean_domain(values) && i < json_array_size(values); i++) {
        text_add(out, i ? ", " : " { ");
        print_value(out, json_string_value(json_array_get(values, i)));
        text_add(out, i + 1 == json_array_size(values) ? " }" : "");
    }
}

/* A derived variable's name, or each of its values, is a formula already. */
static void print_formula_of(Text *out, const char *name, const json_t *value, bool derived) {
    text_add(out, json_is_false(value) ? "!(" : "(");
    if (derived) {
        text_add(out, json_is_string(value) ? json_string_value(value) : name);
    } else {
        print_name(out, name);
        text_add(out, json_is_string(value) ? " = " : "");
        if (json_is_string(value))
            print_value(out, json_string_value(value));
    }
    text_add(out, ")");
}

static bool has_domain(const json_t *values) {
    for (size_t i = 0; i < json_array_size(values) && !is_boolean_domain(values); i++)
        if (!json_is_string(json_array_get(values, i)))
            return false;
    return json_array_size(values) > 0;
}

typedef struct {
    Text declarations;
    VEC(const char *) texts;
    Arena arena;
} Sketch;

static bool sketch_variable(JsonReader *reader, const json_t *variable, Sketch *sketch) {
    const char *name = json_string_value(json_object_get(variable, "name"));
    const json_t *values = json_object_get(variable, "values");
    uint32_t number = (uint32_t)reader->variables.list.count;
    if (!name || !has_domain(values))
        return refuse(
            reader,
            "variables[%u] needs a \"name\", and \"values\" that are strings or [false, true]",
            number);
    if (names_intern(&reader->variables, name) != number)
        return refuse(reader, "the variable '%s' is listed twice", name);
    declare(&sketch->declarations, name, values);
    Text text = {0};
    for (size_t i = 0; i < json_array_size(values); i++) {
        const json_t *value = json_array_get(values, i);
        if (names_intern(&reader->keys, key_of(&text, number, value)) < sketch->texts.count)
            continue;
        text_clear(&text);
        print_formula_of(&text, name, value, json_is_true(json_object_get(variable, "derived")));
        VEC_PUSH(sketch->texts, arena_copy(&sketch->arena, text.bytes, text.length));
    }
    text_free(&text);
    return true;
}

static bool read_variables(JsonReader *reader, const json_t *root, LtlfOptions options) {
    const json_t *variables = json_object_get(root, "variables");
    const char *declarations = json_string_value(json_object_get(root, "declarations"));
    Sketch sketch = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(variables); i++)
        ok = sketch_variable(reader, json_array_get(variables, i), &sketch);
    reader->formulas = allocate(sketch.texts.count, sizeof *reader->formulas);
    ok = ok && import_vocabulary(reader->source, options,
                                 declarations ? declarations : text_string(&sketch.declarations),
                                 sketch.texts.items, sketch.texts.count, reader->spec,
                                 reader->formulas, reader->error);
    Vocabulary *vocabulary = &reader->spec->vocabulary;
    for (size_t i = 0; ok && i < vocabulary->variables.count; i++)
        vocabulary->variables.items[i].open =
            vocabulary->variables.items[i].values &&
            json_is_true(json_object_get(json_array_get(variables, i), "open"));
    text_free(&sketch.declarations);
    free(sketch.texts.items);
    arena_free(&sketch.arena);
    return ok;
}

static bool read_state(JsonReader *reader, const json_t *number, uint32_t *state) {
    json_int_t value = json_is_integer(number) ? json_integer_value(number) : -1;
    if (value < 0 || (size_t)value >= reader->state_count)
        return fail(reader->error, STATUS_INPUT, "a state is a number from 0 to %zu",
                    reader->state_count - 1);
    *state = import_state(&reader->import, (uint32_t)value);
    return true;
}

static Formula joined(FormulaPool *pool, Operator op, Formula so_far, Formula next) {
    Operator neutral = op == OP_AND ? OP_TRUE : OP_FALSE;
    return formula_node(pool, so_far).op == neutral ? next : formula_binary(pool, op, so_far, next);
}

static bool read_literal(JsonReader *reader, const char *name, const json_t *allowed,
                         Formula *any) {
    uint32_t variable = names_find(&reader->variables, name);
    if (variable == NAME_ABSENT || !json_is_array(allowed))
        return fail(reader->error, STATUS_INPUT, "'%s' is not a variable with a list of values",
                    name);
    *any = formula_constant(&reader->spec->formulas, OP_FALSE);
    Text key = {0};
    uint32_t symbol = 0;
    for (size_t i = 0; symbol != NAME_ABSENT && i < json_array_size(allowed); i++) {
        symbol = names_find(&reader->keys, key_of(&key, variable, json_array_get(allowed, i)));
        if (symbol != NAME_ABSENT)
            *any = joined(&reader->spec->formulas, OP_OR, *any, reader->formulas[symbol]);
    }
    text_free(&key);
    return symbol != NAME_ABSENT ||
           fail(reader->error, STATUS_INPUT, "'%s' has a value that it does not declare", name);
}

static bool read_edge(JsonReader *reader, const json_t *edge) {
    FormulaPool *pool = &reader->spec->formulas;
    const json_t *cubes = json_object_get(edge, "cubes");
    Move move = {.guard = formula_constant(pool, OP_FALSE)};
    if (!read_state(reader, json_object_get(edge, "from"), &move.from) ||
        !read_state(reader, json_object_get(edge, "to"), &move.to))
        return false;
    if (!json_is_array(cubes))
        return fail(reader->error, STATUS_INPUT, "it needs \"cubes\", such as [{\"p\": [true]}]");
    for (size_t i = 0; i < json_array_size(cubes); i++) {
        json_t *cube = json_array_get(cubes, i), *allowed;
        const char *name;
        Formula all = formula_constant(pool, OP_TRUE), any;
        if (!json_is_object(cube))
            return fail(reader->error, STATUS_INPUT,
                        "a cube is an object, such as {\"p\": [true]}");
        json_object_foreach (cube, name, allowed) {
            if (!read_literal(reader, name, allowed, &any))
                return false;
            all = joined(pool, OP_AND, all, any);
        }
        move.guard = joined(pool, OP_OR, move.guard, all);
    }
    VEC_PUSH(reader->import.moves, move);
    return true;
}

static bool blame(JsonReader *reader, const char *key, size_t index) {
    error_prefix(reader->error, "%s: %s[%zu]: ", reader->source->path, key, index);
    return false;
}

static bool read_automaton(JsonReader *reader, json_t *root, LtlfOptions options) {
    json_t *variables, *initial, *accepting, *edges;
    json_int_t states;
    json_error_t problem;
    if (json_unpack_ex(root, &problem, 0, "{so sI so so so}", "variables", &variables, "states",
                       &states, "initial", &initial, "accepting", &accepting, "edges", &edges) != 0)
        return refuse(reader, "not an automaton as `ltlfc show --json` writes one: %s",
                      problem.text);
    if (!json_is_array(variables) || !json_is_array(accepting) || !json_is_array(edges) ||
        states < 1)
        return refuse(
            reader, "%s",
            "\"variables\", \"accepting\" and \"edges\" are lists, and \"states\" is 1 or more");
    if (states > MAX_IMPORTED_STATES)
        return fail(reader->error, STATUS_LIMIT, "%s is past the limit of %d states",
                    reader->source->path, MAX_IMPORTED_STATES);
    reader->state_count = (size_t)states;
    uint32_t state;
    if (!read_variables(reader, root, options))
        return false;
    if (!read_state(reader, initial, &state))
        return refuse(reader, "\"initial\" is a number from 0 to %zu", reader->state_count - 1);
    VEC_PUSH(reader->import.starts, state);
    for (size_t i = 0; i < json_array_size(accepting); i++) {
        if (!read_state(reader, json_array_get(accepting, i), &state))
            return blame(reader, "accepting", i);
        reader->import.accepting.items[state] = true;
    }
    for (size_t i = 0; i < json_array_size(edges); i++)
        if (!read_edge(reader, json_array_get(edges, i)))
            return blame(reader, "edges", i);
    import_finish(&reader->import, 1, reader->spec);
    return true;
}

bool parse_automaton_json(const Source *source, LtlfOptions options, Spec *spec, Error *error) {
    json_error_t problem;
    json_t *root = json_loadb(source->text, source->length, JSON_REJECT_DUPLICATES, &problem);
    if (!root)
        return fail(error, STATUS_INPUT, "%s:%d:%d: %s", source->path, problem.line, problem.column,
                    problem.text);
    JsonReader reader = {.source = source, .spec = spec, .error = error};
    bool ok = read_automaton(&reader, root, options);
    names_free(&reader.variables);
    names_free(&reader.keys);
    free(reader.formulas);
    import_free(&reader.import);
    json_decref(root);
    return ok;
}
