/* Domains: written out, compiled in from a table, or left for the trainer to read. */
#include "base/file.h"
#include "base/options.h"
#include "base/text.h"
#include "syntax/ltn/reader.h"

#include <ctype.h>
#include <string.h>

enum { MAX_IMAGE_SIDE = 512 };

static bool read_member(LtnReader *reader, const LtnNode *member, KbDomain *domain) {
    const LtnNode *numbers = member->parts[1] ? member->parts[1]->parts[0] : NULL;
    VEC(float) vector = {0};
    bool ok = true;
    for (; ok && numbers; numbers = numbers->next) {
        double number;
        ok = ltn_number(reader, numbers, -MAX_FEATURE, MAX_FEATURE, &number);
        VEC_PUSH(vector, ok ? (float)number : 0);
    }
    Error cause;
    if (ok && !ltn_add_constant(reader, domain, member->parts[0]->text, vector.items, vector.count,
                                &cause))
        ok = ltn_fail_as(reader, member, &cause);
    free(vector.items);
    return ok;
}

/* The length of a name without the digits that end it. */
static int stem_length(const char *name) {
    size_t length = strlen(name);
    while (length > 0 && isdigit((unsigned char)name[length - 1]))
        length--;
    return (int)length;
}

static bool are_letters(const char *a, const char *b) {
    return !a[1] && !b[1] &&
           ((islower((unsigned char)*a) && islower((unsigned char)*b)) ||
            (isupper((unsigned char)*a) && isupper((unsigned char)*b)));
}

/* a..n, 0..9 or p01..p20. */
static bool read_range(LtnReader *reader, const LtnNode *range, KbDomain *domain) {
    const char *from = range->parts[0]->text, *to = range->parts[1]->text;
    bool letters = are_letters(from, to);
    int stem = stem_length(from);
    uint64_t first = (unsigned char)*from, last = (unsigned char)*to;
    bool numbered = stem == stem_length(to) && strncmp(from, to, (size_t)stem) == 0 &&
                    parse_count(from + stem, &first) && parse_count(to + stem, &last);
    if (!(letters || numbered) || first > last || strlen(from) > 64)
        return ltn_fail(reader, range, "a range runs upwards, like a..n, 0..9 or p1..p200");
    Text name = {0};
    Error cause;
    bool ok = true;
    for (uint64_t i = 0; ok && i <= last - first; i++) {
        text_clear(&name);
        if (letters)
            text_add_char(&name, (char)(first + i));
        else
            text_format(&name, "%.*s%0*llu", stem, from, (int)strlen(from) - stem,
                        (unsigned long long)first + i);
        ok = ltn_add_constant(reader, domain, text_string(&name), NULL, 0, &cause);
    }
    text_free(&name);
    return ok || ltn_fail_as(reader, range, &cause);
}

/* images, images(32, 32), images(32, 32, 3) or arrays. */
static bool read_contents(LtnReader *reader, const LtnNode *node, ltlfc_domain *domain) {
    static const char *const KINDS[] = {"images", "arrays", NULL};
    uint32_t arrays, i = 0;
    if (!ltn_choose(reader, ltn_head(node), KINDS, "kind of domain", &arrays))
        return false;
    domain->contents = arrays ? LTLFC_ARRAYS : LTLFC_IMAGES;
    const LtnNode *sides = ltn_arguments(node);
    size_t count = ltn_length(sides);
    if (count > 0 && (arrays || count < 2 || count > 3))
        return ltn_fail(
            reader, node,
            "write arrays, images, images(HEIGHT, WIDTH) or images(HEIGHT, WIDTH, CHANNELS)");
    domain->image[2] = count > 0;
    for (; sides; sides = sides->next)
        if (!ltn_count(reader, sides, 1, MAX_IMAGE_SIDE, &domain->image[i++]))
            return false;
    return count < 3 || domain->image[2] == 1 || domain->image[2] == 3 ||
           ltn_fail(reader, node, "an image has 1 channel or 3");
}

/* Whether some function is a column of this domain's table, or with `as_result`, names its
 * constants. Functions are read after the domains, so this looks ahead. */
static bool has_column(const LtnReader *reader, const char *domain, bool as_result) {
    for (const LtnNode *node = reader->statements; node; node = node->next) {
        if (node->kind != LTN_FUNCTION || !node->parts[1] ||
            strcmp(ltn_head(node->parts[1])->text, "column") != 0)
            continue;
        const LtnNode *name = as_result ? node->parts[2] : ltn_arguments(node->parts[0]);
        if (name && name->text && strcmp(name->text, domain) == 0)
            return true;
    }
    return false;
}

/* Until a grounding needs vectors, a table with no listed features supplies only names. */
static bool read_late_table(LtnReader *reader, const LtnNode *table, uint32_t index) {
    ltlfc_domain *domain = &reader->kb->domains.items[index].about;
    if (!ltn_read_constants(reader, table, index))
        return false;
    size_t features = reader->kb->readings.items[reader->kb->readings.count - 1].values.count;
    if (domain->contents != LTLFC_VECTORS)
        return !(table->keyed || table->parts[1]) ||
               ltn_fail(reader, table, "images and arrays have no columns");
    if (features > KB_MAX_WIDTH)
        return ltn_refuse(reader, table, "a vector may have %d numbers at most", KB_MAX_WIDTH);
    if (domain->width && features && features != domain->width)
        return ltn_fail(reader, table, "these are %zu features, but the vectors of %s have %u",
                        features, domain->name, domain->width);
    domain->learns = domain->width > 0;
    domain->width = features ? (uint32_t)features : domain->width;
    domain->contents = domain->width ? LTLFC_VECTORS : LTLFC_NAMES;
    return true;
}

