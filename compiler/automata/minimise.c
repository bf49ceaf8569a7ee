/* Partition refinement on fingerprints. A node's fingerprint is a hash of the diagram that it would
 * be with each state replaced by its block, so no diagram is rebuilt until the blocks are final.
 * States with different fingerprints surely differ. That those with equal ones agree is checked
 * while building the quotient: a collision costs another try, never a wrong result. */
#include "automata/automaton.h"
#include "automata/partition.h"

#include <string.h>

enum {
    STALE = 0,        /* no fingerprint has this value */
    EAGER_ROUNDS = 6, /* that look at every node, before an index of users pays for itself */
};

typedef struct {
    const Automaton *automaton;
    uint64_t seed;
    Partition partition;
    VEC(uint64_t) prints; /* by node index */
    /* What refers to each state, then to each node: nodes, and as leaves the states that it starts.
     */
    Numbers first_user, users;
} Refinement;

static uint64_t fingerprint(Refinement *refinement, Diagram diagram);

static inline uint64_t known_fingerprint(Refinement *refinement, Diagram diagram) {
    if (diagram_is_leaf(diagram))
        return refinement->partition.block_of.items[diagram_state(diagram)] + 1u;
    uint64_t print = refinement->prints.items[node_index(diagram)];
    return print == STALE ? fingerprint(refinement, diagram) : print;
}

static uint64_t fingerprint(Refinement *refinement, Diagram node) {
    const Forest *forest = &refinement->automaton->forest;
    const uint32_t *words = forest->words.items + diagram_offset(node);
    uint64_t first = known_fingerprint(refinement, words[1]), differences = 0;
    uint64_t hash = hash_mix(refinement->seed + ((uint64_t)words[0] << 32), first);
    for (uint32_t value = 1; value < forest->arities[words[0]]; value++) {
        uint64_t child = known_fingerprint(refinement, words[1 + value]);
        differences |= child ^ first;
        hash = hash_mix(hash, child * 0xd6e8feb86659fd93u);
    }
    return refinement->prints.items[node_index(node)] = differences ? hash | 1ull << 63 : first;
}

static uint64_t transitions_key(void *context, uint32_t state) {
    Refinement *refinement = context;
    return known_fingerprint(refinement, refinement->automaton->transitions.items[state]);
}

static uint64_t accepting_key(void *context, uint32_t state) {
    const Refinement *refinement = context;
    return refinement->automaton->accepting.items[state];
}

static uint32_t user_list(const Automaton *automaton, Diagram diagram) {
    return diagram_is_leaf(diagram) ? diagram_state(diagram)
                                    : automaton_state_count(automaton) + node_index(diagram);
}

static inline void note_use(Refinement *refinement, Diagram used, Diagram user, bool counting) {
    uint32_t *first = &refinement->first_user.items[user_list(refinement->automaton, used)];
    if (counting)
        ++*first;
    else
        refinement->users.items[--*first] = user;
}

static void note_uses(Refinement *refinement, bool counting) {
    const Automaton *automaton = refinement->automaton;
    const Forest *forest = &automaton->forest;
    for (Diagram node = 0; node < forest_end(forest); node = forest_after(forest, node))
        for (uint32_t value = 0; value < forest_arity(forest, node); value++)
            note_use(refinement, forest_child(forest, node, value), node, counting);
    for (uint32_t state = 0; state < automaton_state_count(automaton); state++)
        note_use(refinement, automaton->transitions.items[state], diagram_leaf(state), counting);
}

static bool index_users(Refinement *refinement) {
    const Forest *forest = &refinement->automaton->forest;
    size_t lists = automaton_state_count(refinement->automaton) + forest_index_count(forest);
    if (!BUDGET_ZEROS(forest->budget, refinement->first_user, lists + 1))
        return false;
    note_uses(refinement, true);
    uint32_t *first = refinement->first_user.items;
    for (size_t list = 0; list < lists; list++)
        first[list + 1] += first[list];
    if (!BUDGET_ZEROS(forest->budget, refinement->users, first[lists]))
        return false;
    note_uses(refinement, false);
    return true;
}

/* Forgets the fingerprints above a diagram that changed, and marks the states that they start.
 * Above a node that is stale already there are only states that are marked, or alone. */
static void invalidate_users(Refinement *refinement, Diagram changed) {
    const uint32_t *first =
        refinement->first_user.items + user_list(refinement->automaton, changed);
    for (uint32_t at = first[0]; at < first[1]; at++) {
        Diagram user = refinement->users.items[at];
        if (diagram_is_leaf(user)) {
            partition_mark(&refinement->partition, diagram_state(user));
        } else if (refinement->prints.items[node_index(user)] != STALE) {
            refinement->prints.items[node_index(user)] = STALE;
            invalidate_users(refinement, user);
        }
    }
}

