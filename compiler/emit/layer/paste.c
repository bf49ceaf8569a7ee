#include "emit/layer/paste.h"

#include "base/text.h"
#include "emit/embedded.h"
#include "emit/template.h"

#include <string.h>

static const EmbeddedFile *find_file(const char *name, Arena *arena) {
    const char *path =
        arena_format(arena, strchr(name, '/') ? "runtime/%s" : "runtime/include/%s", name);
    const EmbeddedFile *file = EMBEDDED_FILES;
    while (strcmp(file->path, path) != 0)
        file++;
    return file;
}

static bool ends_in_blank_line(const Text *text) {
    return text->length < 2 || strcmp(text->bytes + text->length - 2, "\n\n") == 0;
}

/* The name that an #include line gives in quotes, or NULL. */
static const char *included_by(const char *line, Arena *arena) {
    const char *name = line + strlen("#include \"");
    return has_prefix(line, "#include \"") ? arena_copy(arena, name, strcspn(name, "\"")) : NULL;
}

void paste_header(Text *out, const char *name, bool guarded, Names *pasted) {
    if (names_find(pasted, name) != NAME_ABSENT)
        return;
    names_intern(pasted, name);
    const EmbeddedFile *file = find_file(name, &pasted->arena);
    /* What it includes first goes before its opening comment. */
    for (const char *line = file->start; line < file->end && !has_prefix(line, "#if ");
         line = strchr(line, '\n') + 1)
        if (included_by(line, &pasted->arena))
            paste_header(out, included_by(line, &pasted->arena), guarded, pasted);
    text_add(out, ends_in_blank_line(out) ? "" : "\n");
    const char *guard = guarded ? NULL : strstr(file->start, "#ifndef ");
    const char *end = guard ? file->end - strlen("\n#endif\n") : file->end;
    for (const char *line = file->start, *next; line < end; line = next) {
        bool at_guard = guard && line == guard;
        next = at_guard ? strstr(line, "\n\n") + 1 : strchr(line, '\n') + 1;
        if (included_by(line, &pasted->arena))
            paste_header(out, included_by(line, &pasted->arena), guarded, pasted);
        else if (!at_guard && !(*line == '\n' && ends_in_blank_line(out)))
            text_add_bytes(out, line, (size_t)(next - line));
    }
}

/* Where the name ends that this line defines, if it starts a function or ends a type; else NULL. */
static const char *end_of_definition(const char *line) {
    if (has_prefix(line, "INLINE ") || has_prefix(line, "VECTOR_CODE static "))
        return strchr(line, '(');
    if (has_prefix(line, "} "))
        return strchr(line, ';');
    if (!has_prefix(line, "typedef ") || has_prefix(line, "typedef struct"))
        return NULL;
    const char *name = strchr(line + strlen("typedef "), ' ') + 1;
    return name + strcspn(name, " ;");
}

/* Vector code is compiled once for each instruction set, so each of its names takes a suffix. */
static void print_renames(Text *out, const Text *code, Names *renamed) {
    for (const char *line = text_string(code); *line; line = strchr(line, '\n') + 1) {
        const char *end = end_of_definition(line), *start = end;
        if (!end)
            continue;
        while (start[-1] != ' ' && start[-1] != '*')
            start--;
        const char *name = arena_copy(&renamed->arena, start, (size_t)(end - start));
        if (names_find(renamed, name) == NAME_ABSENT)
            text_format(out, "#define %s SIMD_NAME(%s)\n", name, name);
        names_intern(renamed, name);
    }
}

void paste_sweep(Text *out, const char *name, LayerUse use) {
    Names pasted = {0}, renamed = {0};
    Text types = {0}, dispatch = {0}, shared = {0}, vectors = {0}, sweep = {0}, renames = {0};
    if (use == LAYER_ALONE) {
        names_intern(&pasted, "ltlfc_query.h");
        paste_header(&types, "soft/filter.h", true, &pasted);
    }
    if (use == LAYER_FOR_TRAINER)
        paste_header(&types, "ltlfc_engine.h", true, &pasted);
    paste_header(&types, "ltlfc_circuit.h", true, &pasted);
    paste_header(&dispatch, "simd/dispatch.h", true, &pasted);
    paste_header(&vectors, "soft/routines.h", false, &pasted);
    if (use != LAYER_FOR_TRAINER) {
        paste_header(&shared, "simd/subnormals.h", true, &pasted);
        paste_header(&shared, "soft/job.h", true, &pasted);
        paste_header(&shared, "soft/stay.h", true, &pasted);
        paste_header(&sweep, "soft/sweep.h", false, &pasted);
    }
    print_renames(&renames, &vectors, &renamed);
    print_renames(&renames, &sweep, &renamed);
    template_fill(out, "layer/sweep.h",
                  (Hole[]){{"name", name},
                           {"types", types.bytes},
                           {"dispatch", dispatch.bytes},
                           {"shared", text_string(&shared)},
                           {"renames", renames.bytes},
                           {"vectors", vectors.bytes},
                           {"sweep", text_string(&sweep)},
                           {0}});
    Text *texts[] = {&types, &dispatch, &shared, &vectors, &sweep, &renames};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        text_free(texts[i]);
    names_free(&pasted);
    names_free(&renamed);
}

void paste_library(Text *out) {
    Names pasted = {0};
    Text library = {0};
    paste_header(&library, "soft/library.c", true, &pasted);
    template_fill(out, "layer/library.c", (Hole[]){{"library", library.bytes}, {0}});
    text_free(&library);
    names_free(&pasted);
}
