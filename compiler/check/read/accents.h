/* Unicode spells é as one character or as e and an accent, and macOS prefers the second. Texts are
 * compared byte by byte, so this finds two that may differ in nothing else. */
#ifndef CHECK_READ_ACCENTS_H
#define CHECK_READ_ACCENTS_H

#include "base/names.h"
#include "base/text.h"

/* Zero is empty. */
typedef struct {
    Names outlines; /* of the texts so far, with a '?' for each character beyond ASCII */
    VEC(struct Spellings) spellings;
    Text room;
} Accents;

/* An earlier text of the same outline that spells its accents the other way, or NULL. */
const char *accents_add(Accents *accents, const char *text);
void accents_free(Accents *accents);

#endif
