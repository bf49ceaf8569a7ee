/* The times of a run's steps, which never decrease. They are most of what a long run keeps, so
 * they take 32 bits each for as long as that is enough. */
#ifndef CHECK_SIGNALS_TIMELINE_H
#define CHECK_SIGNALS_TIMELINE_H

#include "base/memory.h"

#include <stdint.h>

enum { TIMES_PER_BASE = 32 };

/* Zero is empty. */
typedef struct {
    VEC(int64_t) bases;
    VEC(uint32_t) low, high; /* the halves of each distance from a base; `high` may be empty */
} Timeline;

static inline int64_t timeline_at(const Timeline *times, size_t step) {
    uint64_t high = times->high.count ? times->high.items[step] : 0;
    return (int64_t)((uint64_t)times->bases.items[step / TIMES_PER_BASE] +
                     (high << 32 | times->low.items[step]));
}

void timeline_add(Timeline *times, int64_t time);
size_t timeline_bytes(const Timeline *times);
void timeline_free(Timeline *times);

#endif
