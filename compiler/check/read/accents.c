#include "check/read/accents.h"

#include <string.h>

enum { MAX_OUTLINES = 10000 }; /* so that memory does not grow with the log */

typedef struct Spellings {
    const char *texts[2]; /* by whether the accents stand apart */
} Spellings;

static unsigned take_character(const char **at) {
    unsigned code = (unsigned char)*(*at)++;
    if (code >= 0x80)
        code &= code >= 0xf0 ? 0x07 : code >= 0xe0 ? 0x0f : 0x1f;
    while ((**at & 0xc0) == 0x80)
        code = code << 6 | (*(*at)++ & 0x3fu);
    return code;
}

/* Accents, Hangul's vowels and endings, and the voicing marks of kana. */
static bool joins_previous(unsigned code) {
    return (code >= 0x300 && code <= 0x36f) || (code >= 0x1160 && code <= 0x11ff) ||
           code == 0x3099 || code == 0x309a;
}

static bool is_ascii(const char *text) {
    while (*text && !(*text & 0x80))
        text++;
    return !*text;
}

const char *accents_add(Accents *accents, const char *text) {
    if (is_ascii(text))
        return NULL;
    Text *outline = &accents->room;
    text_clear(outline);
    bool apart = false;
    for (const char *at = text; *at;) {
        unsigned code = take_character(&at);
        if (joins_previous(code) && outline->length > 0) {
            outline->bytes[outline->length - 1] = '?';
            apart = true;
        } else {
            text_add_char(outline, (char)(code < 0x80 ? code : '?'));
        }
    }
    uint32_t number = accents->spellings.count < MAX_OUTLINES
                          ? names_intern(&accents->outlines, outline->bytes)
                          : names_find(&accents->outlines, outline->bytes);
    if (number == NAME_ABSENT)
        return NULL;
    if (number == accents->spellings.count)
        VEC_PUSH(accents->spellings, (Spellings){0});
    const char **texts = accents->spellings.items[number].texts;
    if (texts[apart])
        return NULL;
    texts[apart] = arena_copy(&accents->outlines.arena, text, strlen(text));
    return texts[!apart];
}

void accents_free(Accents *accents) {
    names_free(&accents->outlines);
    free(accents->spellings.items);
    text_free(&accents->room);
}
