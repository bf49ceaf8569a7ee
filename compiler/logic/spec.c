#include "logic/spec.h"

Formula spec_add_nfa(Spec *spec, Nfa nfa) {
    VEC_PUSH(spec->nfas, nfa);
    return formula_intern(&spec->formulas,
                          (FormulaNode){.op = OP_MATCHES, .nfa = (uint32_t)spec->nfas.count - 1});
}

void spec_free(Spec *spec) {
    vocabulary_free(&spec->vocabulary);
    formula_pool_free(&spec->formulas);
    free(spec->rules.items);
    free(spec->definitions.items);
    free(spec->nfas.items);
    arena_free(&spec->arena);
    *spec = (Spec){0};
}
