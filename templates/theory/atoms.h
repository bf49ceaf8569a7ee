${banner}
/* The ground atoms: what the runtime computes, and the rules read. */
#ifndef LTLFC_ATOMS_H
#define LTLFC_ATOMS_H

#include "ltlfc_theory.h"

/* How many values a variable of each domain takes. */
${counts}

/* One of these holds each atom's truth, and another the loss's gradient by that truth. */
struct ltlfc_atoms {
    ${members}
};

extern const ltlfc_rule rules[];
float satisfaction(const float *each, size_t count, float *slopes);

#endif
