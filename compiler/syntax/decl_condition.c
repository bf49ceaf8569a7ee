/* Recursive descent, with each rule of the grammar above its function. Keywords take any letter
 * case. Names and values are quoted, or bare words that run up to what must follow them. */
#include "syntax/decl_condition.h"

#include <ctype.h>
#include <math.h>

typedef struct {
    const Source *source;
    Slice rest; /* never starts with a blank */
    const Slice *aliases;
    Model *model;
    int depth, terms;
    Error *error;
} Parser;

/* What ends a bare word: one of these bytes, or one of these keywords after a blank. */
typedef struct {
    const char *what, *bytes, *keywords[6];
} WordEnd;

static const WordEnd NAME_END = {"an attribute", "<>=!()", {"is", "in", "not", "and", "or"}};
static const WordEnd VALUE_END = {"a value", "<>=()", {"and", "or"}};
static const WordEnd ITEM_END = {"a value", ",)", {NULL}};

#define fail_on(parser, slice, ...) \
    fail_at((parser)->source, slice_span((parser)->source, slice), (parser)->error, __VA_ARGS__)

static void advance(Parser *parser, const char *to) {
    parser->rest = slice_trim((Slice){to, parser->rest.end});
}

static bool take_symbol(Parser *parser, const char *symbol) {
    bool found = slice_starts(parser->rest, symbol);
    if (found)
        advance(parser, parser->rest.at + strlen(symbol));
    return found;
}

static bool take_keyword(Parser *parser, const char *keyword) {
    return slice_starts_word(parser->rest, keyword) && take_symbol(parser, keyword);
}

static bool ends_word(Slice rest, const WordEnd *end) {
    if (slice_is_empty(rest) || strchr(end->bytes, *rest.at))
        return true;
    size_t blank = slice_blank(rest);
    for (const char *const *keyword = end->keywords; blank && *keyword; keyword++)
        if (slice_starts_word((Slice){rest.at + blank, rest.end}, *keyword))
            return true;
    return false;
}

/* Taken as part of a word, any of these would quietly change what the condition means. */
static bool check_bare_word(Parser *parser, Slice word) {
    static const char *const MARKS[] = {" + ", " - ", " * ", " / ", " #",
                                        " //", "&&",  " A.", " T."};
    for (size_t i = 0; i < COUNT_OF(MARKS); i++)
        if (slice_contains(word, MARKS[i]))
            return fail_on(parser, word,
                           "a condition is comparisons joined by 'and' and 'or', with no "
                           "arithmetic or comment; if this is one name or value, quote it");
    return (*word.at != '\'' && *word.at != '"') ||
           fail_on(parser, word, "this quote is not closed");
}

static bool parse_word(Parser *parser, const WordEnd *end, const char **text) {
    Slice word, rest = parser->rest;
    if (!slice_quoted(parser->rest, &word, &rest)) {
        while (!ends_word(rest, end))
            rest.at++;
        word = slice_trim((Slice){parser->rest.at, rest.at});
        if (slice_is_empty(word))
            return fail_on(parser, word, "expected %s", end->what);
        if (!check_bare_word(parser, word))
            return false;
    }
    advance(parser, rest.at);
    Text room = {0};
    *text =
        arena_format(&parser->model->arena, "%s", plain_name(word.at, slice_length(word), &room));
    text_free(&room);
    return true;
}

static bool parse_attribute(Parser *parser, uint32_t *attribute) {
    const char *name;
    if (!parse_word(parser, &NAME_END, &name))
        return false;
    *attribute = names_intern(&parser->model->attributes, name);
    return true;
}

static bool take_alias(Parser *parser, Role role) {
    Slice alias = parser->aliases ? parser->aliases[role] : (Slice){0}, rest = parser->rest;
    size_t length = alias.at ? slice_length(alias) : 0;
    bool found = length > 0 && slice_length(rest) > length &&
                 memcmp(rest.at, alias.at, length) == 0 && rest.at[length] == '.';
    if (found)
        advance(parser, rest.at + length + 1);
    return found;
}

static bool take_event(Parser *parser, Role *role) {
    for (*role = ROLE_ACTIVATION; *role <= ROLE_TARGET; ++*role)
        if (take_alias(parser, *role))
            return true;
    *role = take_symbol(parser, "A.") ? ROLE_ACTIVATION : ROLE_TARGET;
    return *role == ROLE_ACTIVATION || take_symbol(parser, "T.") ||
           (parser->source->dialect == DIALECT_ALLOY && take_symbol(parser, "B."));
}

