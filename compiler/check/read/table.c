/* Cases may interleave, so all events are held to the end. */
#include "check/read/table.h"

#include <string.h>

typedef struct {
    uint32_t key;
    size_t column;
    Text room;
} Binding;

typedef struct {
    Collector *collector;
    Binding case_binding;
    TimeColumns time;
    VEC(Binding) bindings;
    Names cases;
    VEC(const char *) headings;
} Table;

static size_t column_of_key(const Table *table, const CsvRow *header, const char *key) {
    const LogOptions *options = table->collector->options;
    if (strcmp(key, KEY_CASE) == 0)
        return column_for(header, COLUMN_CASE, options->case_column);
    if (strcmp(key, KEY_ACTIVITY) == 0)
        return column_for(header, COLUMN_ACTIVITY, options->activity_column);
    if (strcmp(key, KEY_TIME) == 0 || (options->time_column && !strcmp(key, options->time_column)))
        return table->time.main;
    if (strcmp(key, KEY_LIFECYCLE) == 0)
        return column_for(header, COLUMN_LIFECYCLE, options->lifecycle_column);
    return column_for(header, COLUMN_RESOURCE, strcmp(key, KEY_RESOURCE) == 0 ? NULL : key);
}

static bool is_header(void *context, const CsvRow *row) {
    const CsvReader *one_run = ((const Table *)context)->collector->needs->one_run;
    return (column_of_key(context, row, KEY_CASE) != CSV_NO_COLUMN &&
            column_of_key(context, row, KEY_ACTIVITY) != CSV_NO_COLUMN) ||
           (one_run && one_run->is_header(one_run->context, row));
}

/* Options that speak of cases or activities say that it is a log. */
static bool is_one_run(const Table *table, const CsvRow *header) {
    const LogOptions *options = table->collector->options;
    const CsvReader *one_run = table->collector->needs->one_run;
    return one_run && !options->case_column && !options->activity_column && !options->classifier &&
           !options->lifecycle && !options->lifecycle_column && !options->sort_by_time &&
           column_of_key(table, header, KEY_CASE) == CSV_NO_COLUMN &&
           (column_of_key(table, header, KEY_ACTIVITY) == CSV_NO_COLUMN ||
            one_run->is_header(one_run->context, header));
}

static bool require(const CsvRow *header, ColumnRole role, const char *chosen, bool needed,
                    Error *error) {
    return (!needed && !chosen) || column_for(header, role, chosen) != CSV_NO_COLUMN ||
           fail_without_role(header, role, chosen, error);
}

static bool attributes_suffice(const Collector *collector, const CsvRow *header) {
    const Names *attributes = &collector->needs->attributes;
    for (size_t i = 0; i < attributes->list.count; i++)
        if (csv_column(header, attributes->list.items[i]) == CSV_NO_COLUMN &&
            !collector->needs->uses.items[i].is_clock)
            return false;
    return collector->needs->attributes_suffice;
}

typedef struct {
    const Table *table;
    const CsvRow *header;
} Lookup;

static bool has_column(void *context, const char *key) {
    const Lookup *lookup = context;
    return column_of_key(lookup->table, lookup->header, key) != CSV_NO_COLUMN;
}

static bool choose_activity(Table *table, const CsvRow *header, Error *error) {
    Collector *collector = table->collector;
    const LogOptions *options = collector->options;
    if (options->classifier)
        collector_classify_by(collector, options->classifier, has_column, &(Lookup){table, header});
    else if (column_of_key(table, header, KEY_ACTIVITY) != CSV_NO_COLUMN)
        collector_name_activity(collector, KEY_ACTIVITY);
    else
        return require(header, COLUMN_ACTIVITY, options->activity_column,
                       !attributes_suffice(collector, header), error);
    for (size_t i = 0; i < collector->activity_keys.count; i++) {
        const char *key = collector->fields.keys.list.items[collector->activity_keys.items[i]];
        size_t column = column_of_key(table, header, key);
        if (column == CSV_NO_COLUMN)
            return fail_without_column(header, key, "--classifier", error);
        names_intern(&collector->needs->taken[COLUMN_ACTIVITY], header->cells[column]);
    }
    return true;
}

static bool choose_time(Table *table, const CsvRow *header, Error *error) {
    Fields *fields = &table->collector->fields;
    const LogOptions *options = fields->options;
    const TimeColumns *time = &table->time;
    if (!find_time_columns(header, options->time_column, options->date_column, &table->time, error))
        return false;
    if (time->main == CSV_NO_COLUMN)
        return !(fields->needs->needs_time || options->sort_by_time) ||
               fail_without_role(header, COLUMN_TIME, NULL, error);
    bool partner_is_date = time->clock == time->main;
    if (time->date != CSV_NO_COLUMN)
        fields_pair_time(fields, header->cells[partner_is_date ? time->date : time->clock],
                         partner_is_date);
    return true;
}

