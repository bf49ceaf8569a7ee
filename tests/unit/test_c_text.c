#include "testing.h"

#include "base/c_text.h"

static void identifiers_are_valid_and_distinct(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"x_y", "x_y"},
        {"x-y", "x_y_2"},
        {"X Y", "X_Y_3"},
        {"int", "int_"},
        {"class", "class_"},
        {"uint8_t", "uint8_t_"},
        {"a*/b", "a_b"},
        {"7up", "n7up"},
        {"__", "name"},
        {"\xc3\xa9", "name_2"},
        {"Age >= 70", "Age_ge_70"},
        {"t < -5", "t_lt_minus_5"},
    };
    Names scope = {0};
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_string_equal(c_identifier(&scope, CASES[i][0]), CASES[i][1]);
    names_free(&scope);
}

static void text_cannot_leave_a_string_or_comment(void **state) {
    (void)state;
    Text out = {0};
    c_add_string(&out, "\"\\\n?\?/\xc3\xa9");
    assert_string_equal(text_string(&out), "\"\\\"\\\\\\n?\\?/\\303\\251\"");
    text_clear(&out);
    c_add_comment_text(&out, "a*/b/*\nc\xe2\x80\xae*");
    assert_string_equal(text_string(&out), "a* /b/ * c* ");
    text_free(&out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(identifiers_are_valid_and_distinct),
        cmocka_unit_test(text_cannot_leave_a_string_or_comment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
