#include "translate/expand.h"

#include "translate/unfold.h"

#define UNEXPANDED UINT32_MAX

struct Expansion {
    Unfolding unfolding;
    Automaton result;
    Numbers states;    /* the function that each state of the result stands for */
    Numbers exported;  /* by leaf, then by node index: a reference into the result plus one, or 0 */
    uint32_t explored; /* the states before this one are all expanded */
};

/* Copies the letters of a function into the result, making states of what hangs below them. */
static Diagram export(Expansion *expansion, Diagram function) {
    const Unfolding *unfolding = &expansion->unfolding;
    const Forest *source = &unfolding->functions.forest;
    Forest *target = &expansion->result.forest;
    Budget *budget = target->budget;
    uint32_t index = diagram_is_leaf(function) ? diagram_state(function) : 2 + node_index(function);
    if (!BUDGET_EXTEND(budget, expansion->exported, index + 1))
        return DIAGRAM_FALSE;
    if (expansion->exported.items[index])
        return expansion->exported.items[index] - 1;
    if (budget->stop)
        return DIAGRAM_FALSE;
    uint32_t level = forest_level(source, function);
    Diagram result;
    if (level < unfolding->closure.first_selector) {
        for (uint32_t value = 0; value < source->arities[level]; value++)
            forest_push(target, export(expansion, forest_child(source, function, value)));
        result = forest_finish(target, unfolding->closure.meanings.items[level]);
    } else {
        (void)BUDGET_PUSH(budget, expansion->states, function);
        (void)BUDGET_PUSH(budget, expansion->result.transitions, UNEXPANDED);
        result =
            automaton_add_state(&expansion->result, unfolded_state_accepts(unfolding, function));
    }
    expansion->exported.items[index] = result + 1;
    return result;
}

static void expand_state(void *context, uint32_t state) {
    Expansion *expansion = context;
    if (expansion->result.transitions.items[state] != UNEXPANDED)
        return;
    Diagram function = unfold_state(&expansion->unfolding, expansion->states.items[state]);
    Diagram transitions = export(expansion, function);
    expansion->result.transitions.items[state] = transitions;
}

Expansion *expansion_begin(Terms *terms, const Order *order, Term root) {
    Expansion *expansion = allocate(1, sizeof *expansion);
    expansion->result = automaton_empty(terms->budget, order->arities.items);
    expansion->result.start =
        export(expansion, unfold_start(&expansion->unfolding, terms, order, root));
    return expansion;
}

bool expansion_explore(Expansion *expansion, size_t enough) {
    while (expansion->explored < expansion->states.count && !expansion->unfolding.budget->stop) {
        if (expansion->states.count > enough)
            return false;
        expand_state(expansion, expansion->explored++);
    }
    return true;
}

static Automaton take_result(Expansion *expansion) {
    Automaton result = expansion->result;
    BUDGET_FREE(result.forest.budget, expansion->states);
    BUDGET_FREE(result.forest.budget, expansion->exported);
    unfolding_free(&expansion->unfolding);
    free(expansion);
    return result;
}

Automaton expansion_finish(Expansion *expansion) {
    expansion_explore(expansion, SIZE_MAX);
    return take_result(expansion);
}

Automaton expansion_finish_within(Expansion *expansion, const Automaton *guide) {
    /* The product must know the dead state from the start, whether or not it is reached. */
    Diagram dead = export(expansion, DIAGRAM_FALSE);
    if (!expansion->unfolding.budget->stop)
        expand_state(expansion, diagram_state(dead));
    Automaton product = automaton_and_lazy(guide, &expansion->result, expand_state, expansion);
    Automaton partial = take_result(expansion);
    automaton_free(&partial);
    return product;
}
