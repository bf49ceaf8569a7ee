/* The fields after a constraint's bars: conditions and time windows. */
#ifndef SYNTAX_DECL_CONDITION_H
#define SYNTAX_DECL_CONDITION_H

#include "logic/model.h"
#include "syntax/decl_text.h"

#define ALLOY_DIALECT \
    "the Alloy dialect of Declare, which reverses Precedence and counts Absence differently; --dialect alloy reads it"

enum { MAX_CONDITION_DEPTH = 100, MAX_CONDITION_TERMS = 1000 };

/* These return NULL on failure. The model owns the result, and learns the attributes' names.
 * `aliases`, by Role, are the events' names where they are not A and T; NULL or empty for those. */
const Condition *parse_condition(const Source *source, Slice text, const Slice *aliases,
                                 Model *model, Error *error);
/* "min,max,unit". */
const Window *parse_window(const Source *source, Slice text, Model *model, Error *error);

#endif
