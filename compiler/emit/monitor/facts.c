#include "emit/monitor/facts.h"

void facts_mark(const Network *network, bool *wanted) {
    for (size_t i = 0; i < network->gates.count; i++)
        if (network->gates.items[i].kind == GATE_FACT && network->gates.items[i].uses)
            wanted[network->gates.items[i].source] = true;
}

static Fact define(const Spec *spec, const char *const *names, Formula formula) {
    Fact fact = {.formula = formula};
    Excerpt excerpt = excerpt_of(spec, formula);
    Wire *wires = network_lower(&fact.network, &excerpt, names, true);
    Error none; /* only windows have limits */
    fact.value = wires[excerpt_root(&excerpt)];
    network_use(&fact.network, fact.value, false);
    network_lay_out(&fact.network, 0, &none);
    free(wires);
    free(excerpt.items);
    return fact;
}

Facts facts_plan(const Spec *spec, const char *const *names, bool *wanted) {
    Facts facts = {.variables = allocate(spec->vocabulary.variables.count, sizeof(bool))};
    for (Formula formula = (Formula)spec->formulas.nodes.count; formula-- > 0;) {
        FormulaNode node = formula_node(&spec->formulas, formula);
        if (wanted[formula] && node.op == OP_ATOM)
            facts.variables[node.variable] = true;
        if (!wanted[formula] || (node.op == OP_ATOM && !names[formula]))
            continue;
        VEC_PUSH(facts.list, define(spec, names, formula));
        facts_mark(&facts.list.items[facts.list.count - 1].network, wanted);
    }
    for (size_t i = 0, j = facts.list.count; i + 1 < j; i++) {
        Fact later = facts.list.items[i];
        facts.list.items[i] = facts.list.items[--j];
        facts.list.items[j] = later;
    }
    return facts;
}

void facts_free(Facts *facts) {
    for (size_t i = 0; i < facts->list.count; i++)
        free(facts->list.items[i].network.gates.items);
    free(facts->list.items);
    free(facts->variables);
    *facts = (Facts){0};
}