/* reference = ("A" | "T" | alias) "." attribute */
static bool parse_reference(Parser *parser, Reference *reference) {
    if (take_event(parser, &reference->role))
        return parse_attribute(parser, &reference->attribute);
    if (slice_starts(parser->rest, "B."))
        return fail_on(parser, parser->rest, "the target event is 'T.'; 'B.' marks " ALLOY_DIALECT);
    return fail_on(parser, parser->rest,
                   "expected A.attribute for the activating event, T.attribute for the "
                   "target, 'same' or 'different'; quote a value that contains 'and' or 'or'");
}

/* What is quoted is text, even where it reads as a number or a date. */
static bool parse_value(Parser *parser, const WordEnd *end, Value *value) {
    Slice inside, rest;
    bool quoted = slice_quoted(parser->rest, &inside, &rest);
    const char *text;
    if (!parse_word(parser, end, &text))
        return false;
    *value = value_of(text);
    value->is_code |= quoted && !isnan(value->number);
    return true;
}

/* list = "(" value ("," value)* ")" */
static bool parse_list(Parser *parser, Comparison *comparison) {
    if (!take_symbol(parser, "("))
        return fail_on(parser, parser->rest, "expected a list of values in parentheses");
    VEC(Value) list = {0};
    bool ok;
    do {
        Value value;
        ok = parse_value(parser, &ITEM_END, &value);
        if (ok)
            VEC_PUSH(list, value);
    } while (ok && take_symbol(parser, ","));
    if (ok) {
        Value *values = arena_allocate(&parser->model->arena, list.count, sizeof *values);
        comparison->values = memcpy(values, list.items, list.count * sizeof *values);
        comparison->value_count = list.count;
    }
    free(list.items);
    return ok && (take_symbol(parser, ")") || fail_on(parser, parser->rest, "expected ',' or ')'"));
}

/* operand = reference | value */
static bool parse_operand(Parser *parser, Comparison *comparison) {
    Slice start = parser->rest;
    Parser ahead = *parser;
    if (take_alias(&ahead, ROLE_ACTIVATION) || take_alias(&ahead, ROLE_TARGET) ||
        (slice_length(start) > 2 && strchr("ATB", start.at[0]) && start.at[1] == '.' &&
         !isdigit((unsigned char)start.at[2])))
        return parse_reference(parser, &comparison->right);
    Value *value = arena_allocate(&parser->model->arena, 1, sizeof *value);
    if (!parse_value(parser, &VALUE_END, value))
        return false;
    comparison->values = value;
    comparison->value_count = 1;
    if (comparison_orders(comparison) && isnan(value->number))
        return fail_on(parser, slice_trim((Slice){start.at, parser->rest.at}),
                       "expected a number, such as 1234.5, or a date, such as 2024-01-31");
    return true;
}

/* comparison = ("same" | "different") attribute
 *            | reference ("not"? "in" list | ("is" "not"? | "=" | "!=" | "<" | ...) operand) */
static bool parse_comparison(Parser *parser, Comparison *comparison) {
    static const struct {
        const char *symbol;
        Relation relation;
    } SYMBOLS[] = {{"==", RELATION_IS},      {"=", RELATION_IS},   {"!=", RELATION_IS_NOT},
                   {"<=", RELATION_AT_MOST}, {"<", RELATION_LESS}, {">=", RELATION_AT_LEAST},
                   {">", RELATION_GREATER}};
    bool same = take_keyword(parser, "same");
    if (same || take_keyword(parser, "different")) {
        comparison->relation = same ? RELATION_IS : RELATION_IS_NOT;
        bool ok = parse_attribute(parser, &comparison->left.attribute);
        comparison->right = (Reference){ROLE_TARGET, comparison->left.attribute};
        return ok;
    }
    if (!parse_reference(parser, &comparison->left))
        return false;
    for (size_t i = 0; i < COUNT_OF(SYMBOLS); i++) {
        comparison->relation = SYMBOLS[i].relation;
        if (take_symbol(parser, SYMBOLS[i].symbol))
            return parse_operand(parser, comparison);
    }
    bool is = take_keyword(parser, "is");
    comparison->relation = take_keyword(parser, "not") ? RELATION_IS_NOT : RELATION_IS;
    if (take_keyword(parser, "in"))
        return parse_list(parser, comparison);
    if (!is)
        return fail_on(parser, parser->rest,
                       "expected is, is not, in, not in, =, !=, <, <=, > or >=");
    return parse_operand(parser, comparison);
}

