#include "syntax/source.h"

#include "base/text.h"

#include <string.h>

/* Bytes of a long line shown on each side of the caret. */
enum { CONTEXT = 60 };

static bool continues_character(char byte) {
    return (byte & 0xc0) == 0x80;
}

static bool ends_line(const char *at) {
    return at[0] == '\n' || (at[0] == '\r' && at[1] != '\n');
}

static size_t count_characters(const char *from, const char *to) {
    size_t count = 0;
    for (; from < to; from++)
        count += !continues_character(*from);
    return count;
}

static void add_excerpt(Text *out, const char *line, const char *at, const char *span_end) {
    const char *line_end = at + strcspn(at, "\r\n");
    const char *from = at - line > CONTEXT ? at - CONTEXT : line;
    const char *to = line_end - at > CONTEXT ? at + CONTEXT : line_end;
    while (from > line && continues_character(*from))
        from--;
    while (to < line_end && continues_character(*to))
        to++;
    const char *lead = from > line ? "    ..." : "    ";
    text_format(out, "\n%s", lead);
    for (const char *c = from; c < to; c++)
        text_add_char(out, (unsigned char)*c < ' ' ? ' ' : *c);
    text_format(out, "%s\n%*s^", to < line_end ? "..." : "",
                (int)(strlen(lead) + count_characters(from, at)), "");
    for (size_t n = count_characters(at, span_end < to ? span_end : to); n > 1; n--)
        text_add_char(out, '~');
}

static PRINTF_LIKE(4, 0) Text
    describe(const Source *source, Span span, const char *kind, const char *format, va_list rest) {
    const char *at = source->text + (span.start < source->length ? span.start : source->length);
    const char *end = source->text + (span.end < source->length ? span.end : source->length);
    const char *line = source->text;
    size_t number = 1;
    for (const char *c = source->text; c < at; c++) {
        if (ends_line(c)) {
            line = c + 1;
            number++;
        }
    }
    Text out = {0};
    text_format(&out, "%s:%zu:%zu: %s", source->path, number, count_characters(line, at) + 1, kind);
    text_vformat(&out, format, rest);
    add_excerpt(&out, line, at, end);
    return out;
}

void source_error(const Source *source, Span span, Error *error, Status status, const char *format,
                  ...) {
    va_list rest;
    va_start(rest, format);
    Text message = describe(source, span, "", format, rest);
    va_end(rest);
    error_set(error, status, "%s", text_string(&message));
    text_free(&message);
}

void source_warn(const Source *source, Span span, const char *format, ...) {
    if (!source->warnings)
        return;
    va_list rest;
    va_start(rest, format);
    Text message = describe(source, span, "warning: ", format, rest);
    va_end(rest);
    fprintf(source->warnings, "%s\n", text_string(&message));
    text_free(&message);
}
