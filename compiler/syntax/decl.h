/* Declare models (.decl) as specs. */
#ifndef SYNTAX_DECL_H
#define SYNTAX_DECL_H

#include "logic/spec.h"
#include "syntax/source.h"

typedef enum {
    WORLD_OPEN,   /* monitoring: any other activity may occur, and conditions are Booleans */
    WORLD_CLOSED, /* training: only the model's activities, and no conditions */
} World;

/* Fills in an empty spec, which the caller frees even on failure. */
bool parse_decl(const Source *source, World world, Spec *spec, Error *error);

#endif
