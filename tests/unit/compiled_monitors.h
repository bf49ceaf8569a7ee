/* Many monitors, compiled under strict warnings into one library and loaded. */
#ifndef TESTS_COMPILED_MONITORS_H
#define TESTS_COMPILED_MONITORS_H

#include "emit/monitor/plan.h"

/* The functions of a monitor behind untyped pointers. Those that it lacks are NULL. */
typedef struct {
    size_t event_bytes, monitor_bytes;
    int sees_conflicts;
    void (*fill)(void *, const uint32_t *, const Number *);
    void (*init)(void *);
    int (*step)(void *, const void *);
    int (*run)(void *, const void *, size_t);
    int (*rule_verdict)(const void *, size_t);
    int (*out_of_range)(const void *);
    int (*finish)(const void *);
    void (*reset_rule)(void *, size_t);
    uint64_t (*failures)(const void *, size_t, uint64_t *step, int64_t *time);
    void (*close)(void *);
    int (*advance)(void *, int64_t);
    int (*overflowed)(const void *);
} Compiled;

typedef struct {
    Spec spec;
    MonitorPlan plan;
    const Compiled *code;
} MonitorCase;

/* Zero is empty. */
typedef struct {
    VEC(MonitorCase *) cases;
    Bundle bundle;
    void *library;
    Text folder;
} MonitorSuite;

/* Takes over the spec. Gives false, with the reason, if it has no monitor. */
bool suite_add(MonitorSuite *suite, Spec spec, Style style, MonitorOptions options, Error *error);
void suite_compile(MonitorSuite *suite);
/* A cmocka teardown, for a suite from allocate. */
int suite_free(void **state);

/* Release both with free. */
char *case_events(const MonitorCase *tested, const Trace *trace);
void *case_monitor(const MonitorCase *tested);

#endif
