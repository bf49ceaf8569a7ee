/* What a classifier tells apart: a Boolean, or a value of a `oneof`. */
#ifndef ANALYSIS_GROUND_SYMBOL_H
#define ANALYSIS_GROUND_SYMBOL_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *name;
    uint32_t variable; /* the Boolean, or the first variable that has this value */
    uint32_t first;    /* the first symbol of its classifier */
    bool boolean;
    bool qualified; /* a value whose name another classifier has too */
} GroundSymbol;

#endif
