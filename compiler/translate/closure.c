#include "translate/closure.h"

static Term local_term(const PairMap *indices, Term term) {
    uint32_t index;
    pair_map_get(indices, term_index(term), 0, &index);
    return 2 * index + term_is_negated(term);
}

static void collect_parts(Closure *closure, Terms *terms, Term root) {
    Budget *budget = terms->budget;
    Numbers nodes = {0};
    PairMap indices = {0};
    term_list_nodes(terms, root, &nodes);
    for (uint32_t i = 0; i < nodes.count && !budget->stop; i++) {
        Part part = {.node = term_node(terms, nodes.items[i]),
                     .timeless = !term_traits(terms, nodes.items[i]).temporal};
        part.has_past = term_traits(terms, nodes.items[i]).past;
        if (operator_looks_back(part.node.op))
            (void)BUDGET_PUSH(budget, closure->pasts, i);
        Term *operands[] = {&part.node.left, &part.node.right};
        for (int k = 0; k < operator_arity(part.node.op); k++)
            *operands[k] = local_term(&indices, *operands[k]);
        (void)BUDGET_PUSH(budget, closure->parts, part);
        pair_map_put(budget, &indices, term_index(nodes.items[i]), 0, i);
    }
    for (uint32_t i = 0; i < nodes.count && !budget->stop; i++)
        if (closure->parts.items[i].node.op == OP_RECURSIVE)
            closure->parts.items[i].definition =
                local_term(&indices, term_traits(terms, nodes.items[i]).definition);
    closure->root = local_term(&indices, root);
    BUDGET_FREE(budget, nodes);
    pair_map_free(budget, &indices);
}

/* Passes down from each part to its operands how they are used. */
static void mark_uses(Closure *closure) {
    Part *parts = closure->parts.items;
    bool *used = allocate(closure->parts.count, sizeof *used);
    used[term_index(closure->root)] = true;
    for (size_t i = 0; i < closure->parts.count; i++)
        if (parts[i].node.op == OP_RECURSIVE)
            used[term_index(parts[i].definition)] = parts[term_index(parts[i].definition)].current =
                true;
    for (size_t i = closure->parts.count; i-- > 0;) {
        FormulaNode node = parts[i].node;
        bool connective = operator_is_connective(node.op);
        parts[i].owed |= node.op == OP_UNTIL || i == term_index(closure->root);
        parts[i].current |= !connective;
        for (int k = 0; k < operator_arity(node.op); k++) {
            Term term = k ? node.right : node.left;
            Part *operand = &parts[term_index(term)];
            operand->owed |= connective ? parts[i].owed : node.op == OP_NEXT;
            operand->current |= parts[i].current && node.op != OP_NEXT;
            operand->inner = !used[term_index(term)] && connective && operand->node.op == node.op &&
                             !term_is_negated(term);
            used[term_index(term)] = true;
        }
    }
    free(used);
}

static uint32_t add_level(Closure *closure, Budget *budget, uint32_t arity, uint32_t meaning) {
    (void)BUDGET_PUSH(budget, closure->arities, arity);
    (void)BUDGET_PUSH(budget, closure->meanings, meaning);
    return (uint32_t)closure->arities.count - 1;
}

typedef struct {
    uint32_t place, part;
} Atom;

static int by_place(const void *a, const void *b) {
    const Atom *left = a, *right = b;
    int place = compare_numbers(left->place, right->place);
    return place ? place : compare_numbers(left->part, right->part);
}

static void assign_levels(Closure *closure, Budget *budget, const Order *order) {
    Part *parts = closure->parts.items;
    uint32_t part_count = (uint32_t)closure->parts.count;
    Atom *atoms = allocate(part_count, sizeof *atoms);
    size_t atom_count = 0;
    for (uint32_t i = 0; i < part_count; i++)
        if (parts[i].node.op == OP_ATOM)
            atoms[atom_count++] = (Atom){order_level(order, parts[i].node.variable), i};
    qsort(atoms, atom_count, sizeof *atoms, by_place);

    uint32_t level = 0;
    for (const Atom *atom = atoms; atom < atoms + atom_count; atom++) {
        if (atom == atoms || atom->place != atom[-1].place)
            level = add_level(closure, budget, order->arities.items[atom->place], atom->place);
        parts[atom->part].letter = level;
    }
    closure->first_selector = (uint32_t)closure->arities.count;
    for (size_t i = 0; i < closure->pasts.count; i++)
        add_level(closure, budget, 2, 0);
    closure->end = add_level(closure, budget, 2, 0);
    /* Outer formulas above inner ones: a state that adds one to another then shares its nodes. */
    for (uint32_t i = part_count; i-- > 0;)
        if (parts[i].owed && operator_is_temporal(parts[i].node.op))
            parts[i].obligation = add_level(closure, budget, 2, i);
    for (const Atom *atom = atoms; atom < atoms + atom_count; atom++) {
        if (atom == atoms || atom->place != atom[-1].place)
            level = add_level(closure, budget, order->arities.items[atom->place], atom->part);
        parts[atom->part].obligation = level;
    }
    free(atoms);
}

Closure closure_of(Terms *terms, const Order *order, Term root) {
    Closure closure = {0};
    collect_parts(&closure, terms, root);
    if (!terms->budget->stop) {
        mark_uses(&closure);
        assign_levels(&closure, terms->budget, order);
    }
    return closure;
}

void closure_free(Budget *budget, Closure *closure) {
    BUDGET_FREE(budget, closure->parts);
    BUDGET_FREE(budget, closure->pasts);
    BUDGET_FREE(budget, closure->arities);
    BUDGET_FREE(budget, closure->meanings);
}
