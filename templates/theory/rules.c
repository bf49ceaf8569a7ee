${banner}
/* The rules and queries. A quantifier is a loop that runs three times: to collect the atoms that it
 * needs, to feed each instance to an aggregator, and backward, to share out the gradient. */
#include "atoms.h"

${helpers}
${functions}
const ltlfc_rule rules[] = {
    ${entries}
    {0},
};

const ltlfc_list lists[] = {
    ${lists}
    {0},
};

const ltlfc_index indexes[] = {
    ${indexes}
    {0},
};

/* Of the whole theory, from that of each fact and rule. */
float satisfaction(const ltlfc_world *world, const float *each, size_t count, float *slopes) {
    ${schedule}
    ltlfc_aggregate all = {0};
    for (size_t i = 0; i < count; i++)
        ${add};
    all = ${end};
    for (size_t i = 0; i < count; i++)
        slopes[i] = ${slope};
    return all.truth;
}
