/* Atoms and whole theories as text. */
#ifndef THEORY_SPELLING_H
#define THEORY_SPELLING_H

#include "theory/data.h"

/* F(a,b). A name is quoted only if it could be mistaken for punctuation. */
void spell_atom(Text *out, const Data *data, const ltlfc_symbol *predicate, const uint32_t *rows);
/* [0.7, 1] */
void spell_interval(Text *out, float low, float high);
/* A knowledge base that trains alike, with the tables that were compiled in written out. */
void spell_theory(Text *out, const ltlfc_theory *theory);

#endif