static bool parse_junction(Parser *parser, ConditionKind kind, Condition *condition);

static Condition *new_condition(Model *model) {
    return arena_allocate(&model->arena, 1, sizeof(Condition));
}

/* factor = "not" factor | "(" any ")" | "true" | "false" | comparison */
static bool parse_factor(Parser *parser, Condition *condition) {
    if (parser->depth > MAX_CONDITION_DEPTH || ++parser->terms > MAX_CONDITION_TERMS) {
        source_error(parser->source, slice_span(parser->source, parser->rest), parser->error,
                     STATUS_LIMIT, "a condition has %d terms at most, nested %d deep",
                     MAX_CONDITION_TERMS, MAX_CONDITION_DEPTH);
        return false;
    }
    bool ok = true;
    parser->depth++;
    if (take_keyword(parser, "not")) {
        Condition *operand = new_condition(parser->model);
        *condition = (Condition){.kind = CONDITION_NOT, .first = operand};
        ok = parse_factor(parser, operand);
    } else if (take_symbol(parser, "(")) {
        ok = parse_junction(parser, CONDITION_ANY, condition) &&
             (take_symbol(parser, ")") || fail_on(parser, parser->rest, "expected ')'"));
    } else if (take_keyword(parser, "true")) {
        condition->kind = CONDITION_ALL;
    } else if (take_keyword(parser, "false")) {
        condition->kind = CONDITION_ANY;
    } else {
        ok = parse_comparison(parser, &condition->comparison);
    }
    parser->depth--;
    return ok;
}

/* any = all ("or" all)*
 * all = factor ("and" factor)* */
static bool parse_junction(Parser *parser, ConditionKind kind, Condition *condition) {
    Condition *first = new_condition(parser->model);
    for (Condition *last = first;;) {
        if (!(kind == CONDITION_ANY ? parse_junction(parser, CONDITION_ALL, last)
                                    : parse_factor(parser, last)))
            return false;
        if (!take_keyword(parser, kind == CONDITION_ANY ? "or" : "and"))
            break;
        Condition *next = new_condition(parser->model);
        last->next = next;
        last = next;
    }
    *condition = first->next ? (Condition){.kind = kind, .first = first} : *first;
    return true;
}

const Condition *parse_condition(const Source *source, Slice text, const Slice *aliases,
                                 Model *model, Error *error) {
    Parser parser = {.source = source,
                     .rest = slice_trim(text),
                     .aliases = aliases,
                     .model = model,
                     .error = error};
    Condition *condition = new_condition(model);
    bool ok = parse_junction(&parser, CONDITION_ANY, condition) &&
              (slice_is_empty(parser.rest) ||
               fail_on(&parser, parser.rest, "expected 'and', 'or' or the end of the condition"));
    return ok ? condition : NULL;
}

static bool parse_bound(Parser *parser, double *bound) {
    const char *text;
    if (!parse_word(parser, &ITEM_END, &text))
        return false;
    Value value = value_of(text);
    *bound = value.number;
    return !value.is_date && *bound >= 0 && take_symbol(parser, ",");
}

static int64_t microseconds(double seconds) {
    return llround(fmin(seconds * 1e6, 0x1p60)); /* longer than any two dates are apart */
}

const Window *parse_window(const Source *source, Slice text, Model *model, Error *error) {
    static const char UNITS[] = "smhd";
    static const double SECONDS[] = {1, 60, 3600, 86400};
    Parser parser = {.source = source, .rest = slice_trim(text), .model = model, .error = error};
    double least = 0, most = 0;
    const char *unit = NULL;
    if (parse_bound(&parser, &least) && parse_bound(&parser, &most) &&
        slice_length(parser.rest) == 1)
        unit = strchr(UNITS, tolower((unsigned char)*parser.rest.at));
    if (!unit || least > most) {
        source_error(source, slice_span(source, text), error, STATUS_INPUT,
                     "a time window is min,max,unit, with min <= max and the unit s, m, h or d");
        return NULL;
    }
    Window *window = arena_allocate(&model->arena, 1, sizeof *window);
    double seconds = SECONDS[unit - UNITS];
    *window = (Window){microseconds(least * seconds), microseconds(most * seconds)};
    return window;
}
