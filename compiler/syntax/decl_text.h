/* Stretches of a .decl file. Its names are bare words with spaces in them, and where one ends
 * depends on what has been declared, so it is read by hand and not by a scanner. */
#ifndef SYNTAX_DECL_TEXT_H
#define SYNTAX_DECL_TEXT_H

#include "syntax/source.h"

#include <string.h>

/* The bytes from `at` up to `end`, inside a source's text. */
typedef struct {
    const char *at, *end;
} Slice;

/* For "%.*s". */
#define SLICE_ARGUMENTS(slice) (int)slice_length(slice), (slice).at

static inline size_t slice_length(Slice slice) {
    return (size_t)(slice.end - slice.at);
}

static inline bool slice_is_empty(Slice slice) {
    return slice.at == slice.end;
}

static inline Span slice_span(const Source *source, Slice slice) {
    return (Span){(uint32_t)(slice.at - source->text), (uint32_t)(slice.end - source->text)};
}

/* The first such byte, or the slice's end. */
static inline const char *slice_find(Slice slice, char byte) {
    const char *found = memchr(slice.at, byte, slice_length(slice));
    return found ? found : slice.end;
}

static inline bool slice_contains(Slice slice, const char *text) {
    return memmem(slice.at, slice_length(slice), text, strlen(text)) != NULL;
}

static inline bool slice_starts_comment(Slice slice) {
    return !slice_is_empty(slice) &&
           (*slice.at == '#' ||
            (slice_length(slice) > 1 && slice.at[0] == '/' && slice.at[1] == '/'));
}

/* The bytes of the space, tab or no-break space that the slice starts with, or 0. */
size_t slice_blank(Slice slice);
Slice slice_trim(Slice slice);
/* Ignores letter case. */
bool slice_starts(Slice slice, const char *prefix);
/* Whether it starts with this keyword, in any letter case, as a whole word. */
bool slice_starts_word(Slice slice, const char *word);
/* If it starts with a quoted string, straight or typographic: its inside, and what follows. */
bool slice_quoted(Slice slice, Slice *inside, Slice *rest);

#endif
