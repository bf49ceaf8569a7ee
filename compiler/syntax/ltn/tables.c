/* Constants and facts from CSV files. A table has key columns, which name constants, and value
 * columns, which hold a vector or a truth. */
#include "base/csv.h"
#include "base/file.h"
#include "syntax/ltn/reader.h"

#include <math.h>
#include <string.h>
#include <strings.h>

typedef VEC(size_t) Columns;

typedef struct {
    LtnReader *reader;
    const LtnNode *key_names, *value_names; /* as listed after the path */
    bool keys_listed, values_listed;
    KbDomain *domain;    /* what is being read: this, */
    KbSymbol *predicate; /* or the facts of this */
    bool negated;
    Columns keys, values;
    Columns unheaded; /* not read, and to be warned of if they hold anything */
    VEC(const char *) headings;
    VEC(float) vector;
    size_t row_count;
} Table;

static const char HOW_TO_CHOOSE[] =
    "to choose the columns, write (NAME: FEATURE, ...) after the file's name";

static bool fail_in_row(const CsvRow *row, Error *error) {
    error_prefix(error, "%s:%zu: ", row->path, row->line);
    return false;
}

static bool fail_in_header(const CsvRow *header, Error *error, const char *problem) {
    Text columns = {0};
    csv_describe(&columns, header);
    error_set(error, STATUS_INPUT, "%s; the columns are %s", problem, text_string(&columns));
    text_free(&columns);
    return fail_in_row(header, error);
}

/* Where semicolons separate the cells, a comma is the decimal mark. */
static bool parse_number(const CsvRow *row, size_t column, double *number) {
    char digits[64], *end;
    if (snprintf(digits, sizeof digits, "%s", row->cells[column]) >= (int)sizeof digits)
        return false;
    char *comma = row->separator == ';' ? strchr(digits, ',') : NULL;
    if (comma)
        *comma = '.';
    *number = strtod(digits, &end);
    return end != digits && *end == '\0' && fabs(*number) <= KB_MAX_MAGNITUDE;
}

static bool has_columns(const CsvRow *row, const LtnNode *names) {
    for (; names; names = names->next)
        if (csv_column(row, names->text) == CSV_NO_COLUMN)
            return false;
    return true;
}

static bool is_header(void *context, const CsvRow *row) {
    const Table *table = context;
    return (table->key_names || table->value_names) && has_columns(row, table->key_names) &&
           has_columns(row, table->value_names);
}

static bool find_listed(Table *table, const CsvRow *header, const LtnNode *names, Columns *columns,
                        Error *error) {
    for (; names; names = names->next) {
        size_t column = csv_column(header, names->text);
        if (column == CSV_NO_COLUMN)
            return fail_in_header(
                header, error,
                arena_format(&table->reader->kb->arena, "no column '%s'", names->text));
        VEC_PUSH(*columns, column);
    }
    return true;
}

static bool is_among(const Columns *columns, size_t column) {
    for (size_t i = 0; i < columns->count; i++)
        if (columns->items[i] == column)
            return true;
    return false;
}

/* The first column with one of these names, unless it is `taken`. */
static void find_usual(const CsvRow *header, const char *const *names, const Columns *taken,
                       Columns *columns) {
    for (; *names && columns->count == 0; names++) {
        size_t column = csv_column(header, *names);
        if (column != CSV_NO_COLUMN && !is_among(taken, column))
            VEC_PUSH(*columns, column);
    }
}

static void take_the_rest(Table *table, const CsvRow *header, const Columns *taken,
                          Columns *columns) {
    for (size_t column = 0; column < header->count; column++) {
        Columns *into = *header->cells[column] ? columns : &table->unheaded;
        if (!is_among(taken, column))
            VEC_PUSH(*into, column);
    }
}

static bool is_one_of(const char *name, const char *const *names) {
    while (*names && !csv_same_name(name, *names))
        names++;
    return *names != NULL;
}

static const char *id_heading(const Table *table, const KbDomain *domain) {
    return arena_format(&table->reader->kb->arena, "%s id", domain->name);
}

