#include "logic/derive.h"

Deriver deriver_new(const Vocabulary *vocabulary) {
    size_t count = vocabulary->exprs.nodes.count;
    return (Deriver){vocabulary, allocate(count, sizeof(Number)), allocate(count, sizeof(Number)),
                     allocate(vocabulary->variables.count, sizeof(Number)), false};
}

void deriver_step(Deriver *deriver, const Number *signals, uint32_t *letter) {
    const Vocabulary *vocabulary = deriver->vocabulary;
    const Variable *variables = vocabulary->variables.items;
    for (size_t i = 0; i < vocabulary->variables.count; i++)
        if (variables[i].numbers && !variable_is_derived(&variables[i]))
            deriver->inputs[i] = variables[i].numbers[letter[i]];

    Number *before = deriver->values, *now = deriver->earlier;
    exprs_evaluate(&vocabulary->exprs, (ExprInputs){signals, deriver->inputs},
                   deriver->started ? before : NULL, now);
    *deriver = (Deriver){vocabulary, now, before, deriver->inputs, true};

    for (size_t i = 0; i < vocabulary->variables.count; i++) {
        if (!variable_is_derived(&variables[i]))
            continue;
        letter[i] = 0;
        for (uint32_t test = 0; test + 1 < variables[i].size; test++)
            letter[i] += (uint32_t)now[variables[i].tests[test]].integer;
    }
}

void deriver_free(Deriver *deriver) {
    free(deriver->values);
    free(deriver->earlier);
    free(deriver->inputs);
    *deriver = (Deriver){0};
}

void trace_derive(const Vocabulary *vocabulary, Trace *trace) {
    size_t width = vocabulary->signals.count;
    if (width == 0)
        return;
    Deriver deriver = deriver_new(vocabulary);
    for (size_t step = 0; step < trace->length; step++) {
        Number *signals = &trace->signals[step * width];
        if (vocabulary->has_clock && step > 0 &&
            trace_time(vocabulary, trace, step) < trace_time(vocabulary, trace, step - 1))
            signals[vocabulary->clock].integer = trace_time(vocabulary, trace, step - 1);
        deriver_step(&deriver, signals, &trace->values[step * vocabulary->variables.count]);
    }
    deriver_free(&deriver);
}
