#include "emit/cuda/trellis.h"

#include "automata/variable_order.h"

typedef VEC(Diagram) Diagrams;

typedef struct {
    const Dfa *dfa;
    Trellis *trellis;
    Diagrams nodes;    /* of the level in hand */
    uint32_t *numbers; /* by diagram: one more than its number in the next level, or 0 */
} Builder;

static uint32_t size_of(const Builder *builder, const TrellisLevel *level) {
    return builder->dfa->vocabulary->variables.items[level->variable].size;
}

/* Moves on to the next level's nodes. Those after the last level are the states. */
static void add_children(Builder *builder, TrellisLevel *level, bool last) {
    const Dfa *dfa = builder->dfa;
    Diagrams next = {0};
    for (uint32_t value = 0; value < size_of(builder, level); value++) {
        for (size_t i = 0; i < builder->nodes.count; i++) {
            Diagram child = builder->nodes.items[i];
            if (!diagram_is_leaf(child) && diagram_variable(dfa, child) == level->variable)
                child = diagram_child(dfa, child, value);
            if (!last && !builder->numbers[child]) {
                VEC_PUSH(next, child);
                builder->numbers[child] = (uint32_t)next.count;
            }
            VEC_PUSH(builder->trellis->children,
                     last ? diagram_state(child) : builder->numbers[child] - 1);
        }
    }
    for (size_t i = 0; i < next.count; i++)
        builder->numbers[next.items[i]] = 0;
    level->target_count = last ? dfa->state_count : (uint32_t)next.count;
    free(builder->nodes.items);
    builder->nodes = next;
}

/* Rows are as long as the longest, so a node with far more than its share of arcs gets none. */
static uint32_t choose_degree(const uint32_t *degrees, uint32_t targets, uint32_t arcs) {
    uint32_t degree = 1;
    for (uint32_t target = 0; target < targets; target++)
        if (degrees[target] > degree && degrees[target] <= 2 * (arcs / targets) + 8)
            degree = degrees[target];
    return degree;
}

static void add_blank_arcs(Trellis *trellis, size_t count) {
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(trellis->arcs, trellis->weight_count);
}

/* The level's children, turned round. */
static void add_arcs(Trellis *trellis, TrellisLevel *level) {
    const uint32_t *children = trellis->children.items + level->first_child;
    uint32_t count = (uint32_t)trellis->children.count - level->first_child;
    uint32_t targets = level->target_count;
    uint32_t *degrees = allocate(2 * (size_t)targets, sizeof *degrees), *places = degrees + targets;
    for (uint32_t i = 0; i < count; i++)
        degrees[children[i]]++;
    level->degree = choose_degree(degrees, targets, count);
    level->first_arc = (uint32_t)trellis->arcs.count;
    level->first_crowd = (uint32_t)trellis->crowds.count;
    add_blank_arcs(trellis, (size_t)level->degree * targets);
    for (uint32_t target = 0; target < targets; target++) {
        places[target] = level->first_arc + target;
        if (degrees[target] <= level->degree)
            continue;
        trellis->arcs.items[places[target]] = CROWDED;
        places[target] = (uint32_t)trellis->arcs.count;
        VEC_PUSH(trellis->crowds, (Crowd){target, places[target], degrees[target]});
        add_blank_arcs(trellis, degrees[target]);
        level->crowd_count++;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t source = i % level->node_count, value = i / level->node_count;
        trellis->arcs.items[places[children[i]]] =
            source << trellis->weight_bits | (level->first_weight + value);
        places[children[i]] += degrees[children[i]] <= level->degree ? targets : 1;
    }
    free(degrees);
}

static bool add_level(Builder *builder, TrellisLevel level, bool last, Error *error) {
    Trellis *trellis = builder->trellis;
    level.node_count = (uint32_t)builder->nodes.count;
    level.first_child = (uint32_t)trellis->children.count;
    if (level.first_child + (uint64_t)level.node_count * size_of(builder, &level) >
            MAX_TRELLIS_ARCS ||
        (uint64_t)level.node_count << trellis->weight_bits > CROWDED)
        return fail(error, STATUS_LIMIT,
                    "the automaton, of %u states, is too large for the GPU: a step may have at "
                    "most %d arcs, one for each value of each variable at each node",
                    builder->dfa->state_count, MAX_TRELLIS_ARCS);
    add_children(builder, &level, last);
    add_arcs(trellis, &level);
    trellis->node_count += level.node_count;
    trellis->widest = level.node_count > trellis->widest ? level.node_count : trellis->widest;
    VEC_PUSH(trellis->levels, level);
    return true;
}

bool trellis_build(const Dfa *dfa, Trellis *trellis, Error *error) {
    size_t count = dfa->vocabulary->variables.count;
    uint32_t *order = dfa_variable_order(dfa), *first_weights = allocate(count, sizeof(uint32_t));
    *trellis = (Trellis){0};
    for (size_t i = 0; i < count; i++) {
        first_weights[i] = trellis->weight_count;
        trellis->weight_count += dfa->vocabulary->variables.items[i].size;
    }
    while (trellis->weight_count >> trellis->weight_bits)
        trellis->weight_bits++;
    size_t diagrams = 2 * ((size_t)dfa->word_count + dfa->state_count);
    Builder builder = {dfa, trellis, .numbers = allocate(diagrams, sizeof(uint32_t))};
    for (uint32_t state = 0; state < dfa->state_count; state++)
        VEC_PUSH(builder.nodes, dfa->transitions[state]);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        TrellisLevel level = {.variable = order[i], .first_weight = first_weights[order[i]]};
        ok = add_level(&builder, level, i + 1 == count, error);
    }
    free(builder.nodes.items);
    free(builder.numbers);
    free(first_weights);
    free(order);
    return ok;
}

void trellis_free(Trellis *trellis) {
    free(trellis->levels.items);
    free(trellis->children.items);
    free(trellis->arcs.items);
    free(trellis->crowds.items);
}