/* A row's label, or a second name for it, must not leak into its vector. */
static void choose_features(Table *table, const CsvRow *header, const char *const *names) {
    static const char *const LABELS[] = {"label", "truth", NULL};
    static const char *const DOUBTFUL[] = {"class", "target", "index", "Unnamed: 0", NULL};
    FILE *warnings = table->reader->source->warnings;
    Columns others = {0};
    for (size_t column = 0; column < header->count; column++) {
        const char *heading = header->cells[column];
        if (is_one_of(heading, names) || is_one_of(heading, LABELS))
            VEC_PUSH(others, column);
        else if (warnings && is_one_of(heading, DOUBTFUL))
            fprintf(warnings, "%s:%zu: warning: column %s is read as a feature (%s)\n",
                    header->path, header->line, heading, HOW_TO_CHOOSE);
    }
    take_the_rest(table, header, &others, &table->values);
    free(others.items);
}

static bool choose_for_domain(Table *table, const CsvRow *header, Error *error) {
    const char *const names[] = {table->domain->name, "name", id_heading(table, table->domain),
                                 "id", NULL};
    if (!table->keys_listed)
        find_usual(header, names, &table->values, &table->keys);
    if (table->values_listed)
        return true;
    choose_features(table, header, names);
    size_t numbers = 0;
    for (size_t i = 0; i < table->values.count; i++)
        numbers += parse_number(header, table->values.items[i], &(double){0});
    if (table->keys.count == 0 && numbers > 0)
        return fail_in_header(header, error, "the first row must name the columns");
    return true;
}

/* The key column that is named after an argument's domain, if no other argument shares that. */
static size_t column_of_argument(const Table *table, const CsvRow *header, uint32_t argument) {
    const KbSymbol *predicate = table->predicate;
    for (uint32_t i = 0; i < predicate->arity; i++)
        if (i != argument && predicate->domains[i] == predicate->domains[argument])
            return CSV_NO_COLUMN;
    const KbDomain *domain = &table->reader->kb->domains.items[predicate->domains[argument]];
    size_t column = csv_column(header, domain->name);
    column = column == CSV_NO_COLUMN ? csv_column(header, id_heading(table, domain)) : column;
    return is_among(&table->keys, column) ? column : CSV_NO_COLUMN;
}

/* Columns that are named after their domains may stand anywhere. The others keep their order. */
static void order_by_domains(Table *table, const CsvRow *header) {
    Columns ordered = {0};
    for (uint32_t i = 0; i < table->keys.count; i++) {
        size_t column = column_of_argument(table, header, i);
        column = is_among(&ordered, column) ? CSV_NO_COLUMN : column;
        VEC_PUSH(ordered, column);
    }
    for (size_t i = 0, gap = 0; i < ordered.count; i++) {
        if (is_among(&ordered, table->keys.items[i]))
            continue;
        while (ordered.items[gap] != CSV_NO_COLUMN)
            gap++;
        ordered.items[gap] = table->keys.items[i];
    }
    free(table->keys.items);
    table->keys = ordered;
}

static bool choose_for_facts(Table *table, const CsvRow *header, Error *error) {
    static const char *const USUAL[] = {"truth", "label", "value", NULL};
    const KbSymbol *predicate = table->predicate;
    KnowledgeBase *kb = table->reader->kb;
    if (!table->values_listed)
        find_usual(header, USUAL, &table->keys, &table->values);
    if (table->keys_listed)
        return true;
    take_the_rest(table, header, &table->values, &table->keys);
    if (table->keys.count != predicate->arity)
        return fail_in_header(
            header, error,
            arena_format(&kb->arena,
                         "expected %u column%s for the arguments of %s, and perhaps one called "
                         "truth (to choose, write (ARGUMENT, ...: TRUTH) after the file's name)",
                         predicate->arity, plural(predicate->arity), predicate->name));
    order_by_domains(table, header);
    for (uint32_t i = 0; i < predicate->arity; i++)
        if (names_find(&kb->domains.items[predicate->domains[i]].constants,
                       header->cells[table->keys.items[i]]) == NAME_ABSENT)
            return true;
    return table->values.count > 0 ||
           fail_in_header(header, error,
                          "the first row must name the columns, but reads as a fact");
}

