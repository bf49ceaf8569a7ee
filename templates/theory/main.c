${banner}
/* The constants, the facts and where to read more, as ltlfc_theory.h describes them. */
#include "atoms.h"

#define NAMES(...) ((const char *const[]){__VA_ARGS__})

${arrays}
static const ltlfc_theory theory = {
    .name = ${name},
    .logic = ${logic},
    .max_clauses = ${max_clauses},
    .standardise = ${standardise},
    ${lists}
    .rule_count = ${rule_count},
    .rules = rules,
    .list_count = ${list_count},
    .lists = lists,
    .index_count = ${index_count},
    .indexes = indexes,
    .satisfaction = satisfaction,
    .training = {${length},
                 ${descent}},
};

int main(int argc, char **argv) {
    return ltlfc_theory_main(&theory, argc, argv);
}
