#include "emit/needed.h"

#include "base/file.h"
#include "base/names.h"
#include "base/text.h"
#include "emit/embedded.h"

#include <ctype.h>
#include <string.h>

static const char NAME_LETTERS[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

/* A local variable may have the name of a function elsewhere, so a use needs a declaration. */
enum { DECLARED = 1, USED = 2 };

typedef struct {
    const char *name, *body;
} Macro;

typedef struct {
    Names paths;   /* numbered as EMBEDDED_FILES */
    Names symbols; /* that the runtime's sources define */
    VEC(uint32_t) definers;
    uint8_t *sightings;    /* by symbol */
    VEC(uint32_t) kernels; /* sources whose symbols a macro names, one for each instruction set */
    Names mentioned;
    VEC(Macro) macros; /* not read yet */
    bool *needed;
    VEC(uint32_t) unread;
    Text word;
} Search;

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

static const char *word_of(Search *search, const char *start, const char *end) {
    text_clear(&search->word);
    text_add_bytes(&search->word, start, (size_t)(end - start));
    return text_string(&search->word);
}

/* Our layout starts a definition, and little else, in the first column. */
static void note_definition(Search *search, const char *line, uint32_t file) {
    const char *end = line + strcspn(line, "([={;\n"), *start;
    if (!isalpha((unsigned char)*line) || has_prefix(line, "static ") ||
        has_prefix(line, "typedef ") || has_prefix(line, "extern ") || !strchr("([=", *end) ||
        !*end)
        return;
    end -= end[-1] == ' ';
    for (start = end; start > line && strchr(NAME_LETTERS, start[-1]);)
        start--;
    if (start > line &&
        names_intern(&search->symbols, word_of(search, start, end)) == search->definers.count)
        VEC_PUSH(search->definers, file);
}

static void index_sources(Search *search) {
    for (const EmbeddedFile *file = EMBEDDED_FILES; file->path; file++) {
        uint32_t number = names_intern(&search->paths, file->path);
        if (!has_prefix(file->path, "runtime/") || !path_has_extension(file->path, ".c"))
            continue;
        size_t known = search->definers.count;
        for (const char *line = file->start; *line; line = next_line(line))
            note_definition(search, line, number);
        if (search->definers.count == known)
            VEC_PUSH(search->kernels, number);
    }
}

static void need(Search *search, uint32_t file) {
    if (file == NAME_ABSENT || search->needed[file])
        return;
    search->needed[file] = true;
    VEC_PUSH(search->unread, file);
}

static void follow_include(Search *search, const char *name) {
    static const char *const FOLDERS[] = {"runtime/", "runtime/include/"};
    for (size_t i = 0; i < COUNT_OF(FOLDERS); i++) {
        text_clear(&search->word);
        text_format(&search->word, "%s%.*s", FOLDERS[i], (int)strcspn(name, "\""), name);
        need(search, names_find(&search->paths, text_string(&search->word)));
    }
}

/* Past the comment, string or character that starts here; else one byte on. */
static const char *skip_other(const char *at) {
    const char *comment_end = has_prefix(at, "/*") ? strstr(at, "*/") : NULL;
    if (comment_end || (*at != '"' && *at != '\''))
        return comment_end ? comment_end + 2 : at + 1;
    char quote = *at++;
    while (*at && *at != quote)
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return at + (*at == quote);
}

static void note_name(Search *search, const char *name, unsigned sighting) {
    names_intern(&search->mentioned, name);
    uint32_t symbol = names_find(&search->symbols, name);
    if (symbol != NAME_ABSENT && (search->sightings[symbol] |= sighting) == (DECLARED | USED))
        need(search, search->definers.items[symbol]);
}

/* Sets a macro aside until something mentions it, and returns the end of its last line. */
static const char *note_macro(Search *search, const char *name) {
    const char *body = name + strspn(name, NAME_LETTERS), *end = body + strcspn(body, "\n");
    while (*end && end[-1] == '\\')
        end += 1 + strcspn(end + 1, "\n");
    Arena *arena = &search->mentioned.arena;
    VEC_PUSH(search->macros, (Macro){arena_copy(arena, name, (size_t)(body - name)),
                                     arena_copy(arena, body, (size_t)(end - body))});
    return end;
}

/* A line that starts in a header's first column declares the names before its parameters. */
static void read_source(Search *search, const char *text, bool is_header) {
    static const char INCLUDE[] = "#include \"", DEFINE[] = "#define ";
    unsigned sighting = USED;
    for (const char *at = text; *at;) {
        if (at == text || at[-1] == '\n') {
            bool declares = is_header ? isalpha((unsigned char)*at) && !has_prefix(at, "static ")
                                      : has_prefix(at, "extern ");
            sighting = declares ? DECLARED : USED;
            if (is_header && has_prefix(at, DEFINE))
                at = note_macro(search, at + strlen(DEFINE));
            else if (has_prefix(at, INCLUDE))
                follow_include(search, at + strlen(INCLUDE));
        }
        sighting = *at == '(' && sighting == DECLARED ? 0 : sighting;
        size_t length = strspn(at, NAME_LETTERS);
        if (length > 0 && (at == text || at[-1] != '.'))
            note_name(search, word_of(search, at, at + length), sighting);
        at = length > 0 || !*at ? at + length : skip_other(at);
    }
}

static void need_kernels_beside(Search *search, const char *path) {
    size_t folder = (size_t)(path_base(path) - path);
    for (size_t i = 0; i < search->kernels.count; i++) {
        const char *kernel = EMBEDDED_FILES[search->kernels.items[i]].path;
        if (path_base(kernel) == kernel + folder && strncmp(kernel, path, folder) == 0)
            need(search, search->kernels.items[i]);
    }
}

static bool read_a_macro(Search *search) {
    for (size_t i = 0; i < search->macros.count; i++) {
        Macro macro = search->macros.items[i];
        if (names_find(&search->mentioned, macro.name) != NAME_ABSENT) {
            search->macros.items[i] = search->macros.items[--search->macros.count];
            read_source(search, macro.body, false);
            return true;
        }
    }
    return false;
}

bool *find_needed_files(const Bundle *own) {
    Search search = {0};
    index_sources(&search);
    search.needed = allocate(search.paths.list.count, sizeof(bool));
    search.sightings = allocate(search.definers.count, sizeof *search.sightings);
    for (size_t i = 0; i < own->files.count; i++)
        read_source(&search, text_string(&own->files.items[i]->contents), false);
    while (search.unread.count > 0 || read_a_macro(&search)) {
        if (search.unread.count == 0)
            continue;
        const EmbeddedFile *file = &EMBEDDED_FILES[search.unread.items[--search.unread.count]];
        bool is_header = path_has_extension(file->path, ".h");
        read_source(&search, file->start, is_header);
        if (!is_header)
            need_kernels_beside(&search, file->path);
    }
    names_free(&search.paths);
    names_free(&search.symbols);
    free(search.definers.items);
    free(search.sightings);
    free(search.macros.items);
    names_free(&search.mentioned);
    free(search.kernels.items);
    free(search.unread.items);
    text_free(&search.word);
    return search.needed;
}
