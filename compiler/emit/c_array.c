#include "emit/c_array.h"

#include "base/c_text.h"
#include "emit/template.h"

const char *c_array(Text *out, const char *type, const char *name, Text items) {
    bool empty = items.length == 0;
    if (!empty)
        template_fill(out, "layer/array.c",
                      (Hole[]){{"type", type}, {"name", name}, {"items", items.bytes}, {0}});
    text_free(&items);
    return empty ? "NULL" : name;
}

const char *c_number_array(Text *out, const char *type, const char *name, const uint32_t *numbers,
                           size_t count) {
    Text items = {0};
    c_add_numbers(&items, numbers, count);
    return c_array(out, type, name, items);
}
