${banner}
/* The ground atoms: what the runtime computes, and the rules read. */
#ifndef LTLFC_ATOMS_H
#define LTLFC_ATOMS_H

#include "ltlfc_theory.h"

${functions}
extern const ltlfc_rule rules[];
extern const ltlfc_list lists[];
extern const ltlfc_index indexes[];
float satisfaction(const ltlfc_world *world, const float *each, size_t count, float *slopes);

#endif
