#include "check/columns.h"

#include "base/memory.h"

#include <ctype.h>
#include <string.h>

#define START_HEADINGS \
    "start timestamp", "start time", "start date", "start", "start date time", "started at", "begin"

/* The headings of each role, likeliest first. An event happens when it ends. */
static const struct {
    const char *what, *flag;
    const char *names[48];
} HEADINGS[] = {
    [COLUMN_CASE] = {"the case",
                     "--case-column",
                     {KEY_CASE, "case concept name", "case concept:name", "case id", "case:id",
                      "case", "case name", "case number", "trace id", "trace"}},
    [COLUMN_ACTIVITY] = {"the activity",
                         "--activity-column",
                         {KEY_ACTIVITY, "concept name", "event concept:name", "activity",
                          "activity name", "activity id", "event name", "task", "event", "action"}},
    /* clang-format off */
    [COLUMN_TIME] = {"the time",
                     "--time-column",
                     {KEY_TIME, "time timestamp", "event time:timestamp", "timestamp",
                      "complete timestamp", "end timestamp", "end time", "event time", "date time",
                      "time", "date", "event timestamp", "event date", "complete time",
                      "complete date", "complete", "completed", "completed at", "completion time",
                      "completion date", "end date time", "end date", "end", "ended at",
                      "finish time", "finish date", "finish", "finished", "finished at",
                      "stop time", "stop", START_HEADINGS}},
    /* clang-format on */
    [COLUMN_LIFECYCLE] = {"the lifecycle transition",
                          "--lifecycle-column",
                          {KEY_LIFECYCLE, "lifecycle transition", "event lifecycle:transition",
                           "lifecycle", "transition", "event type"}},
    [COLUMN_RESOURCE] = {.names = {KEY_RESOURCE, "org resource", "resource"}},
};

static size_t first_present(const CsvRow *header, const char *const *names) {
    size_t column = CSV_NO_COLUMN;
    for (; *names && column == CSV_NO_COLUMN; names++)
        column = csv_column(header, *names);
    return column;
}

size_t column_for(const CsvRow *header, ColumnRole role, const char *chosen) {
    return chosen ? csv_column(header, chosen) : first_present(header, HEADINGS[role].names);
}

bool fail_without_column(const CsvRow *header, const char *name, const char *flag, Error *error) {
    Text found = {0};
    csv_describe(&found, header);
    error_set(error, STATUS_INPUT, "%s:%zu: no column '%s' for %s; the columns are: %s",
              header->path, header->line, name, flag, text_string(&found));
    text_free(&found);
    return false;
}

bool fail_without_role(const CsvRow *header, ColumnRole role, const char *chosen, Error *error) {
    if (chosen)
        return fail_without_column(header, chosen, HEADINGS[role].flag, error);
    Text found = {0};
    csv_describe(&found, header);
    error_set(error, STATUS_INPUT,
              "%s:%zu: no column for %s; name one with %s. The columns are: %s%s", header->path,
              header->line, HEADINGS[role].what, HEADINGS[role].flag, text_string(&found),
              header->count == 1 ? "; a comma, semicolon, tab or | separates them" : "");
    text_free(&found);
    return false;
}

static const char *const DATE_WORDS[] = {"date", "day", "datum", "fecha", NULL};
static const char *const CLOCK_WORDS[] = {"timeofday", "time",  "hour", "clock", "uhrzeit",
                                          "zeit",      "heure", "hora", "tijd",  NULL};

typedef struct {
    char text[64];
} Stem;

static bool remove_word(char *text, const char *word) {
    char *at = strstr(text, word);
    if (at)
        memmove(at, at + strlen(word), strlen(at + strlen(word)) + 1);
    return at != NULL;
}

/* What is left of a heading without one of the words: "End Date" and "end_time" both leave "end".
 * False if it has none of them. */
static bool stem_of(const char *heading, const char *const *words, Stem *stem) {
    *stem = (Stem){0};
    for (size_t length = 0; *heading && length + 1 < sizeof stem->text; heading++)
        if (!strchr(" _-:.", *heading))
            stem->text[length++] = (char)tolower((unsigned char)*heading);
    remove_word(stem->text, "event");
    while (*words && !remove_word(stem->text, *words))
        words++;
    return *words != NULL;
}

static size_t find_partner(const CsvRow *header, size_t column, const char *const *own_words,
                           const char *const *partner_words) {
    Stem own, other;
    if (stem_of(header->cells[column], own_words, &own))
        for (size_t i = 0; i < header->count; i++)
            if (i != column && stem_of(header->cells[i], partner_words, &other) &&
                strcmp(own.text, other.text) == 0)
                return i;
    return CSV_NO_COLUMN;
}

static void pair_by_name(const CsvRow *header, TimeColumns *columns) {
    size_t date = find_partner(header, columns->main, CLOCK_WORDS, DATE_WORDS);
    size_t clock = find_partner(header, columns->main, DATE_WORDS, CLOCK_WORDS);
    if (date == CSV_NO_COLUMN && clock == CSV_NO_COLUMN)
        return;
    columns->date = date != CSV_NO_COLUMN ? date : columns->main;
    columns->clock = date != CSV_NO_COLUMN ? columns->main : clock;
}

/* "Date,Time" or "Date+Time". */
static bool split_pair(const CsvRow *header, const char *both, TimeColumns *columns) {
    size_t length = strcspn(both, ",+");
    if (!both[length])
        return false;
    Text first = {0};
    text_add_bytes(&first, both, length);
    columns->date = csv_column(header, text_string(&first));
    columns->main = columns->clock = csv_column(header, both + length + 1);
    text_free(&first);
    return columns->date != CSV_NO_COLUMN && columns->clock != CSV_NO_COLUMN;
}

bool find_time_columns(const CsvRow *header, const char *time, const char *date,
                       TimeColumns *columns, Error *error) {
    static const char *const STARTS[] = {START_HEADINGS, NULL};
    size_t named_date = date ? csv_column(header, date) : CSV_NO_COLUMN;
    *columns = (TimeColumns){date && !time ? named_date : column_for(header, COLUMN_TIME, time),
                             CSV_NO_COLUMN, CSV_NO_COLUMN, CSV_NO_COLUMN};
    if (date && named_date == CSV_NO_COLUMN)
        return fail_without_column(header, date, "--date-column", error);
    if (columns->main == CSV_NO_COLUMN)
        return !time || split_pair(header, time, columns) ||
               fail_without_role(header, COLUMN_TIME, time, error);
    size_t clock = date ? column_for(header, COLUMN_TIME, time) : CSV_NO_COLUMN;
    if (!time || !date)
        pair_by_name(header, columns);
    if (columns->date == CSV_NO_COLUMN && clock != CSV_NO_COLUMN && clock != named_date) {
        columns->date = named_date;
        columns->main = columns->clock = clock;
    }
    size_t start = time || date ? CSV_NO_COLUMN : first_present(header, STARTS);
    if (start != columns->main && start != columns->date && start != columns->clock)
        columns->start = start;
    return true;
}

bool column_is_unique(const CsvRow *header, size_t column, Error *error) {
    for (size_t other = column + 1; other < header->count; other++)
        if (strcmp(header->cells[other], header->cells[column]) == 0)
            return fail(error, STATUS_INPUT, "%s:%zu: columns %zu and %zu are both named '%s'",
                        header->path, header->line, column + 1, other + 1, header->cells[column]);
    return true;
}
