#include "base/text.h"

#include <stdio.h>
#include <string.h>

/* Lengthens the text and returns where the new bytes go. */
static char *extend(Text *text, size_t length) {
    if (text->length + length >= text->capacity) {
        text->capacity = 2 * (text->length + length) + 32;
        text->bytes = reallocate(text->bytes, text->capacity, 1);
    }
    text->length += length;
    text->bytes[text->length] = '\0';
    return text->bytes + text->length - length;
}

void text_add(Text *text, const char *string) {
    text_add_bytes(text, string, strlen(string));
}

void text_add_bytes(Text *text, const void *bytes, size_t length) {
    if (length > 0)
        memcpy(extend(text, length), bytes, length);
}

void text_add_char(Text *text, char character) {
    *extend(text, 1) = character;
}

void text_format(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, format, arguments);
    va_end(arguments);
}

void text_vformat(Text *text, const char *format, va_list arguments) {
    va_list measuring;
    va_copy(measuring, arguments);
    size_t length = (size_t)vsnprintf(NULL, 0, format, measuring);
    va_end(measuring);
    vsnprintf(extend(text, length), length + 1, format, arguments);
}

const char *text_string(const Text *text) {
    return text->bytes ? text->bytes : "";
}

void text_clear(Text *text) {
    text->length = 0;
    if (text->bytes)
        text->bytes[0] = '\0';
}

void text_free(Text *text) {
    free(text->bytes);
    *text = (Text){0};
}

const char *arena_keep(Arena *arena, Text *text) {
    const char *kept = arena_copy(arena, text_string(text), text->length);
    text_free(text);
    return kept;
}

bool has_prefix(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

void text_add_plain(Text *text, const char *string) {
    for (; *string; string++)
        text_add_char(text, (unsigned char)*string < ' ' || *string == 0x7f ? ' ' : *string);
}
