/* A growing string. Zero is empty. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/error.h"
#include "base/memory.h"

#include <stdarg.h>
#include <stddef.h>

typedef struct {
    char *bytes;
    size_t length, capacity;
} Text;

void text_add(Text *text, const char *string);
void text_add_bytes(Text *text, const void *bytes, size_t length);
void text_add_char(Text *text, char character);
/* With blanks for control characters, which must not reach a terminal from a user's file. */
void text_add_plain(Text *text, const char *string);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vformat(Text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Never NULL; valid until the text changes. */
const char *text_string(const Text *text);
void text_clear(Text *text);
void text_free(Text *text);
/* Moves the string into the arena, and leaves the text empty. */
const char *arena_keep(Arena *arena, Text *text);

bool has_prefix(const char *string, const char *prefix);

/* The ending of an English plural: "" for one, else "s". */
const char *plural(size_t count);

#endif
