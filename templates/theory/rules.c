${banner}
/* The rules and queries. A quantifier is a loop that feeds each instance to an aggregator, and its
 * backward function runs the loop again to share out the gradient. */
#include "atoms.h"

${functions}
const ltlfc_rule rules[] = {
    ${entries}
    {0},
};

/* Of the whole theory, from that of each fact and rule. */
float satisfaction(const float *each, size_t count, float *slopes) {
    ltlfc_aggregate all = {0};
    for (size_t i = 0; i < count; i++)
        ${add};
    all = ${end};
    for (size_t i = 0; i < count; i++)
        slopes[i] = ${slope};
    return all.truth;
}
