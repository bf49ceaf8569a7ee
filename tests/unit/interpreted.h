/* A spec's layer with no C compiler: its packed tables, and the interpreter. */
#ifndef TESTS_INTERPRETED_H
#define TESTS_INTERPRETED_H

#include "emit/target.h"
#include "ltlfc_runtime.h"

typedef struct {
    Spec spec;
    Dfa dfa;
    bool by_edges;
    Text tables;
    ltlfc_automaton *automaton;
    ltlfc_engine engine;
} Interpreted;

/* Takes over the spec. */
Interpreted *interpret(Spec spec, Semantics semantics);
void interpreted_free(Interpreted *it);

#endif
