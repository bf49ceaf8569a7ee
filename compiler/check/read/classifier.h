/* The keys of a classifier, such as "concept:name 'cost centre'". Blanks and commas part them, but
 * tools also write a key that has a blank with no quotes, so the keys that exist decide. */
#ifndef CHECK_READ_CLASSIFIER_H
#define CHECK_READ_CLASSIFIER_H

#include "base/text.h"

typedef bool KeyExists(void *context, const char *key);

/* Takes the next key off `list`: the longest run of words that exists. Failing that, it is one
 * word or, in a list with commas, all up to the next. False at the end. */
bool classifier_next_key(const char *whole, const char **list, KeyExists *exists, void *context,
                         Text *key);

/* Asks about every key that the list may mean. */
void classifier_try_keys(const char *list, KeyExists *exists, void *context);

#endif
