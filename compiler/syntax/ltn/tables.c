/* `from "file.csv" (columns)`. A table is read now, unless it has to wait for the trainer. */
#include "base/file.h"
#include "syntax/ltn/reader.h"

typedef struct {
    LtnReader *reader;
    KbDomain *domain;    /* what is being read: this, */
    KbSymbol *predicate; /* or the facts of this */
    bool negated;
} Target;

Headings ltn_headings(LtnReader *reader, const LtnNode *list, bool listed) {
    size_t count = ltn_length(list);
    const char **names = arena_allocate(&reader->kb->arena, count + 1, sizeof *names);
    for (size_t i = 0; list; list = list->next)
        names[i++] = list->text;
    return (Headings){listed, count, names};
}

static const char *beside(LtnReader *reader, const char *neighbour, const char *name) {
    Text path = {0};
    path_beside(&path, neighbour, name);
    const char *kept = arena_copy(&reader->kb->arena, path.bytes, path.length);
    text_free(&path);
    return kept;
}

/* A trainer may be run from anywhere, so it gets the whole path. */
static void add_reading(LtnReader *reader, const LtnNode *file, ltlfc_reading reading) {
    reading.source = file->text;
    if (reading.late && file->kind != LTN_SLOT) {
        char *whole = realpath(reader->source->path, NULL);
        reading.path = beside(reader, whole ? whole : reader->source->path, file->text);
        free(whole);
    }
    VEC_PUSH(reader->kb->readings, reading);
}

static LogicTable request_for(Target *target, const ltlfc_reading *reading, const LtnNode *file) {
    const Source *source = target->reader->source;
    return (LogicTable){beside(target->reader, source->path, file->text), reading->keys,
                        reading->values, source->warnings, .context = target};
}

static bool on_constant(void *context, const TableConstant *constant, Error *error) {
    Target *target = context;
    return ltn_add_constant(target->reader, target->domain, constant->name, constant->vector,
                            constant->width, error);
}

bool ltn_read_constants(LtnReader *reader, const LtnNode *table, uint32_t index) {
    KbDomain *domain = &reader->kb->domains.items[index];
    const LtnNode *file = table->parts[0];
    /* Columns listed without a colon are the features. */
    ltlfc_reading reading = {
        .late = domain->about.late,
        .target = index,
        .keys = ltn_headings(reader, table->keyed ? table->parts[1] : NULL, table->keyed),
        .values = ltn_headings(reader, table->parts[table->keyed ? 2 : 1],
                               table->keyed || table->parts[1]),
    };
    if (reading.keys.count > 1)
        return ltn_fail(reader, table->parts[1]->next, "only one column can name the constants");
    if (!reading.late) {
        Target target = {reader, .domain = domain};
        const DomainTable request = {request_for(&target, &reading, file), domain->about.name,
                                     .on_constant = on_constant, .features = &domain->features};
        Error cause;
        if (!domain_table_read(&request, &cause))
            return ltn_fail_as(reader, file, &cause);
        if (!reading.values.listed)
            reading.values =
                (Headings){true, domain->features.list.count, domain->features.list.items};
    }
    add_reading(reader, file, reading);
    return true;
}

static bool on_fact(void *context, const uint32_t *constants, double low, double high,
                    Error *error) {
    Target *target = context;
    KbFact fact = {constants, low, high, .negated = target->negated,
                   .reading = (uint32_t)target->reader->kb->readings.count};
    return ltn_add_fact(target->reader, target->predicate, fact, error);
}

static bool read_facts_now(Target *target, const ltlfc_reading *reading, const LtnNode *file) {
    const ltlfc_symbol *predicate = &target->predicate->about;
    FactTable request = {request_for(target, reading, file), predicate->name, predicate->arity,
                         .on_fact = on_fact};
    for (uint32_t i = 0; i < predicate->arity; i++) {
        const KbDomain *domain = &target->reader->kb->domains.items[predicate->domains[i]];
        request.domains[i] = (TableDomain){domain->about.name, &domain->constants};
    }
    Error cause;
    return fact_table_read(&request, &cause) || ltn_fail_as(target->reader, file, &cause);
}

static bool check_fact_columns(LtnReader *reader, const LtnNode *table,
                               const ltlfc_reading *reading) {
    const ltlfc_symbol *predicate = kb_predicate(reader->kb, reading->target);
    size_t arity = predicate->arity, keys = reading->keys.count;
    if (reading->keys.listed && keys != arity && !(keys == 0 && arity == 1))
        return ltn_fail(reader, table, "%s takes %zu argument%s, but has %zu column%s here",
                        predicate->name, arity, plural(arity), keys, plural(keys));
    if (reading->values.count > 2)
        return ltn_fail(reader, table, "a truth is one column, or two for an interval's ends");
    for (uint32_t i = 0; i < arity; i++)
        if (kb_domain(reader->kb, predicate->domains[i])->contents == LTLFC_VALUES)
            return ltn_fail(reader, table, "%s has no constants to give facts about",
                            kb_domain(reader->kb, predicate->domains[i])->name);
    return true;
}

bool ltn_read_facts(LtnReader *reader, const LtnNode *statement) {
    const LtnNode *name = statement->parts[0], *table = statement->parts[1],
                  *file = table->parts[0];
    ltlfc_reading reading = {
        .late = file->kind == LTN_SLOT,
        .facts = true,
        .negated = name->kind == LTN_CONNECTIVE && name->formula == KB_NOT,
        .keys = ltn_headings(reader, table->parts[1], table->keyed || table->parts[1]),
        .values = ltn_headings(reader, table->parts[2], table->keyed),
    };
    name = reading.negated ? name->parts[0] : name;
    if (name->kind != LTN_NAME)
        return ltn_fail(reader, name, "expected only a predicate's name before 'from'");
    if (!ltn_look_up(reader, name, &reader->predicates, "predicate", &reading.target) ||
        !check_fact_columns(reader, table, &reading))
        return false;
    Target target = {reader, .predicate = &reader->kb->predicates.items[reading.target],
                     .negated = reading.negated};
    for (uint32_t i = 0; i < target.predicate->about.arity; i++) {
        KbDomain *domain = &reader->kb->domains.items[target.predicate->about.domains[i]];
        reading.late |= domain->about.late;
        ltn_sample(domain);
    }
    if (reading.late)
        reading.statement = ltn_excerpt(&reader->kb->arena, reader->source, statement->span);
    add_reading(reader, file, reading);
    return reading.late || read_facts_now(&target, &reading, file);
}
