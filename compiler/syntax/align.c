#include "syntax/align.h"

#include "syntax/ltlf.h"
#include "syntax/symbols.h"

#include <string.h>

typedef struct Side {
    const Spec *spec;
    Symbols symbols;
    const struct Side *other;
    uint32_t *targets; /* each variable's index in the result, or NAME_ABSENT if it is a value */
    uint32_t *signals; /* each signal's index in the result */
    Formula *atoms;    /* for each column */
} Side;

static const Variable *variable_at(const Side *side, uint32_t index) {
    return &side->spec->vocabulary.variables.items[index];
}

/* NAME_ABSENT unless the spec has just one variable with values. */
static uint32_t only_oneof(const Side *side) {
    uint32_t found = NAME_ABSENT;
    for (uint32_t i = 0; i < side->symbols.variables.list.count; i++) {
        if (variable_is_boolean(variable_at(side, i)))
            continue;
        if (found != NAME_ABSENT)
            return NAME_ABSENT;
        found = i;
    }
    return found;
}

/* The other spec's variable for this one. The variable that --exclusive makes has no name of the
 * user's choosing, so it matches the other spec's only one. */
static uint32_t counterpart(const Side *side, uint32_t index) {
    const char *name = variable_at(side, index)->name;
    uint32_t named = names_find(&side->other->symbols.variables, name);
    if (named != NAME_ABSENT || variable_is_boolean(variable_at(side, index)) ||
        only_oneof(side) != index)
        return named;
    uint32_t only = only_oneof(side->other);
    if (only == NAME_ABSENT ||
        names_find(&side->symbols.variables, variable_at(side->other, only)->name) != NAME_ABSENT)
        return NAME_ABSENT;
    bool implied = strcmp(name, EXCLUSIVE_VARIABLE) == 0 ||
                   strcmp(variable_at(side->other, only)->name, EXCLUSIVE_VARIABLE) == 0;
    return implied ? only : NAME_ABSENT;
}

static uint32_t listed_values(const Variable *variable) {
    return variable->size - variable->open;
}

/* An open variable's last value covers those that only the other spec lists. */
static void set_atoms(Side *side, uint32_t index, const Names *values, Spec *both) {
    const Variable *variable = variable_at(side, index);
    uint32_t target = (uint32_t)both->vocabulary.variables.count - 1;
    FormulaPool *pool = &both->formulas;
    Formula listed = formula_constant(pool, OP_FALSE), *atoms = &side->atoms[variable->column];
    side->targets[index] = target;
    for (uint32_t value = 0; value < listed_values(variable); value++) {
        atoms[value] = formula_atom(pool, target, names_find(values, variable->values[value]));
        listed = variable->open ? formula_binary(pool, OP_OR, listed, atoms[value]) : listed;
    }
    if (variable->open)
        atoms[variable->size - 1] = formula_unary(pool, OP_NOT, listed);
}

static void warn_of_new_value(const Side *side, const Variable *variable, const Variable *joined,
                              FILE *warnings) {
    const Names *own = &side->symbols.values[variable - variable_at(side, 0)];
    for (uint32_t value = 0; warnings && !variable->open && value < joined->size; value++) {
        if (names_find(own, joined->values[value]) == NAME_ABSENT) {
            fprintf(
                warnings,
                "%s: warning: '%s' has no value '%s' here; the comparison allows it, and none of this spec's values holds then\n",
                side->spec->path, variable->name, joined->values[value]);
            return;
        }
    }
}

static void join_oneof(Side *side, uint32_t index, Side *other, uint32_t match, FILE *warnings,
                       Spec *both) {
    const Variable *pair[] = {
        variable_at(side, index),
        variable_at(match == NAME_ABSENT ? side : other, match == NAME_ABSENT ? index : match)};
    const char *rest = NULL;
    Names values = {0};
    for (size_t i = 0; i < COUNT_OF(pair); i++) {
        for (uint32_t value = 0; value < listed_values(pair[i]); value++)
            names_intern(&values, pair[i]->values[value]);
        rest = pair[i]->open ? pair[i]->values[pair[i]->size - 1] : rest;
    }
    while (rest && names_find(&values, rest) != NAME_ABSENT)
        rest = arena_format(&both->arena, "%s_", rest);
    if (rest)
        names_intern(&values, rest);

    const char **names = arena_allocate(&both->arena, values.list.count, sizeof *names);
    for (size_t i = 0; i < values.list.count; i++)
        names[i] = arena_format(&both->arena, "%s", values.list.items[i]);
    uint32_t target =
        vocabulary_add_oneof(&both->vocabulary, pair[0]->name, names, (uint32_t)values.list.count);
    Variable *joined = &both->vocabulary.variables.items[target];
    joined->open = rest != NULL;
    joined->numbers = numbers_of_values(&both->arena, names, joined->size);
    set_atoms(side, index, &values, both);
    if (match != NAME_ABSENT) {
        set_atoms(other, match, &values, both);
        warn_of_new_value(side, pair[0], joined, warnings);
        warn_of_new_value(other, pair[1], joined, warnings);
    }
    names_free(&values);
}

