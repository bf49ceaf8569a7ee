${banner}
/* The constants, the facts and the tables to ground, as ltlfc_theory.h describes them. */
#include "atoms.h"

#define LIST(...) ((const uint32_t[]){__VA_ARGS__})

${arrays}
static const ltlfc_theory theory = {
    .name = ${name},
    .logic = ${logic},
    ${lists}
    .atoms_size = sizeof(ltlfc_atoms),
    .rule_count = ${rule_count},
    .rules = rules,
    .satisfaction = satisfaction,
    .training = {${training}},
};

int main(int argc, char **argv) {
    return ltlfc_theory_main(&theory, argc, argv);
}
