#ifndef ${NAME}_MONITOR_H
#define ${NAME}_MONITOR_H

${includes}
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

${values}
/* One step of a trace. */
typedef struct {
    ${fields}
} ${name}_event;

/* The verdict if the trace ended now. "So far" means that some continuation would change it.
 * Traces are not empty: before the first event, nothing is satisfied. */
typedef enum {
    ${NAME}_SATISFIED = 0,
    ${NAME}_SATISFIED_SO_FAR = 1,
    ${NAME}_VIOLATED_SO_FAR = 2,
    ${NAME}_VIOLATED = 3
} ${name}_verdict;

/* The rules. The spec holds when they all do. */
#define ${NAME}_RULE_COUNT ${rule_count}u
enum {
    ${rules}
};

${conflicts}

${caution}
${moment}
${private_types}
/* Plain data: copy it, keep many, put it anywhere. Its fields are private. */
typedef struct {
    ${members}
} ${name}_monitor;

/* Starts a new trace. */
${linkage}void ${name}_init(${name}_monitor *m);
/* Takes one event, in bounded time, and gives the spec's verdict. */
${linkage}${name}_verdict ${name}_step(${name}_monitor *m, ${name}_event event);
/* The same as a step for each event, but faster. */
${linkage}${name}_verdict ${name}_run(${name}_monitor *m, const ${name}_event *events, size_t count);

/* The spec's verdict, without a step. */
${linkage}${name}_verdict ${name}_current(const ${name}_monitor *m);
/* Whether the trace is accepted if it ends here. This is never cautious. */
${linkage}bool ${name}_finish(const ${name}_monitor *m);
/* One rule's verdict and name. Past the last rule they are ${NAME}_VIOLATED and "". */
${linkage}${name}_verdict ${name}_rule_verdict(const ${name}_monitor *m, size_t rule);
${linkage}const char *${name}_rule_name(size_t rule);
/* "satisfied so far", and so on. */
${linkage}const char *${name}_verdict_name(${name}_verdict verdict);

/* Starts a new trace for one rule, and forgets its failures. The others go on. */
${linkage}void ${name}_reset_rule(${name}_monitor *m, size_t rule);
${failures}
${close}
${clock}

/* Whether an event has given a variable a value that it does not have. From then until
 * ${name}_init, every verdict is ${NAME}_VIOLATED. */
${linkage}bool ${name}_out_of_range(const ${name}_monitor *m);
${definitions}

#ifdef __cplusplus
}
#endif

#endif
