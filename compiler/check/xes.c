/* XES, streamed through zlib and expat: only the case being read is held. */
#include "check/collector.h"

#include <errno.h>
#include <expat.h>
#include <string.h>
#include <strings.h>
#include <zlib.h>

enum { BLOCK_BYTES = 1 << 18, MAX_TAG_BYTES = 16 << 20, MAX_XML_DEPTH = 1000 };

/* The element whose children are being read. What an attribute holds is metadata. */
typedef enum { IN_FILE, IN_LOG, IN_TRACE_GLOBALS, IN_EVENT_GLOBALS, IN_TRACE, IN_EVENT } Place;

typedef struct {
    uint32_t key;
    size_t offset; /* of its text */
} Attribute;

/* The wanted attributes of one element. */
typedef struct {
    VEC(Attribute) list;
    Text texts; /* each ends in a NUL */
} Attributes;

typedef struct {
    Collector *collector;
    XML_Parser parser;
    Error *error;
    bool failed;
    Place place;
    unsigned metadata_depth;
    Attributes defaults, trace, event;
    uint32_t case_key;
    Text scratch, classifiers; /* the names of those declared, for a message */
    size_t event_line, events_before_trace;
} Xes;

static size_t current_line(const Xes *xes) {
    return XML_GetCurrentLineNumber(xes->parser);
}

static void stop(Xes *xes) {
    xes->failed = true;
    XML_StopParser(xes->parser, XML_FALSE);
}

static PRINTF_LIKE(3, 4) void refuse(Xes *xes, Status status, const char *format, ...) {
    va_list rest;
    va_start(rest, format);
    Text message = {0};
    text_vformat(&message, format, rest);
    va_end(rest);
    error_set(xes->error, status, "%s:%zu:%lu: %s", xes->collector->options->path,
              current_line(xes), XML_GetCurrentColumnNumber(xes->parser) + 1, message.bytes);
    text_free(&message);
    stop(xes);
}

static const char *property(const char **properties, const char *name) {
    for (; *properties; properties += 2)
        if (strcmp(*properties, name) == 0)
            return properties[1];
    return NULL;
}

static void attributes_clear(Attributes *attributes) {
    attributes->list.count = 0;
    text_clear(&attributes->texts);
}

static void attributes_free(Attributes *attributes) {
    free(attributes->list.items);
    text_free(&attributes->texts);
}

static const char *attributes_find(const Attributes *attributes, uint32_t key) {
    for (size_t i = 0; i < attributes->list.count; i++)
        if (attributes->list.items[i].key == key)
            return attributes->texts.bytes + attributes->list.items[i].offset;
    return NULL;
}

static void attributes_apply(const Attributes *attributes, Collector *collector) {
    for (size_t i = 0; i < attributes->list.count; i++)
        collector_set(collector, attributes->list.items[i].key,
                      attributes->texts.bytes + attributes->list.items[i].offset);
}

/* A trace's attributes belong to each of its events, with "case:" before the key. */
static const char *key_of_trace(Xes *xes, const char *key) {
    text_clear(&xes->scratch);
    text_add(&xes->scratch, strncmp(key, "case:", 5) == 0 ? "" : "case:");
    text_add(&xes->scratch, key);
    return xes->scratch.bytes;
}

static void keep_attribute(Xes *xes, Attributes *attributes, uint32_t key, const char *value) {
    if (attributes_find(attributes, key)) {
        refuse(xes, STATUS_INPUT, "'%s' is given twice", xes->collector->keys.list.items[key]);
        return;
    }
    size_t length = strlen(value);
    if (length > 0 &&
        (*value == ' ' || value[length - 1] == ' ' || strstr(value, NO_BREAK_SPACE))) {
        value = plain_name(value, length, &xes->scratch);
        length = strlen(value);
    }
    VEC_PUSH(attributes->list, (Attribute){key, attributes->texts.length});
    text_add_bytes(&attributes->texts, value, length);
    text_add_char(&attributes->texts, '\0');
}

