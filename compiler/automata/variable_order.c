#include "automata/variable_order.h"

/* Takes each variable once all its parents have been taken. */
uint32_t *dfa_variable_order(const Dfa *dfa) {
    size_t count = dfa->vocabulary->variables.count, taken = 0;
    uint32_t *parents = allocate(count, sizeof *parents), *order = allocate(count, sizeof *order);
    VEC(uint32_t) *children = allocate(count, sizeof *children);
    for (Diagram node = 0; node < diagram_end(dfa); node = diagram_after(dfa, node)) {
        for (uint32_t value = 0; value < diagram_arity(dfa, node); value++) {
            Diagram child = diagram_child(dfa, node, value);
            if (!diagram_is_leaf(child)) {
                VEC_PUSH(children[diagram_variable(dfa, node)], diagram_variable(dfa, child));
                parents[diagram_variable(dfa, child)]++;
            }
        }
    }
    for (uint32_t variable = 0; variable < count; variable++)
        if (!parents[variable])
            order[taken++] = variable;
    for (size_t i = 0; i < taken; i++) {
        uint32_t variable = order[i];
        for (size_t j = 0; j < children[variable].count; j++)
            if (--parents[children[variable].items[j]] == 0)
                order[taken++] = children[variable].items[j];
        free(children[variable].items);
    }
    free(children);
    free(parents);
    return order;
}
