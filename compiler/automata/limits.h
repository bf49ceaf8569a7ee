/* How large an automaton, and the work on it, may grow. */
#ifndef AUTOMATA_LIMITS_H
#define AUTOMATA_LIMITS_H

#include <stdint.h>

enum { DEFAULT_MAX_STATES = 4000000, DEFAULT_MAX_MEMORY_MB = 1024 };

/* The most variables that the rules may mention. It bounds recursion over a Dfa's diagrams. */
enum { MAX_DIAGRAM_DEPTH = 10000 };

typedef struct {
    uint64_t max_states; /* of any automaton built on the way */
    uint64_t max_memory_mb;
} Limits;

#define DEFAULT_LIMITS ((Limits){DEFAULT_MAX_STATES, DEFAULT_MAX_MEMORY_MB})

#endif
