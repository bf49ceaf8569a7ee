#include "emit/cuda/plan.h"

#include "base/compare.h"

enum {
    WARP = 32,
    MOST_THREADS = 1024,
    USUAL_STAY_THREADS = 256,
    FEW_EDGES = 24,      /* beyond these, one thread's arithmetic outlasts a block's barrier */
    MOST_HELD = 24,      /* a block of 1,024 has 64 registers for each thread */
    CELL_BYTES = 8,      /* a wide number */
    SHARED_CELLS = 6144, /* 48 KB, which a kernel has on any device without asking */
    STAGED_CELLS = 1024,
    MOST_STAGED_STEPS = 64,
    MOST_STAY_SLOTS = 1 << 23, /* nodes times memories */
};

/* Whole warps that take the slots in as few rounds as can be, and evenly. */
static uint32_t threads_for(uint32_t slots, uint32_t most) {
    uint32_t rounds = (slots + most - 1) / most, each = (slots + rounds - 1) / rounds;
    return (each + WARP - 1) / WARP * WARP;
}

static uint32_t count_memories(const Vocabulary *vocabulary, uint32_t node_count) {
    uint64_t memories = 1;
    for (size_t i = 0; i < vocabulary->variables.count; i++) {
        if (variable_stays(&vocabulary->variables.items[i]))
            memories *= vocabulary->variables.items[i].size;
        if (memories * node_count > MOST_STAY_SLOTS)
            return 0;
    }
    return (uint32_t)memories;
}

static void plan_threads(CudaPlan *plan) {
    const Trellis *trellis = &plan->trellis;
    uint32_t stay_slots = trellis->widest * (plan->memories ? plan->memories : 1);
    plan->threads = threads_for(trellis->widest, MOST_THREADS);
    plan->stay_threads = plan->threads < USUAL_STAY_THREADS && stay_slots > plan->threads
                             ? smaller(threads_for(stay_slots, MOST_THREADS), USUAL_STAY_THREADS)
                             : plan->threads;
    if (trellis->levels.count > 1 || trellis->widest > plan->threads)
        return;
    uint32_t degree = trellis->levels.items[0].degree;
    plan->held_arcs = degree <= MOST_HELD ? degree : 0;
    plan->held_children = trellis->weight_count <= MOST_HELD ? trellis->weight_count : 0;
}

static void plan_memory(CudaPlan *plan) {
    const Trellis *trellis = &plan->trellis;
    uint32_t row = trellis->weight_count + 1, room = (SHARED_CELLS - STAGED_CELLS) / 2;
    uint32_t stay_slots = trellis->widest * plan->memories;
    plan->shared_slots = stay_slots && stay_slots <= room ? stay_slots
                         : trellis->widest <= room        ? trellis->widest
                                                          : 0;
    plan->staged_steps = smaller(STAGED_CELLS / row, MOST_STAGED_STEPS);
    plan->shared_bytes = CELL_BYTES * (2 * plan->shared_slots + plan->staged_steps * row);
    plan->cells = 3 * row + 2 * trellis->node_count;
    plan->stay_cells = plan->memories ? 3 * row + 2 * trellis->node_count * plan->memories : 0;
}

bool cuda_plan(const LayerPlan *layer, Style style, CudaPlan *plan, Error *error) {
    const Vocabulary *vocabulary = layer->dfa->vocabulary;
    bool exact = layer->semantics == SEMANTICS_EXACT;
    *plan = (CudaPlan){.layer = layer};
    if (vocabulary->variables.count == 0)
        return fail(error, STATUS_INPUT, "the spec has no variables, so a GPU has nothing to do");
    if (!exact && !layer->unrolled)
        return fail(error, STATUS_LIMIT,
                    "on the GPU the %s semantics needs an unrolled layer, and this one uses "
                    "tables; try --style unrolled",
                    SEMANTICS_NAMES[layer->semantics]);
    if (!trellis_build(layer->dfa, &plan->trellis, error))
        return false;
    plan->unrolled = layer->unrolled &&
                     (!exact || style == STYLE_UNROLLED || layer->edges.list.count <= FEW_EDGES);
    plan->memories = exact ? count_memories(vocabulary, plan->trellis.node_count) : 0;
    plan_threads(plan);
    plan_memory(plan);
    return true;
}

void cuda_plan_free(CudaPlan *plan) {
    trellis_free(&plan->trellis);
}