static bool on_header(void *context, const CsvRow *header, Error *error) {
    Table *table = context;
    for (size_t column = 0; column < header->count; column++)
        VEC_PUSH(table->headings,
                 arena_format(&table->reader->kb->arena, "%s", header->cells[column]));
    return find_listed(table, header, table->key_names, &table->keys, error) &&
           find_listed(table, header, table->value_names, &table->values, error) &&
           (table->domain ? choose_for_domain : choose_for_facts)(table, header, error);
}

/* The constant that a row names in its key column `i`. Without keys, rows go by their numbers. */
static const char *key(const Table *table, const CsvRow *row, size_t i) {
    if (table->keys.count == 0)
        return arena_format(&table->reader->kb->arena, "%zu", table->row_count);
    return row->cells[table->keys.items[i]];
}

static bool has_values(const Table *table, const CsvRow *row) {
    for (size_t i = 0; i < table->values.count; i++)
        if (*row->cells[table->values.items[i]])
            return true;
    return false;
}

static bool read_constant(Table *table, const CsvRow *row, Error *error) {
    const char *name = key(table, row, 0);
    if (!*name || strpbrk(name, "\r\n"))
        return fail(error, STATUS_INPUT, "a constant needs a name, on one line");
    bool fixed = has_values(table, row);
    table->vector.count = 0;
    for (size_t i = 0; fixed && i < table->values.count; i++) {
        size_t column = table->values.items[i];
        double number;
        if (!parse_number(row, column, &number))
            return fail(
                error, STATUS_INPUT, "column %s has '%s', where a number up to %g is needed (%s)",
                table->headings.items[column], row->cells[column], KB_MAX_MAGNITUDE, HOW_TO_CHOOSE);
        VEC_PUSH(table->vector, (float)number);
    }
    return ltn_add_constant(table->reader, table->domain, name, fixed ? table->vector.items : NULL,
                            table->vector.count, error);
}

static bool read_truth(const Table *table, const CsvRow *row, size_t column, double *truth,
                       Error *error) {
    static const char *const WORDS[] = {"false", "true", "no", "yes"};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        *truth = (double)(i % 2);
        if (strcasecmp(row->cells[column], WORDS[i]) == 0)
            return true;
    }
    if (parse_number(row, column, truth) && *truth >= 0 && *truth <= 1)
        return true;
    return fail(error, STATUS_INPUT,
                "column %s has '%s', but a truth is a number from 0 to 1, true or false, or "
                "empty if unknown",
                table->headings.items[column], row->cells[column]);
}

static bool read_fact(Table *table, const CsvRow *row, Error *error) {
    uint32_t constants[KB_MAX_ARITY];
    for (uint32_t i = 0; i < table->predicate->arity; i++) {
        const KbDomain *domain = &table->reader->kb->domains.items[table->predicate->domains[i]];
        const char *name = key(table, row, i);
        constants[i] = names_find(&domain->constants, name);
        if (constants[i] == NAME_ABSENT)
            return fail(error, STATUS_INPUT, "%s has no constant '%s'", domain->name, name);
    }
    KbFact fact = {.constants = constants, .low = 1, .high = 1, .negated = table->negated};
    const Columns *values = &table->values;
    if (values->count > 0 && !has_values(table, row))
        return true;
    if (values->count > 0 &&
        (!read_truth(table, row, values->items[0], &fact.low, error) ||
         !read_truth(table, row, values->items[values->count - 1], &fact.high, error)))
        return false;
    if (fact.low > fact.high)
        return fail(error, STATUS_INPUT, "the interval from %g to %g is empty", fact.low,
                    fact.high);
    return ltn_add_fact(table->reader, table->predicate, fact, error);
}

static bool on_row(void *context, const CsvRow *row, Error *error) {
    Table *table = context;
    FILE *warnings = table->reader->source->warnings;
    for (size_t i = 0; warnings && i < table->unheaded.count; i++) {
        if (*row->cells[table->unheaded.items[i]]) {
            fprintf(warnings, "%s:%zu: warning: column %zu has no heading, and is not read\n",
                    row->path, row->line, table->unheaded.items[i] + 1);
            table->unheaded.count = 0;
        }
    }
    table->row_count++;
    return (table->domain ? read_constant : read_fact)(table, row, error) ||
           fail_in_row(row, error);
}

