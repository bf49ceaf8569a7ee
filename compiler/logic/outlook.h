/* What a trace that may go on already settles, with no automaton. Each operator is judged by
 * itself, so the answer may be "maybe" where an automaton would know; it is never wrong. */
#ifndef LOGIC_OUTLOOK_H
#define LOGIC_OUTLOOK_H

#include "logic/spec.h"

typedef enum { OUTLOOK_NO, OUTLOOK_MAYBE, OUTLOOK_YES } Outlook;

/* Whether the formula holds at the first step, both of this trace and of all that continue it. */
Outlook formula_outlook(const Spec *spec, Formula formula, const Trace *trace);

#endif
