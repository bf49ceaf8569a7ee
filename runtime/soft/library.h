/* The sweep as a shared library, for Python's ctypes. */
#ifndef SOFT_LIBRARY_H
#define SOFT_LIBRARY_H

#include "soft/job.h"

/* Makes an automaton at the start of `memory`, which borrows the packed tables. Both are aligned as
 * malloc would. Returns the bytes that it takes, or 0 if the tables are cut short or of another
 * format; with no memory it only counts. */
size_t ltlfc_open_tables(const void *tables, size_t bytes, void *memory);

/* OpenMP's GOMP_parallel, or anything else that runs work(data) on up to that many threads. */
typedef void Parallel(void (*work)(void *), void *data, unsigned threads, unsigned flags);

/* As soft_sweep, with the batch cut into at most that many shares. A gradient needs the same number
 * as its answer had. `parallel` may be NULL. */
size_t ltlfc_sweep_shares(Task task, const ltlfc_automaton *automaton, const ltlfc_query *query,
                          void *workspace, size_t shares, Parallel *parallel);

typedef enum {
    FAULT_NONE,
    FAULT_SUM,    /* a oneof's probabilities are far from summing to 1 */
    FAULT_VALUE,  /* a column holds no probability, or no logarithm of one */
    FAULT_LENGTH, /* a length is not from 1 to the steps */
} Fault;

/* The worst fault in a query's inputs. `place` gets the row, step and column of its first case. */
Fault ltlfc_find_fault(const ltlfc_automaton *automaton, const ltlfc_query *query, size_t *place);

#endif
