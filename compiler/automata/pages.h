/* Memory for arrays that may grow large. Those that do get huge pages where the system has them:
 * translation touches much memory once and at random, so faults and TLB misses would double its
 * time. The caller keeps track of sizes. Small blocks are plain malloc blocks. */
#ifndef AUTOMATA_PAGES_H
#define AUTOMATA_PAGES_H

#include <stddef.h>

/* Zeroed. NULL if there is no memory. */
void *pages_allocate(size_t bytes);
/* As realloc. */
void *pages_resize(void *block, size_t old_bytes, size_t bytes);
void pages_free(void *block, size_t bytes);

#endif
