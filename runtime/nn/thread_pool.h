/* Threads for steps that last a fraction of a millisecond. */
#ifndef NN_THREAD_POOL_H
#define NN_THREAD_POOL_H

#include "base/error.h"

#include <stddef.h>

enum { MAX_THREADS = 256 };

typedef struct ThreadPool ThreadPool;
typedef void ThreadTask(void *context, size_t share);

/* The processors that this process may use, up to MAX_THREADS. */
size_t processor_count(void);
/* As many, up to the 8 that a batch of the usual size has work for. */
size_t default_thread_count(void);

/* `threads`, in 1 .. MAX_THREADS, counts the caller. The others block every signal. */
ThreadPool *thread_pool_new(size_t threads, Error *error);
void thread_pool_free(ThreadPool *pool);

/* Calls task once for each share in 0 .. threads - 1, and returns when all are done. The caller
 * takes over any share whose thread is late, so shares must not wait for one another. Results
 * repeat bit for bit if each share keeps to its own memory, to be combined in order afterwards. */
void thread_pool_run(ThreadPool *pool, ThreadTask *task, void *context);

#endif
