#include "logic/spec.h"

void spec_free(Spec *spec) {
    vocabulary_free(&spec->vocabulary);
    formula_pool_free(&spec->formulas);
    free(spec->rules.items);
    free(spec->definitions.items);
    free(spec->nfas.items);
    arena_free(&spec->arena);
    *spec = (Spec){0};
}
