/* Streamed through expat: only the case being read is held. */
#include "check/read/xes.h"

#include "base/stream.h"

#include <expat.h>
#include <string.h>
#include <strings.h>

enum { MAX_TAG_BYTES = 16 << 20, MAX_XML_DEPTH = 1000, EVENTS_SEARCHED_FOR_KEYS = 1000 };

/* The element whose children are being read. What an attribute holds is metadata. */
typedef enum { IN_FILE, IN_LOG, IN_TRACE_GLOBALS, IN_EVENT_GLOBALS, IN_TRACE, IN_EVENT } Place;

typedef struct {
    uint32_t key;
    size_t offset;           /* of its text */
    size_t uses, first_line; /* of a <global> value: the events that it stood in for */
} Attribute;

/* The wanted attributes of one element. */
typedef struct {
    VEC(Attribute) list;
    Text texts; /* each ends in a NUL */
} Attributes;

typedef struct {
    Collector *collector;
    Fields *fields;
    XML_Parser parser;
    Error *error;
    bool failed;
    Place place;
    unsigned metadata_depth;
    Attributes defaults, trace, event;
    uint32_t case_key;
    Text scratch, classifiers; /* the names of those declared, for a message */
    Text classifier_keys;      /* settled at the first event */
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

static void attributes_apply(const Attributes *attributes, Fields *fields) {
    for (size_t i = 0; i < attributes->list.count; i++)
        fields_set(fields, attributes->list.items[i].key,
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
        refuse(xes, STATUS_INPUT, "'%s' is given twice", xes->fields->keys.list.items[key]);
        return;
    }
    size_t length = strlen(value);
    if (length > 0 &&
        (*value == ' ' || value[length - 1] == ' ' || strstr(value, NO_BREAK_SPACE))) {
        value = plain_name(value, length, &xes->scratch);
        length = strlen(value);
    }
    VEC_PUSH(attributes->list, (Attribute){.key = key, .offset = attributes->texts.length});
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
    const char *full_name = of_trace ? key_of_trace(xes, name) : name;
    Names *found = &collector->needs->keys_found;
    if (collector->events_read < EVENTS_SEARCHED_FOR_KEYS &&
        found->list.count < EVENTS_SEARCHED_FOR_KEYS)
        names_intern(found, full_name);
    uint32_t key = names_find(&xes->fields->keys, full_name);
    const char *value = key == NAME_ABSENT ? NULL : property(properties, "value");
    if (!value)
        return;
    if (*type != 's' && missing_mark(value)) /* only a string could be that word itself */
        value = "";
    if (xes->place == IN_TRACE && collector->events_read > xes->events_before_trace && *value &&
        (key != xes->case_key || key < collector->needs->uses.count))
        refuse(xes, STATUS_INPUT, "the trace's '%s' must come before its events", name);
    else
        keep_attribute(xes,
                       xes->place == IN_EVENT   ? &xes->event
                       : xes->place == IN_TRACE ? &xes->trace
                                                : &xes->defaults,
                       key, value);
}

static bool want_key(void *context, const char *key) {
    fields_add_key(((Xes *)context)->fields, key);
    return false;
}

static void choose_classifier(Xes *xes, const char *keys) {
    text_clear(&xes->classifier_keys);
    text_add(&xes->classifier_keys, keys);
    classifier_try_keys(keys, want_key, xes);
}

/* One for traces may have the same name, and says nothing of activities. */
static void declare_classifier(Xes *xes, const char **properties) {
    const char *name = property(properties, "name"), *keys = property(properties, "keys");
    const char *wanted = xes->collector->options->classifier;
    const char *scope = property(properties, "scope");
    if (!name || !keys || !wanted || (scope && strcmp(scope, "trace") == 0))
        return;
    if (xes->classifiers.length < sizeof xes->error->message)
        text_format(&xes->classifiers, "%s'%s'", xes->classifiers.length ? ", " : "", name);
    bool is_first = strcmp(text_string(&xes->classifier_keys), wanted) == 0;
    if ((is_first ? strcasecmp : strcmp)(name, wanted) == 0)
        choose_classifier(xes, keys);
}

static bool was_found(void *context, const char *key) {
    return names_find(&((Xes *)context)->collector->needs->keys_found, key) != NAME_ABSENT;
}

/* An event that says that it has no value gets none. */
static void apply_defaults(Xes *xes) {
    for (size_t i = 0; i < xes->defaults.list.count; i++) {
        Attribute *global = &xes->defaults.list.items[i];
        if (fields_text(xes->fields, global->key) || attributes_find(&xes->event, global->key) ||
            attributes_find(&xes->trace, global->key))
            continue;
        if (global->key == xes->fields->time_key && !fields_matter(xes->fields, global->key))
            continue;
        fields_set(xes->fields, global->key, xes->defaults.texts.bytes + global->offset);
        if (fields_text(xes->fields, global->key) && global->uses++ == 0)
            global->first_line = xes->event_line;
    }
}

/* Exporters fill <global> with such things as UNKNOWN, 0 and 1970. */
static void warn_of_defaults(const Xes *xes) {
    const Collector *collector = xes->collector;
    for (size_t i = 0; i < xes->defaults.list.count; i++) {
        const Attribute *global = &xes->defaults.list.items[i];
        const char *text = xes->defaults.texts.bytes + global->offset;
        bool matters =
            global->key == collector->lifecycle_key
                ? strcasecmp(text, "complete") != 0 &&
                      (collector->options->lifecycle || fields_matter(xes->fields, global->key))
                : fields_matter(xes->fields, global->key);
        if (global->uses > 0 && matters)
            log_warn(collector->options, global->first_line,
                     "%zu event%s no %s, so the <global> value '%.80s' stands in; it may be only a "
                     "placeholder",
                     global->uses, global->uses == 1 ? " has" : "s have",
                     xes->fields->keys.list.items[global->key], text);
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
    if (collector->events_read == 0 && collector->options->classifier)
        collector_classify_by(collector, text_string(&xes->classifier_keys), was_found, xes);
    xes->fields->line = xes->event_line;
    attributes_apply(&xes->trace, xes->fields);
    attributes_apply(&xes->event, xes->fields);
    collector_note_transition(collector);
    apply_defaults(xes);
    if (collector_end_event(collector, 0, xes->error))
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

static void refuse_as_broken(Xes *xes, bool at_end) {
    enum XML_Error code = XML_GetErrorCode(xes->parser);
    if (at_end && xes->place != IN_FILE)
        refuse(xes, STATUS_INPUT, "broken XML: the file ends inside the log");
    else
        refuse(xes, STATUS_INPUT, "broken XML: %s%s", XML_ErrorString(code),
               code == XML_ERROR_INVALID_TOKEN
                   ? "; if the file is not in the encoding that it declares, give --encoding"
                   : "");
}

static bool parse_blocks(Xes *xes, Stream *stream) {
    for (long long fed = 0, parsed = 0; !xes->failed;) {
        void *block = XML_GetBuffer(xes->parser, STREAM_BLOCK_BYTES);
        if (!block)
            return fail(xes->error, STATUS_SYSTEM, "no memory for reading XML");
        size_t length;
        if (!stream_read(stream, block, &length, xes->error))
            return false;
        if (XML_ParseBuffer(xes->parser, (int)length, length == 0) != XML_STATUS_OK && !xes->failed)
            refuse_as_broken(xes, length == 0);
        if (length == 0)
            break;
        fed += (long long)length;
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
    xes->case_key = fields_add_key(xes->fields, key_of_trace(xes, case_key));
    xes->fields->by_key.items[xes->case_key].is_name = true;
    if (options->date_column)
        fields_pair_time(xes->fields, options->date_column, true);
    if (options->classifier)
        choose_classifier(xes, options->classifier);
    else
        collector_name_activity(collector,
                                options->activity_column ? options->activity_column : KEY_ACTIVITY);
}

static void note_keys(const Xes *xes) {
    const Fields *fields = xes->fields;
    const char *const *keys = fields->keys.list.items;
    Names *taken = fields->needs->taken;
    names_intern(&taken[COLUMN_CASE], keys[xes->case_key]);
    for (size_t i = 0; i < xes->collector->activity_keys.count; i++)
        names_intern(&taken[COLUMN_ACTIVITY], keys[xes->collector->activity_keys.items[i]]);
    if (fields->time_joined)
        names_intern(&taken[COLUMN_TIME], keys[fields->date_key]);
    if (fields->time_seen)
        names_intern(&taken[COLUMN_TIME], keys[fields->time_key]);
}

bool read_xes(Collector *collector, Error *error) {
    Stream *stream = stream_open(collector->options->path, collector->options->encoding, error);
    if (!stream)
        return false;
    Xes xes = {.collector = collector,
               .fields = &collector->fields,
               .parser = XML_ParserCreate("UTF-8"),
               .error = error};
    bool ok = xes.parser || fail(error, STATUS_SYSTEM, "no memory for reading XML");
    if (ok) {
        choose_keys(&xes);
        XML_SetUserData(xes.parser, &xes);
        XML_SetElementHandler(xes.parser, begin_element, end_element);
        XML_SetStartDoctypeDeclHandler(xes.parser, begin_doctype);
        ok = parse_blocks(&xes, stream);
        XML_ParserFree(xes.parser);
    }
    if (ok) {
        note_keys(&xes);
        warn_of_defaults(&xes);
    }
    stream_close(stream);
    text_free(&xes.classifier_keys);
    attributes_free(&xes.defaults);
    attributes_free(&xes.trace);
    attributes_free(&xes.event);
    text_free(&xes.scratch);
    text_free(&xes.classifiers);
    return ok;
}
