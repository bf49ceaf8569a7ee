/* JSON is Jansson's; this is how every command prints its one result. */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include <jansson.h>
#include <stdio.h>

/* Prints the value and a newline to standard output, and releases it. */
static inline void json_print(json_t *value) {
    json_dumpf(value, stdout, JSON_REAL_PRECISION(9));
    putchar('\n');
    json_decref(value);
}

#endif