static void begin_attribute(Xes *xes, const char *type, const char **properties) {
    const char *name = property(properties, "key");
    if (!name) {
        refuse(xes, STATUS_INPUT, "<%.80s> does not belong here in XES, or lacks its key", type);
        return;
    }
    xes->metadata_depth = 1;
    if (xes->place == IN_LOG)
        return;
    bool of_trace = xes->place == IN_TRACE || xes->place == IN_TRACE_GLOBALS;
    Collector *collector = xes->collector;
    uint32_t key = names_find(&collector->keys, of_trace ? key_of_trace(xes, name) : name);
    const char *value = key == NAME_ABSENT ? NULL : property(properties, "value");
    /* Exports from pandas write a missing value as the float NaN. */
    if (!value || (*type == 'f' && strcasecmp(value, "nan") == 0))
        return;
    if (xes->place == IN_TRACE && collector->events_read > xes->events_before_trace &&
        (key != xes->case_key || key < collector->needs->uses.count))
        refuse(xes, STATUS_INPUT, "the trace's '%s' must come before its events", name);
    else
        keep_attribute(xes,
                       xes->place == IN_EVENT   ? &xes->event
                       : xes->place == IN_TRACE ? &xes->trace
                                                : &xes->defaults,
                       key, value);
}

static void declare_classifier(Xes *xes, const char **properties) {
    Collector *collector = xes->collector;
    const char *name = property(properties, "name"), *keys = property(properties, "keys");
    const char *wanted = collector->options->classifier;
    if (!name || !keys || !wanted)
        return;
    if (xes->classifiers.length < sizeof xes->error->message)
        text_format(&xes->classifiers, "%s'%s'", xes->classifiers.length ? ", " : "", name);
    if (strcasecmp(name, wanted) == 0 && collector->events_read == 0) {
        collector->activity_keys.count = 0;
        collector_classify_by(collector, keys);
    }
}

static void begin_in_log(Xes *xes, const char *name, const char **properties) {
    if (strcmp(name, "trace") == 0) {
        xes->place = IN_TRACE;
        xes->events_before_trace = xes->collector->events_read;
        attributes_clear(&xes->trace);
    } else if (strcmp(name, "global") == 0) {
        const char *scope = property(properties, "scope");
        xes->place = scope && strcmp(scope, "trace") == 0 ? IN_TRACE_GLOBALS : IN_EVENT_GLOBALS;
    } else if (strcmp(name, "event") == 0) {
        refuse(xes, STATUS_INPUT, "this event is in no trace, so its case is unknown");
    } else if (strcmp(name, "classifier") == 0 || strcmp(name, "extension") == 0) {
        declare_classifier(xes, properties);
        xes->metadata_depth = 1;
    } else {
        begin_attribute(xes, name, properties);
    }
}

static void begin_element(void *context, const char *name, const char **properties) {
    Xes *xes = context;
    if (xes->metadata_depth > 0) {
        if (++xes->metadata_depth > MAX_XML_DEPTH)
            refuse(xes, STATUS_LIMIT, "attributes nest %d deep at most", MAX_XML_DEPTH);
        return;
    }
    const char *colon = strchr(name, ':');
    name = colon ? colon + 1 : name;
    if (xes->place == IN_FILE) {
        xes->place = IN_LOG;
        if (strcmp(name, "log") != 0)
            refuse(xes, STATUS_INPUT, "not XES: the outermost element is <%.80s>, not <log>", name);
    } else if (xes->place == IN_LOG) {
        begin_in_log(xes, name, properties);
    } else if (xes->place == IN_TRACE && strcmp(name, "event") == 0) {
        xes->place = IN_EVENT;
        xes->event_line = current_line(xes);
        attributes_clear(&xes->event);
    } else {
        begin_attribute(xes, name, properties);
    }
}

static void end_event(Xes *xes) {
    Collector *collector = xes->collector;
    attributes_apply(&xes->defaults, collector);
    attributes_apply(&xes->trace, collector);
    attributes_apply(&xes->event, collector);
    if (collector_end_event(collector, 0, xes->event_line, xes->error))
        return;
    stop(xes);
    if (xes->classifiers.length > 0 && collector->events_read == 1) {
        Error cause = *xes->error;
        error_set(xes->error, cause.status, "%s; the log's classifiers are %s", cause.message,
                  xes->classifiers.bytes);
    }
}

static void end_trace(Xes *xes) {
    Collector *collector = xes->collector;
    const char *name = attributes_find(&xes->trace, xes->case_key);
    name = name ? name : attributes_find(&xes->defaults, xes->case_key);
    if (!name && collector->options->case_column) {
        refuse(xes, STATUS_INPUT, "this trace has no '%s'", collector->options->case_column);
        return;
    }
    if (!name) {
        text_clear(&xes->scratch);
        text_format(&xes->scratch, "trace %zu", collector->cases_read + 1);
        name = xes->scratch.bytes;
    }
    collector_flush(collector, &name, 1);
}

