/* Partition refinement on fingerprints. A node's fingerprint is a hash of the diagram that it would
 * be with each state replaced by its block, so no diagram is rebuilt until the blocks are final.
 * States with different fingerprints surely differ. That those with equal ones agree is checked
 * while merging them: a collision costs another round, never a wrong result. */
#include "translate/quotient.h"

enum {
    STALE = 0,      /* no fingerprint has this value */
    MIN_SWEEPS = 8, /* over all the nodes, before an index of their users can pay for itself */
    FEW_MOVES = 32, /* following the users beats a sweep if only one state in this many moved */
};

typedef struct {
    const Automaton *automaton;
    uint64_t seed;
    Partition partition;
    Numbers prints; /* by item */
    /* What refers to each item: nodes, and as leaves the states whose transitions it is. */
    Numbers first_user, users;
} Refinement;

static inline uint32_t *print_of(const Refinement *refinement, Diagram diagram) {
    return &refinement->prints.items[automaton_item(refinement->automaton, diagram)];
}

static inline uint64_t mix(uint64_t hash, uint32_t more) {
    hash = (hash + more) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 32;
}

static inline uint32_t never_stale(uint64_t hash) {
    return (uint32_t)hash | 1;
}

static void print_state(Refinement *refinement, uint32_t state) {
    uint32_t block = refinement->partition.block_of.items[state];
    refinement->prints.items[state] = (2 * block + 1) * 0x9e3779b1u; /* one to one */
}

/* From the fingerprints of its children. */
static inline void print_node(Refinement *refinement, Diagram node, uint32_t arity) {
    const uint32_t *words = refinement->automaton->forest.words.items + diagram_offset(node);
    uint32_t first = *print_of(refinement, words[1]), differences = 0;
    uint64_t hash = mix(refinement->seed + ((uint64_t)words[0] << 32), first);
    for (uint32_t value = 1; value < arity; value++) {
        uint32_t child = *print_of(refinement, words[1 + value]);
        differences |= child ^ first;
        hash = mix(hash, child);
    }
    *print_of(refinement, node) = differences ? never_stale(hash) : first;
}

static void print_all(Refinement *refinement) {
    const Forest *forest = &refinement->automaton->forest;
    for (uint32_t state = 0; state < automaton_state_count(refinement->automaton); state++)
        print_state(refinement, state);
    if (forest_is_binary(forest))
        for (Diagram node = 0; node < forest_end(forest); node += 6)
            print_node(refinement, node, 2);
    else
        for (Diagram node = 0; node < forest_end(forest); node = forest_after(forest, node))
            print_node(refinement, node, forest_arity(forest, node));
}

static void refresh(Refinement *refinement, Diagram node) {
    const Forest *forest = &refinement->automaton->forest;
    uint32_t arity = forest_arity(forest, node);
    for (uint32_t value = 0; value < arity; value++)
        if (*print_of(refinement, forest_child(forest, node, value)) == STALE)
            refresh(refinement, forest_child(forest, node, value));
    print_node(refinement, node, arity);
}

static uint32_t transitions_key(void *context, uint32_t state) {
    Refinement *refinement = context;
    Diagram transitions = refinement->automaton->transitions.items[state];
    if (*print_of(refinement, transitions) == STALE)
        refresh(refinement, transitions);
    return *print_of(refinement, transitions);
}

static uint32_t accepting_key(void *context, uint32_t state) {
    const Refinement *refinement = context;
    return refinement->automaton->accepting.items[state];
}

static inline void note_use(Refinement *refinement, Diagram used, Diagram user, bool counting) {
    uint32_t *first = &refinement->first_user.items[automaton_item(refinement->automaton, used)];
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
    Budget *budget = refinement->partition.budget;
    size_t items = refinement->prints.count;
    if (!BUDGET_ZEROS(budget, refinement->first_user, items + 1))
        return false;
    note_uses(refinement, true);
    uint32_t *first = refinement->first_user.items;
    for (size_t item = 0; item < items; item++)
        first[item + 1] += first[item];
    if (!BUDGET_ZEROS(budget, refinement->users, first[items]))
        return false;
    note_uses(refinement, false);
    return true;
}

/* Forgets the fingerprints above a diagram that changed, and marks the states that they belong to.
 * Above a node that is stale already there are only states that are marked, or alone. */
static void invalidate_users(Refinement *refinement, Diagram changed) {
    const uint32_t *first =
        &refinement->first_user.items[automaton_item(refinement->automaton, changed)];
    for (uint32_t at = first[0]; at < first[1]; at++) {
        Diagram user = refinement->users.items[at];
        if (diagram_is_leaf(user)) {
            partition_mark(&refinement->partition, diagram_state(user));
        } else if (*print_of(refinement, user) != STALE) {
            *print_of(refinement, user) = STALE;
            invalidate_users(refinement, user);
        }
    }
}

/* Splits blocks until none can be split. Says whether the fingerprints are then up to date. */
static bool refine(Refinement *refinement) {
    Partition *partition = &refinement->partition;
    uint32_t state_count = automaton_state_count(refinement->automaton);
    bool sweep = true;
    for (uint32_t round = 0; partition->blocks.count < state_count; round++) {
        if (round > 0 && partition->moved.count == 0)
            return sweep;
        sweep = round < MIN_SWEEPS || partition->moved.count > state_count / FEW_MOVES;
        if (sweep) {
            print_all(refinement);
            partition_mark_all(partition);
        } else if (refinement->users.items || index_users(refinement)) {
            for (size_t i = 0; i < partition->moved.count; i++) {
                print_state(refinement, partition->moved.items[i]);
                invalidate_users(refinement, diagram_leaf(partition->moved.items[i]));
            }
        }
        partition_split(partition, transitions_key, refinement);
    }
    return false;
}

/* False if a collision hid a difference between two states. */
static bool refine_and_merge(Refinement *refinement, Automaton *automaton) {
    Budget *budget = automaton->forest.budget;
    bool up_to_date = refine(refinement);
    BUDGET_FREE(budget, refinement->first_user);
    BUDGET_FREE(budget, refinement->users);
    if (budget->stop || (refinement->partition.blocks.count == automaton_state_count(automaton) &&
                         !automaton->has_duplicates))
        return true;
    if (!up_to_date)
        print_all(refinement);
    return automaton_merge_blocks(automaton, &refinement->partition, refinement->prints.items);
}

void automaton_minimise(Automaton *automaton) {
    Budget *budget = automaton->forest.budget;
    uint32_t state_count = automaton_state_count(automaton);
    Refinement refinement = {automaton, .partition.budget = budget};
    Partition *partition = &refinement.partition;
    if (!budget->stop && partition_init(partition, budget, state_count) &&
        BUDGET_ZEROS(budget, refinement.prints, automaton_item_count(automaton))) {
        partition_mark_all(partition);
        partition_split(partition, accepting_key, &refinement);
        while (!budget->stop && !refine_and_merge(&refinement, automaton))
            refinement.seed = mix(refinement.seed, 1);
    }
    BUDGET_FREE(budget, refinement.prints);
    partition_free(partition);
}
