#include "check/projection.h"

#include "base/compare.h"
#include "base/tuples.h"

typedef VEC(Formula) Formulas;

/* Operands first. */
static Formulas list_parts(const FormulaPool *pool, Formula whole) {
    Formulas parts = {0}, pending = {0};
    Tuples listed = {.width = 1};
    VEC_PUSH(pending, whole);
    while (pending.count > 0) {
        Formula formula = pending.items[--pending.count];
        if (tuples_intern(&listed, &formula) < parts.count)
            continue;
        VEC_PUSH(parts, formula);
        FormulaNode node = formula_node(pool, formula);
        for (int i = 0; i < operator_arity(node.op); i++)
            VEC_PUSH(pending, i == 0 ? node.left : node.right);
    }
    tuples_free(&listed);
    free(pending.items);
    qsort(parts.items, parts.count, sizeof *parts.items, ascending_numbers);
    return parts;
}

static size_t index_of(const Formulas *parts, Formula formula) {
    const Formula *found =
        bsearch(&formula, parts->items, parts->count, sizeof formula, ascending_numbers);
    return (size_t)(found - parts->items);
}

static int compare_atoms(const void *left, const void *right, void *pool) {
    FormulaNode a = formula_node(pool, *(const Formula *)left);
    FormulaNode b = formula_node(pool, *(const Formula *)right);
    return a.variable != b.variable ? compare_numbers(a.variable, b.variable)
                                    : compare_numbers(a.value, b.value);
}

static void find_atoms(Projection *projection, const Formulas *parts) {
    for (size_t i = 0; i < parts->count; i++) {
        Operator op = formula_node(projection->pool, parts->items[i]).op;
        projection->is_whole |= op == OP_COMPARE || op == OP_MATCHES;
        if (op == OP_ATOM)
            VEC_PUSH(projection->atoms, parts->items[i]);
    }
    if (projection->is_whole)
        projection->atoms.count = 0;
    if (projection->atoms.count > 1)
        qsort_r(projection->atoms.items, projection->atoms.count, sizeof(Formula), compare_atoms,
                (void *)projection->pool);
}

/* Makes the small vocabulary, and copies the parts into `pool`. Returns the copy of the last. */
static Formula copy_parts(Projection *projection, const Spec *spec, const Formulas *parts,
                          FormulaPool *pool) {
    Formula *copies = allocate(parts->count, sizeof *copies);
    const Formula *atoms = projection->atoms.items;
    for (uint32_t first = 0, end = 0; first < projection->atoms.count; first = end) {
        uint32_t own = (uint32_t)projection->vocabulary.variables.count;
        uint32_t variable = formula_node(projection->pool, atoms[first]).variable;
        for (; end < projection->atoms.count &&
               formula_node(projection->pool, atoms[end]).variable == variable;
             end++)
            copies[index_of(parts, atoms[end])] = formula_atom(pool, own, 1 + end - first);
        const Variable *whole = &spec->vocabulary.variables.items[variable];
        vocabulary_add(
            &projection->vocabulary,
            (Variable){.name = whole->name, .size = 1 + end - first, .values = whole->values});
        VEC_PUSH(projection->first_atoms, first);
    }
    VEC_PUSH(projection->first_atoms, (uint32_t)projection->atoms.count);
    for (size_t i = 0; i < parts->count; i++) {
        FormulaNode node = formula_node(projection->pool, parts->items[i]);
        if (operator_arity(node.op) >= 1)
            node.left = copies[index_of(parts, node.left)];
        if (operator_arity(node.op) == 2)
            node.right = copies[index_of(parts, node.right)];
        if (node.op != OP_ATOM)
            copies[i] = formula_intern(pool, node);
    }
    Formula last = copies[parts->count - 1];
    free(copies);
    return last;
}

static bool project(const Spec *spec, Rule rule, bool with_mark, Limits limits,
                    Projection *projection, Error *error) {
    *projection = (Projection){.pool = &spec->formulas};
    Formulas parts = list_parts(&spec->formulas, rule.formula);
    find_atoms(projection, &parts);
    if (projection->is_whole) {
        free(parts.items);
        return !with_mark && translate_rules(spec, &rule, 1, limits, &projection->dfa, error);
    }
    Spec small = {.path = spec->path};
    FormulaPool *pool = &small.formulas;
    rule.formula = copy_parts(projection, spec, &parts, pool);
    if (with_mark) {
        Formula mark = formula_atom(pool, vocabulary_add_boolean(&projection->vocabulary, ""), 1);
        rule.formula =
            formula_unary(pool, OP_ALWAYS, formula_binary(pool, OP_IMPLIES, mark, rule.formula));
    }
    small.vocabulary = projection->vocabulary;
    bool ok = translate_rules(&small, &rule, 1, limits, &projection->dfa, error);
    projection->dfa.vocabulary = &projection->vocabulary;
    formula_pool_free(pool);
    free(parts.items);
    return ok;
}

bool project_rule(const Spec *spec, const Rule *rule, Limits limits, Projection *projection,
                  Error *error) {
    return project(spec, *rule, false, limits, projection, error);
}

bool project_obligation(const Spec *spec, Formula obligation, Limits limits,
                        Projection *projection) {
    Error unused;
    return project(spec, (Rule){.name = "", .formula = obligation}, true, limits, projection,
                   &unused);
}

static uint32_t own_value(const Projection *projection, uint32_t variable, const uint32_t *step) {
    uint32_t first = projection->first_atoms.items[variable];
    for (uint32_t low = first, high = projection->first_atoms.items[variable + 1]; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        FormulaNode atom = formula_node(projection->pool, projection->atoms.items[middle]);
        if (atom.value == step[atom.variable])
            return 1 + middle - first;
        if (atom.value < step[atom.variable])
            low = middle + 1;
        else
            high = middle;
    }
    return 0;
}

uint32_t projection_step(const Projection *projection, uint32_t state, const uint32_t *step,
                         bool marked) {
    const Dfa *dfa = &projection->dfa;
    if (projection->is_whole)
        return dfa_step(dfa, state, step);
    Diagram at = dfa->transitions[state];
    while (!diagram_is_leaf(at)) {
        uint32_t variable = diagram_variable(dfa, at);
        bool is_mark = variable + 1 == projection->first_atoms.count;
        at = diagram_child(dfa, at, is_mark ? marked : own_value(projection, variable, step));
    }
    return diagram_state(at);
}

void projection_free(Projection *projection) {
    dfa_free(&projection->dfa);
    free(projection->atoms.items);
    vocabulary_free(&projection->vocabulary);
    free(projection->first_atoms.items);
    *projection = (Projection){0};
}
