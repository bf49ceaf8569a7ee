#ifndef BASE_DECIMAL_H
#define BASE_DECIMAL_H

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>

/* Appends the fewest digits that read back as the same float. */
static inline void text_add_float(Text *text, float value) {
    char digits[32];
    for (int precision = 6; precision <= 9; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, (double)value);
        if (strtof(digits, NULL) == value)
            break;
    }
    text_add(text, digits);
}

#endif
