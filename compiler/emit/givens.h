/* The part of a trainer's ltlfc_spec that says what is known at each step, not learned. */
#ifndef EMIT_GIVENS_H
#define EMIT_GIVENS_H

#include "logic/vocabulary.h"

/* Appends static definitions, and the fields of the ltlfc_spec that point to them. */
void describe_givens(const Vocabulary *vocabulary, Text *definitions, Text *fields);

#endif
