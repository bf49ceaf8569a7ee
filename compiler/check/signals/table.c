#include "check/signals/table.h"

#include "base/timestamp.h"
#include "check/read/fields.h"

#include <inttypes.h>
#include <string.h>

RunTable run_table_new(const Spec *spec, const Encoder *encoder, const LogOptions *options) {
    const Vocabulary *vocabulary = &spec->vocabulary;
    RunTable table = {.options = options,
                      .encoder = encoder,
                      .cells = {vocabulary, options->path, options->time_format},
                      .row = row_new(vocabulary),
                      .run = run_new(spec),
                      .spool = spool_new(vocabulary)};
    add_listed(&table.missing, options->missing);
    RunInputs inputs = run_inputs_of_spec(spec);
    for (size_t i = 0; i < inputs.count; i++) {
        RunColumn column = {.input = inputs.items[i]};
        const Variable *variable =
            column.input.is_signal ? NULL : &vocabulary->variables.items[column.input.index];
        /* The last value is the encoder's, for what the spec does not list. */
        for (uint32_t value = 0; variable && variable->values && value + 1 < variable->size;
             value++)
            names_intern(&column.values, variable->values[value]);
        if (!run_input_is_clock(vocabulary, column.input))
            VEC_PUSH(table.columns, column);
    }
    free(inputs.items);
    return table;
}

static const char *name_of(const RunTable *table, const RunColumn *column) {
    return run_input_name(table->cells.vocabulary, column->input);
}

static const char *clock_name(const RunTable *table) {
    const Vocabulary *vocabulary = table->cells.vocabulary;
    return vocabulary->has_clock ? vocabulary->signals.items[vocabulary->clock].name : NULL;
}

static bool is_header(void *context, const CsvRow *row) {
    const RunTable *table = context;
    for (size_t i = 0; i < table->columns.count; i++)
        if (csv_column(row, name_of(table, &table->columns.items[i])) == CSV_NO_COLUMN)
            return false;
    return table->columns.count > 0;
}

static bool fail_without(const CsvRow *header, const char *name, const char *advice, Error *error) {
    Text found = {0};
    csv_describe(&found, header);
    const char *close = suggest_name(name, header->cells, header->count);
    if (close)
        error_set(error, STATUS_INPUT, "%s:%zu: no column for %s; is it '%s'?", header->path,
                  header->line, name, close);
    else
        error_set(error, STATUS_INPUT, "%s:%zu: no column for %s.%s The columns are: %s",
                  header->path, header->line, name, advice, text_string(&found));
    text_free(&found);
    return false;
}

/* `users` has the input of each column, so that a signal T is not taken for a clock t. */
static bool find_clock(RunTable *table, const RunColumn **users, const CsvRow *header,
                       Error *error) {
    const LogOptions *options = table->options;
    const char *name = clock_name(table);
    size_t own = options->time_column ? CSV_NO_COLUMN : csv_column(header, name);
    bool is_named = own != CSV_NO_COLUMN && !users[own];
    TimeColumns *clock = &table->clock;
    if (!find_time_columns(header, is_named ? name : options->time_column, options->date_column,
                           clock, error))
        return false;
    if (clock->main == CSV_NO_COLUMN)
        return fail_without(header, name, " --time-column names the clock's.", error);
    size_t usual = column_for(header, COLUMN_TIME, NULL);
    bool is_plain =
        is_named ? strcmp(header->cells[own], name) == 0 || usual == CSV_NO_COLUMN || usual == own
                 : options->time_column != NULL;
    if (!is_plain && options->warnings)
        fprintf(options->warnings, "%s: note: the clock %s is read from '%s'\n", header->path, name,
                header->cells[clock->main]);
    return column_is_unique(header, clock->main, error);
}

/* Short of a column that is spelt just as the input, only one may have a name like it. */
static bool check_unrivalled(const char *name, size_t column, const CsvRow *header, Error *error) {
    if (strcmp(header->cells[column], name) == 0)
        return column_is_unique(header, column, error);
    for (size_t other = column + 1; other < header->count; other++)
        if (csv_same_name(header->cells[other], name))
            return fail(error, STATUS_INPUT,
                        "%s:%zu: %s may be the column '%s' or '%s'; rename one", header->path,
                        header->line, name, header->cells[column], header->cells[other]);
    return true;
}

