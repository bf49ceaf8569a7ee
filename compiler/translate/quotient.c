#include "translate/quotient.h"

#include <string.h>

enum { PREFETCH_DISTANCE = 16 };

typedef struct {
    uint32_t print;
    uint32_t node; /* plus one; 0 in a free entry */
} Entry;

typedef struct {
    Automaton *automaton;
    uint32_t *images; /* by item: its reference in the quotient; until then, its fingerprint */
    VEC(Entry) kept;  /* open addressing: the first node with each image */
    Numbers transitions;
} Quotient;

static inline Diagram image_of(const Quotient *quotient, Diagram diagram) {
    return quotient->images[automaton_item(quotient->automaton, diagram)];
}

/* Blocks are numbered by their first states, which keeps the order breadth first. */
static void map_states(Quotient *quotient, const Partition *partition) {
    uint32_t state_count = automaton_state_count(quotient->automaton), next = 0;
    memset(quotient->images, 0, state_count * sizeof *quotient->images);
    for (uint32_t state = 0; state < state_count; state++) {
        if (quotient->images[state])
            continue;
        Block block = partition->blocks.items[partition->block_of.items[state]];
        for (uint32_t at = block.start; at < block.end; at++)
            quotient->images[partition->members.items[at]] = diagram_leaf(next);
        next++;
    }
}

static bool same_image(const Quotient *quotient, Diagram a, Diagram b) {
    const Forest *forest = &quotient->automaton->forest;
    if (forest_level(forest, a) != forest_level(forest, b))
        return false;
    for (uint32_t value = 0; value < forest_arity(forest, a); value++)
        if (image_of(quotient, forest_child(forest, a, value)) !=
            image_of(quotient, forest_child(forest, b, value)))
            return false;
    return true;
}

static inline Entry *home_of(const Quotient *quotient, uint32_t print) {
    return &quotient->kept.items[(uint64_t)print * quotient->kept.count >> 32];
}

/* The image of an earlier node that has the same one, or else `fresh`. */
static inline Diagram find_image(Quotient *quotient, Diagram node, uint32_t print, Diagram fresh) {
    Entry *entry = home_of(quotient, print), *end = quotient->kept.items + quotient->kept.count;
    for (; entry->node; entry = entry + 1 < end ? entry + 1 : quotient->kept.items)
        if (entry->print == print && same_image(quotient, entry->node - 1, node))
            return image_of(quotient, entry->node - 1);
    *entry = (Entry){print, node + 1};
    return fresh;
}

static void map_nodes(Quotient *quotient) {
    const Forest *forest = &quotient->automaton->forest;
    uint32_t *images = quotient->images + automaton_state_count(quotient->automaton);
    size_t index_count = forest_index_count(forest);
    Diagram end = 0;
    for (Diagram node = 0; node < forest_end(forest); node = forest_after(forest, node)) {
        uint32_t index = node_index(node), arity = forest_arity(forest, node), alike = 1;
        if (index + PREFETCH_DISTANCE < index_count)
            __builtin_prefetch(home_of(quotient, images[index + PREFETCH_DISTANCE]));
        Diagram image = image_of(quotient, forest_child(forest, node, 0));
        while (alike < arity && image_of(quotient, forest_child(forest, node, alike)) == image)
            alike++;
        if (alike < arity)
            image = find_image(quotient, node, images[index], end);
        images[index] = image;
        end += image == end ? 2 * (1 + arity) : 0;
    }
}

static bool map_transitions(Quotient *quotient) {
    const Automaton *automaton = quotient->automaton;
    Numbers *merged = &quotient->transitions;
    for (uint32_t state = 0; state < automaton_state_count(automaton); state++) {
        uint32_t block = diagram_state(quotient->images[state]);
        Diagram image = image_of(quotient, automaton->transitions.items[state]);
        if (block == merged->count)
            merged->items[merged->count++] = image;
        else if (merged->items[block] != image)
            return false;
    }
    return true;
}

/* Nothing moves to a later place, so nothing is overwritten before it is read. */
static void compact(Quotient *quotient) {
    Automaton *automaton = quotient->automaton;
    Forest *forest = &automaton->forest;
    uint32_t *words = forest->words.items, count = 0;
    forest->node_count = 0;
    for (Diagram node = 0, next; node < forest_end(forest); node = next) {
        next = forest_after(forest, node);
        if (image_of(quotient, node) != 2 * count)
            continue;
        words[count++] = words[diagram_offset(node)];
        for (uint32_t at = diagram_offset(node) + 1; at < diagram_offset(next); at++)
            words[count++] = image_of(quotient, words[at]);
        forest->node_count++;
    }
    forest->words.count = count;
    automaton->has_duplicates = false;
    automaton->start = image_of(quotient, automaton->start);
    for (uint32_t state = 0, kept = 0; state < automaton_state_count(automaton); state++)
        if (quotient->images[state] == diagram_leaf(kept))
            automaton->accepting.items[kept++] = automaton->accepting.items[state];
    Numbers old = automaton->transitions;
    automaton->transitions = quotient->transitions;
    automaton->accepting.count = automaton->transitions.count;
    quotient->transitions = old;
}

bool automaton_merge_blocks(Automaton *automaton, const Partition *partition, uint32_t *prints) {
    Budget *budget = automaton->forest.budget;
    Quotient quotient = {automaton, .images = prints};
    bool sound = BUDGET_ZEROS(budget, quotient.kept, automaton->forest.node_count * 3 / 2 + 1) &&
                 BUDGET_RESERVE(budget, quotient.transitions, partition->blocks.count);
    if (sound) {
        map_states(&quotient, partition);
        map_nodes(&quotient);
        sound = map_transitions(&quotient);
    }
    if (sound)
        compact(&quotient);
    BUDGET_FREE(budget, quotient.kept);
    BUDGET_FREE(budget, quotient.transitions);
    BUDGET_TRIM(budget, automaton->forest.words);
    return sound;
}