static bool read_from(LtnReader *reader, const LtnNode *table, uint32_t index) {
    ltlfc_domain *domain = &reader->kb->domains.items[index].about;
    const LtnNode *file = table->parts[0];
    if (domain->contents == LTLFC_VECTORS && path_has_extension(file->text, ".npy"))
        domain->contents = LTLFC_ARRAYS;
    domain->late = domain->contents != LTLFC_VECTORS || file->kind == LTN_SLOT ||
                   has_column(reader, domain->name, false);
    return (domain->late ? read_late_table : ltn_read_constants)(reader, table, index);
}

static void find_numbering(KbDomain *domain) {
    domain->about.numbered = domain->whole = domain->fixed.count == 0;
    for (size_t c = 0; domain->about.numbered && c < domain->constants.list.count; c++) {
        const char *name = domain->constants.list.items[c];
        char *end;
        domain->about.numbered = fabs(strtod(name, &end)) <= MAX_FEATURE && !*end &&
                                 !name[strspn(name, "+-.0123456789eE")];
        domain->whole &= !strpbrk(name, ".eE");
    }
}

static bool read_members(LtnReader *reader, const LtnNode *members, KbDomain *domain) {
    for (const LtnNode *member = members; member; member = member->next)
        if (!(member->kind == LTN_RANGE ? read_range : read_member)(reader, member, domain))
            return false;
    domain->written = true;
    find_numbering(domain);
    return true;
}

static bool read_body(LtnReader *reader, const LtnNode *statement, uint32_t index) {
    const LtnNode *body = statement->parts[2], *contents = statement->parts[3];
    KbDomain *domain = &reader->kb->domains.items[index];
    if (contents && !read_contents(reader, contents, &domain->about))
        return false;
    if (body)
        return body->kind == LTN_TABLE ? read_from(reader, body, index)
                                       : read_members(reader, body, domain);
    if (!contents) {
        domain->about.contents = LTLFC_VALUES;
        return true;
    }
    domain->about.late = true;
    /* A folder or an array may stand in for the files that the columns name. */
    VEC_PUSH(reader->kb->readings,
             (ltlfc_reading){domain->about.name, .late = true, .optional = true, .target = index});
    return (domain->about.contents == LTLFC_IMAGES &&
            has_column(reader, domain->about.name, true)) ||
           ltn_fail(reader, contents, "say where they are, like: from $%s", domain->about.name);
}

bool ltn_read_domain(LtnReader *reader, const LtnNode *statement) {
    const LtnNode *name = statement->parts[0], *width = statement->parts[1];
    if (!ltn_declare(reader, name, &reader->domains, "domain", KB_MAX_SYMBOLS))
        return false;
    uint32_t index = (uint32_t)reader->kb->domains.count;
    VEC_PUSH(reader->kb->domains, (KbDomain){.about.name = name->text});
    VEC_PUSH(reader->domain_names, name);
    KbDomain *domain = &reader->kb->domains.items[index];
    if ((width && !ltn_count(reader, width, 1, KB_MAX_WIDTH, &domain->about.width)) ||
        !read_body(reader, statement, index))
        return false;
    if (domain->about.late || domain->about.contents == LTLFC_VALUES) {
        domain->about.declaration =
            ltn_excerpt(&reader->kb->arena, reader->source, statement->span);
    } else if (domain->about.width == 0) {
        domain->about.contents = LTLFC_NAMES;
        domain->about.learns = false;
    }
    if ((reader->constant_count += domain->constants.list.count) > KB_MAX_CONSTANTS)
        return ltn_refuse(reader, name, "the domains may have %d constants in all",
                          KB_MAX_CONSTANTS);
    return true;
}

uint32_t ltn_number_domain(LtnReader *reader) {
    if (reader->number_domain == KB_NONE) {
        bool taken = names_find(&reader->domains, "number") != NAME_ABSENT;
        reader->number_domain = (uint32_t)reader->kb->domains.count;
        VEC_PUSH(reader->kb->domains, (KbDomain){.about = {taken ? "(number)" : "number",
                                                           .contents = LTLFC_VALUES, .width = 1}});
    }
    return reader->number_domain;
}

static bool lists_features(const KnowledgeBase *kb, uint32_t domain) {
    for (size_t r = 0; r < kb->readings.count; r++)
        if (!kb->readings.items[r].facts && kb->readings.items[r].target == domain)
            return kb->readings.items[r].values.listed;
    return true;
}

bool ltn_need_vectors(LtnReader *reader, uint32_t domain) {
    ltlfc_domain *about = &reader->kb->domains.items[domain].about;
    if (about->contents != LTLFC_NAMES)
        return true;
    if (lists_features(reader->kb, domain))
        return ltn_fail(reader, reader->domain_names.items[domain],
                        "say how many features to learn, like %s[30]", about->name);
    about->contents = LTLFC_VECTORS;
    return true;
}
