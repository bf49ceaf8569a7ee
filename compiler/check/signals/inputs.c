#include "check/signals/inputs.h"

#include "base/decimal.h"

/* A flag for each formula, expression, signal and variable. */
typedef struct {
    bool *formulas, *exprs, *signals, *variables;
} Marks;

static void mark_below(const Spec *spec, Marks *marks) {
    for (size_t formula = spec->formulas.nodes.count; formula-- > 0;) {
        if (!marks->formulas[formula])
            continue;
        FormulaNode node = formula_node(&spec->formulas, (Formula)formula);
        marks->formulas[node.left] |= operator_arity(node.op) >= 1;
        marks->formulas[node.right] |= operator_arity(node.op) == 2;
        if (node.op == OP_ATOM)
            marks->variables[node.variable] = true;
        if (node.op == OP_COMPARE)
            marks->exprs[node.expr] = true;
        const Nfa *nfa = node.op == OP_MATCHES ? &spec->nfas.items[node.nfa] : NULL;
        for (uint32_t i = 0; nfa && i < nfa_edge_count(nfa); i++)
            marks->formulas[nfa->edges[i].guard] = true;
    }
    exprs_mark_operands(&spec->vocabulary.exprs, marks->exprs);
}

static RunInputs inputs_of_rules(const Spec *spec, const Rule *rules, size_t count) {
    const Vocabulary *vocabulary = &spec->vocabulary;
    Arena arena = {0};
    Marks marks = {arena_allocate(&arena, spec->formulas.nodes.count, sizeof(bool)),
                   arena_allocate(&arena, vocabulary->exprs.nodes.count, sizeof(bool)),
                   arena_allocate(&arena, vocabulary->signals.count, sizeof(bool)),
                   arena_allocate(&arena, vocabulary->variables.count, sizeof(bool))};
    for (size_t i = 0; i < count; i++)
        marks.formulas[rules[i].formula] = true;
    mark_below(spec, &marks);
    RunInputs inputs = {0};
    for (Expr expr = 0; expr < vocabulary->exprs.nodes.count; expr++) {
        ExprNode node = expr_node(&vocabulary->exprs, expr);
        inputs.reads_earlier |= marks.exprs[expr] && node.op == EXPR_PREV;
        if (marks.exprs[expr] && (node.op == EXPR_SIGNAL || node.op == EXPR_VARIABLE))
            (node.op == EXPR_SIGNAL ? marks.signals : marks.variables)[node.index] = true;
    }
    for (uint32_t i = 0; i < vocabulary->signals.count; i++)
        if (marks.signals[i])
            VEC_PUSH(inputs, (RunInput){true, i});
    for (uint32_t i = 0; i < vocabulary->variables.count; i++)
        if (marks.variables[i] && !variable_is_derived(&vocabulary->variables.items[i]))
            VEC_PUSH(inputs, (RunInput){false, i});
    arena_free(&arena);
    return inputs;
}

RunInputs run_inputs_of(const Spec *spec, Formula formula) {
    return inputs_of_rules(spec, &(Rule){.formula = formula}, 1);
}

RunInputs run_inputs_of_spec(const Spec *spec) {
    return inputs_of_rules(spec, spec->rules.items, spec->rules.count);
}

const char *run_input_name(const Vocabulary *vocabulary, RunInput input) {
    return input.is_signal ? vocabulary->signals.items[input.index].name
                           : vocabulary->variables.items[input.index].name;
}

Number run_input_value(RunInput input, const Row *row) {
    return input.is_signal ? row->signals[input.index]
                           : (Number){.integer = row->letter[input.index]};
}

void run_input_print(Text *out, const Vocabulary *vocabulary, RunInput input, Number value) {
    if (!input.is_signal) {
        const char *const *names = vocabulary->variables.items[input.index].values;
        text_add(out, names ? names[value.integer] : value.integer ? "true" : "false");
        return;
    }
    const Signal *signal = &vocabulary->signals.items[input.index];
    if (signal->kind == SIGNAL_FLOAT && isfinite(value.real))
        text_add_float(out, (float)value.real);
    else
        print_number(out, signal_type(signal), value);
}