static void set_boolean(Side *side, uint32_t index, uint32_t target, Spec *both) {
    side->targets[index] = target;
    side->atoms[variable_at(side, index)->column] = formula_atom(&both->formulas, target, 1);
}

static bool join_variables(Side *side, Side *other, FILE *warnings, Spec *both, Error *error) {
    for (uint32_t i = 0; i < side->symbols.variables.list.count; i++) {
        const Variable *variable = variable_at(side, i);
        uint32_t match = counterpart(side, i);
        if (side->targets[i] != NAME_ABSENT)
            continue;
        if (match != NAME_ABSENT &&
            variable_is_boolean(variable) != variable_is_boolean(variable_at(other, match)))
            return fail(error, STATUS_INPUT,
                        "'%s' is a Boolean in one spec and has values in the other",
                        variable->name);
        if (!variable_is_boolean(variable)) {
            join_oneof(side, i, other, match, warnings, both);
        } else if (match != NAME_ABSENT ||
                   names_find(&other->symbols.bare, variable->name) == NAME_ABSENT) {
            uint32_t target = vocabulary_add_boolean(&both->vocabulary, variable->name);
            set_boolean(side, i, target, both);
            if (match != NAME_ABSENT)
                set_boolean(other, match, target, both);
        }
    }
    return true;
}

static bool bind_to_values(Side *side, Error *error) {
    const Side *other = side->other;
    for (uint32_t i = 0; i < side->symbols.variables.list.count; i++) {
        const Variable *variable = variable_at(side, i);
        if (side->targets[i] != NAME_ABSENT)
            continue;
        Symbol symbol =
            other->symbols.meaning.items[names_find(&other->symbols.bare, variable->name)];
        if (symbol.value == NAME_ABSENT)
            return fail(
                error, STATUS_INPUT,
                "'%s' is a value of several variables in %s; declare them in %s too, and say which",
                variable->name, other->spec->path, side->spec->path);
        side->atoms[variable->column] =
            other->atoms[variable_at(other, symbol.variable)->column + symbol.value];
    }
    return true;
}

static bool join_signals(Side *side, Spec *both, Error *error) {
    const Vocabulary *own = &side->spec->vocabulary;
    Vocabulary *joined = &both->vocabulary;
    for (uint32_t i = 0; i < own->signals.count; i++) {
        Signal signal = own->signals.items[i];
        uint32_t match = names_find(&side->other->symbols.signals, signal.name);
        if (names_find(&side->other->symbols.variables, signal.name) != NAME_ABSENT)
            return fail(error, STATUS_INPUT,
                        "'%s' is a signal in one spec and a variable in the other", signal.name);
        if (match != NAME_ABSENT &&
            side->other->spec->vocabulary.signals.items[match].kind != signal.kind)
            return fail(error, STATUS_INPUT, "the specs give '%s' different types", signal.name);
        if (signal.kind == SIGNAL_TIME && joined->has_clock &&
            (match == NAME_ABSENT || joined->unit != own->unit))
            return fail(error, STATUS_INPUT, "the specs' clocks differ in name or unit");
        bool is_known = match != NAME_ABSENT && side->other < side;
        side->signals[i] = is_known ? side->other->signals[match] : (uint32_t)joined->signals.count;
        if (!is_known)
            VEC_PUSH(joined->signals, signal);
        if (signal.kind == SIGNAL_TIME) {
            joined->has_clock = true;
            joined->clock = side->signals[i];
            joined->unit = own->unit;
        }
    }
    return true;
}

