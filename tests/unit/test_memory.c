#include "testing.h"

#include "base/memory.h"

#include <string.h>

static void large_blocks_are_zero_even_when_reused(void **state) {
    (void)state;
    Error error;
    for (size_t bytes = 6 << 20; bytes > 0; bytes = bytes * 2 / 3) {
        char *block = allocate_large(bytes, 1, "a test", &error);
        assert_ok(block, error);
        assert_int_equal((uintptr_t)block % 64, 0);
        assert_true(block[0] == 0 && memcmp(block, block + 1, bytes - 1) == 0);
        memset(block, 0xff, bytes);
        assert_true(memchr(block, 0, bytes) == NULL); /* keeps the compiler from dropping that */
        free(block);
    }
}

static void an_impossible_size_is_an_error(void **state) {
    (void)state;
    Error error;
    assert_null(allocate_large(SIZE_MAX / 4, 8, "a test", &error));
    assert_int_equal(error.status, STATUS_SYSTEM);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(large_blocks_are_zero_even_when_reused),
        cmocka_unit_test(an_impossible_size_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
