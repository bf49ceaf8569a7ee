/* The soft automaton as a circuit, and the choice between code and tables. */
#ifndef EMIT_LAYER_PLAN_H
#define EMIT_LAYER_PLAN_H

#include "automata/guards.h"
#include "emit/circuit/circuit.h"
#include "emit/target.h"

enum {
    UNROLLED_EDGES = 300,         /* the most that are unrolled by default */
    MAX_UNROLLED_EDGES = 4000,    /* and on request */
    UNROLLED_GATES_PER_EDGE = 16, /* for each edge of those limits, since guards may be long */
    QUICK_GATES = 1000,           /* about a second of the C compiler */
    MAX_LAYER_GATES = 2000000,
    MAX_FUZZY_CUBES = 200000,
};

/* One function of the layer. Its inputs and outputs are in the order of ltlfc_circuit's tapes. */
typedef struct {
    size_t input_count, output_count;
    const Wire *inputs;
    Wire *outputs;
} Routine;

/* The step is computed edge by edge, and has guards and flows; or it pushes the states' weights
 * down their diagrams, so that edges share the tests in their guards, and has weights. */
typedef struct {
    const Dfa *dfa;
    Semantics semantics;
    uint32_t weight_count; /* one for each value of each variable */
    Circuit circuit;
    Routine step, step_gradient, judge, judge_gradient;
    const Wire *gradients; /* of each of the step's wires */
    Wire *guards, *flows;  /* for each edge: its guard, and that joined with its source's weight */
    Wire *weights;         /* for each node of the diagrams, by its offset */
    bool unrolled;
    Edges edges; /* a layer of tables may lack them */
} LayerPlan;

static inline Semantics layer_semantics(const EmitOptions *options) {
    return options->semantics == SEMANTICS_DEFAULT ? SEMANTICS_EXACT : options->semantics;
}

/* Notes when tables take over. Fails with STATUS_LIMIT if even those would be too large. The plan
 * must be freed either way. */
bool layer_plan(const Dfa *dfa, const EmitOptions *options, LayerPlan *plan, Error *error);
/* For a trainer, whose layer is a small part of a step: by default, guards as long as those of
 * arithmetic go to tables, since compiling them would take longer than it saves. */
bool layer_plan_for_trainer(const Dfa *dfa, const EmitOptions *options, LayerPlan *plan,
                            Error *error);
void layer_plan_dump(const LayerPlan *plan, FILE *file);
void layer_plan_free(LayerPlan *plan);

#endif
