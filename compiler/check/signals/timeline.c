#include "check/signals/timeline.h"

void timeline_add(Timeline *times, int64_t time) {
    if (times->low.count % TIMES_PER_BASE == 0)
        VEC_PUSH(times->bases, time);
    uint64_t distance = (uint64_t)time - (uint64_t)times->bases.items[times->bases.count - 1];
    if (distance > UINT32_MAX || times->high.count > 0) {
        while (times->high.count < times->low.count)
            VEC_PUSH(times->high, 0);
        VEC_PUSH(times->high, (uint32_t)(distance >> 32));
    }
    VEC_PUSH(times->low, (uint32_t)distance);
}

size_t timeline_bytes(const Timeline *times) {
    return times->bases.count * sizeof(int64_t) +
           (times->low.count + times->high.count) * sizeof(uint32_t);
}

void timeline_free(Timeline *times) {
    free(times->bases.items);
    free(times->low.items);
    free(times->high.items);
    *times = (Timeline){0};
}
