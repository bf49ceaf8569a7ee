/* Formulas, atoms and traces as text that parses back to the same thing. */
#ifndef LOGIC_PRINT_H
#define LOGIC_PRINT_H

#include "base/text.h"
#include "logic/spec.h"

/* Templates repeat their arguments, so nested ones can be far longer than their source. */
enum { MAX_PRINTED_BYTES = 1 << 20 };

/* Quoted if it would not read as a name. */
void print_name(Text *out, const char *name);
/* The same, except that a number needs no quotes. */
void print_value(Text *out, const char *name);
/* "open", "x = one", or a value's bare name where that is unambiguous; or a comparison. */
void print_atom(Text *out, const Vocabulary *vocabulary, uint32_t variable, uint32_t value);
/* "abs(x - y) <= 3". */
void print_expr(Text *out, const Vocabulary *vocabulary, Expr expr);
/* With the fewest digits that its type needs. */
void print_signal_value(Text *out, const Signal *signal, Number value);
/* "F[0..200ms]", "Y[3]" or "U". */
void print_operator(Text *out, const Vocabulary *vocabulary, FormulaNode node);
/* A line for each run of variables or signals that were declared alike, with `separator` between
 * the lines. */
void print_declarations(Text *out, const Vocabulary *vocabulary, const char *separator);
/* With brackets wherever two different binary operators meet. Cut short at MAX_PRINTED_BYTES. */
void print_formula(Text *out, const Spec *spec, Formula formula);
/* Ends in "..." once it has written `max_bytes`. */
void print_formula_within(Text *out, const Spec *spec, Formula formula, size_t max_bytes);
/* As `check --trace` reads it: "a;a,b;-" or "x=1.5,a;x=0". Of a trace that has no signals, it
 * prints the derived variables instead. */
void print_trace(Text *out, const Vocabulary *vocabulary, const Trace *trace);

#endif
