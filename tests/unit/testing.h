/* cmocka, and what it needs included before it. */
#ifndef TESTS_TESTING_H
#define TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#pragma push_macro("fail")
#undef fail
#include <cmocka.h>

/* Our fail() reports an error; tests use cmocka's fail_msg(). */
#undef fail
#pragma pop_macro("fail")
#undef fail_msg
#define fail_msg(...)                \
    do {                             \
        print_error(__VA_ARGS__);    \
        print_error("\n");           \
        _fail(__FILE__, __LINE__);   \
        abort(); /* never reached */ \
    } while (0)

#include "base/error.h"

#include <stdlib.h>

/* Fails the test with the error's message unless the call succeeded. */
#define assert_ok(call, error)               \
    do {                                     \
        if (!(call))                         \
            fail_msg("%s", (error).message); \
    } while (0)

#endif
