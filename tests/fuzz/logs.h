/* Any bytes are a log whose cases hold together, or an error that names the file. */
#ifndef TESTS_FUZZ_LOGS_H
#define TESTS_FUZZ_LOGS_H

#include "check/log.h"
#include "fuzzing.h"

static inline void check_case(void *context, const Case *c) {
    const LogNeeds *needs = context;
    require(utf8_prefix(c->name, strlen(c->name)) == strlen(c->name), "a name is not UTF-8");
    for (const Event *event = c->events; event < c->events + c->length; event++) {
        require(event->activity < needs->activities.list.count, "an activity has no name");
        for (uint32_t i = 0; i < event->datum_count; i++)
            require(c->data[event->first_datum + i].attribute < needs->attributes.list.count,
                    "an attribute that nobody asked for");
    }
}

/* The input's length chooses the options. */
static inline void fuzz_log(const uint8_t *data, size_t size, LogFormat format) {
    MemoryFile file = file_of(data, size);
    LogOptions options = {.path = file.path,
                          .format = format,
                          .classifier = size % 5 == 0 ? "both" : NULL,
                          .lifecycle = size % 7 == 0 ? "complete" : NULL,
                          .sort_by_time = size % 3 == 0,
                          .max_memory_mb = 64,
                          .warnings = sink()};
    LogNeeds needs = {.needs_time = size % 2};
    names_intern(&needs.activities, "pay");
    names_intern(&needs.attributes, "amount");
    VEC_PUSH(needs.uses, (AttributeUse){.ordered = true});
    Error error;
    if (!log_read(&options, &needs, check_case, &needs, &error))
        check_file_failure(&error, file.path);
    log_needs_free(&needs);
    close(file.descriptor);
}

#endif
