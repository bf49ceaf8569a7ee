#include "logic/vocabulary.h"

#include "logic/words.h"

#include <errno.h>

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

Expr signal_expr(Vocabulary *vocabulary, uint32_t signal) {
    const Signal *item = &vocabulary->signals.items[signal];
    return expr_input(&vocabulary->exprs, EXPR_SIGNAL, signal, signal_type(item),
                      item->kind == SIGNAL_TIME ? ANY_BITS : INT32_BITS);
}

Expr variable_expr(Vocabulary *vocabulary, uint32_t variable) {
    const Variable *item = &vocabulary->variables.items[variable];
    uint32_t bits = 0;
    for (uint32_t value = 0; value < item->size; value++)
        if (bits < integer_bits(item->numbers[value].integer))
            bits = integer_bits(item->numbers[value].integer);
    return expr_input(&vocabulary->exprs, EXPR_VARIABLE, variable, TYPE_INTEGER, bits);
}

const Number *numbers_of_values(Arena *arena, const char *const *values, uint32_t size) {
    Number *numbers = NULL;
    for (uint32_t value = 0; value < size; value++) {
        errno = 0;
        int64_t number = strtoll(values[value], NULL, 10);
        if (!is_numeral(values[value] + (*values[value] == '-')) || errno || number == NO_INTEGER)
            return NULL;
        numbers = numbers ? numbers : arena_allocate(arena, size, sizeof *numbers);
        numbers[value].integer = number;
    }
    return numbers;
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

uint64_t trace_distance(const Vocabulary *vocabulary, const Trace *trace, size_t a, size_t b,
                        bool timed) {
    size_t early = a < b ? a : b, late = a < b ? b : a;
    if (!timed)
        return late - early;
    return (uint64_t)trace_time(vocabulary, trace, late) -
           (uint64_t)trace_time(vocabulary, trace, early);
}

void trace_free(Trace *trace) {
    free(trace->values);
    free(trace->signals);
    *trace = (Trace){0};
}