static void end_element(void *context, const char *name) {
    (void)name;
    Xes *xes = context;
    if (xes->failed) /* expat still ends an empty element after being stopped */
        return;
    if (xes->metadata_depth > 0) {
        xes->metadata_depth--;
        return;
    }
    if (xes->place == IN_EVENT)
        end_event(xes);
    else if (xes->place == IN_TRACE)
        end_trace(xes);
    xes->place = xes->place == IN_EVENT ? IN_TRACE : IN_LOG;
}

/* Entities could name other files or swell without bound, and XES needs none. */
static void begin_doctype(void *context, const char *name, const char *system_id,
                          const char *public_id, int has_declarations) {
    (void)name;
    if (system_id || public_id || has_declarations)
        refuse(context, STATUS_INPUT, "a DOCTYPE with entities or an outside file is not read");
}

static bool fail_to_inflate(const Xes *xes, gzFile file, int code) {
    const char *path = xes->collector->options->path;
    if (code == Z_ERRNO)
        return fail(xes->error, STATUS_INPUT, "cannot read %s: %s", path, strerror(errno));
    return fail(xes->error, STATUS_INPUT, "%s:%zu: the gzip data is %s at byte %lld", path,
                current_line(xes), code == Z_BUF_ERROR ? "truncated" : "damaged",
                (long long)gzoffset(file));
}

static bool parse_blocks(Xes *xes, gzFile file) {
    for (long long fed = 0, parsed = 0; !xes->failed;) {
        void *block = XML_GetBuffer(xes->parser, BLOCK_BYTES);
        if (!block)
            return fail(xes->error, STATUS_SYSTEM, "no memory for reading XML");
        int length = gzread(file, block, BLOCK_BYTES), code = Z_OK;
        gzerror(file, &code);
        if (code != Z_OK)
            return fail_to_inflate(xes, file, code);
        if (XML_ParseBuffer(xes->parser, length, length == 0) != XML_STATUS_OK && !xes->failed)
            refuse(xes, STATUS_INPUT, "broken XML: %s",
                   length == 0 && xes->place != IN_FILE
                       ? "the file ends inside the log"
                       : XML_ErrorString(XML_GetErrorCode(xes->parser)));
        if (length == 0)
            break;
        fed += length;
        long long index = XML_GetCurrentByteIndex(xes->parser); /* -1 while a tag is put off */
        parsed = index > parsed ? index : parsed;
        if (fed - parsed > MAX_TAG_BYTES && !xes->failed)
            refuse(xes, STATUS_LIMIT, "a tag has %d MiB at most", MAX_TAG_BYTES >> 20);
    }
    return !xes->failed;
}

static void choose_keys(Xes *xes) {
    Collector *collector = xes->collector;
    const LogOptions *options = collector->options;
    const char *case_key = options->case_column ? options->case_column : KEY_CASE;
    xes->case_key = collector_add_key(collector, key_of_trace(xes, case_key));
    if (options->classifier)
        collector_classify_by(collector, options->classifier);
    else
        collector_name_activity(collector, options->activity_column);
}

bool read_xes(Collector *collector, Error *error) {
    const char *path = collector->options->path;
    gzFile file = gzopen(strcmp(path, "-") == 0 ? "/dev/stdin" : path, "rbe");
    if (!file)
        return fail(error, STATUS_INPUT, "cannot read %s: %s", path, strerror(errno));
    gzbuffer(file, BLOCK_BYTES / 4); /* so that zlib inflates straight into expat's buffer */
    Xes xes = {.collector = collector, .parser = XML_ParserCreate(NULL), .error = error};
    bool ok = xes.parser || fail(error, STATUS_SYSTEM, "no memory for reading XML");
    if (ok) {
        choose_keys(&xes);
        XML_SetUserData(xes.parser, &xes);
        XML_SetElementHandler(xes.parser, begin_element, end_element);
        XML_SetStartDoctypeDeclHandler(xes.parser, begin_doctype);
        ok = parse_blocks(&xes, file);
        XML_ParserFree(xes.parser);
    }
    gzclose(file);
    attributes_free(&xes.defaults);
    attributes_free(&xes.trace);
    attributes_free(&xes.event);
    text_free(&xes.scratch);
    text_free(&xes.classifiers);
    return ok;
}
