/* Waking a sleeping thread takes a good part of a step, so a waiting thread spins for a moment
 * first. It soon sleeps, though: on a busy machine, what it waits for may need its processor. */
#include "nn/thread_pool.h"

#include "base/clock.h"
#include "base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

/* A thread spins for the first while, and offers its processor to others for the second. */
typedef struct {
    double spinning, yielding; /* seconds */
} Patience;

/* A yield can cost a whole time slice, which the caller cannot afford; but it stands in for an
 * absent thread, so the others can. */
static const Patience CALLER_PATIENCE = {200e-6, 0}, THREAD_PATIENCE = {20e-6, 1e-3};

/* A number that only grows, and that threads can wait on. */
typedef struct {
    _Alignas(64) atomic_size_t value;
    atomic_int sleepers;
    pthread_mutex_t lock;
    pthread_cond_t grown;
} Counter;

typedef struct {
    _Alignas(64) atomic_size_t claimed; /* the latest run in which some thread took this share */
    ThreadPool *pool;
    pthread_t thread;
} Share;

struct ThreadPool {
    Counter runs, shares_done;
    ThreadTask *task; /* NULL tells the threads to end */
    void *context;
    size_t threads; /* share 0 is the caller's */
    Share shares[];
};

static void counter_init(Counter *counter) {
    pthread_mutex_init(&counter->lock, NULL);
    pthread_cond_init(&counter->grown, NULL);
}

static void counter_free(Counter *counter) {
    pthread_mutex_destroy(&counter->lock);
    pthread_cond_destroy(&counter->grown);
}

static size_t counter_add_one(Counter *counter) {
    size_t value = atomic_fetch_add(&counter->value, 1) + 1;
    if (atomic_load(&counter->sleepers) > 0) {
        pthread_mutex_lock(&counter->lock);
        pthread_mutex_unlock(&counter->lock);
        pthread_cond_broadcast(&counter->grown);
    }
    return value;
}

static void relax(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* Gives the value once it is at least `least`. */
static size_t counter_wait(Counter *counter, size_t least, Patience patience) {
    size_t value;
    double start = clock_seconds();
    while ((value = atomic_load(&counter->value)) < least) {
        double waited = clock_seconds() - start;
        if (waited < patience.spinning)
            relax();
        else if (waited < patience.spinning + patience.yielding)
            sched_yield();
        else
            break;
    }
    if (value >= least)
        return value;
    pthread_mutex_lock(&counter->lock);
    atomic_fetch_add(&counter->sleepers, 1);
    while ((value = atomic_load(&counter->value)) < least)
        pthread_cond_wait(&counter->grown, &counter->lock);
    atomic_fetch_sub(&counter->sleepers, 1);
    pthread_mutex_unlock(&counter->lock);
    return value;
}

/* Only one thread can claim a share in a run, and only while that run lasts. */
static bool claim(Share *share, size_t run) {
    size_t previous = run - 1;
    return atomic_compare_exchange_strong(&share->claimed, &previous, run);
}

static void run_share(ThreadPool *pool, size_t share) {
    pool->task(pool->context, share);
    counter_add_one(&pool->shares_done);
}

static void *serve(void *argument) {
    Share *share = argument;
    ThreadPool *pool = share->pool;
    for (size_t run = 0;;) {
        run = counter_wait(&pool->runs, run + 1, THREAD_PATIENCE);
        if (!claim(share, run))
            continue;
        if (!pool->task)
            return NULL;
        run_share(pool, (size_t)(share - pool->shares));
    }
}

size_t processor_count(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        count = CPU_COUNT(&allowed);
#endif
    return count < 1 ? 1 : count < MAX_THREADS ? (size_t)count : MAX_THREADS;
}

size_t default_thread_count(void) {
    enum { MOST_USEFUL = 8 };
    size_t processors = processor_count();
    return processors < MOST_USEFUL ? processors : MOST_USEFUL;
}

ThreadPool *thread_pool_new(size_t threads, Error *error) {
    ThreadPool *pool = allocate_large(1, sizeof *pool + threads * sizeof(Share), "threads", error);
    if (!pool)
        return NULL;
    counter_init(&pool->runs);
    counter_init(&pool->shares_done);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = 0;
    for (pool->threads = 1; pool->threads < threads; pool->threads++) {
        Share *share = &pool->shares[pool->threads];
        share->pool = pool;
        failure = pthread_create(&share->thread, NULL, serve, share);
        if (failure)
            break;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!failure)
        return pool;
    error_set(error, STATUS_SYSTEM, "cannot start %zu threads: %s", threads, strerror(failure));
    thread_pool_free(pool);
    return NULL;
}

void thread_pool_free(ThreadPool *pool) {
    if (!pool)
        return;
    pool->task = NULL;
    counter_add_one(&pool->runs);
    for (size_t i = 1; i < pool->threads; i++)
        pthread_join(pool->shares[i].thread, NULL);
    counter_free(&pool->runs);
    counter_free(&pool->shares_done);
    free(pool);
}

void thread_pool_run(ThreadPool *pool, ThreadTask *task, void *context) {
    pool->task = task;
    pool->context = context;
    size_t run = counter_add_one(&pool->runs);
    task(context, 0);
    for (size_t i = 1; i < pool->threads; i++)
        if (claim(&pool->shares[i], run))
            run_share(pool, i);
    counter_wait(&pool->shares_done, run * (pool->threads - 1), CALLER_PATIENCE);
}
