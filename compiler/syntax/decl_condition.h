/* The fields after a constraint's bars: conditions and time windows. */
#ifndef SYNTAX_DECL_CONDITION_H
#define SYNTAX_DECL_CONDITION_H

#include "logic/model.h"
#include "syntax/decl_text.h"

enum { MAX_CONDITION_DEPTH = 100, MAX_CONDITION_TERMS = 1000 };

/* These return NULL on failure. The model owns the result, and learns the attributes' names. */
const Condition *parse_condition(const Source *source, Slice text, Model *model, Error *error);
/* "min,max,unit". */
const Window *parse_window(const Source *source, Slice text, Model *model, Error *error);

#endif
