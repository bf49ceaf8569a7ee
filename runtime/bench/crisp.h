/* The crisp interpreter: the table next[symbol][state], as fast as we know how to write it.
 *
 * Where the automata together have a small alphabet, it is handed each event as a ready symbol and
 * checks nothing, which a generated monitor cannot do. Past that, it works out each automaton's
 * symbol from the event; and where even one's alphabet is too large, it follows the diagrams. */
#ifndef BENCH_CRISP_H
#define BENCH_CRISP_H

#include "bench/job.h"

#include <stddef.h>

typedef struct CrispInterpreter CrispInterpreter;

/* For the job's automata and events, which it borrows. */
CrispInterpreter *crisp_create(const Job *job);
void crisp_free(CrispInterpreter *self);

/* Takes every automaton from its initial state through some of the events. */
void crisp_run(CrispInterpreter *self, size_t start, size_t count);
uint32_t crisp_verdict(const CrispInterpreter *self, size_t automaton);
/* "byte table", and so on. */
const char *crisp_method(const CrispInterpreter *self);

#endif
