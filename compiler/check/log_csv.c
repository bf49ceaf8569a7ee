/* A log as a table with a row per event. Cases may interleave, so all events are held to the end.
 */
#include "base/csv.h"
#include "check/collector.h"

#include <string.h>

/* The headings of one standard key, likeliest first. */
typedef struct {
    const char *what, *flag;
    const char *names[20];
} Headings;

static const Headings CASE = {"the case",
                              "--case-column",
                              {KEY_CASE, "case concept name", "case concept:name", "case id",
                               "case:id", "case", "case name", "case number", "trace id", "trace"}};
static const Headings ACTIVITY = {"the activity",
                                  "--activity-column",
                                  {KEY_ACTIVITY, "concept name", "event concept:name", "activity",
                                   "activity name", "activity id", "event name", "task", "event",
                                   "action"}};
static const Headings TIME = {"the time",
                              "--time-column",
                              {KEY_TIME, "time timestamp", "event time:timestamp", "timestamp",
                               "complete timestamp", "end timestamp", "end time", "event time",
                               "date time", "time", "date", "start timestamp", "start time",
                               "start date", "start"}};
static const Headings LIFECYCLE = {"the lifecycle transition",
                                   "--lifecycle-column",
                                   {KEY_LIFECYCLE, "lifecycle transition",
                                    "event lifecycle:transition", "lifecycle", "transition",
                                    "event type"}};
static const Headings RESOURCE = {.names = {"org:resource", "org resource", "resource"}};

typedef struct {
    uint32_t key;
    size_t column;
    Text room;
} Binding;

typedef struct {
    Collector *collector;
    Binding case_binding;
    VEC(Binding) bindings;
    Names cases;
} Table;

static size_t find_column(const CsvRow *header, const Headings *headings, const char *chosen) {
    if (chosen)
        return csv_column(header, chosen);
    size_t column = CSV_NO_COLUMN;
    for (const char *const *name = headings->names; *name && column == CSV_NO_COLUMN; name++)
        column = csv_column(header, *name);
    return column;
}

static size_t column_of_key(const LogOptions *options, const CsvRow *header, const char *key) {
    if (strcmp(key, KEY_CASE) == 0)
        return find_column(header, &CASE, options->case_column);
    if (strcmp(key, KEY_ACTIVITY) == 0)
        return find_column(header, &ACTIVITY, options->activity_column);
    if (strcmp(key, KEY_TIME) == 0)
        return find_column(header, &TIME, options->time_column);
    if (strcmp(key, KEY_LIFECYCLE) == 0)
        return find_column(header, &LIFECYCLE, options->lifecycle_column);
    return find_column(header, &RESOURCE, strcmp(key, RESOURCE.names[0]) == 0 ? NULL : key);
}

static bool is_header(void *context, const CsvRow *row) {
    const LogOptions *options = ((Table *)context)->collector->options;
    return column_of_key(options, row, KEY_CASE) != CSV_NO_COLUMN &&
           column_of_key(options, row, KEY_ACTIVITY) != CSV_NO_COLUMN;
}

static bool fail_without(const CsvRow *header, const char *what, const char *flag,
                         const char *chosen, Error *error) {
    Text found = {0};
    csv_describe(&found, header);
    if (chosen)
        error_set(error, STATUS_INPUT, "%s:%zu: no column '%s' for %s; the columns are: %s",
                  header->path, header->line, chosen, flag, text_string(&found));
    else
        error_set(error, STATUS_INPUT,
                  "%s:%zu: no column for %s; name one with %s. The columns are: %s", header->path,
                  header->line, what, flag, text_string(&found));
    text_free(&found);
    return false;
}

static bool require(const CsvRow *header, const Headings *headings, const char *chosen, bool needed,
                    Error *error) {
    return (!needed && !chosen) || find_column(header, headings, chosen) != CSV_NO_COLUMN ||
           fail_without(header, headings->what, headings->flag, chosen, error);
}

static bool attributes_suffice(const Collector *collector, const CsvRow *header) {
    const Names *attributes = &collector->needs->attributes;
    for (size_t i = 0; i < attributes->list.count; i++)
        if (csv_column(header, attributes->list.items[i]) == CSV_NO_COLUMN)
            return false;
    return collector->needs->attributes_suffice;
}

