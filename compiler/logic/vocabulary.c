#include "logic/vocabulary.h"

uint32_t vocabulary_add(Vocabulary *vocabulary, Variable variable) {
    variable.column = vocabulary->width;
    vocabulary->width += variable_is_boolean(&variable) ? 1 : variable.size;
    VEC_PUSH(vocabulary->variables, variable);
    return (uint32_t)vocabulary->variables.count - 1;
}

uint32_t vocabulary_add_boolean(Vocabulary *vocabulary, const char *name) {
    if (!vocabulary->has_booleans)
        vocabulary->boolean_classifier = vocabulary->classifier_count++;
    vocabulary->has_booleans = true;
    return vocabulary_add(
        vocabulary,
        (Variable){.name = name, .size = 2, .classifier = vocabulary->boolean_classifier});
}

uint32_t vocabulary_add_oneof(Vocabulary *vocabulary, const char *name, const char *const *values,
                              uint32_t size) {
    uint32_t classifier = vocabulary->classifier_count++;
    return vocabulary_add(
        vocabulary,
        (Variable){.name = name, .size = size, .values = values, .classifier = classifier});
}

uint32_t vocabulary_add_sibling(Vocabulary *vocabulary, const char *name, uint32_t first) {
    Variable sibling = vocabulary->variables.items[first];
    sibling.name = name;
    return vocabulary_add(vocabulary, sibling);
}

void vocabulary_free(Vocabulary *vocabulary) {
    free(vocabulary->variables.items);
    free(vocabulary->signals.items);
    expr_pool_free(&vocabulary->exprs);
    *vocabulary = (Vocabulary){0};
}

const char *signal_kind_name(SignalKind kind) {
    static const char *const NAMES[] = {"double", "float", "int", "time"};
    return NAMES[kind];
}

const char *time_unit_name(TimeUnit unit) {
    static const char *const NAMES[] = {"s", "ms", "us", "ns"};
    return NAMES[unit];
}

void trace_free(Trace *trace) {
    free(trace->values);
    free(trace->signals);
    *trace = (Trace){0};
}
