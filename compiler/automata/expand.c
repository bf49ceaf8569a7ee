/* Everything here is a Boolean function in one forest, whose levels are, from the root down:
 *
 *   letters      the variables of the step being read
 *   selectors    one for each past subformula, to pack what it remembers into the state
 *   end          whether the trace ends after this step
 *   obligations  whether each temporal subformula holds at the next step, and the variables there
 *
 * A formula's `step` says whether it holds now, as a function of all these. Below the letters of
 * the root's step hang the states that follow it. A state's transitions are the state itself, with
 * each obligation replaced by its subformula's step. What a past subformula remembers is its value
 * one step ago: a function of the obligations too, which lets past and future nest freely. */
#include "automata/expand.h"

#include "automata/functions.h"

#include <string.h>

typedef struct {
    FormulaNode node; /* with operands that index `parts` */
    bool owed;        /* some state may ask whether it holds at the next step */
    bool has_past;
    uint32_t letter;    /* an atom's level now */
    uint32_t level;     /* of its obligation */
    Diagram ahead;      /* whether it holds at the next step, if there is one */
    Diagram step;       /* whether it holds now */
    Diagram remembered; /* for a past operator, in the state being expanded */
} Part;

typedef struct {
    uint32_t generation; /* of the memory that it was computed under; 0 if never */
    Diagram result;
} Substitution;

typedef struct {
    Budget *budget;
    VEC(Part) parts;  /* the subformulas, operands first */
    Numbers pasts;    /* the past operators among them */
    Numbers arities;  /* by level */
    Numbers meanings; /* by level: a letter's level in the Order, or an obligation's part */
    uint32_t first_selector, end;
    Functions functions;
    VEC(Substitution) substitutions; /* by node index */
    uint32_t generation;
    Automaton result;
    Numbers states; /* the function for each state of the result */
    PairMap exported;
} Expansion;

static Part *part_of(const Expansion *expansion, Term operand) {
    return &expansion->parts.items[term_index(operand)];
}

static bool is_past(Operator op) {
    return op == OP_YESTERDAY || op == OP_SINCE;
}

static Term local_term(const PairMap *indices, Term term) {
    uint32_t index;
    pair_map_get(indices, term_index(term), 0, &index);
    return 2 * index + term_is_negated(term);
}

static void collect_parts(Expansion *expansion, Terms *terms, Term root) {
    Budget *budget = expansion->budget;
    Numbers nodes = {0};
    PairMap indices = {0};
    term_list_nodes(terms, root, &nodes);
    for (uint32_t i = 0; i < nodes.count && !budget->stop; i++) {
        Part part = {.node = term_node(terms, nodes.items[i])};
        part.has_past = is_past(part.node.op);
        Term *operands[] = {&part.node.left, &part.node.right};
        for (int k = 0; k < operator_arity(part.node.op); k++) {
            *operands[k] = local_term(&indices, *operands[k]);
            part.has_past |= part_of(expansion, *operands[k])->has_past;
        }
        if (is_past(part.node.op))
            (void)BUDGET_PUSH(budget, expansion->pasts, i);
        (void)BUDGET_PUSH(budget, expansion->parts, part);
        pair_map_put(budget, &indices, term_index(nodes.items[i]), 0, i);
    }
    BUDGET_FREE(budget, nodes);
    pair_map_free(budget, &indices);
}

static bool is_connective(Operator op) {
    return op == OP_FALSE || op == OP_AND || op == OP_XOR;
}

static bool implies_until(const Expansion *expansion, FormulaNode until) {
    return !term_is_negated(until.right) && part_of(expansion, until.right)->node.op == OP_UNTIL;
}

