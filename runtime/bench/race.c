#include "bench/race.h"

#include "base/clock.h"

enum { LEAST_ROUNDS = 3 };
/* A turn is several laps, so that a runner is timed with its own tables in the cache. */
static const double TURN_SECONDS = 0.002;

static void take_turn(Runner *runner) {
    double start = clock_seconds();
    for (double before = start; before - start < TURN_SECONDS;) {
        runner->lap(runner->context);
        double after = clock_seconds();
        if (runner->seconds == 0 || after - before < runner->seconds)
            runner->seconds = after - before;
        before = after;
    }
}

void race(Runner *runners, size_t count, double seconds) {
    double start = clock_seconds();
    for (int round = 0; round < LEAST_ROUNDS || clock_seconds() - start < seconds; round++)
        for (size_t i = 0; i < count; i++)
            take_turn(&runners[i]);
}