static bool copy_exprs(const Side *side, Vocabulary *joined, Expr *copies, Error *error) {
    const ExprPool *exprs = &side->spec->vocabulary.exprs;
    for (Expr expr = 0; expr < exprs->nodes.count; expr++) {
        ExprNode node = expr_node(exprs, expr);
        if (node.op == EXPR_VARIABLE && !joined->variables.items[side->targets[node.index]].numbers)
            return fail(error, STATUS_INPUT,
                        "'%s' is a number in one spec, and has other values in the other",
                        variable_at(side, node.index)->name);
        if (node.op == EXPR_CONSTANT)
            copies[expr] = expr_constant(&joined->exprs, node.type, node.constant);
        else if (node.op == EXPR_SIGNAL)
            copies[expr] = signal_expr(joined, side->signals[node.index]);
        else if (node.op == EXPR_VARIABLE)
            copies[expr] = variable_expr(joined, side->targets[node.index]);
        else if (expr_arity(node.op) == 1)
            copies[expr] = expr_unary(&joined->exprs, node.op, copies[node.left]);
        else
            copies[expr] =
                expr_binary(&joined->exprs, node.op, copies[node.left], copies[node.right]);
    }
    return true;
}

static Formula copy_nfa(Nfa nfa, const Formula *copies, Spec *both) {
    NfaEdge *edges = arena_allocate(&both->arena, nfa_edge_count(&nfa), sizeof *edges);
    for (uint32_t i = 0; i < nfa_edge_count(&nfa); i++)
        edges[i] = (NfaEdge){nfa.edges[i].to, copies[nfa.edges[i].guard]};
    nfa.edges = edges;
    return spec_add_nfa(both, nfa);
}

static Formula copy_formula(const Side *side, FormulaNode node, const Expr *exprs,
                            const Formula *copies, Spec *both) {
    if (node.op == OP_ATOM)
        return side->atoms[symbol_column(variable_at(side, node.variable), node.value)];
    if (node.op == OP_MATCHES)
        return copy_nfa(side->spec->nfas.items[node.nfa], copies, both);
    if (node.op == OP_COMPARE) {
        node.variable = NO_VARIABLE;
        node.expr = exprs[node.expr];
    }
    return formula_copy(&both->formulas, node, copies);
}

static bool copy_rules(const Side *side, Spec *both, Error *error) {
    const FormulaPool *pool = &side->spec->formulas;
    Expr *exprs = allocate(side->spec->vocabulary.exprs.nodes.count, sizeof *exprs);
    Formula *copies = allocate(pool->nodes.count, sizeof *copies);
    bool ok = copy_exprs(side, &both->vocabulary, exprs, error);
    for (Formula formula = 0; ok && formula < pool->nodes.count; formula++)
        copies[formula] = copy_formula(side, formula_node(pool, formula), exprs, copies, both);
    for (size_t i = 0; i < side->spec->rules.count; i++) {
        const Rule *rule = &side->spec->rules.items[i];
        VEC_PUSH(both->rules,
                 (Rule){.name = rule->name, .formula = copies[rule->formula], .line = rule->line});
    }
    free(exprs);
    free(copies);
    return ok;
}

bool align_specs(const Spec *first, const Spec *second, SignalRange range, FILE *warnings,
                 Spec *both, Error *error) {
    Side sides[2] = {{.spec = first, .other = &sides[1]}, {.spec = second, .other = &sides[0]}};
    for (Side *side = sides; side < sides + 2; side++) {
        const Vocabulary *vocabulary = &side->spec->vocabulary;
        symbols_init(&side->symbols, vocabulary);
        side->atoms = allocate(vocabulary->width, sizeof *side->atoms);
        side->signals = allocate(vocabulary->signals.count, sizeof *side->signals);
        side->targets = allocate(vocabulary->variables.count, sizeof *side->targets);
        memset(side->targets, 0xff, vocabulary->variables.count * sizeof *side->targets);
    }
    both->path = first->path;
    both->text = "";
    bool ok = join_signals(&sides[0], both, error) && join_signals(&sides[1], both, error) &&
              join_variables(&sides[0], &sides[1], warnings, both, error) &&
              join_variables(&sides[1], &sides[0], warnings, both, error) &&
              bind_to_values(&sides[0], error) && bind_to_values(&sides[1], error);
    for (Side *side = sides; side < sides + 2; side++) {
        ok = ok && copy_rules(side, both, error);
        symbols_free(&side->symbols);
        free(side->atoms);
        free(side->targets);
        free(side->signals);
    }
    if (ok)
        spec_derive_variables(both, range);
    return ok;
}
