#include "logic/evaluate.h"
#include "logic/print.h"
#include "parsing.h"
#include "random_spec.h"
#include "testing.h"

#include <string.h>

static void assert_reads(LtlfOptions options, const char *text, const char *reading) {
    Spec spec = spec_with_options(text, options);
    Text printed = {0};
    for (size_t i = 0; i < spec.rules.count; i++) {
        text_add(&printed, i ? " ; " : "");
        print_formula(&printed, &spec, spec.rules.items[i].formula);
    }
    assert_string_equal(text_string(&printed), reading);
    text_free(&printed);
    spec_free(&spec);
}

#define ASSERT_READINGS(next_reading, table)     \
    for (size_t i = 0; i < COUNT_OF(table); i++) \
    assert_reads((LtlfOptions){.next = (next_reading)}, (table)[i][0], (table)[i][1])

static void operators_bind_as_documented(void **state) {
    (void)state;
    static const char *const READINGS[][2] = {
        {"a <-> b -> c | d xor e & f U !g", "a <-> (b -> (c | (d xor (e & (f U !g)))))"},
        {"a U b & c xor d | e -> f <-> g", "(((((a U b) & c) xor d) | e) -> f) <-> g"},
        {"a U b R c W d M e S f", "a U (b R (c W (d M (e S f))))"},
        {"a -> b -> c", "a -> (b -> c)"},
        {"a <-> b <-> c", "(a <-> b) <-> c"},
        {"a & b & (c & d)", "a & b & (c & d)"},
        {"G a U b", "G a U b"},
        {"G(a U b)", "G(a U b)"},
        {"GF a & FG(b) & G!c & XWXX d", "G F a & F G b & G !c & X WX X d"},
        {"Y WY O H first", "Y WY O H first"},
    };
    ASSERT_READINGS(NEXT_UNSTATED, READINGS);
}

static void other_tools_spellings_work(void **state) {
    (void)state;
    static const char *const READINGS[][2] = {
        {"~a && ¬b /\\ c * d ∧ e", "!a & !b & c & d & e"},
        {"a || b \\/ c + d ∨ e", "a | b | c | d | e"},
        {"(a => b) & (a --> c) & (a >> d) & (a→e)", "(a -> b) & (a -> c) & (a -> d) & (a -> e)"},
        {"(a <=> b) ^ (a <--> c)", "(a <-> b) xor (a <-> c)"},
        {"[]<> a V □◇○b", "G F a R G F X b"},
        {"a & [](b)", "a & G b"},
        {"TRUE | False | 1 | 0 | LAST", "true | false | true | false | last"},
        {"X[!] a & WX b & GX[!]c", "X a & WX b & G X c"},
        {"'a b' & \"c\\\"d\\\\\" & p.q & x-y->z",
         "(\"a b\" & \"c\\\"d\\\\\" & \"p.q\" & \"x-y\") -> z"},
        {"lastly & trueish & OFF & G1 & end & start", "lastly & trueish & OFF & G1 & end & start"},
        {"F\xc2\xa0größe # note\r\n & \"F\"", "F \"größe\" & \"F\""},
    };
    ASSERT_READINGS(NEXT_UNSTATED, READINGS);
}

static void next_is_read_as_told(void **state) {
    (void)state;
    static const char *const STRONG[][2] = {
        {"X a & X[!] b & X[2] c & WX[3] d", "X a & X b & X[2] c & WX[3] d"},
        {"F[1..2] a & G[0..3] b & F[1:2] c", "F[1..2] a & G[0..3] b & F[1..2] c"},
    };
    static const char *const WEAK[][2] = {
        {"X a & X[!] b & X[2] c & X[2!] d & GX e", "WX a & X b & WX[2] c & X[2] d & G WX e"},
        {"F[1:2] a", "X[2] true -> F[1..2] a"},
        {"F[1:2!] a & F[1..2] b & G[1:2] c", "F[1..2] a & F[1..2] b & G[1..2] c"},
        {"G[1:2!] a", "X[2] true & G[1..2] a"},
    };
    ASSERT_READINGS(NEXT_STRONG, STRONG);
    ASSERT_READINGS(NEXT_WEAK, WEAK);
}

static void declarations_give_names_their_meaning(void **state) {
    (void)state;
    static const char *const READINGS[][2] = {
        {"oneof x, y { 0..7 } G(x = 0 -> F y != 7)", "G(x = 0 -> F !(y = 7))"},
        {"oneof d { 0..2 } 0 U 1", "d = 0 U d = 1"},
        {"oneof x { a, b, } oneof y { b, c } rule x = a rule y == b", "a ; y = b"},
        {"rule p = false; rule last: p = 1; bool p", "!p ; p"},
        {"oneof grade { A, F, last } grade = F U grade = last", "\"F\" U \"last\""},
        {"bool a oneof x { a, b } a & x = a", "a & x = a"},
    };
    ASSERT_READINGS(NEXT_UNSTATED, READINGS);
}

