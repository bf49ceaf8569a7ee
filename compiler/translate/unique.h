/* An index of a forest's nodes, through which no node is made twice. A node is found as the first
 * parent of its youngest child, or else in a hash table. Most are the former, and that look-up
 * stays in the cache. Zero is empty. */
#ifndef TRANSLATE_UNIQUE_H
#define TRANSLATE_UNIQUE_H

#include "translate/forest.h"

typedef struct {
    uint32_t hash;
    uint32_t node; /* plus one; 0 in a free entry */
} UniqueEntry;

typedef struct {
    Numbers first_parents; /* for all the leaves, then by node index: a node plus one, or 0 */
    VEC(UniqueEntry) table;
    size_t load;
} Unique;

/* As forest_branch and forest_finish. */
Diagram unique_branch(Unique *unique, Forest *forest, uint32_t level, Diagram low, Diagram high);
Diagram unique_finish(Unique *unique, Forest *forest, uint32_t level);

void unique_free(Unique *unique, Budget *budget);

#endif