static void refine(Refinement *refinement) {
    Partition *partition = &refinement->partition;
    uint32_t state_count = automaton_state_count(refinement->automaton);
    partition_mark_all(partition);
    partition_split(partition, accepting_key, refinement);
    for (uint32_t round = 0; partition->moved.count && partition->blocks.count < state_count;
         round++) {
        if (round < EAGER_ROUNDS || partition->moved.count > state_count / 16) {
            memset(refinement->prints.items, STALE, refinement->prints.count * sizeof(uint64_t));
            partition_mark_all(partition);
        } else {
            if (!refinement->users.items && !index_users(refinement))
                return;
            for (size_t i = 0; i < partition->moved.count; i++)
                invalidate_users(refinement, diagram_leaf(partition->moved.items[i]));
        }
        partition_split(partition, transitions_key, refinement);
    }
}

typedef struct {
    Automaton result;
    Numbers leaves; /* by state */
    Numbers images; /* by node index */
} Quotient;

static Diagram image_of(const Quotient *quotient, Diagram diagram) {
    return diagram_is_leaf(diagram) ? quotient->leaves.items[diagram_state(diagram)]
                                    : quotient->images.items[node_index(diagram)];
}

/* Blocks are numbered by their first states, which keeps the order breadth first. */
static void add_blocks(Quotient *quotient, const Automaton *automaton, const Partition *partition) {
    for (uint32_t state = 0; state < automaton_state_count(automaton); state++) {
        if (quotient->leaves.items[state])
            continue;
        Diagram leaf = automaton_add_state(&quotient->result, automaton->accepting.items[state]);
        Block block = partition->blocks.items[partition->block_of.items[state]];
        for (uint32_t at = block.start; at < block.end; at++)
            quotient->leaves.items[partition->members.items[at]] = leaf;
    }
}

/* False if two states of one block step differently. */
static bool add_transitions(Quotient *quotient, const Automaton *automaton) {
    const Forest *old = &automaton->forest;
    Automaton *result = &quotient->result;
    for (Diagram node = 0; node < forest_end(old); node = forest_after(old, node)) {
        for (uint32_t value = 0; value < forest_arity(old, node); value++)
            forest_push(&result->forest, image_of(quotient, forest_child(old, node, value)));
        quotient->images.items[node_index(node)] =
            forest_finish(&result->forest, forest_level(old, node));
    }
    result->start = image_of(quotient, automaton->start);
    for (uint32_t state = 0; state < automaton_state_count(automaton) && !old->budget->stop;
         state++) {
        uint32_t merged = diagram_state(quotient->leaves.items[state]);
        Diagram image = image_of(quotient, automaton->transitions.items[state]);
        if (merged == result->transitions.count)
            (void)BUDGET_PUSH(old->budget, result->transitions, image);
        else if (result->transitions.items[merged] != image)
            return false;
    }
    return true;
}

static bool merge_blocks(Automaton *automaton, const Partition *partition) {
    Budget *budget = automaton->forest.budget;
    Quotient quotient = {.result = automaton_empty(budget, automaton->forest.arities)};
    bool sound = false;
    if (BUDGET_ZEROS(budget, quotient.leaves, automaton_state_count(automaton)) &&
        BUDGET_ZEROS(budget, quotient.images, forest_index_count(&automaton->forest))) {
        add_blocks(&quotient, automaton, partition);
        sound = add_transitions(&quotient, automaton);
    }
    BUDGET_FREE(budget, quotient.leaves);
    BUDGET_FREE(budget, quotient.images);
    forest_seal(&quotient.result.forest);
    automaton_free(sound ? automaton : &quotient.result);
    if (sound)
        *automaton = quotient.result;
    return sound;
}

void automaton_minimise(Automaton *automaton) {
    Budget *budget = automaton->forest.budget;
    uint32_t state_count = automaton_state_count(automaton);
    bool done = false;
    for (uint64_t attempt = 1; !done && !budget->stop; attempt++) {
        Refinement refinement = {automaton, .seed = hash_mix(0, attempt)};
        if (partition_init(&refinement.partition, budget, state_count) &&
            BUDGET_ZEROS(budget, refinement.prints, forest_index_count(&automaton->forest)))
            refine(&refinement);
        BUDGET_FREE(budget, refinement.prints);
        BUDGET_FREE(budget, refinement.first_user);
        BUDGET_FREE(budget, refinement.users);
        done = budget->stop || refinement.partition.blocks.count == state_count ||
               merge_blocks(automaton, &refinement.partition);
        partition_free(&refinement.partition);
    }
}