static void templates_are_formulas(void **state) {
    (void)state;
    static const char *const READINGS[][2] = {
        {"Response[a, b]", "G(a -> F b)"},
        {"c U Chain Response [a & c, F[1..2] b]", "c U G((a & c) -> X F[1..2] b)"},
        {"X Co-Existence[a, b]", "X(F a <-> F b)"},
        {"oneof x, z { one, two }\nrule Response[x = one, z = two]", "G(x = one -> F(z = two))"},
    };
    ASSERT_READINGS(NEXT_UNSTATED, READINGS);
}

static void assert_declares(const char *text, bool exclusive, const char *declarations) {
    Spec spec = spec_with_options(text, (LtlfOptions){.exclusive = exclusive});
    Text printed = {0};
    print_declarations(&printed, &spec.vocabulary, "; ");
    assert_string_equal(text_string(&printed), declarations);
    text_free(&printed);
    spec_free(&spec);
}

static void undeclared_atoms_are_sorted_naturally(void **state) {
    (void)state;
    assert_declares("c10 & c2 & \"c2\" & b U c1", false, "bool b, c1, c2, c10");
    assert_declares("c10 U c2 & symbol = c3", true, "oneof symbol { c2, c3, c10 }");
    assert_declares("G true", true, "");
    assert_declares("bool z oneof y, x { b, 1..2 } bool a z", false,
                    "bool z; oneof y, x { b, 1, 2 }; bool a");
}

static void rules_have_names_and_lines(void **state) {
    (void)state;
    Spec spec = spec_from(
        "# title\r\nrule rule_3: a\r\n\r\nrule Response[a, b]\rrule G(a ->\nb) rule \"my rule\": b rule a");
    static const char *const NAMES[] = {"rule_3", "Response[a, b]", "rule_3_2", "my rule",
                                        "rule_5"};
    static const uint32_t LINES[] = {2, 4, 5, 6, 6};
    assert_int_equal(spec.rules.count, COUNT_OF(NAMES));
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        assert_string_equal(spec.rules.items[i].name, NAMES[i]);
        assert_int_equal(spec.rules.items[i].line, LINES[i]);
    }
    spec_free(&spec);
}

static void traces_take_names_as_people_write_them(void **state) {
    (void)state;
    Spec spec = spec_from("bool p, \"a;b\" oneof x, y { 0, \"ER Triage\" } true");
    Trace trace = trace_from(&spec, " x = ER Triage , y=0,p ; 'a;b',x=0,y=\"ER Triage\",p=false");
    Text printed = {0};
    print_trace(&printed, &spec.vocabulary, &trace);
    assert_string_equal(text_string(&printed), "p,x=\"ER Triage\",y=0;\"a;b\",x=0,y=\"ER Triage\"");
    text_free(&printed);
    free(trace.values);
    spec_free(&spec);
}

static void what_is_printed_means_the_same(void **state) {
    (void)state;
    Random random = random_seeded(1, 0);
    for (int round = 0; round < 500; round++) {
        Spec spec = random_spec(&random, random_shape(&random));
        Text text = {0}, steps = {0};
        print_declarations(&text, &spec.vocabulary, "\n");
        text_add(&text, "\n");
        print_formula(&text, &spec, spec.rules.items[0].formula);
        Spec again = spec_from(text.bytes);
        for (size_t length = 1; length <= 8; length++) {
            Trace trace = random_trace(&random, &spec.vocabulary, length);
            text_clear(&steps);
            print_trace(&steps, &spec.vocabulary, &trace);
            Trace reread = trace_from(&again, steps.bytes);
            assert_int_equal(spec_holds(&again, &reread),
                             formula_holds(&spec, spec.rules.items[0].formula, &trace));
            free(trace.values);
            free(reread.values);
        }
        text_free(&text);
        text_free(&steps);
        spec_free(&again);
        spec_free(&spec);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_bind_as_documented),
        cmocka_unit_test(other_tools_spellings_work),
        cmocka_unit_test(next_is_read_as_told),
        cmocka_unit_test(declarations_give_names_their_meaning),
        cmocka_unit_test(templates_are_formulas),
        cmocka_unit_test(undeclared_atoms_are_sorted_naturally),
        cmocka_unit_test(rules_have_names_and_lines),
        cmocka_unit_test(traces_take_names_as_people_write_them),
        cmocka_unit_test(what_is_printed_means_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