/* Spreadsheets often end in a sum or a note, which would pass for a constant. */
static void warn_of_footer(const Table *table, const char *path) {
    static const char *const SUMS[] = {"total", "totals", "grand total", "sum", "average", NULL};
    const KbDomain *domain = table->domain;
    FILE *warnings = table->reader->source->warnings;
    size_t last = domain->constants.list.count - 1, fixed = domain->fixed.count;
    const char *name = domain->constants.list.items[last];
    bool only_it_is_bare = last > 0 && fixed == last && domain->fixed.items[fixed - 1] != last;
    if (warnings && (only_it_is_bare || is_one_of(name, SUMS)))
        fprintf(warnings,
                "%s: warning: the last row, '%s', looks like a footer, but is read as a constant "
                "of %s; delete it, or move it up if it is one\n",
                path, name, domain->name);
}

static bool read_table(Table *table, const LtnNode *node) {
    LtnReader *reader = table->reader;
    Text path = {0};
    path_beside(&path, reader->source->path, node->parts[0]->text);
    CsvReader csv = {is_header, on_header, on_row, table, reader->source->warnings};
    size_t known_facts = reader->fact_count;
    Error cause;
    bool ok = csv_read(text_string(&path), &csv, &cause);
    if (ok && table->row_count == 0)
        ok = fail(&cause, STATUS_INPUT, "%s has no rows under its header", text_string(&path));
    else if (ok && table->predicate && reader->fact_count == known_facts)
        ok =
            fail(&cause, STATUS_INPUT, "%s has no facts: every truth is empty", text_string(&path));
    if (ok && table->domain)
        warn_of_footer(table, text_string(&path));
    if (!ok)
        source_error(reader->source, node->parts[0]->span, reader->error, cause.status, "%s",
                     cause.message);
    text_free(&path);
    free(table->keys.items);
    free(table->values.items);
    free(table->unheaded.items);
    free(table->headings.items);
    free(table->vector.items);
    return ok;
}

bool ltn_read_constants(LtnReader *reader, const LtnNode *table, KbDomain *domain) {
    /* Columns listed without a colon are the features. */
    Table state = {.reader = reader,
                   .domain = domain,
                   .key_names = table->keyed ? table->parts[1] : NULL,
                   .value_names = table->parts[table->keyed ? 2 : 1],
                   .keys_listed = table->keyed,
                   .values_listed = table->keyed || table->parts[1]};
    if (state.key_names && state.key_names->next)
        return ltn_fail(reader, state.key_names->next, "only one column can name the constants");
    return read_table(&state, table);
}

bool ltn_read_facts(LtnReader *reader, const LtnNode *statement) {
    const LtnNode *name = statement->parts[0], *table = statement->parts[1];
    Table state = {.reader = reader,
                   .negated = name->kind == LTN_CONNECTIVE && name->formula == KB_NOT,
                   .key_names = table->parts[1],
                   .value_names = table->parts[2],
                   .keys_listed = table->keyed || table->parts[1],
                   .values_listed = table->keyed};
    name = state.negated ? name->parts[0] : name;
    uint32_t predicate;
    if (name->kind != LTN_NAME)
        return ltn_fail(reader, name, "expected only a predicate's name before 'from'");
    if (!ltn_look_up(reader, name, &reader->predicates, "predicate", &predicate))
        return false;
    state.predicate = &reader->kb->predicates.items[predicate];
    size_t keys = ltn_length(state.key_names), arity = state.predicate->arity;
    if (state.keys_listed && keys != arity && !(keys == 0 && arity == 1))
        return ltn_fail(reader, table, "%s takes %zu argument%s, but has %zu column%s here",
                        name->text, arity, plural(arity), keys, plural(keys));
    if (ltn_length(state.value_names) > 2)
        return ltn_fail(reader, table, "a truth is one column, or two for an interval's ends");
    return read_table(&state, table);
}
