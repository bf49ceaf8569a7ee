/* `make test-threads` also runs these under ThreadSanitizer. */
#include "testing.h"

#include "base/memory.h"
#include "nn/thread_pool.h"

#include <stdatomic.h>
#include <unistd.h>

static void count_share(void *context, size_t share) {
    ((size_t *)context)[share]++;
}

static void every_share_runs_once_in_every_run(void **state) {
    (void)state;
    for (size_t threads = 1; threads <= 7; threads += 3) {
        Error error;
        ThreadPool *pool = thread_pool_new(threads, &error);
        assert_ok(pool, error);
        size_t counts[8] = {0};
        for (size_t run = 1; run <= 300; run++) {
            if (run % 50 == 0)
                usleep(1000); /* long enough for the threads to fall asleep */
            thread_pool_run(pool, count_share, counts);
            for (size_t share = 0; share < COUNT_OF(counts); share++)
                assert_int_equal(counts[share], share < threads ? run : 0);
        }
        thread_pool_free(pool);
    }
}

/* Share 0 lingers until share 1 has run, which only another thread can do. */
static void await_other_share(void *context, size_t share) {
    atomic_int *progress = context;
    if (share == 1)
        *progress = 1;
    for (int waited = 0; share == 0 && waited < 10000 && *progress != 2; waited++)
        if (!atomic_compare_exchange_strong(progress, &(int){1}, 2))
            usleep(1000);
}

static void a_sleeping_thread_wakes_to_take_its_share(void **state) {
    (void)state;
    Error error;
    ThreadPool *pool = thread_pool_new(2, &error);
    assert_ok(pool, error);
    usleep(5000);
    atomic_int progress = 0;
    thread_pool_run(pool, await_other_share, &progress);
    assert_int_equal(progress, 2);
    thread_pool_free(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_share_runs_once_in_every_run),
        cmocka_unit_test(a_sleeping_thread_wakes_to_take_its_share),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
