/* What a user is told about a spec or a trace that is wrong, doubtful or too large. */
#include "logic/evaluate.h"
#include "logic/print.h"
#include "parsing.h"
#include "testing.h"

#include <string.h>

static const LtlfOptions PLAIN = {.next = NEXT_UNSTATED};

static void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part))
        fail_msg("no \"%s\" in: %s", part, text);
}

static void assert_refused(const char *text, Status status, const char *message) {
    Source source = source_from(text);
    Spec spec = {0};
    Error error;
    if (parse_ltlf(&source, PLAIN, &spec, &error))
        fail_msg("accepted: %.200s", text);
    assert_contains(error.message, message);
    assert_int_equal(error.status, status);
    spec_free(&spec);
}

static void mistakes_get_a_place_and_a_cause(void **state) {
    (void)state;
    static const char *const MISTAKES[][2] = {
        {"G(load -> ) & F run",
         "test:1:11: missing operand: expected a formula after '->', found ')'\n"
         "    G(load -> ) & F run\n              ^"},
        {"F G", "1:4: missing operand: expected a formula after 'G', found the end"},
        {"GF # comment\n\n", "1:3: missing operand: expected a formula after 'GF'"},
        {"a U", "after 'U'"},
        {"X[2]", "missing operand"},
        {"& a", "1:1: missing operand: expected a formula before '&'"},
        {"G()", "1:3: missing operand"},
        {"G(S -> F R)", "to use S as a name, write \"S\""},
        {"F -> a", "to use F as a name"},
        {"G(a", "1:4: expected an operator or ')', found the end"},
        {"a)", "1:2: unexpected ')'"},
        {"Response[a, b", "']'"},
        {"a and b", "'and' is written &"},
        {"not a", "'not' is written !"},
        {"YY a", "put spaces between past operators"},
        {"F ER Triage", "a name with spaces needs quotes"},
        {"Response(a, b)", "square brackets"},
        {"F a\r\nG b", "2:1: expected an operator before 'G'; to give several formulas"},
        {"F a\rrule G b", "2:1: unexpected 'rule'; to give several formulas"},
        {"größe & $", "1:9: unexpected character '$'"},
        {"F “a”", "typographic quote"},
        {"F \"a\nb\"", "1:3: this quote is not closed"},
        {"F \"\"", "cannot be empty"},
        {"F 2fast", "needs quotes"},
        {"F 7", "a number needs quotes or a declaration"},
        {"// note\nF a", "a comment starts with #"},
        {"", "no formula or rule"},
        {"bool a # nothing", "no formula or rule"},
        {"X a & X[!] b", "--next weak or --next strong"},
        {"X[!] a & GX b", "1:11: the spec has both X and X[!]"},
        {"X[2] a & X[2!] b", "--next"},
        {"F[3..1] a", "the smaller bound comes first"},
        {"F[3] a", "F takes a range"},
        {"X[1..2] a", "X takes one number"},
        {"WX[!] a", "WX is weak"},
        {"O[1..2!] a", "takes no '!'"},
        {"F[..2] a", "expected a number or '!', found '..'"},
        {"a W[1..3] b", "1:3: W takes no bounds"},
        {"bool request\nF reqest", "2:3: unknown name 'reqest'; did you mean request?"},
        {"oneof x { red, green } x = gren", "did you mean green?"},
        {"oneof x { red, green } x = blue", "the values are red, green"},
        {"oneof x { a } y = a", "unknown variable 'y'"},
        {"oneof x { a, b } F x", "'x' needs a value"},
        {"oneof x, y { a, b } F a", "say which, as in x = a"},
        {"bool p p = 2", "true or false"},
        {"F x = 1", "'x' is not declared"},
        {"bool p, p p", "1:9: 'p' is declared twice"},
        {"bool F p", "expected a name, found 'F'; to use F as a name"},
        {"oneof x { 0..3, 2 } 2", "listed twice"},
        {"oneof x { 3..0 } 2", "smaller end"},
        {"oneof x { } true", "expected a name or a number"},
        {"rule a: p rule a: q", "already named 'a'"},
        {"Respons[a, b]", "Response"},
        {"Response[a]", "Response takes two arguments"},
        {"Init[a, b]", "Init takes one argument"},
    };
    for (size_t i = 0; i < COUNT_OF(MISTAKES); i++)
        assert_refused(MISTAKES[i][0], STATUS_INPUT, MISTAKES[i][1]);
}

/* Release with free. */
static char *warnings_of(const char *text, LtlfOptions options) {
    char *warnings;
    size_t size;
    Source source = source_from(text);
    source.warnings = open_memstream(&warnings, &size);
    Spec spec = {0};
    Error error;
    assert_ok(parse_ltlf(&source, options, &spec, &error), error);
    fclose(source.warnings);
    spec_free(&spec);
    return warnings;
}

static void assert_warns(const char *text, LtlfOptions options, const char *message) {
    char *warnings = warnings_of(text, options);
    assert_contains(warnings, message);
    free(warnings);
}

