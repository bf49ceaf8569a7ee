#ifndef THEORY_LISTING_H
#define THEORY_LISTING_H

#include "theory/results.h"

/* The completed knowledge base, for a terminal. */
void results_add_listing(Text *out, const Results *results);

#endif
