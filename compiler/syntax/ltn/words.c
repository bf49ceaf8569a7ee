#include "base/text.h"
#include "syntax/ltn/reader.h"

#include <math.h>
#include <string.h>

const LtnNode *ltn_head(const LtnNode *call) {
    return call->kind == LTN_CALL ? call->parts[0] : call;
}

const LtnNode *ltn_arguments(const LtnNode *call) {
    return call->kind == LTN_CALL ? call->parts[1] : NULL;
}

bool ltn_look_up(LtnReader *reader, const LtnNode *name, const Names *names, const char *what,
                 uint32_t *index) {
    *index = names_find(names, name->text);
    if (*index != NAME_ABSENT)
        return true;
    const char *close = suggest_name(name->text, names->list.items, names->list.count);
    if (close)
        return ltn_fail(reader, name, "unknown %s '%s'; did you mean %s?", what, name->text, close);
    return ltn_fail(reader, name, "unknown %s '%s'", what, name->text);
}

bool ltn_choose(LtnReader *reader, const LtnNode *name, const char *const *choices,
                const char *what, uint32_t *index) {
    const char *word =
        name->text ? name->text : ltn_excerpt(&reader->kb->arena, reader->source, name->span);
    for (*index = 0; choices[*index]; ++*index)
        if (strcmp(choices[*index], word) == 0)
            return true;
    Text list = {0};
    for (size_t i = 0; choices[i]; i++)
        text_format(&list, "%s%s", i == 0 ? "" : choices[i + 1] ? ", " : " or ", choices[i]);
    source_error(reader->source, name->span, reader->error, STATUS_INPUT,
                 "unknown %s '%s'; choose %s", what, word, text_string(&list));
    text_free(&list);
    return false;
}

bool ltn_declare(LtnReader *reader, const LtnNode *name, Names *names, const char *what,
                 size_t limit) {
    if (names_find(names, name->text) != NAME_ABSENT)
        return ltn_fail(reader, name, "there is already a %s '%s'", what, name->text);
    if (names->list.count == limit)
        return ltn_refuse(reader, name, "this %s is past the limit of %zu", what, limit);
    names_intern(names, name->text);
    return true;
}

bool ltn_number(LtnReader *reader, const LtnNode *node, double least, double most, double *number) {
    *number = node->kind == LTN_NUMBER ? strtod(node->text, NULL) : NAN;
    if (!(*number >= least && *number <= most))
        return ltn_fail(reader, node, "expected a number from %g to %g", least, most);
    return true;
}

bool ltn_count(LtnReader *reader, const LtnNode *node, uint32_t least, uint32_t limit,
               uint32_t *count) {
    double number = node->kind == LTN_NUMBER ? strtod(node->text, NULL) : NAN;
    if (!(number >= least) || number != floor(number))
        return ltn_fail(reader, node, "expected a whole number, %u or more", least);
    if (number > limit)
        return ltn_refuse(reader, node, "%s is past the limit of %u", node->text, limit);
    *count = (uint32_t)number;
    return true;
}

bool ltn_fail_as(LtnReader *reader, const LtnNode *node, const Error *cause) {
    source_error(reader->source, node->span, reader->error, cause->status, "%s", cause->message);
    return false;
}
