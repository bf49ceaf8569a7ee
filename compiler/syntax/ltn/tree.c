#include "syntax/ltn/tree.h"

#include <string.h>

LtnNode *ltn_node(LtnParse *parse, LtnKind kind, Span span, LtnNode *const parts[4]) {
    LtnNode *node = arena_allocate(parse->arena, 1, sizeof *node);
    *node = (LtnNode){.kind = kind, .span = span};
    for (size_t i = 0; parts && i < COUNT_OF(node->parts); i++) {
        node->parts[i] = parts[i];
        for (const LtnNode *part = parts[i]; part; part = part->next)
            if (part->height >= node->height)
                node->height = part->height + 1;
    }
    return node;
}

LtnList ltn_append(LtnList list, LtnNode *node) {
    if (list.last)
        list.last->next = node;
    return (LtnList){list.first ? list.first : node, node};
}

size_t ltn_length(const LtnNode *list) {
    size_t length = 0;
    for (; list; list = list->next)
        length++;
    return length;
}

const char *ltn_excerpt(Arena *arena, const Source *source, Span span) {
    char *text = arena_allocate(arena, span.end - span.start + 1, 1), *out = text;
    bool quoted = false;
    for (const char *c = source->text + span.start; c < source->text + span.end; c++) {
        if (!quoted && *c == '#') {
            c += strcspn(c, "\r\n") - 1;
        } else if (!quoted && strchr(" \t\r\n", *c)) {
            if (out > text && out[-1] != ' ')
                *out++ = ' ';
        } else {
            quoted ^= *c == '"';
            if (*c == '\\')
                *out++ = *c++;
            *out++ = *c;
        }
    }
    return text;
}
