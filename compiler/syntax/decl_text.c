#include "syntax/decl_text.h"

#include "logic/condition.h"

#include <strings.h>

size_t slice_blank(Slice slice) {
    if (slice_is_empty(slice))
        return 0;
    if (*slice.at == ' ' || *slice.at == '\t')
        return 1;
    return slice_starts(slice, NO_BREAK_SPACE) ? 2 : 0;
}

Slice slice_trim(Slice slice) {
    while (slice_blank(slice))
        slice.at += slice_blank(slice);
    for (size_t width = 1; width <= 2 && width <= slice_length(slice);) {
        bool is_blank = slice_blank((Slice){slice.end - width, slice.end}) == width;
        slice.end -= is_blank ? width : 0;
        width = is_blank ? 1 : width + 1;
    }
    return slice;
}

bool slice_starts(Slice slice, const char *prefix) {
    size_t length = strlen(prefix);
    return slice_length(slice) >= length && strncasecmp(slice.at, prefix, length) == 0;
}

bool slice_starts_word(Slice slice, const char *word) {
    if (!slice_starts(slice, word))
        return false;
    slice.at += strlen(word);
    return slice_is_empty(slice) || slice_blank(slice) || *slice.at == '(' || *slice.at == ')';
}

bool slice_quoted(Slice slice, Slice *inside, Slice *rest) {
    static const char *const QUOTES[][2] = {{"'", "'"}, {"\"", "\""}, {"‘", "’"}, {"“", "”"}};
    for (size_t i = 0; i < COUNT_OF(QUOTES); i++) {
        if (!slice_starts(slice, QUOTES[i][0]))
            continue;
        size_t width = strlen(QUOTES[i][0]);
        const char *close =
            memmem(slice.at + width, slice_length(slice) - width, QUOTES[i][1], width);
        if (!close)
            return false;
        *inside = (Slice){slice.at + width, close};
        *rest = (Slice){close + width, slice.end};
        return true;
    }
    return false;
}