static bool bind_keys(Table *table, const CsvRow *header, Error *error) {
    Fields *fields = &table->collector->fields;
    table->case_binding.column = column_of_key(table, header, KEY_CASE);
    for (uint32_t key = 0; key < fields->keys.list.count; key++) {
        size_t column = column_of_key(table, header, fields->keys.list.items[key]);
        if (column == CSV_NO_COLUMN)
            continue;
        if (!column_is_unique(header, column, error))
            return false;
        fields->by_key.items[key].is_name |= column == table->case_binding.column;
        VEC_PUSH(table->bindings, (Binding){.key = key, .column = column});
    }
    return column_is_unique(header, table->case_binding.column, error);
}

static bool read_header(void *context, const CsvRow *header, Error *error) {
    Table *table = context;
    const LogOptions *options = table->collector->options;
    LogNeeds *needs = table->collector->needs;
    needs->is_one_run = is_one_run(table, header);
    if (needs->is_one_run)
        return needs->one_run->on_header(needs->one_run->context, header, error);
    Names *found = &needs->keys_found;
    for (size_t i = 0; i < header->count; i++) {
        uint32_t name = names_intern(found, header->cells[i]);
        VEC_PUSH(table->headings, found->list.items[name]);
    }
    table->collector->fields.points_may_group = header->separator == ';';
    return require(header, COLUMN_CASE, options->case_column, true, error) &&
           choose_time(table, header, error) && choose_activity(table, header, error) &&
           require(header, COLUMN_LIFECYCLE, options->lifecycle_column, options->lifecycle,
                   error) &&
           bind_keys(table, header, error);
}

static const char *read_cell(const CsvRow *row, Binding *binding) {
    const char *cell = row->cells[binding->column];
    return strstr(cell, NO_BREAK_SPACE) ? plain_name(cell, strlen(cell), &binding->room) : cell;
}

static bool read_row(void *context, const CsvRow *row, Error *error) {
    Table *table = context;
    Collector *collector = table->collector;
    const LogNeeds *needs = collector->needs;
    if (needs->is_one_run)
        return needs->one_run->on_row(needs->one_run->context, row, error);
    collector->fields.line = row->line;
    const char *name = read_cell(row, &table->case_binding);
    if (!*name)
        return fail(error, STATUS_INPUT, "%s:%zu: this row names no case", row->path, row->line);
    size_t known = table->cases.list.count;
    uint32_t number = names_intern(&table->cases, name);
    if (number == known) {
        fields_check_accents(&collector->fields, name);
        if (!collector_hold(collector, strlen(name) + BYTES_PER_NAME, error))
            return false;
    }
    for (size_t i = 0; i < table->bindings.count; i++) {
        Binding *binding = &table->bindings.items[i];
        fields_set(&collector->fields, binding->key, read_cell(row, binding));
    }
    collector_note_transition(collector);
    size_t kept = collector->events.count;
    if (!collector_end_event(collector, number, error))
        return false;
    const Fields *fields = &collector->fields;
    if (kept == 0 && collector->events.count == 1 && fields_matter(fields, fields->time_key))
        doubt_lone_date(collector->options, table->time, table->headings.items, row);
    return true;
}

static void note_columns(const Table *table) {
    const Fields *fields = &table->collector->fields;
    const char *const *headings = table->headings.items;
    const TimeColumns *time = &table->time;
    Names *taken = fields->needs->taken;
    names_intern(&taken[COLUMN_CASE], headings[table->case_binding.column]);
    if (!fields->time_seen)
        return;
    names_intern(&taken[COLUMN_TIME], headings[fields->time_joined ? time->date : time->main]);
    if (fields->time_joined)
        names_intern(&taken[COLUMN_TIME], headings[time->clock]);
    FILE *notes = fields->options->warnings;
    if (notes && time->start != CSV_NO_COLUMN && fields_matter(fields, fields->time_key))
        fprintf(notes,
                "%s: note: times are from the column '%s'; --time-column '%s' takes the "
                "starts\n",
                fields->options->path, headings[time->main], headings[time->start]);
}

bool read_csv_log(Collector *collector, Error *error) {
    const LogOptions *options = collector->options;
    Table table = {.collector = collector};
    CsvReader reader = {is_header, read_header, read_row, &table, options->warnings};
    bool ok = csv_read_encoded(options->path, options->encoding, &reader, error);
    if (ok && !collector->needs->is_one_run) {
        note_columns(&table);
        collector_flush(collector, table.cases.list.items, table.cases.list.count);
    }
    for (size_t i = 0; i < table.bindings.count; i++)
        text_free(&table.bindings.items[i].room);
    text_free(&table.case_binding.room);
    free(table.bindings.items);
    free(table.headings.items);
    names_free(&table.cases);
    return ok;
}
