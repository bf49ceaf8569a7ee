/* Bounded operators as terms, in space that grows with the logarithm of a window's width. */
#ifndef TRANSLATE_WINDOWS_H
#define TRANSLATE_WINDOWS_H

#include "translate/terms.h"

/* `a U[from..to] b` if `shift` is OP_NEXT, and `a S[from..to] b` if it is OP_YESTERDAY. */
Term term_window(Terms *terms, Operator shift, Term a, uint64_t from, uint64_t to, Term b);

#endif
