/* Static arrays in generated C. */
#ifndef EMIT_C_ARRAY_H
#define EMIT_C_ARRAY_H

#include "base/text.h"

#include <stdint.h>

/* Each defines a static array, and returns what points to it: its name, or "NULL" if there are no
 * items, since C has no empty arrays. */

/* Takes over `items`, which are whole lines. */
const char *c_array(Text *out, const char *type, const char *name, Text items);
const char *c_number_array(Text *out, const char *type, const char *name, const uint32_t *numbers,
                           size_t count);

#endif
