/* Sets of a run's steps, a bit for each, and the search behind every temporal operator. */
#ifndef CHECK_SIGNALS_STEPS_H
#define CHECK_SIGNALS_STEPS_H

#include "check/signals/timeline.h"

/* Step i is bit i % 64 of word i / 64. The bits past a run's length mean nothing. */
typedef uint64_t StepWord;

static inline size_t steps_words(size_t length) {
    return length / 64 + 1;
}

static inline bool steps_have(const StepWord *steps, size_t step) {
    return steps[step / 64] >> step % 64 & 1;
}

/* The first step from `start` on whose bit is `wanted`, or `length`. */
size_t steps_find(const StepWord *steps, size_t length, size_t start, bool wanted);
size_t steps_count(const StepWord *steps, size_t length, bool wanted);

/* From each step, a look for the goal at a distance of `from` to `to`, along the way. */
typedef struct {
    const StepWord *way; /* must hold from the step until just short of the goal; NULL if free */
    const StepWord *goal;
    bool wanted; /* the bit of `goal` to look for */
    uint64_t from, to;
    const Timeline *times; /* NULL to count steps */
    bool backwards;
    bool hopeful; /* the run may go on, and the goal is taken to lie wherever it still could */
} StepSearch;

/* The steps from which it succeeds, in time linear in the run whatever the bounds. Release with
 * free. */
StepWord *steps_search(StepSearch search, size_t length);

#endif
