#include "check/read/classifier.h"

#include <string.h>

#define SEPARATORS ", \t"

enum { MOST_WORDS = 8 }; /* in a key without quotes */

static const char *set_key(Text *key, const char *start, const char *end) {
    text_clear(key);
    text_add_bytes(key, start, (size_t)(end - start));
    return text_string(key);
}

/* Past the closing quote; NULL if no quoted key starts here. */
static const char *quoted_end(const char *at) {
    const char *close = *at == '\'' || *at == '"' ? strchr(at + 1, *at) : NULL;
    return close ? close + 1 : NULL;
}

/* The end of the longest run of words from `start` that exists, or NULL. */
static const char *longest_key(const char *start, KeyExists *exists, void *context, Text *room) {
    const char *best = NULL, *at = start;
    for (int words = 0; *at && !quoted_end(at) && words < MOST_WORDS; words++) {
        at += strcspn(at, SEPARATORS);
        if (exists(context, set_key(room, start, at)))
            best = at;
        at += strspn(at, SEPARATORS);
    }
    return best;
}

bool classifier_next_key(const char *whole, const char **list, KeyExists *exists, void *context,
                         Text *key) {
    const char *start = *list + strspn(*list, SEPARATORS), *end = quoted_end(start);
    if (end) {
        set_key(key, start + 1, end - 1);
    } else if (*start) {
        end = longest_key(start, exists, context, key);
        if (!end)
            end = start + strcspn(start, strchr(whole, ',') ? "," : SEPARATORS);
        set_key(key, start, end);
    }
    *list = end ? end : start;
    return end != NULL;
}

void classifier_try_keys(const char *list, KeyExists *exists, void *context) {
    Text room = {0};
    while (*(list += strspn(list, SEPARATORS))) {
        const char *end = quoted_end(list);
        if (end)
            exists(context, set_key(&room, list + 1, end - 1));
        else
            longest_key(list, exists, context, &room);
        list = end ? end : list + strcspn(list, SEPARATORS);
    }
    text_free(&room);
}
