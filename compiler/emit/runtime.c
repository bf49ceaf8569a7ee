#include "emit/runtime.h"

#include "base/file.h"
#include "base/version.h"
#include "emit/embedded.h"
#include "emit/needed.h"
#include "emit/template.h"

#include <string.h>

static void add_file(Bundle *bundle, const EmbeddedFile *file) {
    text_add_bytes(bundle_add(bundle, "%s", file->path), file->start,
                   (size_t)(file->end - file->start));
}

static void add_needed(Bundle *bundle, const Bundle *own, bool headers_only) {
    bool *needed = find_needed_files(own);
    for (size_t i = 0; EMBEDDED_FILES[i].path; i++)
        if (needed[i] && (!headers_only || path_has_extension(EMBEDDED_FILES[i].path, ".h")))
            add_file(bundle, &EMBEDDED_FILES[i]);
    free(needed);
}

bool bundle_add_compiled_runtime(Bundle *bundle, const Bundle *own) {
    const EmbeddedFile *file = EMBEDDED_FILES;
    while (file->path && strcmp(file->path, RUNTIME_ARCHIVE) != 0)
        file++;
    if (!file->path)
        return false;
    add_file(bundle, file);
    add_needed(bundle, own, true);
    return true;
}

void bundle_add_runtime_sources(Bundle *bundle, const Bundle *own) {
    add_needed(bundle, own, false);
}

/* Paths are ours or made of C identifiers, so none needs quoting. */
static Text list_sources(const Bundle *bundle, size_t first) {
    Text list = {0};
    for (size_t i = first; i < bundle->files.count; i++)
        if (path_has_extension(bundle->files.items[i]->path, ".c"))
            text_format(&list, " \\\n    %s", bundle->files.items[i]->path);
    return list;
}

void bundle_add_trainer_project(Bundle *bundle, const char *name) {
    size_t own_count = bundle->files.count;
    Text own = list_sources(bundle, 0);
    bundle_add_runtime_sources(bundle, bundle);
    Text runtime = list_sources(bundle, own_count);
    /* The folder already has things with these names. */
    bool taken = strstr(" Makefile makefile GNUmakefile runtime clean ",
                        arena_format(&bundle->arena, " %s ", name));
    const Hole holes[] = {
        {"program", arena_format(&bundle->arena, "%s%s", name, taken ? "_trainer" : "")},
        {"version", LTLFC_VERSION},
        {"sources", text_string(&own)},
        {"runtime_sources", text_string(&runtime)},
        {NULL, NULL},
    };
    template_fill(bundle_add(bundle, "Makefile"), "project/Makefile", holes);
    text_free(&own);
    text_free(&runtime);
}
