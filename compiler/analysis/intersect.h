/* A breadth-first search of several automata side by side, which never builds their product. */
#ifndef ANALYSIS_INTERSECT_H
#define ANALYSIS_INTERSECT_H

#include "automata/dfa.h"

enum { MAX_BYTES_PER_STEP = 16 };

typedef enum { ANSWER_NO, ANSWER_YES, ANSWER_UNKNOWN } Answer;

typedef struct {
    const Dfa *dfa;
    bool accepts; /* what it must say of the trace */
} Demand;

/* Whether some trace of 1 to `max_length` steps meets all the demands, of which there is at least
 * one; if so, `trace` gets a shortest. Takes its work off `steps`, and is unknown if they run out.
 */
Answer find_common_trace(const Demand *demands, size_t count, size_t max_length, int64_t *steps,
                         Trace *trace);

#endif
