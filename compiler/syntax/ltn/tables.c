/* `from "file.csv" (columns)`: the constants and facts of tables. */
#include "base/file.h"
#include "syntax/ltn/reader.h"

typedef struct {
    LtnReader *reader;
    KbDomain *domain;    /* what is being read: this, */
    KbSymbol *predicate; /* or the facts of this */
    bool negated;
} Target;

static Headings headings(LtnReader *reader, const LtnNode *list, bool listed) {
    size_t count = ltn_length(list);
    const char **names = arena_allocate(&reader->kb->arena, count + 1, sizeof *names);
    for (size_t i = 0; list; list = list->next)
        names[i++] = list->text;
    return (Headings){listed, count, names};
}

static LogicTable request_for(Target *target, const LtnNode *table, Headings keys,
                              Headings values) {
    const Source *source = target->reader->source;
    Text path = {0};
    path_beside(&path, source->path, table->parts[0]->text);
    LogicTable request = {arena_copy(&target->reader->kb->arena, path.bytes, path.length), keys,
                          values, source->warnings, target};
    text_free(&path);
    return request;
}

static bool on_constant(void *context, const TableConstant *constant, Error *error) {
    Target *target = context;
    return ltn_add_constant(target->reader, target->domain, constant->name, constant->vector,
                            constant->width, error);
}

bool ltn_read_constants(LtnReader *reader, const LtnNode *table, KbDomain *domain) {
    /* Columns listed without a colon are the features. */
    Headings keys = headings(reader, table->keyed ? table->parts[1] : NULL, table->keyed);
    Headings values =
        headings(reader, table->parts[table->keyed ? 2 : 1], table->keyed || table->parts[1]);
    if (keys.count > 1)
        return ltn_fail(reader, table->parts[1]->next, "only one column can name the constants");
    Target target = {reader, .domain = domain};
    const DomainTable request = {request_for(&target, table, keys, values), domain->name,
                                 .on_constant = on_constant, .features = &domain->features};
    Error cause;
    return domain_table_read(&request, &cause) || ltn_fail_as(reader, table->parts[0], &cause);
}

static bool on_fact(void *context, const uint32_t *constants, double low, double high,
                    Error *error) {
    Target *target = context;
    KbFact fact = {constants, low, high, .negated = target->negated};
    return ltn_add_fact(target->reader, target->predicate, fact, error);
}

bool ltn_read_facts(LtnReader *reader, const LtnNode *statement) {
    const LtnNode *name = statement->parts[0], *table = statement->parts[1];
    Target target = {reader, .negated = name->kind == LTN_CONNECTIVE && name->formula == KB_NOT};
    name = target.negated ? name->parts[0] : name;
    uint32_t index;
    if (name->kind != LTN_NAME)
        return ltn_fail(reader, name, "expected only a predicate's name before 'from'");
    if (!ltn_look_up(reader, name, &reader->predicates, "predicate", &index))
        return false;
    const KbSymbol *predicate = target.predicate = &reader->kb->predicates.items[index];
    Headings keys = headings(reader, table->parts[1], table->keyed || table->parts[1]);
    Headings values = headings(reader, table->parts[2], table->keyed);
    size_t arity = predicate->arity;
    if (keys.listed && keys.count != arity && !(keys.count == 0 && arity == 1))
        return ltn_fail(reader, table, "%s takes %zu argument%s, but has %zu column%s here",
                        name->text, arity, plural(arity), keys.count, plural(keys.count));
    if (values.count > 2)
        return ltn_fail(reader, table, "a truth is one column, or two for an interval's ends");
    FactTable request = {request_for(&target, table, keys, values), predicate->name,
                         predicate->arity, .on_fact = on_fact};
    for (uint32_t i = 0; i < arity; i++) {
        const KbDomain *domain = &reader->kb->domains.items[predicate->domains[i]];
        request.domains[i] = (TableDomain){domain->name, &domain->constants};
    }
    Error cause;
    return fact_table_read(&request, &cause) || ltn_fail_as(reader, table->parts[0], &cause);
}
