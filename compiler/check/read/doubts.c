#include "check/read/doubts.h"

#include "base/timestamp.h"
#include "base/value.h"

#include <string.h>

void log_warn(const LogOptions *options, size_t line, const char *format, ...) {
    FILE *warnings = options->warnings;
    if (!warnings)
        return;
    fputs(options->path, warnings);
    if (line > 0)
        fprintf(warnings, ":%zu", line);
    fputs(": warning: ", warnings);
    va_list rest;
    va_start(rest, format);
    vfprintf(warnings, format, rest);
    va_end(rest);
    fputc('\n', warnings);
}

static bool is_first(bool *given) {
    bool before = *given;
    *given = true;
    return !before;
}

void doubt_time(TimeDoubts *given, const LogOptions *options, size_t line, const char *text,
                const char *unjoined) {
    if (has_unknown_zone(text, options->time_format) && is_first(&given->zone))
        log_warn(options, line,
                 "the zone in '%.80s' is unknown or has several meanings, so it counts as UTC; "
                 "gaps between two zones will be wrong",
                 text);
    if (unjoined && !strchr(text, ':') && is_first(&given->part))
        log_warn(options, line, "%s has no time of day like 13:45, so '%.80s' is midnight",
                 unjoined, text);
    if (options->time_format && is_time_of_day(text, options->time_format) &&
        is_first(&given->part))
        log_warn(options, line,
                 "'%.80s' has no date, so all events count as on one day; if a column has the "
                 "date, name it with --date-column",
                 text);
}

void doubt_lone_date(const LogOptions *options, TimeColumns time, const char *const *headings,
                     const CsvRow *row) {
    int64_t moment;
    if (time.main == CSV_NO_COLUMN || time.date != CSV_NO_COLUMN ||
        strchr(row->cells[time.main], ':') ||
        !parse_timestamp(row->cells[time.main], options->time_format, &moment))
        return;
    for (size_t i = 0; i < row->count; i++)
        if (is_time_of_day(row->cells[i], NULL))
            log_warn(options, row->line,
                     "the column '%s' is not part of the time; if it is the time of day, give "
                     "--date-column '%s' --time-column '%s'",
                     headings[i], headings[time.main], headings[i]);
}

bool doubt_point(const LogOptions *options, size_t line, const char *text) {
    if (!may_group_thousands(text, '.'))
        return false;
    log_warn(options, line,
             "the point in '%s' is read as a decimal point; if it groups thousands, save the "
             "numbers without it",
             text);
    return true;
}