/* Names that differ only in letter case or '_' must not both fall on one column. */
static bool check_unshared(const RunTable *table, const RunColumn **users, const RunColumn *column,
                           const CsvRow *header, Error *error) {
    const RunColumn *other = users[column->column];
    users[column->column] = column;
    return !other || fail(error, STATUS_INPUT, "%s:%zu: %s and %s have only one column, '%s'",
                          header->path, header->line, name_of(table, other), name_of(table, column),
                          header->cells[column->column]);
}

static bool reads_only_reals(const RunTable *table) {
    for (size_t i = 0; i < table->columns.count; i++) {
        RunInput input = table->columns.items[i].input;
        if (!input.is_signal ||
            signal_type(&table->cells.vocabulary->signals.items[input.index]) != TYPE_REAL)
            return false;
    }
    return true;
}

static bool read_header(void *context, const CsvRow *header, Error *error) {
    RunTable *table = context;
    const RunColumn **users = allocate(header->count, sizeof(RunColumn *));
    bool ok = true;
    for (size_t i = 0; ok && i < table->columns.count; i++) {
        RunColumn *column = &table->columns.items[i];
        column->column = csv_column(header, name_of(table, column));
        ok =
            column->column == CSV_NO_COLUMN
                ? fail_without(header, name_of(table, column),
                               " If this is an event log, name its case with --case-column.", error)
                : check_unrivalled(name_of(table, column), column->column, header, error) &&
                      check_unshared(table, users, column, header, error);
    }
    ok = ok && (!clock_name(table) || find_clock(table, users, header, error));
    free(users);
    for (size_t i = 0; i < header->count; i++)
        VEC_PUSH(table->headings, arena_format(&table->arena, "%s", header->cells[i]));
    table->points_may_group = header->separator == ';';
    table->may_lack_all = table->columns.count == header->count && reads_only_reals(table);
    return ok;
}

/* NULL if it is missing. A number never is, unless --missing says so. */
static const char *cell_text(const RunTable *table, const CsvRow *row, size_t column) {
    const char *text = row->cells[column];
    if (table->options->missing)
        return *text && names_find(&table->missing, text) == NAME_ABSENT ? text : NULL;
    return (*text >= '0' && *text <= '9') || !csv_is_missing(row, column) ? text : NULL;
}

static bool read_clock(RunTable *table, const CsvRow *row, Error *error) {
    uint32_t signal = table->cells.vocabulary->clock;
    Number *value = &table->row.signals[signal];
    TimeColumns columns = table->clock;
    int64_t moment;
    if (columns.date != CSV_NO_COLUMN &&
        parse_date_and_clock(row->cells[columns.date], row->cells[columns.clock],
                             table->options->time_format, &moment))
        return moment_to_clock(&table->cells, moment, row->line, value, error);
    const LogOptions *options = table->options;
    const char *const *headings = table->headings.items;
    const char *text = cell_text(table, row, columns.main);
    if (text && columns.clock == columns.main && is_time_of_day(text, options->time_format))
        return fail(error, STATUS_INPUT, "%s:%zu: '%.80s' " ADVICE_ON_DATE, row->path, row->line,
                    text, row->cells[columns.date], headings[columns.date]);
    if (!cell_to_signal(&table->cells, signal, text, row->line, value, error))
        return false;
    bool is_date = columns.date == columns.main;
    if ((is_date || options->time_format) && parse_timestamp(text, options->time_format, &moment))
        doubt_time(&table->time_doubts, options, row->line, text,
                   is_date ? headings[columns.clock] : NULL);
    if (table->run.length == 0)
        doubt_lone_date(options, columns, headings, row);
    return true;
}

/* 1.0 and TRUE are 1. */
static uint32_t find_by_value(const RunTable *table, const RunColumn *column, const char *text) {
    Value value = value_of(text);
    const Value *values = table->encoder->values[column->input.index];
    if (!values)
        return value.number == 0 || value.number == 1 ? (uint32_t)value.number : NAME_ABSENT;
    for (uint32_t i = 0; i < column->values.list.count; i++)
        if (values_equal(values[i], value))
            return i;
    return NAME_ABSENT;
}

