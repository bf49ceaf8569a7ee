/* A spec as a trainer sees it, made without the C compiler. Its engine is the interpreter. */
#ifndef TESTS_TRAINER_SPEC_H
#define TESTS_TRAINER_SPEC_H

#include "automata/dfa.h"
#include "logic/spec.h"
#include "ltlfc_runtime.h"

typedef struct {
    Spec source;
    Dfa dfa;
    Text tables;
    ltlfc_spec spec;
    Arena arena;
} TrainerSpec;

/* Takes over `source`. `net` is as for --net. */
TrainerSpec *trainer_spec_new(Spec source, const char *net);
void trainer_spec_free(TrainerSpec *made);

#endif
