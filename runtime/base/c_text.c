#include "base/c_text.h"

#include <ctype.h>
#include <string.h>

enum { INDENT = 4, NUMBERS_WIDTH = 88, LONGEST_IDENTIFIER = 48 };

/* Keywords of C and C++, and what compilers and the usual headers define in lower case or as
 * plain words. */
static const char RESERVED[] =
    " alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char class"
    " co_await co_return co_yield compl complex concept const const_cast consteval constexpr"
    " constinit continue decltype default delete do double dynamic_cast else enum errno explicit"
    " export extern false float for friend goto i386 if imaginary inline int linux long main"
    " mutable namespace new noexcept noreturn not not_eq nullptr offsetof operator or or_eq private"
    " protected public register reinterpret_cast requires restrict return short signed sizeof"
    " static static_assert static_cast stderr stdin stdout struct switch template this"
    " thread_local throw true try typedef typeid typename typeof typeof_unqual union unix unsigned"
    " using virtual void volatile while xor xor_eq"
    " BUFSIZ EOF EXIT_FAILURE EXIT_SUCCESS FILE INFINITY NAN NULL SEEK_CUR SEEK_END SEEK_SET ";

void c_line(Text *out, int depth, const char *format, ...) {
    text_format(out, "%*s", format[0] ? depth * INDENT : 0, "");
    va_list arguments;
    va_start(arguments, format);
    text_vformat(out, format, arguments);
    va_end(arguments);
    text_add_char(out, '\n');
}

static void add_literal(Text *out, const char *text, size_t length) {
    text_add_char(out, '"');
    for (const char *c = text; c < text + length; c++) {
        unsigned char byte = (unsigned char)*c;
        if (byte == '"' || byte == '\\' || (byte == '?' && c > text && c[-1] == '?'))
            text_format(out, "\\%c", byte); /* two question marks would start a trigraph */
        else if (byte == '\n')
            text_add(out, "\\n");
        else if (byte < ' ' || byte > '~')
            text_format(out, "\\%03o", byte);
        else
            text_add_char(out, *c);
    }
    text_add_char(out, '"');
}

void c_add_string(Text *out, const char *text) {
    add_literal(out, text, strlen(text));
}

void c_add_lines(Text *out, const char *text) {
    do {
        size_t length = strcspn(text, "\n");
        length += text[length] == '\n';
        add_literal(out, text, length);
        text += length;
        text_add(out, *text ? "\n    " : "");
    } while (*text);
}

/* Pairs that would end or nest a comment, or start a trigraph. */
static bool is_troublesome_pair(const char *c) {
    return (c[0] == '*' && c[1] == '/') || (c[0] == '/' && (c[1] == '*' || c[1] == '/')) ||
           (c[0] == '?' && c[1] == '?');
}

/* U+202A..202E and U+2066..2069 reorder the code around them on screen. */
static bool is_direction_mark(const char *c) {
    const unsigned char *u = (const unsigned char *)c;
    return u[0] == 0xe2 && ((u[1] == 0x80 && u[2] >= 0xaa && u[2] <= 0xae) ||
                            (u[1] == 0x81 && u[2] >= 0xa6 && u[2] <= 0xa9));
}

void c_add_comment_text(Text *out, const char *text) {
    for (const char *c = text; *c; c++) {
        if (is_direction_mark(c)) {
            c += 2;
            continue;
        }
        text_add_char(out, iscntrl((unsigned char)*c) ? ' ' : *c);
        if (is_troublesome_pair(c) || (c[1] == '\0' && strchr("*/\\", *c)))
            text_add_char(out, ' ');
    }
}

void c_add_numbers(Text *out, const uint32_t *numbers, size_t count) {
    size_t line_start = out->length;
    for (size_t i = 0; i < count; i++) {
        text_format(out, "%u%s,", numbers[i], numbers[i] > INT32_MAX ? "u" : "");
        bool full = i + 1 == count || out->length - line_start > NUMBERS_WIDTH;
        text_add_char(out, full ? '\n' : ' ');
        if (full)
            line_start = out->length;
    }
}

static bool ends_with(const Text *name, const char *ending) {
    size_t length = strlen(ending);
    return name->length > length && strcmp(name->bytes + name->length - length, ending) == 0;
}

static bool is_reserved(const Text *name) {
    for (const char *at = RESERVED; (at = strstr(at + 1, name->bytes));)
        if (at[-1] == ' ' && at[name->length] == ' ')
            return true;
    /* stdint.h and its like keep these endings for themselves. */
    return ends_with(name, "_t") || ends_with(name, "_MAX") || ends_with(name, "_MIN") ||
           ends_with(name, "_WIDTH");
}

/* The word for a sign that starts at `c` and would otherwise be lost, as in "Age >= -1". */
static const char *sign_word(const char *text, const char *c) {
    if (*c == '<')
        return c[1] == '=' ? "le" : "lt";
    if (*c == '>' && (c == text || c[-1] != '-'))
        return c[1] == '=' ? "ge" : "gt";
    bool starts_number = isdigit((unsigned char)c[1]) && (c == text || strchr(" <=>", c[-1]));
    return *c == '-' && starts_number ? "minus" : NULL;
}

/* Runs of anything but letters and digits become one underscore, and none at either end. */
static void add_word(Text *out, const char *wanted) {
    bool gap = false;
    for (const char *c = wanted; *c && out->length < LONGEST_IDENTIFIER; c++) {
        const char *sign = sign_word(wanted, c);
        bool kept = isalnum((unsigned char)*c);
        if (out->length > 0 && (sign || (kept && gap)))
            text_add_char(out, '_');
        if (sign)
            text_add(out, sign);
        else if (kept)
            text_add_char(out, *c);
        gap = !kept;
    }
    if (out->length == 0)
        text_add(out, "name");
}

/* The scope holds each name in capitals. Takes over `name`. */
static const char *claim(Names *scope, Text name) {
    const char *chosen = arena_copy(&scope->arena, name.bytes, name.length);
    const char *joint = ends_with(&name, "_") ? "" : "_";
    /* After a few tries, count from the scope's size, so that many clashes stay linear. */
    for (size_t n = 2; names_find(scope, c_capitals(&scope->arena, chosen)) != NAME_ABSENT; n++)
        chosen = arena_format(&scope->arena, "%s%s%zu", name.bytes, joint,
                              n < 10 ? n : n + scope->list.count);
    names_intern(scope, c_capitals(&scope->arena, chosen));
    text_free(&name);
    return chosen;
}

const char *c_identifier(Names *scope, const char *wanted) {
    Text word = {0}, name = {0};
    add_word(&word, wanted);
    text_format(&name, "%s%s%s", isdigit((unsigned char)word.bytes[0]) ? "n" : "", word.bytes,
                is_reserved(&word) ? "_" : "");
    text_free(&word);
    return claim(scope, name);
}

const char *c_suffix(Names *scope, const char *wanted) {
    Text name = {0};
    add_word(&name, wanted);
    return claim(scope, name);
}

const char *c_capitals(Arena *arena, const char *identifier) {
    char *copy = arena_copy(arena, identifier, strlen(identifier));
    for (char *c = copy; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    return copy;
}
