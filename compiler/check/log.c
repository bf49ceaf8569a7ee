#include "check/log.h"

#include "base/file.h"
#include "check/read/table.h"
#include "check/read/xes.h"

static LogFormat format_of(const char *path) {
    static const char *const EXTENSIONS[][4] = {[LOG_XES] = {".xes", ".xes.gz", ".xml", ".xml.gz"},
                                                [LOG_CSV] = {".csv", ".csv.gz", ".tsv", ".tsv.gz"}};
    for (LogFormat format = LOG_XES; format <= LOG_CSV; format++)
        for (size_t i = 0; i < COUNT_OF(EXTENSIONS[format]); i++)
            if (path_has_extension(path, EXTENSIONS[format][i]))
                return format;
    return LOG_BY_EXTENSION;
}

bool log_read(const LogOptions *options, LogNeeds *needs, CaseHandler *handle, void *context,
              Error *error) {
    LogFormat format =
        options->format == LOG_BY_EXTENSION ? format_of(options->path) : (LogFormat)options->format;
    Collector collector = {
        .options = options, .needs = needs, .handle = handle, .context = context};
    collector_init(&collector);
    bool ok = (format == LOG_XES ? read_xes : read_csv_log)(&collector, error) &&
              (needs->is_one_run || collector_finish(&collector, error));
    if (!ok && format == LOG_BY_EXTENSION && collector.events_read == 0 && !needs->is_one_run)
        error_prefix(error, "reading the log as CSV (for XES, give --log-format xes): ");
    collector_free(&collector);
    return ok;
}
