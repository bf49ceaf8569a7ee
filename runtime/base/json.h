/* JSON is Jansson's; this is how every command prints its one result. */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include "base/text.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

/* Prints the value and a newline to standard output, and releases it. */
static inline void json_print(json_t *value) {
    json_dumpf(value, stdout, JSON_REAL_PRECISION(9));
    putchar('\n');
    json_decref(value);
}

/* Appends the value, under Jansson's flags, and a newline, and releases it. */
static inline void text_add_json_line(Text *out, json_t *value, size_t flags) {
    char *printed = json_dumps(value, flags);
    text_format(out, "%s\n", printed);
    free(printed);
    json_decref(value);
}

#endif
