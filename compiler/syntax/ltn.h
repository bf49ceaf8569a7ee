/* The language of Real Logic knowledge bases (.ltn), described in docs/real-logic.md. */
#ifndef SYNTAX_LTN_H
#define SYNTAX_LTN_H

#include "logic/knowledge.h"
#include "syntax/source.h"

/* Also reads the CSV files that the source names, from beside it. Release `kb` either way. */
bool parse_ltn(const Source *source, KnowledgeBase *kb, Error *error);

#endif