static bool choose_activity(Collector *collector, const CsvRow *header, Error *error) {
    const LogOptions *options = collector->options;
    if (!options->classifier) {
        if (column_of_key(options, header, KEY_ACTIVITY) != CSV_NO_COLUMN)
            collector_name_activity(collector, NULL);
        return require(header, &ACTIVITY, options->activity_column,
                       !attributes_suffice(collector, header), error);
    }
    if (csv_column(header, options->classifier) != CSV_NO_COLUMN)
        collector_name_activity(collector, options->classifier);
    else
        collector_classify_by(collector, options->classifier);
    for (size_t i = 0; i < collector->activity_keys.count; i++) {
        const char *key = collector->keys.list.items[collector->activity_keys.items[i]];
        if (column_of_key(options, header, key) == CSV_NO_COLUMN)
            return fail_without(header, NULL, "--classifier", key, error);
    }
    return true;
}

static bool check_unique(const CsvRow *header, size_t column, Error *error) {
    for (size_t other = column + 1; other < header->count; other++)
        if (strcmp(header->cells[other], header->cells[column]) == 0)
            return fail(error, STATUS_INPUT, "%s:%zu: columns %zu and %zu are both named '%s'",
                        header->path, header->line, column + 1, other + 1, header->cells[column]);
    return true;
}

static bool read_header(void *context, const CsvRow *header, Error *error) {
    Table *table = context;
    Collector *collector = table->collector;
    const LogOptions *options = collector->options;
    bool needs_time = collector->needs->needs_time || options->sort_by_time;
    if (!require(header, &CASE, options->case_column, true, error) ||
        !choose_activity(collector, header, error) ||
        !require(header, &TIME, options->time_column, needs_time, error) ||
        !require(header, &LIFECYCLE, options->lifecycle_column, options->lifecycle, error))
        return false;
    for (uint32_t key = 0; key < collector->keys.list.count; key++) {
        size_t column = column_of_key(options, header, collector->keys.list.items[key]);
        if (column == CSV_NO_COLUMN)
            continue;
        if (!check_unique(header, column, error))
            return false;
        VEC_PUSH(table->bindings, (Binding){.key = key, .column = column});
    }
    collector->points_may_group = header->separator == ';';
    table->case_binding.column = column_of_key(options, header, KEY_CASE);
    return check_unique(header, table->case_binding.column, error);
}

static const char *read_cell(const CsvRow *row, Binding *binding) {
    const char *cell = row->cells[binding->column];
    return strstr(cell, NO_BREAK_SPACE) ? plain_name(cell, strlen(cell), &binding->room) : cell;
}

static bool read_row(void *context, const CsvRow *row, Error *error) {
    Table *table = context;
    const char *name = read_cell(row, &table->case_binding);
    if (!*name)
        return fail(error, STATUS_INPUT, "%s:%zu: this row names no case", row->path, row->line);
    size_t known = table->cases.list.count;
    uint32_t number = names_intern(&table->cases, name);
    if (number == known &&
        !collector_hold(table->collector, strlen(name) + BYTES_PER_NAME, row->line, error))
        return false;
    for (size_t i = 0; i < table->bindings.count; i++) {
        Binding *binding = &table->bindings.items[i];
        collector_set(table->collector, binding->key, read_cell(row, binding));
    }
    return collector_end_event(table->collector, number, row->line, error);
}

bool read_csv_log(Collector *collector, Error *error) {
    Table table = {.collector = collector};
    CsvReader reader = {is_header, read_header, read_row, &table, collector->options->warnings};
    bool ok =
        csv_read_encoded(collector->options->path, collector->options->encoding, &reader, error);
    if (ok)
        collector_flush(collector, table.cases.list.items, table.cases.list.count);
    for (size_t i = 0; i < table.bindings.count; i++)
        text_free(&table.bindings.items[i].room);
    text_free(&table.case_binding.room);
    free(table.bindings.items);
    names_free(&table.cases);
    return ok;
}
