#ifndef BASE_QUOTE_H
#define BASE_QUOTE_H

#include "base/text.h"

/* Appends a name in double quotes, as the spec languages read it. */
static inline void text_add_quoted(Text *text, const char *name) {
    text_add_char(text, '"');
    for (const char *c = name; *c; c++) {
        if (*c == '"' || *c == '\\')
            text_add_char(text, '\\');
        text_add_char(text, *c);
    }
    text_add_char(text, '"');
}

#endif
