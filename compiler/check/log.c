#include "check/log.h"

#include "base/file.h"
#include "check/collector.h"

static bool is_xes(const LogOptions *options) {
    static const char *const EXTENSIONS[] = {".xes", ".xes.gz", ".xml", ".xml.gz"};
    for (size_t i = 0; options->format == LOG_BY_EXTENSION && i < COUNT_OF(EXTENSIONS); i++)
        if (path_has_extension(options->path, EXTENSIONS[i]))
            return true;
    return options->format == LOG_XES;
}

bool log_read(const LogOptions *options, LogNeeds *needs, CaseHandler *handle, void *context,
              Error *error) {
    Collector collector = {
        .options = options, .needs = needs, .handle = handle, .context = context};
    collector_init(&collector);
    bool ok = (is_xes(options) ? read_xes : read_csv_log)(&collector, error) &&
              collector_finish(&collector, error);
    collector_free(&collector);
    return ok;
}
