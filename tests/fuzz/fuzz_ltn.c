/* Any text is a knowledge base or an error with a message. The input is a knowledge base, then
 * optionally a NUL and a table, which it can read from the file "t". */
#include "base/file.h"
#include "syntax/ltn.h"

#include <string.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition, const char *text) {
    if (!condition) {
        fprintf(stderr, "%s\n", text);
        abort();
    }
}

/* What the emitter and the runtime index by, without checking it again. */
static void check_facts(const KnowledgeBase *kb, const KbSymbol *predicate) {
    for (size_t f = 0; f < predicate->facts.count; f++) {
        const KbFact *fact = &predicate->facts.items[f];
        require(0 <= fact->low && fact->low <= fact->high && fact->high <= 1,
                predicate->about.name);
        for (uint32_t i = 0; i < predicate->about.arity; i++)
            require(fact->constants[i] <
                        kb->domains.items[predicate->about.domains[i]].constants.list.count,
                    predicate->about.name);
    }
}

static void check(const KnowledgeBase *kb) {
    for (size_t d = 0; d < kb->domains.count; d++) {
        const KbDomain *domain = &kb->domains.items[d];
        const ltlfc_domain *about = &domain->about;
        require(about->late || (about->width == 0) == (about->contents == LTLFC_NAMES),
                about->name);
        require(about->late || (domain->range == 0) == (about->contents == LTLFC_VALUES),
                about->name);
        require(domain->values.count == domain->fixed.count * about->width, about->name);
    }
    for (size_t p = 0; p < kb->predicates.count; p++)
        check_facts(kb, &kb->predicates.items[p]);
    for (size_t r = 0; r < kb->rules.count; r++)
        require(kb_ground_clauses(kb, kb->rules.items[r].formula) <= kb->settings.max_clauses,
                kb->rules.items[r].text);
}

static void parse_beside_table(const char *text, const void *table, size_t table_size) {
    char folder[] = "/tmp/fuzz-ltn-XXXXXX";
    require(mkdtemp(folder), "no scratch folder");
    KnowledgeBase kb;
    Arena arena = {0};
    Error error;
    const char *table_path = arena_format(&arena, "%s/t", folder);
    FILE *file = fopen(table_path, "w"), *sink = fopen("/dev/null", "w");
    require(file && sink && fwrite(table, 1, table_size, file) == table_size, table_path);
    fclose(file);
    Source source = {.path = arena_format(&arena, "%s/fuzz.ltn", folder),
                     .text = text,
                     .length = strlen(text),
                     .warnings = sink};
    if (parse_ltn(&source, &kb, &error)) {
        check(&kb);
    } else {
        require(error.status == STATUS_INPUT || error.status == STATUS_LIMIT, error.message);
        require(strncmp(error.message, source.path, strlen(source.path)) == 0, error.message);
    }
    kb_free(&kb);
    fclose(sink);
    unlink(table_path);
    rmdir(folder);
    arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = memcpy(allocate(size + 2, 1), data, size);
    size_t length = strlen(text);
    /* Without a slash, no path leaves the scratch folder. */
    if (utf8_prefix(text, length) == length && !strchr(text, '/'))
        parse_beside_table(text, text + length + 1, size - length);
    free(text);
    return 0;
}