static void mark_owed(Expansion *expansion) {
    for (size_t i = expansion->parts.count; i-- > 0;) {
        Part *part = &expansion->parts.items[i];
        Operator op = part->node.op;
        part->owed |= op == OP_UNTIL;
        if (op == OP_NEXT)
            part_of(expansion, part->node.left)->owed = true;
        if (part->owed && (op == OP_AND || op == OP_XOR)) {
            part_of(expansion, part->node.left)->owed = true;
            part_of(expansion, part->node.right)->owed = true;
        }
    }
}

static uint32_t add_level(Expansion *expansion, uint32_t arity, uint32_t meaning) {
    (void)BUDGET_PUSH(expansion->budget, expansion->arities, arity);
    (void)BUDGET_PUSH(expansion->budget, expansion->meanings, meaning);
    return (uint32_t)expansion->arities.count - 1;
}

typedef struct {
    uint32_t level, part;
} AtomPlace;

static int by_level(const void *a, const void *b) {
    const AtomPlace *left = a, *right = b;
    return (left->level > right->level) - (left->level < right->level);
}

static void assign_levels(Expansion *expansion, const Order *order) {
    Part *parts = expansion->parts.items;
    VEC(AtomPlace) atoms = {0};
    for (uint32_t i = 0; i < expansion->parts.count; i++)
        if (parts[i].node.op == OP_ATOM)
            VEC_PUSH(atoms, (AtomPlace){order->levels[parts[i].node.variable], i});
    if (atoms.count)
        qsort(atoms.items, atoms.count, sizeof *atoms.items, by_level);
    uint32_t level = 0;
    for (size_t i = 0; i < atoms.count; i++) {
        if (i == 0 || atoms.items[i].level != atoms.items[i - 1].level)
            level =
                add_level(expansion, order->arities[atoms.items[i].level], atoms.items[i].level);
        parts[atoms.items[i].part].letter = level;
    }
    expansion->first_selector = (uint32_t)expansion->arities.count;
    for (size_t i = 0; i < expansion->pasts.count; i++)
        add_level(expansion, 2, 0);
    expansion->end = add_level(expansion, 2, 0);
    for (uint32_t i = (uint32_t)expansion->parts.count; i-- > 0;)
        if (parts[i].owed && parts[i].node.op != OP_ATOM && !is_connective(parts[i].node.op))
            parts[i].level = add_level(expansion, 2, i);
    for (size_t i = 0; i < atoms.count; i++) {
        if (i == 0 || atoms.items[i].level != atoms.items[i - 1].level)
            level = add_level(expansion, order->arities[atoms.items[i].level], atoms.items[i].part);
        parts[atoms.items[i].part].level = level;
    }
    free(atoms.items);
}

static Diagram signed_function(Expansion *expansion, Term term, Diagram function) {
    return term_is_negated(term) ? function_not(&expansion->functions, function) : function;
}

static Diagram ahead_of(Expansion *expansion, Term term) {
    return signed_function(expansion, term, part_of(expansion, term)->ahead);
}

static Diagram step_of(Expansion *expansion, Term term) {
    return signed_function(expansion, term, part_of(expansion, term)->step);
}

typedef Diagram FunctionOf(Expansion *expansion, Term term);

static Diagram connective(Expansion *expansion, FormulaNode node, FunctionOf *function_of) {
    if (node.op == OP_FALSE)
        return DIAGRAM_FALSE;
    Diagram left = function_of(expansion, node.left), right = function_of(expansion, node.right);
    if (node.op == OP_AND)
        return function_and(&expansion->functions, left, right);
    return function_choose(&expansion->functions, left, function_not(&expansion->functions, right),
                           right);
}

static Diagram compute_ahead(Expansion *expansion, const Part *part) {
    Functions *functions = &expansion->functions;
    if (is_connective(part->node.op))
        return connective(expansion, part->node, ahead_of);
    if (part->node.op == OP_ATOM)
        return function_literal(functions, part->level, part->node.value);
    Diagram obligation = function_literal(functions, part->level, 1);
    if (part->node.op == OP_UNTIL && implies_until(expansion, part->node))
        return function_or(functions, obligation, ahead_of(expansion, part->node.right));
    return obligation;
}

