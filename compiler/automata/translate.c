#include "automata/translate.h"

#include "automata/expand.h"

#include <inttypes.h>

static Order order_by_appearance(const Terms *terms) {
    size_t count = terms->variables.count;
    Order order = {allocate(count, sizeof(uint32_t)), allocate(count, sizeof(uint32_t)),
                   allocate(count, sizeof(uint32_t))};
    for (uint32_t i = 0; i < count; i++) {
        order.levels[i] = i;
        order.variables[i] = terms->variables.items[i];
        order.arities[i] = terms->spec->vocabulary.variables.items[order.variables[i]].size;
    }
    return order;
}

static bool report(const Budget *budget, const Rule *rule, Error *error) {
    const char *name = rule ? rule->name : "true";
    if (budget->stop == STOP_STATES)
        return fail(error, STATUS_LIMIT,
                    "rule %s takes the automaton past %" PRIu64 " states; raise --max-states", name,
                    budget->limits.max_states);
    if (budget->stop == STOP_DEPTH)
        return fail(error, STATUS_LIMIT, "rule %s is too wide", name);
    return fail(error, STATUS_LIMIT,
                "rule %s takes the automaton past %" PRIu64 " MB; raise --max-memory", name,
                budget->limits.max_memory_mb);
}

bool translate_rules(const Spec *spec, const Rule *rules, size_t count, Limits limits, Dfa *dfa,
                     Error *error) {
    Budget budget = {.limits = limits, .deadline = UINT64_MAX};
    Terms terms = terms_empty(&budget, spec);
    const Rule *rule = NULL;
    for (size_t i = 0; i < count && !budget.stop; i++)
        term_of_formula(&terms, (rule = &rules[i])->formula);
    Order order = order_by_appearance(&terms);
    Automaton all = expand_term(&terms, &order, TERM_TRUE);
    for (size_t i = 0; i < count && !budget.stop; i++) {
        rule = &rules[i];
        Automaton one = expand_term(&terms, &order, term_of_formula(&terms, rule->formula));
        automaton_minimise(&one);
        Automaton both = automaton_product(&all, &one, PRODUCT_AND);
        automaton_free(&all);
        automaton_free(&one);
        all = both;
        automaton_minimise(&all);
    }
    *dfa = automaton_to_dfa(&all, &spec->vocabulary, order.variables);
    free(order.levels);
    free(order.variables);
    free(order.arities);
    terms_free(&terms);
    return !budget.stop || report(&budget, rule, error);
}
