/* Colour refinement on decision diagrams. Each value gets a weight from its colour, modulo a prime,
 * and a variable's weights sum to one. A weighted sum over a diagram is then a sum over letters,
 * which depends neither on the order of the variables nor on which of them a path skips. */
#include "analysis/symmetry.h"
#include "base/random.h"

#include <string.h>

static const uint64_t PRIME = 0x7fffffff;

/* What handling a state, slot or point costs beside an edge. */
enum { ITEM_STEPS = 4 };

struct Refiner {
    Board *board;
    VEC(Diagram) nodes;
    uint32_t *share; /* of each variable: the inverse of its number of points */
    Colour *seeds;   /* of each state */
    Colour *states;
    uint32_t *weights, *effects; /* of each slot */
    uint32_t *ahead, *behind;    /* of each state and node; see place() */
    Colour *fresh;               /* of each point */
    Colour *table;               /* for counting colours */
};

static uint32_t plus(uint64_t a, uint64_t b) {
    return (uint32_t)((a + b) % PRIME);
}

static uint32_t inverse(uint64_t number) {
    uint64_t result = 1;
    for (uint64_t power = PRIME - 2; power; power /= 2, number = number * number % PRIME)
        if (power & 1)
            result = result * number % PRIME;
    return (uint32_t)result;
}

Colour colour_mix(Colour a, Colour b) {
    return random_seeded(a, b).state | 1;
}

static size_t place(const Dfa *dfa, Diagram diagram) {
    return diagram_is_leaf(diagram) ? diagram_state(diagram)
                                    : (size_t)dfa->state_count + diagram_offset(diagram);
}

/* Distance from the start would take refinement a round for each step, so it is given. */
static void seed_states(Refiner *refiner) {
    const Dfa *dfa = refiner->board->dfa;
    bool *seen = allocate((size_t)dfa->state_count + dfa->word_count, sizeof *seen);
    VEC(Diagram) stack = {0};
    uint32_t *queue = allocate(dfa->state_count, sizeof *queue), count = 1;
    seen[0] = true;
    for (uint32_t head = 0; head < count; head++) {
        uint32_t state = queue[head];
        VEC_PUSH(stack, dfa->transitions[state]);
        while (stack.count > 0) {
            Diagram at = stack.items[--stack.count];
            if (seen[place(dfa, at)])
                continue;
            seen[place(dfa, at)] = true;
            if (diagram_is_leaf(at)) {
                queue[count++] = diagram_state(at);
                refiner->seeds[diagram_state(at)] = refiner->seeds[state] + 1;
                continue;
            }
            for (uint32_t value = 0; value < diagram_arity(dfa, at); value++)
                VEC_PUSH(stack, diagram_child(dfa, at, value));
        }
    }
    for (uint32_t state = 0; state < dfa->state_count; state++)
        refiner->seeds[state] = colour_mix(refiner->seeds[state], dfa->accepting[state]);
    free(stack.items);
    free(queue);
    free(seen);
}

Refiner *refiner_new(Board *board) {
    const Dfa *dfa = board->dfa;
    size_t variables = dfa->vocabulary->variables.count, slots = board->first_slot[variables];
    size_t places = (size_t)dfa->state_count + dfa->word_count;
    Refiner *refiner = allocate(1, sizeof *refiner);
    *refiner = (Refiner){
        .board = board,
        .share = allocate(variables, sizeof(uint32_t)),
        .seeds = allocate(dfa->state_count, sizeof(Colour)),
        .states = allocate(dfa->state_count, sizeof(Colour)),
        .weights = allocate(slots, sizeof(uint32_t)),
        .effects = allocate(slots, sizeof(uint32_t)),
        .ahead = allocate(places, sizeof(uint32_t)),
        .behind = allocate(places, sizeof(uint32_t)),
        .fresh = allocate(board->points.count, sizeof(Colour)),
        .table = allocate(2 * (dfa->state_count + board->points.count) + 1, sizeof(Colour)),
    };
    for (Diagram node = 0; node < diagram_end(dfa); node = diagram_after(dfa, node))
        VEC_PUSH(refiner->nodes, node);
    for (size_t variable = 0; variable < variables; variable++) {
        uint32_t points = 0;
        for (uint32_t slot = board->first_slot[variable]; slot < board->first_slot[variable + 1];
             slot++)
            points += board->point_of[slot] != NO_POINT;
        refiner->share[variable] = inverse(points);
    }
    seed_states(refiner);
    return refiner;
}

