/* Spelling C: users' names stay text, whatever is in them. */
#ifndef BASE_C_TEXT_H
#define BASE_C_TEXT_H

#include "base/names.h"
#include "base/text.h"

/* One line of code, indented by `depth` levels. */
void c_line(Text *out, int depth, const char *format, ...) PRINTF_LIKE(3, 4);

/* A string literal, with its quotes. */
void c_add_string(Text *out, const char *text);
/* A literal for each line of the text, each on a line of its own. */
void c_add_lines(Text *out, const char *text);
/* Text for the inside of a block comment, on one line. */
void c_add_comment_text(Text *out, const char *text);
/* The items of an initialiser, as wrapped lines with no indentation. */
void c_add_numbers(Text *out, const uint32_t *numbers, size_t count);

/* An identifier like `wanted` that is valid in C and C++, is no keyword or standard macro, and
 * differs, even in capitals, from all that `scope` has given out. It lives as long as `scope`. */
const char *c_identifier(Names *scope, const char *wanted);
/* As c_identifier, for what follows a prefix: it may be a keyword or start with a digit. */
const char *c_suffix(Names *scope, const char *wanted);
/* A copy in capitals. */
const char *c_capitals(Arena *arena, const char *identifier);

#endif
