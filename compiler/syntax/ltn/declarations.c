/* Domains, predicates and functions. */
#include "base/options.h"
#include "base/text.h"
#include "syntax/ltn/reader.h"

#include <ctype.h>
#include <string.h>

enum { DEFAULT_SLICES = 10, DEFAULT_HIDDEN = 16 };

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

bool ltn_read_domain(LtnReader *reader, const LtnNode *statement) {
    const LtnNode *name = statement->parts[0], *width = statement->parts[1];
    if (!ltn_declare(reader, name, &reader->domains, "domain", KB_MAX_SYMBOLS))
        return false;
    VEC_PUSH(reader->kb->domains, (KbDomain){.name = name->text});
    KbDomain *domain = &reader->kb->domains.items[reader->kb->domains.count - 1];
    if (width && !ltn_count(reader, width, 1, KB_MAX_WIDTH, &domain->width))
        return false;
    for (const LtnNode *member = statement->parts[2]; member; member = member->next) {
        bool ok = member->kind == LTN_TABLE   ? ltn_read_constants(reader, member, domain)
                  : member->kind == LTN_RANGE ? read_range(reader, member, domain)
                                              : read_member(reader, member, domain);
        if (!ok)
            return false;
    }
    if ((reader->constant_count += domain->constants.list.count) > KB_MAX_CONSTANTS)
        return ltn_refuse(reader, name, "the domains may have %d constants in all",
                          KB_MAX_CONSTANTS);
    if (domain->width == 0)
        return ltn_fail(reader, name, "say how many features to learn, like %s[30]", name->text);
    return true;
}

static bool read_layers(LtnReader *reader, const LtnNode *grounding, KbSymbol *symbol) {
    const LtnNode *widths = grounding ? ltn_arguments(grounding) : NULL;
    size_t most =
        symbol->grounding == LTLFC_MLP ? KB_MAX_LAYERS : symbol->grounding == LTLFC_TENSOR;
    if (widths && ltn_length(widths) > most)
        return ltn_fail(reader, grounding, "%s takes at most %zu number%s",
                        ltn_head(grounding)->text, most, plural(most));
    for (; widths; widths = widths->next)
        if (!ltn_count(reader, widths, 1, KB_MAX_WIDTH, &symbol->layers[symbol->layer_count++]))
            return false;
    if (most > 0 && symbol->layer_count == 0)
        symbol->layers[symbol->layer_count++] = most == 1 ? DEFAULT_SLICES : DEFAULT_HIDDEN;
    return true;
}

/* The fixed groundings work on vectors of one width. */
static bool check_widths(LtnReader *reader, const LtnNode *grounding, const KbSymbol *symbol) {
    if (symbol->grounding == LTLFC_COSINE && symbol->arity != 2)
        return ltn_fail(reader, grounding, "cosine compares two arguments, but %s has %u",
                        symbol->name, symbol->arity);
    if (symbol->grounding != LTLFC_COSINE && symbol->grounding != LTLFC_SUM)
        return true;
    const KbDomain *domains = reader->kb->domains.items;
    const KbDomain *model =
        &domains[symbol->grounding == LTLFC_SUM ? symbol->result : symbol->domains[0]];
    for (uint32_t i = 0; i < symbol->arity; i++) {
        const KbDomain *domain = &domains[symbol->domains[i]];
        if (domain->width != model->width)
            return ltn_fail(
                reader, grounding, "%s needs vectors of one width, but %s has %u and %s has %u",
                ltn_head(grounding)->text, model->name, model->width, domain->name, domain->width);
    }
    return true;
}

static bool read_grounding(LtnReader *reader, const LtnNode *statement, KbSymbol *symbol) {
    static const char *const OF_PREDICATES[] = {"tensor", "mlp", "cosine", "given", NULL};
    static const char *const OF_FUNCTIONS[] = {"affine", "sum", NULL};
    bool function = statement->kind == LTN_FUNCTION;
    const LtnNode *grounding = statement->parts[1];
    uint32_t choice = 0;
    if (grounding && !ltn_choose(reader, ltn_head(grounding),
                                 function ? OF_FUNCTIONS : OF_PREDICATES, "grounding", &choice))
        return false;
    symbol->grounding = (ltlfc_grounding)((function ? LTLFC_AFFINE : LTLFC_TENSOR) + choice);
    return read_layers(reader, grounding, symbol) &&
           (!grounding || check_widths(reader, grounding, symbol));
}

bool ltn_read_symbol(LtnReader *reader, const LtnNode *statement) {
    bool function = statement->kind == LTN_FUNCTION;
    const LtnNode *name = ltn_head(statement->parts[0]);
    if (names_find(function ? &reader->predicates : &reader->functions, name->text) != NAME_ABSENT)
        return ltn_fail(reader, name, "'%s' cannot be both a predicate and a function", name->text);
    if (!ltn_declare(reader, name, function ? &reader->functions : &reader->predicates,
                     function ? "function" : "predicate", KB_MAX_SYMBOLS))
        return false;
    KbSymbol symbol = {.name = name->text};
    symbol.declaration = ltn_excerpt(&reader->kb->arena, reader->source, statement->span);
    for (const LtnNode *domain = ltn_arguments(statement->parts[0]); domain;
         domain = domain->next) {
        if (symbol.arity == KB_MAX_ARITY)
            return ltn_refuse(reader, domain, "the limit is %d arguments", KB_MAX_ARITY);
        if (domain->kind != LTN_NAME)
            return ltn_fail(reader, domain, "expected the name of a domain");
        if (!ltn_look_up(reader, domain, &reader->domains, "domain",
                         &symbol.domains[symbol.arity++]))
            return false;
    }
    if (function && symbol.arity == 0)
        return ltn_fail(reader, name, "a function needs an argument; this could be a constant");
    if (function &&
        !ltn_look_up(reader, statement->parts[2], &reader->domains, "domain", &symbol.result))
        return false;
    if (!read_grounding(reader, statement, &symbol))
        return false;
    if (function)
        VEC_PUSH(reader->kb->functions, symbol);
    else
        VEC_PUSH(reader->kb->predicates, symbol);
    return true;
}
