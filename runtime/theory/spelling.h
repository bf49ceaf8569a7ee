/* Atoms and whole theories as text. */
#ifndef THEORY_SPELLING_H
#define THEORY_SPELLING_H

#include "base/text.h"
#include "ltlfc_theory.h"

/* F(a,b). A name is quoted only if it could be mistaken for punctuation. */
void spell_atom(Text *out, const ltlfc_theory *theory, const ltlfc_symbol *predicate,
                const uint32_t *constants);
/* [0.7, 1] */
void spell_interval(Text *out, float low, float high);
/* A knowledge base that builds the same trainer and needs no other file. */
void spell_theory(Text *out, const ltlfc_theory *theory);

#endif
