/* What a step of a trace is made of: finite-domain variables, and signals, which are numbers.
 * Automata read variables only. A Boolean has the values 0 and 1. */
#ifndef LOGIC_VOCABULARY_H
#define LOGIC_VOCABULARY_H

#include "base/memory.h"
#include "logic/expr.h"

#include <stdint.h>

#define NO_CLASSIFIER UINT32_MAX

typedef struct {
    const char *name;
    uint32_t size;             /* of the domain */
    const char *const *values; /* their names; NULL for a Boolean */
    uint32_t classifier;       /* shared by the variables of a `oneof` line, and by all Booleans */
    uint32_t column;           /* its first, with one column per Boolean and per `oneof` value */
    bool open;                 /* its last value stands for any name that is not listed */
    bool given;                /* known, not learned; its classifier is NO_CLASSIFIER */
    /* With `like`: each value's number among those of its classifier's first variable. Or NULL. */
    const uint32_t *classes;
    /* What each value stands for: in a `oneof` of integers, itself; in a variable over a signal's
     * intervals, one number from that interval. NULL for any other variable. */
    const Number *numbers;
    /* NULL unless it is derived from signals. Its value is then how many of these size - 1
     * comparisons hold: one for a Boolean, and rising thresholds for intervals. */
    const Expr *tests;
    uint32_t signal; /* whose intervals these are */
} Variable;

/* How an event stores a signal. In arithmetic the first two are reals and the others integers. */
typedef enum { SIGNAL_DOUBLE, SIGNAL_FLOAT, SIGNAL_INT, SIGNAL_TIME } SignalKind;

typedef enum { UNIT_S, UNIT_MS, UNIT_US, UNIT_NS } TimeUnit;

typedef struct {
    const char *name;
    SignalKind kind;
} Signal;

/* Zero is empty. Names are borrowed, usually from the spec's arena. */
typedef struct {
    VEC(Variable) variables; /* in declaration order, then the derived ones */
    uint32_t classifier_count;
    uint32_t width;    /* columns in all */
    bool has_booleans; /* that are learned */
    uint32_t boolean_classifier;
    VEC(Signal) signals; /* in declaration order, the clock among them */
    bool has_clock;
    uint32_t clock; /* its index among the signals */
    TimeUnit unit;
    ExprPool exprs; /* every term and comparison of the spec */
} Vocabulary;

static inline bool variable_is_boolean(const Variable *variable) {
    return variable->values == NULL;
}

static inline bool variable_is_derived(const Variable *variable) {
    return variable->tests != NULL;
}

static inline NumberType signal_type(const Signal *signal) {
    return signal->kind <= SIGNAL_FLOAT ? TYPE_REAL : TYPE_INTEGER;
}

/* "double", "float", "int" or "time"; and "s", "ms", "us" or "ns". */
const char *signal_kind_name(SignalKind kind);
const char *time_unit_name(TimeUnit unit);

/* The values from this one on have columns: a Boolean has one, for true. */
static inline uint32_t first_symbol(const Variable *variable) {
    return variable_is_boolean(variable);
}

static inline uint32_t symbol_column(const Variable *variable, uint32_t value) {
    return variable->column + value - first_symbol(variable);
}

/* These return the new variable's index. The first fills in only the column. */
uint32_t vocabulary_add(Vocabulary *vocabulary, Variable variable);
uint32_t vocabulary_add_boolean(Vocabulary *vocabulary, const char *name);
uint32_t vocabulary_add_oneof(Vocabulary *vocabulary, const char *name, const char *const *values,
                              uint32_t size);
/* A signal, or a `oneof` of integers, as a term. */
Expr signal_expr(Vocabulary *vocabulary, uint32_t signal);
Expr variable_expr(Vocabulary *vocabulary, uint32_t variable);
/* A `oneof`'s numbers, or NULL unless all its values are integers. */
const Number *numbers_of_values(Arena *arena, const char *const *values, uint32_t size);
void vocabulary_free(Vocabulary *vocabulary);

/* A value for every variable at every step. Without signals, free(trace.values) releases it. */
typedef struct {
    size_t length;
    uint32_t *values; /* [length][variables] */
    Number *signals;  /* [length][signals]; NULL if there are none, or only variables are known */
} Trace;

static inline int64_t trace_time(const Vocabulary *vocabulary, const Trace *trace, size_t step) {
    return trace->signals[step * vocabulary->signals.count + vocabulary->clock].integer;
}

/* Between two steps in either order: in steps, or in the clock's unit. */
uint64_t trace_distance(const Vocabulary *vocabulary, const Trace *trace, size_t a, size_t b,
                        bool timed);
void trace_free(Trace *trace);

#endif
