#include "theory/files.h"

#include "base/file.h"
#include "base/names.h"

#include <string.h>

static bool is_slot(const ltlfc_reading *reading) {
    return reading->late && !reading->path && !reading->optional;
}

/* The source of the first reading that the name means, or NULL. A source's own name comes first. */
static const char *source_named(const ltlfc_theory *theory, const char *name) {
    for (int by_target = 0; by_target < 2; by_target++) {
        for (uint32_t r = 0; r < theory->reading_count; r++) {
            const ltlfc_reading *reading = &theory->readings[r];
            const char *target = reading->facts ? theory->predicates[reading->target].name
                                                : theory->domains[reading->target].name;
            if (by_target
                    ? strcmp(name, target) == 0 || strcmp(name, path_base(reading->source)) == 0
                    : strcmp(name + (*name == '$' && is_slot(reading)), reading->source) == 0)
                return reading->source;
        }
    }
    return NULL;
}

static Names list_sources(const ltlfc_theory *theory, bool only_slots) {
    Names sources = {0};
    for (uint32_t r = 0; r < theory->reading_count; r++)
        if (!only_slots || is_slot(&theory->readings[r]))
            names_intern(&sources, theory->readings[r].source);
    return sources;
}

/* The only $name, or the only source of any kind, or NULL. */
static const char *sole_source(const ltlfc_theory *theory) {
    const char *sole = NULL;
    for (int only_slots = 1; only_slots >= 0 && !sole; only_slots--) {
        Names sources = list_sources(theory, only_slots);
        sole = sources.list.count == 1 ? source_named(theory, sources.list.items[0]) : NULL;
        names_free(&sources);
    }
    return sole;
}

static bool refuse_word(const ltlfc_theory *theory, const char *option, const char *word,
                        Error *error) {
    if (theory->reading_count == 0)
        return fail(error, STATUS_INPUT, "--%s replaces a table, but this theory reads none",
                    option);
    Names sources = list_sources(theory, false);
    Text list = {0};
    for (size_t i = 0; i < sources.list.count; i++)
        text_format(&list, "%s%s", i ? ", " : "", sources.list.items[i]);
    error_set(error, STATUS_INPUT, "--%s %s: write --%s NAME=FILE, where NAME is one of %s", option,
              word, option, list.bytes);
    text_free(&list);
    names_free(&sources);
    return false;
}

static bool assign(const ltlfc_theory *theory, const char *option, const char *word,
                   const char **paths, Error *error) {
    Text name = {0};
    text_add_bytes(&name, word, strcspn(word, "="));
    /* A file's own name may hold a '=', after a slash. */
    bool has_name = word[name.length] == '=';
    const char *source = has_name ? source_named(theory, text_string(&name)) : NULL;
    const char *path = source ? word + name.length + 1 : word;
    if (!source && (!has_name || strchr(text_string(&name), '/')))
        source = sole_source(theory);
    text_free(&name);
    if (!source || !*path)
        return refuse_word(theory, option, word, error);
    for (uint32_t r = 0; r < theory->reading_count; r++) {
        if (strcmp(theory->readings[r].source, source) != 0)
            continue;
        if (paths[r])
            return fail(error, STATUS_INPUT, "--%s names two files for %s", option, source);
        paths[r] = path;
    }
    return true;
}

bool files_assign(const ltlfc_theory *theory, const char *option, const OptionValues *words,
                  const char **paths, Error *error) {
    for (size_t i = 0; i < words->count; i++)
        if (!assign(theory, option, words->items[i], paths, error))
            return false;
    return true;
}
