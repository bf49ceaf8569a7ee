/* Declare models as MINERful writes them in JSON. */
#ifndef SYNTAX_MINERFUL_H
#define SYNTAX_MINERFUL_H

#include "logic/model.h"
#include "syntax/source.h"

/* Whether the text is a JSON object that speaks of constraints. */
bool is_minerful_model(const char *text);
/* Fills in an empty model, which the caller frees even on failure. */
bool parse_minerful(const Source *source, Model *model, Error *error);

#endif
