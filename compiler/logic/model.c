#include "logic/model.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const Model *model;
    Spec *spec;
    EventTests *tests;
    bool timed;
    Names booleans, tests_made;
    uint32_t activity; /* of the argument at hand */
} Lowering;

bool constraint_pairs_data(const Constraint *constraint) {
    return constraint->kind.template->activation != ACTIVATED_NEVER &&
           condition_reads(constraint->conditions[ROLE_TARGET], ROLE_ACTIVATION);
}

bool constraint_pairs_events(const Constraint *constraint) {
    return constraint_pairs_data(constraint) ||
           (constraint->window && constraint->kind.template->activation != ACTIVATED_NEVER);
}

static const char *keep(Spec *spec, const char *text) {
    return arena_copy(&spec->arena, text, strlen(text));
}

static void add_activity_variable(const Model *model, World world, Spec *spec) {
    uint32_t count = (uint32_t)model->activities.list.count;
    const char **values = arena_allocate(&spec->arena, count + 1, sizeof *values);
    for (uint32_t i = 0; i < count; i++)
        values[i] = keep(spec, model->activities.list.items[i]);
    if (world != WORLD_CLOSED) {
        const char *other = "other";
        for (unsigned n = 2; names_find(&model->activities, other) != NAME_ABSENT; n++)
            other = arena_format(&spec->arena, "other_%u", n);
        values[count++] = other;
    }
    vocabulary_add_oneof(&spec->vocabulary, "activity", values, count);
    spec->vocabulary.variables.items[0].open = world != WORLD_CLOSED;
}

static Formula test_atom(Lowering *lowering, EventTest test) {
    Text name = {0};
    if (test.comparison)
        print_comparison(&name, test.comparison, &lowering->model->attributes);
    else
        text_format(&name, "%" PRId64 " to %" PRId64 " us into the case", test.since_start->least,
                    test.since_start->most);
    Vocabulary *vocabulary = &lowering->spec->vocabulary;
    test.activity = lowering->activity;
    test.variable = 1 + names_intern(&lowering->booleans, name.bytes);
    if (test.variable == vocabulary->variables.count)
        vocabulary_add_boolean(vocabulary, keep(lowering->spec, name.bytes));
    text_format(&name, " at %u", test.activity);
    if (names_intern(&lowering->tests_made, name.bytes) == lowering->tests->count)
        VEC_PUSH(*lowering->tests, test);
    text_free(&name);
    return formula_atom(&lowering->spec->formulas, test.variable, 1);
}

static Formula condition_formula(Lowering *lowering, const Condition *condition) {
    FormulaPool *pool = &lowering->spec->formulas;
    if (condition->kind == CONDITION_COMPARISON)
        return test_atom(lowering, (EventTest){.comparison = &condition->comparison});
    if (!condition->first)
        return formula_constant(pool, condition->kind == CONDITION_ALL ? OP_TRUE : OP_FALSE);
    Formula formula = condition_formula(lowering, condition->first);
    if (condition->kind == CONDITION_NOT)
        return formula_unary(pool, OP_NOT, formula);
    for (const Condition *operand = condition->first->next; operand; operand = operand->next)
        formula = formula_binary(pool, condition->kind == CONDITION_ALL ? OP_AND : OP_OR, formula,
                                 condition_formula(lowering, operand));
    return formula;
}

/* "The event is this activity, and its condition holds", for argument 0 or 1. */
static Formula argument_formula(Lowering *lowering, const Constraint *constraint, int argument) {
    FormulaPool *pool = &lowering->spec->formulas;
    Activation activation = constraint->kind.template->activation;
    bool is_target = activation == (argument == 0 ? ACTIVATED_BY_B : ACTIVATED_BY_A);
    const Condition *condition = constraint->conditions[is_target ? ROLE_TARGET : ROLE_ACTIVATION];
    lowering->activity = constraint->activities[argument];
    Formula formula = formula_atom(pool, 0, lowering->activity);
    for (size_t i = 0; i < constraint->alternatives[argument].count; i++)
        formula =
            formula_binary(pool, OP_OR, formula,
                           formula_atom(pool, 0, constraint->alternatives[argument].activities[i]));
    if (condition && (lowering->timed || !(is_target && constraint_pairs_events(constraint))))
        formula = formula_binary(pool, OP_AND, formula, condition_formula(lowering, condition));
    if (constraint->window && activation == ACTIVATED_NEVER && !lowering->timed)
        formula =
            formula_binary(pool, OP_AND, formula,
                           test_atom(lowering, (EventTest){.since_start = constraint->window}));
    return formula;
}

static Formula constraint_formula(const Lowering *lowering, const Constraint *constraint, Formula a,
                                  Formula b) {
    if (lowering->timed && constraint->window)
        return window_formula(lowering->spec, constraint, a, b);
    return (constraint->strict ? declare_strict_formula : declare_formula)(
        &lowering->spec->formulas, constraint->kind, a, b);
}

void model_to_spec(const Model *model, World world, Spec *spec, EventTests *tests) {
    Lowering lowering = {
        .model = model, .spec = spec, .tests = tests, .timed = world == WORLD_TIMED};
    add_activity_variable(model, world, spec);
    if (lowering.timed)
        model_add_clock(model, &spec->vocabulary);
    for (size_t i = 0; i < model->constraints.count; i++) {
        const Constraint *constraint = &model->constraints.items[i];
        Formula a = argument_formula(&lowering, constraint, 0);
        Formula b = argument_formula(&lowering, constraint, 1);
        VEC_PUSH(spec->rules, (Rule){.name = keep(spec, constraint->name),
                                     .formula = constraint_formula(&lowering, constraint, a, b),
                                     .line = constraint->line,
                                     .activations = declare_activations(constraint->kind, a, b)});
    }
    names_free(&lowering.booleans);
    names_free(&lowering.tests_made);
}

void declare_model_free(Model *model) {
    names_free(&model->activities);
    names_free(&model->attributes);
    free(model->constraints.items);
    arena_free(&model->arena);
    *model = (Model){0};
}
