/* Times rival pieces of code against each other. */
#ifndef BENCH_RACE_H
#define BENCH_RACE_H

#include <stddef.h>

typedef struct {
    void (*lap)(void *context);
    void *context;
    double seconds; /* of its best lap */
} Runner;

/* They take turns, so that a busy machine slows all alike, for about `seconds` in all. */
void race(Runner *runners, size_t count, double seconds);

#endif
