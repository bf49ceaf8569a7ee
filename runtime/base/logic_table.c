#include "base/logic_table.h"

#include <math.h>
#include <string.h>
#include <strings.h>

typedef VEC(size_t) Columns;

typedef struct {
    const LogicTable *request;
    const DomainTable *domain; /* what is being read: this, */
    const FactTable *facts;    /* or this */
    Columns keys, values, others;
    Columns unheaded; /* not read, and to be warned of if they hold anything */
    VEC(const char *) headings;
    VEC(float) vector;
    size_t row_count, fact_count, bare_count;
    Text last_name;
    bool last_is_bare; /* it has no features */
    Arena arena;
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

bool cell_number(const CsvRow *row, size_t column, double *number) {
    char digits[64], *end;
    if (snprintf(digits, sizeof digits, "%s", row->cells[column]) >= (int)sizeof digits)
        return false;
    char *comma = row->separator == ';' ? strchr(digits, ',') : NULL;
    if (comma)
        *comma = '.';
    *number = strtod(digits, &end);
    return end != digits && *end == '\0' && fabs(*number) <= MAX_FEATURE;
}

static bool has_columns(const CsvRow *row, Headings wanted) {
    for (size_t i = 0; i < wanted.count; i++)
        if (csv_column(row, wanted.names[i]) == CSV_NO_COLUMN)
            return false;
    return true;
}

static bool is_header(void *context, const CsvRow *row) {
    const Table *table = context;
    Headings keys = table->request->keys, values = table->request->values, others = {0};
    if (table->domain && !table->domain->others_optional)
        others = table->domain->others;
    return keys.count + values.count + others.count > 0 && has_columns(row, keys) &&
           has_columns(row, values) && has_columns(row, others);
}

static bool find_listed(Table *table, const CsvRow *header, Headings wanted, bool optional,
                        Columns *columns, Error *error) {
    for (size_t i = 0; i < wanted.count; i++) {
        size_t column = csv_column(header, wanted.names[i]);
        if (column == CSV_NO_COLUMN && !optional)
            return fail_in_header(header, error,
                                  arena_format(&table->arena, "no column '%s'", wanted.names[i]));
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

static const char *id_heading(Table *table, const char *domain) {
    return arena_format(&table->arena, "%s id", domain);
}

/* A row's label, or a second name for it, must not leak into its vector. */
static void choose_features(Table *table, const CsvRow *header, const char *const *names) {
    static const char *const LABELS[] = {"label", "truth", NULL};
    static const char *const DOUBTFUL[] = {"class", "target", "index", "Unnamed: 0", NULL};
    FILE *warnings = table->request->warnings;
    Columns others = {0};
    for (size_t column = 0; column < header->count; column++) {
        const char *heading = header->cells[column];
        if (is_one_of(heading, names) || is_one_of(heading, LABELS) ||
            is_among(&table->others, column))
            VEC_PUSH(others, column);
        else if (warnings && is_one_of(heading, DOUBTFUL))
            fprintf(warnings, "%s:%zu: warning: column %s is read as a feature (%s)\n",
                    header->path, header->line, heading, HOW_TO_CHOOSE);
    }
    take_the_rest(table, header, &others, &table->values);
    free(others.items);
}

static bool choose_for_domain(Table *table, const CsvRow *header, Error *error) {
    const DomainTable *request = table->domain;
    const char *const names[] = {request->domain, "name", id_heading(table, request->domain), "id",
                                 NULL};
    if (!find_listed(table, header, request->others, request->others_optional, &table->others,
                     error))
        return false;
    if (!request->table.keys.listed)
        find_usual(header, names, &table->values, &table->keys);
    if (request->table.values.listed)
        return true;
    choose_features(table, header, names);
    size_t numbers = 0;
    for (size_t i = 0; i < table->values.count; i++)
        numbers += cell_number(header, table->values.items[i], &(double){0});
    if (table->keys.count == 0 && numbers > 0)
        return fail_in_header(header, error, "the first row must name the columns");
    return true;
}

/* The key column that is named after an argument's domain, if no other argument shares that. */
static size_t column_of_argument(Table *table, const CsvRow *header, uint32_t argument) {
    const char *domain = table->facts->domains[argument].name;
    for (uint32_t i = 0; i < table->facts->arity; i++)
        if (i != argument && strcmp(table->facts->domains[i].name, domain) == 0)
            return CSV_NO_COLUMN;
    size_t column = csv_column(header, domain);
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
    const FactTable *request = table->facts;
    if (!request->table.values.listed)
        find_usual(header, USUAL, &table->keys, &table->values);
    if (request->table.keys.listed)
        return true;
    take_the_rest(table, header, &table->values, &table->keys);
    if (table->keys.count != request->arity)
        return fail_in_header(
            header, error,
            arena_format(&table->arena,
                         "expected %u column%s for the arguments of %s, and perhaps one called "
                         "truth (to choose, write (ARGUMENT, ...: TRUTH) after the file's name)",
                         request->arity, plural(request->arity), request->predicate));
    order_by_domains(table, header);
    for (uint32_t i = 0; i < request->arity; i++)
        if (names_find(request->domains[i].constants, header->cells[table->keys.items[i]]) ==
            NAME_ABSENT)
            return true;
    return table->values.count > 0 ||
           fail_in_header(header, error,
                          "the first row must name the columns, but reads as a fact");
}

static bool on_header(void *context, const CsvRow *header, Error *error) {
    Table *table = context;
    for (size_t column = 0; column < header->count; column++)
        VEC_PUSH(table->headings, arena_format(&table->arena, "%s", header->cells[column]));
    return find_listed(table, header, table->request->keys, false, &table->keys, error) &&
           find_listed(table, header, table->request->values, false, &table->values, error) &&
           (table->domain ? choose_for_domain : choose_for_facts)(table, header, error);
}

/* The constant that a row names in its key column `i`. Without keys, rows go by their numbers. */
static const char *key(Table *table, const CsvRow *row, size_t i) {
    if (table->keys.count == 0)
        return arena_format(&table->arena, "%zu", table->row_count);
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
        if (!cell_number(row, column, &number))
            return fail(
                error, STATUS_INPUT, "column %s has '%s', where a number up to %g is needed (%s)",
                table->headings.items[column], row->cells[column], MAX_FEATURE, HOW_TO_CHOOSE);
        VEC_PUSH(table->vector, (float)number);
    }
    text_clear(&table->last_name);
    text_add(&table->last_name, name);
    table->last_is_bare = !fixed;
    table->bare_count += !fixed;
    const TableConstant constant = {name, fixed ? table->vector.items : NULL, table->vector.count,
                                    row, table->others.items};
    return table->domain->on_constant(table->request->context, &constant, error);
}

static bool read_truth(const Table *table, const CsvRow *row, size_t column, double *truth,
                       Error *error) {
    static const char *const WORDS[] = {"false", "true", "no", "yes"};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        *truth = (double)(i % 2);
        if (strcasecmp(row->cells[column], WORDS[i]) == 0)
            return true;
    }
    if (cell_number(row, column, truth) && *truth >= 0 && *truth <= 1)
        return true;
    return fail(error, STATUS_INPUT,
                "column %s has '%s', but a truth is a number from 0 to 1, true or false, or "
                "empty if unknown",
                table->headings.items[column], row->cells[column]);
}

static bool read_fact(Table *table, const CsvRow *row, Error *error) {
    const FactTable *request = table->facts;
    uint32_t constants[LTLFC_MAX_ARITY];
    for (uint32_t i = 0; i < request->arity; i++) {
        const char *name = key(table, row, i);
        constants[i] = names_find(request->domains[i].constants, name);
        if (constants[i] == NAME_ABSENT)
            return fail(error, STATUS_INPUT, "%s has no constant '%s'", request->domains[i].name,
                        name);
    }
    double low = 1, high = 1;
    const Columns *values = &table->values;
    if (values->count > 0 && !has_values(table, row))
        return true;
    if (values->count > 0 &&
        (!read_truth(table, row, values->items[0], &low, error) ||
         !read_truth(table, row, values->items[values->count - 1], &high, error)))
        return false;
    if (low > high)
        return fail(error, STATUS_INPUT, "the interval from %g to %g is empty", low, high);
    table->fact_count++;
    return request->on_fact(request->table.context, constants, low, high, error);
}

static bool on_row(void *context, const CsvRow *row, Error *error) {
    Table *table = context;
    FILE *warnings = table->request->warnings;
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
static void warn_of_footer(const Table *table) {
    static const char *const SUMS[] = {"total", "totals", "grand total", "sum", "average", NULL};
    const char *name = text_string(&table->last_name);
    bool only_it_is_bare = table->row_count > 1 && table->bare_count == 1 && table->last_is_bare;
    if (table->request->warnings && (only_it_is_bare || is_one_of(name, SUMS)))
        fprintf(table->request->warnings,
                "%s: warning: the last row, '%s', looks like a footer, but is read as a constant "
                "of %s; delete it, or move it up if it is one\n",
                table->request->path, name, table->domain->domain);
}

static bool read_rows(Table *table, Error *error) {
    const char *path = table->request->path;
    CsvReader csv = {.is_header = is_header,
                     .on_header = on_header,
                     .on_row = on_row,
                     .context = table,
                     .warnings = table->request->warnings};
    const char *const *encoding = table->request->encoding;
    return (encoding ? csv_read_encoded(path, *encoding, &csv, error)
                     : csv_read(path, &csv, error)) &&
           (table->row_count > 0 ||
            fail(error, STATUS_INPUT, "%s has no rows under its header", path));
}

static void table_free(Table *table) {
    free(table->keys.items);
    free(table->values.items);
    free(table->others.items);
    free(table->unheaded.items);
    free(table->headings.items);
    free(table->vector.items);
    text_free(&table->last_name);
    arena_free(&table->arena);
}

bool domain_table_read(const DomainTable *request, Error *error) {
    Table table = {.request = &request->table, .domain = request};
    bool ok = read_rows(&table, error);
    if (ok)
        warn_of_footer(&table);
    for (size_t i = 0; ok && i < table.values.count; i++)
        names_intern(request->features, table.headings.items[table.values.items[i]]);
    table_free(&table);
    return ok;
}

bool fact_table_read(const FactTable *request, Error *error) {
    Table table = {.request = &request->table, .facts = request};
    bool ok =
        read_rows(&table, error) &&
        (table.fact_count > 0 ||
         fail(error, STATUS_INPUT, "%s has no facts: every truth is empty", request->table.path));
    table_free(&table);
    return ok;
}