/* Turns a function of the obligations into one of the step at which they fall due. */
static Diagram substitute(Expansion *expansion, Diagram function) {
    if (diagram_is_leaf(function))
        return function;
    Forest *forest = &expansion->functions.forest;
    Budget *budget = expansion->budget;
    while (expansion->substitutions.count <= node_index(function))
        if (!BUDGET_PUSH(budget, expansion->substitutions, (Substitution){0}))
            return DIAGRAM_FALSE;
    Substitution known = expansion->substitutions.items[node_index(function)];
    if (known.generation == expansion->generation)
        return known.result;
    if (!budget_enter(budget))
        return DIAGRAM_FALSE;
    const Part *part =
        &expansion->parts.items[expansion->meanings.items[forest_level(forest, function)]];
    Diagram result;
    if (part->node.op == OP_ATOM) {
        for (uint32_t value = 0; value < forest_arity(forest, function); value++)
            forest_push(forest, substitute(expansion, forest_child(forest, function, value)));
        result = forest_finish(forest, part->letter);
    } else {
        Diagram low = substitute(expansion, forest_child(forest, function, 0));
        Diagram high = substitute(expansion, forest_child(forest, function, 1));
        result = function_choose(&expansion->functions, part->step, high, low);
    }
    budget_leave(budget);
    if (!budget->stop)
        expansion->substitutions.items[node_index(function)] =
            (Substitution){expansion->generation, result};
    return result;
}

static Diagram unless_end(Expansion *expansion, Diagram ahead) {
    return forest_branch(&expansion->functions.forest, expansion->end, ahead, DIAGRAM_FALSE);
}

static Diagram compute_step(Expansion *expansion, const Part *part) {
    Functions *functions = &expansion->functions;
    FormulaNode node = part->node;
    if (is_connective(node.op))
        return connective(expansion, node, step_of);
    if (node.op == OP_ATOM)
        return function_literal(functions, part->letter, node.value);
    if (node.op == OP_NEXT)
        return unless_end(expansion, ahead_of(expansion, node.left));
    Diagram beside = node.op == OP_UNTIL ? unless_end(expansion, part->ahead)
                                         : substitute(expansion, part->remembered);
    if (node.op == OP_YESTERDAY)
        return beside;
    Diagram carried = function_and(functions, step_of(expansion, node.left), beside);
    return function_or(functions, step_of(expansion, node.right), carried);
}

/* Adds to the root's next value what each past operator will remember. */
static Diagram pack_memory(Expansion *expansion, Diagram next) {
    Functions *functions = &expansion->functions;
    for (uint32_t i = (uint32_t)expansion->pasts.count; i-- > 0;) {
        const Part *past = &expansion->parts.items[expansion->pasts.items[i]];
        Diagram memory =
            past->node.op == OP_SINCE ? past->step : step_of(expansion, past->node.left);
        Diagram selector = function_literal(functions, expansion->first_selector + i, 1);
        next = function_choose(functions, selector, memory, next);
    }
    return next;
}

/* What a state owes, without its memory. */
static Diagram debt_of(const Expansion *expansion, Diagram state) {
    const Forest *forest = &expansion->functions.forest;
    while (forest_level(forest, state) < expansion->end)
        state = forest_child(forest, state, 0);
    return state;
}

/* Brings the steps up to date with what the state remembers. */
static void load_memory(Expansion *expansion, Diagram state) {
    const Forest *forest = &expansion->functions.forest;
    bool changed = false;
    for (uint32_t i = 0; i < expansion->pasts.count; i++) {
        Part *past = &expansion->parts.items[expansion->pasts.items[i]];
        Diagram memory = forest_cofactor(forest, state, expansion->first_selector + i, 1);
        memory = forest_cofactor(forest, debt_of(expansion, memory), expansion->end, 0);
        changed |= memory != past->remembered;
        past->remembered = memory;
        state = forest_cofactor(forest, state, expansion->first_selector + i, 0);
    }
    expansion->generation += changed;
    for (size_t i = 0; changed && i < expansion->parts.count; i++)
        if (expansion->parts.items[i].has_past)
            expansion->parts.items[i].step = compute_step(expansion, &expansion->parts.items[i]);
}