static void doubtful_readings_get_a_warning(void **state) {
    (void)state;
    assert_warns("F(Open & !Fault)", PLAIN,
                 "1:11: warning: 'Fault' is read as one name; write "
                 "\"Fault\" or declare it to say so, or write F ault for the operator\n");
    assert_warns("GFa", PLAIN, "write GF a for the operators");
    assert_warns("p0Up1", PLAIN, "write p0 U p1");
    assert_warns("G tt", PLAIN, "write true for the constant");
    assert_warns("First & X Second", PLAIN, "for a name, write \"First\"");
    assert_warns("a -> b -> c", PLAIN, "a -> (b -> c)");
    assert_warns("a <-> b <-> c", PLAIN, "(a <-> b) <-> c");
    assert_warns("a -> b <-> c", PLAIN, "(a -> b) <-> c");
    assert_warns("F[1..2] a", (LtlfOptions){.next = NEXT_WEAK}, "write F[1:2]");
    assert_warns("F a", (LtlfOptions){.exclusive = true}, "the only symbol holds at every step");
    assert_warns("G(0 -> F 1)", (LtlfOptions){.exclusive = true}, "read as the constant false");

    static const char *const CLEAR[] = {"F(Open & \"Fault\")", "bool Fault F Fault",
                                        "G1 & isUp & Wait",    "a -> (b -> c)",
                                        "(a <-> b) <-> c",     "a <-> b -> c"};
    for (size_t i = 0; i < COUNT_OF(CLEAR); i++) {
        char *warnings = warnings_of(CLEAR[i], PLAIN);
        assert_string_equal(warnings, "");
        free(warnings);
    }
}

/* `before` and `after` repeat around an atom, with any %zu counting up. Release with free. */
static char *repeated(const char *before, const char *after, size_t count) {
    Text text = {0};
    for (size_t i = 0; i < count; i++)
        text_format(&text, before, i);
    text_add(&text, "a");
    for (size_t i = 0; i < count; i++)
        text_add(&text, after);
    return text.bytes;
}

static void warnings_stop_at_twenty(void **state) {
    (void)state;
    char *text = repeated("Fault%zu & ", "", 25);
    assert_warns(text, PLAIN, "test: and 5 more warnings");
    free(text);
}

static void assert_usable(char *text, bool holds_on_a) {
    Spec spec = spec_from(text);
    Text printed = {0};
    print_formula(&printed, &spec, spec.rules.items[0].formula);
    assert_in_range(printed.length, 1, MAX_PRINTED_BYTES + 2 * MAX_NESTING);
    Trace trace = trace_from(&spec, "a;a");
    assert_int_equal(spec_holds(&spec, &trace), holds_on_a);
    free(trace.values);
    text_free(&printed);
    spec_free(&spec);
    free(text);
}

static void assert_too_large(char *text, const char *message) {
    assert_refused(text, STATUS_LIMIT, message);
    free(text);
}

static void nesting_is_limited_but_length_is_not(void **state) {
    (void)state;
    static const char *const NESTS[][2] = {{"(", ")"}, {"F(", ")"},  {"G ", ""},
                                           {"!!", ""}, {"a U ", ""}, {"(a & ", ")"}};
    for (size_t i = 0; i < COUNT_OF(NESTS); i++) {
        const char *before = NESTS[i][0];
        size_t most = MAX_NESTING / (*before == '!' ? 2 : 1);
        assert_usable(repeated(before, NESTS[i][1], most), true);
        assert_too_large(repeated(before, NESTS[i][1], most + 1), "limit of 10000 levels");
        assert_too_large(repeated(before, "", 20 * most), "limit of 10000 levels");
    }
    assert_usable(repeated("a & ", "", 100000), true);
    assert_usable(repeated("a xor ", "", 100001), false);
}

/* Written out, this would have 2^100 atoms. */
static void shared_subformulas_do_not_blow_up(void **state) {
    (void)state;
    assert_usable(repeated("Succession[a, ", "]", 100), true);
}

static void sizes_are_limited(void **state) {
    (void)state;
    assert_too_large(repeated("p%zu | ", "", MAX_VARIABLES), "10000 variables");
    char *rules = repeated("rule a ", "", MAX_RULES + 1);
    rules[strlen(rules) - 1] = '\0';
    assert_too_large(rules, "100000 rules");
    assert_refused("oneof x { 0..99999999999 } x = 0", STATUS_LIMIT, "100000 Booleans and values");
    assert_refused("oneof x, y { 1..60000 } x = 1", STATUS_LIMIT, "100000 Booleans and values");
    assert_refused("X[100001] a", STATUS_LIMIT, "100000 steps");
    assert_refused("F[0..99999999999999999999999] a", STATUS_LIMIT, "100000 steps");
}

static void wrong_traces_get_a_place_and_a_cause(void **state) {
    (void)state;
    static const char *const MISTAKES[][2] = {
        {" ", "at least one step"},
        {"red;;red", "1:5: a name is missing; write -"},
        {"red;", "a name is missing"},
        {"red;opne", "1:5: unknown name 'opne'; did you mean open?"},
        {"red;open", "gives 'light' no value"},
        {"red,green", "gives it two"},
        {"light=blue", "unknown value 'blue'"},
        {"\"red", "never closed"},
        {"\"red\" open", "expected ';' or ','"},
    };
    Spec spec = spec_from("bool open oneof light { red, green } true");
    for (size_t i = 0; i < COUNT_OF(MISTAKES); i++) {
        Source source = source_from(MISTAKES[i][0]);
        Trace trace;
        Error error;
        assert_false(parse_trace(&source, &spec.vocabulary, &trace, &error));
        assert_contains(error.message, MISTAKES[i][1]);
    }
    spec_free(&spec);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_get_a_place_and_a_cause),
        cmocka_unit_test(doubtful_readings_get_a_warning),
        cmocka_unit_test(warnings_stop_at_twenty),
        cmocka_unit_test(nesting_is_limited_but_length_is_not),
        cmocka_unit_test(shared_subformulas_do_not_blow_up),
        cmocka_unit_test(sizes_are_limited),
        cmocka_unit_test(wrong_traces_get_a_place_and_a_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