void refiner_free(Refiner *refiner) {
    void *blocks[] = {refiner->nodes.items, refiner->share,   refiner->seeds, refiner->states,
                      refiner->weights,     refiner->effects, refiner->ahead, refiner->behind,
                      refiner->fresh,       refiner->table,   refiner};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

/* Booleans may trade places, but the variables of a `oneof` line stay where they are. */
static Colour identity_of(const Board *board, uint32_t variable) {
    return variable_is_boolean(&board->dfa->vocabulary->variables.items[variable]) ? 0
                                                                                   : variable + 1;
}

static void weigh(Refiner *refiner, uint32_t variable, const Colour *colours) {
    const Board *board = refiner->board;
    uint32_t from = board->first_slot[variable], to = board->first_slot[variable + 1], sum = 0;
    for (uint32_t slot = from; slot < to; slot++) {
        if (board->point_of[slot] == NO_POINT)
            continue;
        refiner->weights[slot] =
            colour_mix(colours[board->point_of[slot]], identity_of(board, variable)) % PRIME;
        sum = plus(sum, refiner->weights[slot]);
    }
    uint64_t shift = (PRIME + 1 - sum) * refiner->share[variable];
    for (uint32_t slot = from; slot < to; slot++) {
        if (board->point_of[slot] != NO_POINT)
            refiner->weights[slot] = plus(refiner->weights[slot], shift);
        refiner->effects[slot] = 0;
    }
}

/* For each node, the mean colour of the states that it leads to. */
static void look_ahead(Refiner *refiner) {
    const Dfa *dfa = refiner->board->dfa;
    for (uint32_t state = 0; state < dfa->state_count; state++)
        refiner->ahead[state] = refiner->states[state] % PRIME;
    for (size_t i = 0; i < refiner->nodes.count; i++) {
        Diagram node = refiner->nodes.items[i];
        const uint32_t *weights =
            refiner->weights + refiner->board->first_slot[diagram_variable(dfa, node)];
        uint32_t mean = 0;
        for (uint32_t value = 0; value < diagram_arity(dfa, node); value++)
            mean = plus(mean, (uint64_t)weights[value] *
                                  refiner->ahead[place(dfa, diagram_child(dfa, node, value))]);
        refiner->ahead[place(dfa, node)] = mean;
    }
}

/* Pours the states' colours down their diagrams. A value's effect is how much knowing it changes
 * the mean, over all steps, of the source's colour times the target's. */
static void look_behind(Refiner *refiner) {
    const Dfa *dfa = refiner->board->dfa;
    uint32_t *behind = refiner->behind;
    memset(behind, 0, ((size_t)dfa->state_count + dfa->word_count) * sizeof *behind);
    for (uint32_t state = 0; state < dfa->state_count; state++) {
        size_t root = place(dfa, dfa->transitions[state]);
        behind[root] = plus(behind[root], refiner->states[state] >> 32);
    }
    for (size_t i = refiner->nodes.count; i-- > 0;) {
        Diagram node = refiner->nodes.items[i];
        uint64_t flow = behind[place(dfa, node)], mean = refiner->ahead[place(dfa, node)];
        uint32_t slot = refiner->board->first_slot[diagram_variable(dfa, node)];
        for (uint32_t value = 0; value < diagram_arity(dfa, node); value++, slot++) {
            size_t child = place(dfa, diagram_child(dfa, node, value));
            behind[child] = plus(behind[child], flow * refiner->weights[slot]);
            refiner->effects[slot] =
                plus(refiner->effects[slot], flow * (refiner->ahead[child] + PRIME - mean));
        }
    }
}

static void recolour(Refiner *refiner, Colour *colours) {
    const Board *board = refiner->board;
    const Dfa *dfa = board->dfa;
    for (uint32_t state = 0; state < dfa->state_count; state++) {
        uint64_t ahead = refiner->ahead[place(dfa, dfa->transitions[state])];
        refiner->states[state] =
            colour_mix(refiner->states[state], ahead << 32 | refiner->behind[state]);
    }
    for (uint32_t point = 0; point < board->points.count; point++)
        refiner->fresh[point] = colour_mix(colours[point], colours[board_opposite(board, point)]);
    for (uint32_t variable = 0; variable < dfa->vocabulary->variables.count; variable++)
        for (uint32_t slot = board->first_slot[variable]; slot < board->first_slot[variable + 1];
             slot++)
            if (board->point_of[slot] != NO_POINT)
                refiner->fresh[board->point_of[slot]] +=
                    2 * colour_mix(identity_of(board, variable), refiner->effects[slot]);
    memcpy(colours, refiner->fresh, board->points.count * sizeof *colours);
}

/* Colours are odd, so 0 marks an empty place. */
static size_t count_colours(Colour *table, const Colour *colours, size_t count) {
    size_t size = 2 * count + 1, distinct = 0;
    memset(table, 0, size * sizeof *table);
    for (size_t i = 0; i < count; i++) {
        size_t at = (colours[i] >> 32) * size >> 32;
        while (table[at] && table[at] != colours[i])
            at = at + 1 == size ? 0 : at + 1;
        distinct += !table[at];
        table[at] = colours[i];
    }
    return distinct;
}

void refine_colours(Refiner *refiner, Colour *colours) {
    Board *board = refiner->board;
    const Dfa *dfa = board->dfa;
    size_t variables = dfa->vocabulary->variables.count, known = 0;
    size_t items = dfa->state_count + board->first_slot[variables] + board->points.count;
    memcpy(refiner->states, refiner->seeds, dfa->state_count * sizeof *refiner->states);
    while (board_spend(board, 2 * (size_t)dfa->word_count + ITEM_STEPS * items)) {
        for (uint32_t variable = 0; variable < variables; variable++)
            weigh(refiner, variable, colours);
        look_ahead(refiner);
        look_behind(refiner);
        recolour(refiner, colours);
        size_t of_points = count_colours(refiner->table, colours, board->points.count);
        size_t in_all =
            of_points + count_colours(refiner->table, refiner->states, dfa->state_count);
        if (of_points == board->points.count || in_all <= known)
            return;
        known = in_all;
    }
}
