/* Declare models (.decl, or MINERful's JSON), as they stand or as specs. */
#ifndef SYNTAX_DECL_H
#define SYNTAX_DECL_H

#include "logic/model.h"
#include "syntax/source.h"

/* These fill in an empty model or spec, which the caller frees even on failure. */
bool parse_model(const Source *source, Model *model, Error *error);
/* Refuses, by its line, a constraint that no automaton of this world expresses. */
bool parse_decl(const Source *source, World world, Spec *spec, Error *error);

#endif
