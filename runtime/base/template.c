#include "base/template.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *find_value(const Hole *holes, const char *name, size_t length) {
    for (const Hole *hole = holes; hole && hole->name; hole++)
        if (strlen(hole->name) == length && strncmp(hole->name, name, length) == 0)
            return hole->value;
    fprintf(stderr, "ltlfc: bug: no value for the hole %.*s\n", (int)length, name);
    abort();
}

static void add_indented(Text *out, int indentation, const char *lines) {
    while (*lines) {
        int length = (int)strcspn(lines, "\n");
        text_format(out, "%*s%.*s\n", length ? indentation : 0, "", length, lines);
        lines += length + (lines[length] == '\n');
    }
}

void template_expand(Text *out, const char *template, const Hole *holes) {
    const char *at = template;
    for (const char *open; (open = strstr(at, "${"));) {
        size_t length = strcspn(open + 2, "}");
        const char *value = find_value(holes, open + 2, length), *after = open + length + 3;
        const char *line = open;
        while (line > at && line[-1] == ' ')
            line--;
        if ((line == template || line[-1] == '\n') && *after == '\n') {
            text_add_bytes(out, at, (size_t)(line - at));
            add_indented(out, (int)(open - line), value);
            at = after + 1;
        } else {
            text_add_bytes(out, at, (size_t)(open - at));
            text_add(out, value);
            at = after;
        }
    }
    text_add(out, at);
}
