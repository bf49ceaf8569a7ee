/* The .ltlf spec language, and traces as the command line takes them. */
#ifndef SYNTAX_LTLF_H
#define SYNTAX_LTLF_H

#include "logic/thresholds.h"
#include "syntax/source.h"

/* Past one of these, parsing fails with STATUS_LIMIT. A chain such as a & b & c, which leans to the
 * left, is one level of nesting however long it is. */
enum {
    MAX_NESTING = 10000,
    MAX_SUBFORMULAS = 2000000, /* distinct ones */
    MAX_RULES = 100000,
    MAX_VARIABLES = 10000,
    MAX_SYMBOLS = 100000, /* Booleans, and values of each variable */
    MAX_BOUND = 100000,   /* the n of X[n] */
};

/* The one variable of a spec read with --exclusive. */
#define EXCLUSIVE_VARIABLE "symbol"

/* How to read a plain X. Unless told, it is strong, and refused beside X[!]. */
typedef enum { NEXT_STRONG, NEXT_WEAK, NEXT_UNSTATED } NextReading;

typedef struct {
    bool exclusive; /* undeclared atoms are the values of one variable, `symbol` */
    NextReading next;
    bool at_last; /* formulas are read at the last step, not the first */
    SignalRange range;
} LtlfOptions;

/* Fills in an empty spec, which the caller frees even on failure. */
bool parse_ltlf(const Source *source, LtlfOptions options, Spec *spec, Error *error);

/* "a;a,b;-": `;` ends a step, `,` joins what holds together, `-` is nothing. A signal is given as
 * "speed=1.5". Release with trace_free. */
bool parse_trace(const Source *source, const Vocabulary *vocabulary, Trace *trace, Error *error);

#endif