static bool read_variable(RunTable *table, const RunColumn *column, const CsvRow *row,
                          Error *error) {
    const char *text = row->cells[column->column];
    const Names *values = &column->values;
    uint32_t *value = &table->row.letter[column->input.index];
    if (values->list.count > 0)
        *value = names_find(values, text);
    else
        *value = (text[0] == '0' || text[0] == '1') && !text[1] ? (uint32_t)(text[0] - '0')
                                                                : NAME_ABSENT;
    if (*value == NAME_ABSENT)
        *value = find_by_value(table, column, text);
    if (*value != NAME_ABSENT)
        return true;
    const char *close = suggest_name(text, values->list.items, values->list.count);
    if (!cell_text(table, row, column->column))
        error_set(error, STATUS_INPUT, "has no value");
    else if (close)
        error_set(error, STATUS_INPUT, "is '%.80s'; the spec has '%s'", text, close);
    else
        error_set(error, STATUS_INPUT, "is '%.80s', %s", text,
                  values->list.count > 0 ? "which is none of its values"
                                         : "but a Boolean is 0, 1, true or false");
    error_prefix(error, "%s:%zu: %s ", row->path, row->line, name_of(table, column));
    return false;
}

static bool check_size(const RunTable *table, const CsvRow *row, Error *error) {
    if (table->run.length >= MAX_RUN_STEPS)
        return fail(error, STATUS_LIMIT, "%s:%zu: a run has at most %d steps", row->path, row->line,
                    MAX_RUN_STEPS);
    return run_bytes(&table->run) >> 20 < table->options->max_memory_mb ||
           fail(error, STATUS_LIMIT,
                "%s:%zu: the steps up to here take more than %" PRIu64 " MB; raise --max-memory",
                row->path, row->line, table->options->max_memory_mb);
}

static void doubt_points(RunTable *table, const CsvRow *row) {
    for (size_t i = 0; i < table->columns.count && table->points_may_group; i++)
        table->points_may_group =
            !doubt_point(table->options, row->line, row->cells[table->columns.items[i].column]);
    if (table->points_may_group && table->cells.vocabulary->has_clock)
        table->points_may_group =
            !doubt_point(table->options, row->line, row->cells[table->clock.main]);
}

/* The reader passes over empty rows, but here one could be a step. */
static void doubt_gap(RunTable *table, const CsvRow *row) {
    if (table->run.length == 0 || row->line == table->row.line + 1)
        return;
    log_warn(table->options, table->row.line + 1,
             "an empty row is no step; for a step at which nothing has a value, write NaN");
    table->may_lack_all = false;
}

static bool read_row(void *context, const CsvRow *row, Error *error) {
    RunTable *table = context;
    if (table->cells.vocabulary->has_clock && !read_clock(table, row, error))
        return false;
    for (size_t i = 0; i < table->columns.count; i++) {
        const RunColumn *column = &table->columns.items[i];
        uint32_t index = column->input.index;
        if (!(column->input.is_signal
                  ? cell_to_signal(&table->cells, index, cell_text(table, row, column->column),
                                   row->line, &table->row.signals[index], error)
                  : read_variable(table, column, row, error)))
            return false;
    }
    if (table->points_may_group)
        doubt_points(table, row);
    if (table->may_lack_all)
        doubt_gap(table, row);
    table->row.line = row->line;
    run_add_step(&table->run, &table->row);
    spool_add(&table->spool, &table->row);
    return table->run.length % 1024 != 0 || check_size(table, row, error);
}

CsvReader run_table_reader(RunTable *table) {
    return (CsvReader){is_header, read_header, read_row, table, table->options->warnings};
}

bool run_table_finish(const RunTable *table, Error *error) {
    const LogOptions *options = table->options;
    if (table->run.length == 0)
        return fail(error, STATUS_INPUT, "%s has no rows below its header", options->path);
    run_warn_of_clock(&table->run, options->path, options->warnings);
    return cells_finish(&table->cells, options->warnings, error) &&
           spool_check(&table->spool, error);
}

void run_table_free(RunTable *table) {
    for (size_t i = 0; i < table->columns.count; i++)
        names_free(&table->columns.items[i].values);
    free(table->columns.items);
    free(table->headings.items);
    arena_free(&table->arena);
    names_free(&table->missing);
    row_free(&table->row);
    run_free(&table->run);
    spool_free(&table->spool);
    *table = (RunTable){0};
}