/* Copies the letters of a function into the result, making states of what hangs below them. */
static Diagram export(Expansion *expansion, Diagram function) {
    const Forest *forest = &expansion->functions.forest;
    Budget *budget = expansion->budget;
    uint32_t level = forest_level(forest, function);
    Diagram result;
    if (pair_map_get(&expansion->exported, function, 0, &result))
        return result;
    if (!budget_enter(budget))
        return DIAGRAM_FALSE;
    if (level < expansion->first_selector) {
        Forest *target = &expansion->result.forest;
        for (uint32_t value = 0; value < forest->arities[level]; value++)
            forest_push(target, export(expansion, forest_child(forest, function, value)));
        result = forest_finish(target, expansion->meanings.items[level]);
    } else {
        Diagram at_end = forest_cofactor(forest, debt_of(expansion, function), expansion->end, 1);
        (void)BUDGET_PUSH(budget, expansion->states, function);
        result = automaton_add_state(&expansion->result, at_end == DIAGRAM_TRUE);
    }
    budget_leave(budget);
    pair_map_put(budget, &expansion->exported, function, 0, result);
    return result;
}

static Diagram transitions_of(Expansion *expansion, Diagram state) {
    const Forest *forest = &expansion->functions.forest;
    Diagram debt = forest_cofactor(forest, debt_of(expansion, state), expansion->end, 0);
    if (diagram_is_leaf(debt))
        return export(expansion, debt); /* settled, whatever it remembers */
    load_memory(expansion, state);
    return export(expansion, pack_memory(expansion, substitute(expansion, debt)));
}

static void explore(Expansion *expansion, bool negated) {
    Budget *budget = expansion->budget;
    for (size_t i = 0; i < expansion->parts.count && !budget->stop; i++) {
        Part *part = &expansion->parts.items[i];
        part->remembered = DIAGRAM_FALSE;
        part->ahead = part->owed ? compute_ahead(expansion, part) : DIAGRAM_FALSE;
        part->step = compute_step(expansion, part);
    }
    if (budget->stop)
        return;
    Diagram root = step_of(expansion, 2 * ((Term)expansion->parts.count - 1) + negated);
    expansion->result.start = export(expansion, pack_memory(expansion, root));
    for (size_t state = 0; state < expansion->states.count && !budget->stop; state++) {
        Diagram next = transitions_of(expansion, expansion->states.items[state]);
        (void)BUDGET_PUSH(budget, expansion->result.transitions, next);
    }
}

Automaton expand_term(Terms *terms, const Order *order, Term root) {
    Budget *budget = terms->budget;
    Expansion expansion = {budget, .generation = 1,
                           .result = automaton_empty(budget, order->arities)};
    collect_parts(&expansion, terms, root);
    if (!budget->stop) {
        mark_owed(&expansion);
        assign_levels(&expansion, order);
    }
    expansion.functions.forest = (Forest){.budget = budget, .arities = expansion.arities.items};
    explore(&expansion, term_is_negated(root));
    BUDGET_FREE(budget, expansion.parts);
    BUDGET_FREE(budget, expansion.pasts);
    BUDGET_FREE(budget, expansion.arities);
    BUDGET_FREE(budget, expansion.meanings);
    BUDGET_FREE(budget, expansion.substitutions);
    BUDGET_FREE(budget, expansion.states);
    pair_map_free(budget, &expansion.exported);
    functions_free(&expansion.functions);
    forest_seal(&expansion.result.forest);
    return expansion.result;
}
