/* Whether traces' labels can fix what each symbol means: whether no map from symbols to symbols,
 * other than the identity, keeps every label. The variables of a classifier share their map,
 * which keeps the values of each `like` variable among themselves. Given variables are not mapped.
 */
#ifndef ANALYSIS_GROUNDING_H
#define ANALYSIS_GROUNDING_H

#include "analysis/ground_symbol.h"
#include "automata/dfa.h"
#include "base/text.h"

enum {
    GROUNDING_BUDGET = 50000000, /* in steps, each about one visit to an edge of a diagram */
    MAX_GROUNDING_MAPS = 1000,
    MAX_RENAMINGS = 1000000, /* in any list of maps */
};

typedef enum { GROUNDABLE_NO, GROUNDABLE_YES, GROUNDABLE_UNKNOWN } Groundable;

/* These two mirror ltlfc_polarity and ltlfc_renaming. A map is a Renaming for every symbol. */
typedef enum { POLARITY_KEPT, POLARITY_NEGATED, POLARITY_FREE } Polarity;

typedef struct {
    uint32_t symbol; /* counted within its classifier */
    Polarity polarity;
} Renaming;

/* A map keeps every label just if it permutes the classes of values that the spec cannot tell
 * apart, and the Booleans that matter, by some product of the symmetries. */
typedef struct {
    Groundable answer;
    bool complete; /* the budget sufficed, so no symmetry is missing */
    const Vocabulary *vocabulary;
    uint32_t symbol_count;
    GroundSymbol *symbols; /* those of each classifier in turn */
    Renaming *merging;     /* a map: each value to the first of its class, and idle Booleans free */
    VEC(Renaming *) symmetries; /* maps, each of which also merges */
} Grounding;

/* The index among all symbols of the one that a map gives for `symbol`. */
static inline uint32_t grounding_image(const Grounding *grounding, const Renaming *map,
                                       uint32_t symbol) {
    return grounding->symbols[symbol].first + map[symbol].symbol;
}

/* The automaton must be minimal. */
void find_grounding(const Dfa *dfa, uint64_t budget, Grounding *grounding);
void grounding_free(Grounding *grounding);

/* Up to `most` maps other than the identity, end to end; release with free. Each sends a whole
 * class to one value, so a prediction p fits a truth t under the map m if m[p] == m[m[t]]. */
Renaming *grounding_maps(const Grounding *grounding, size_t most, size_t *count);

/* grounding_text.c */

/* What happens to symbols, as groups of indices into `symbols`. */
typedef enum {
    FINDING_MERGED,  /* values that the spec cannot tell apart */
    FINDING_SWAPPED, /* symbols that some symmetry takes to each other */
    FINDING_NEGATED, /* one group: Booleans that some symmetry negates */
    FINDING_FREE,    /* one group: Booleans that do not matter */
} Finding;

typedef VEC(uint32_t) SymbolGroup;
typedef VEC(SymbolGroup) SymbolGroups;

SymbolGroups grounding_groups(const Grounding *grounding, Finding finding);
void symbol_groups_free(SymbolGroups *groups);

/* The symbol's name, as "x = a" if another classifier has an `a` too. `quote` is for people. */
void print_ground_symbol(Text *out, const Grounding *grounding, uint32_t symbol, bool quote);

/* Whether a symmetry does more to the symbol than merging does. */
bool symmetry_moves(const Grounding *grounding, const Renaming *symmetry, uint32_t symbol);

/* Why the answer is no, in one line: "a and b can be swapped; c is left free". */
void print_grounding(Text *out, const Grounding *grounding);

#endif
