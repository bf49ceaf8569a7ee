/* How specs with numbers, windows and names are read, and that specs without them read as ever. */
#include "logic/evaluate.h"
#include "logic/print.h"
#include "logic/words.h"
#include "parsing.h"
#include "random_spec.h"
#include "random_timed.h"
#include "testing.h"

#include <string.h>

static const char DECLARED[] =
    "double d, e int i oneof x, y { 0..9 } oneof c, k { red, blue } bool p, q time t in ms\n";

static void print_spec(Text *out, const Spec *spec) {
    print_declarations(out, &spec->vocabulary, "\n");
    for (size_t i = 0; i < spec->rules.count; i++) {
        text_add(out, "\nrule ");
        print_formula(out, spec, spec->rules.items[i].formula);
    }
}

/* The first rule as it was understood, after any warnings; or the error. Release with free. */
static char *reading_of(const char *declarations, const char *rules, LtlfOptions options) {
    Text text = {0};
    text_format(&text, "%s%s", declarations, rules);
    char *reading;
    size_t size;
    Source source = source_from(text.bytes);
    source.warnings = open_memstream(&reading, &size);
    Spec spec = {0};
    Error error;
    bool ok = parse_ltlf(&source, options, &spec, &error);
    text_clear(&text);
    if (ok)
        print_formula(&text, &spec, spec.rules.items[0].formula);
    fputs(ok ? text.bytes : error.message, source.warnings);
    fclose(source.warnings);
    spec_free(&spec);
    text_free(&text);
    return reading;
}

static void assert_says(const char *declarations, const char *const (*cases)[2], size_t count,
                        bool exactly) {
    for (size_t i = 0; i < count; i++) {
        char *reading = reading_of(declarations, cases[i][0], (LtlfOptions){0});
        if (exactly ? strcmp(reading, cases[i][1]) != 0 : !strstr(reading, cases[i][1]))
            fail_msg("%s gives: %s", cases[i][0], reading);
        free(reading);
    }
}

static void formulas_are_read_as_written(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"x + y = 9 -> !d > e * 2", "x + y = 9 -> !(d > e * 2)"},
        {"x = 1 + y = 2", "x = 1 | y = 2"},
        {"p + q * (d > 1)", "p | (q & d > 1)"},
        {"x = 2 * y", "x = (2 * y)"},
        {"X x + 1 > y U p", "X(x + 1 > y) U p"},
        {"0 < d + 1 <= e", "0.0 < d + 1 & d + 1 <= e"},
        {"c = k", "(c = red & k = red) | (c = blue & k = blue)"},
        {"c in { red } & blue != k", "c = red & !(k = blue)"},
        {"let s = x + y let big = s * 2 > 9 let soon = F big  G soon", "G F((x + y) * 2 > 9)"},
        {"G(F[1,3] p & O[2..] p & Y[2] p & WY[2] p)", "G(F[1..3] p & O[2..] p & Y[2] p & WY[2] p)"},
        {"G(p U[500ms..1.5s] q S[1..2 s] p)", "G(p U[500..1500ms] (q S[1000..2000ms] p))"},
        {"p R[1..2] q", "!(!p U[1..2] !q)"},
        {"Response[x + y > 3, max(d, min(e, 1)) > 0]",
         "G(x + y > 3 -> F(max(d, min(e, 1.0)) > 0.0))"},
        {"matches { p[*]; # first\n (q;x+y=3)[+] }", "matches { p[*]; (q;x+y=3)[+] }"},
    };
    assert_says(DECLARED, CASES, COUNT_OF(CASES), true);
}

static void mistakes_and_doubts_get_a_place_and_a_cause(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"G d + 1",
         "2:3: 'd + 1' is a number, and a formula is needed here; compare it, as with > 0\n"
         "    G d + 1\n      ^~~~~"},
        {"d + p > 1", "2:5: a number is needed here, and 'p' is a Boolean"},
        {"c < 1", "'c' has values that are not integers"},
        {"(d > 1) - 1 > 0", "'(d > 1)' is true or false"},
        {"p = q", "write <-> or xor"},
        {"d > ee + 1", "2:5: unknown name 'ee'"},
        {"d-1 > 0", "put spaces round the -"},
        {"x = 12", "unknown value '12'"},
        {"1 < d > 2", "only in one direction"},
        {"prev(d) > 0", "as in prev(x, 0)"},
        {"log(d) > 0", "the functions are"},
        {"i in { 5..3 }", "smaller end"},
        {"i < 9223372036854775808", "too large for 64 bits"},
        {"F[0..5us] p", "cannot measure this"},
        {"F[1s..5] p", "needs its unit too"},
        {"F[0..1.5] p", "needs its unit"},
        {"F[0..5min] p", "s, ms, us or ns"},
        {"X[5ms] p", "of steps"},
        {"rule a let a = p", "define it above"},
        {"let a = !a  a", "before its let is complete"},
        {"let p = q  p", "already a variable"},
        {"time u in s  p", "one clock"},
        {"oneof w { 5..10 } like x  p", "no value '10'"},
        {"oneof w { 5 } like p  p", "'p' is not one"},
        {"G matches { p }", "a rule by itself"},
        {"matches { p; F q }", "2:14: a pattern is made of formulas about one step"},
        {"matches { !(p; q) }", "is a pattern"},
        {"matches { p ##1 q\n}", "## is not read"},
        {"matches { {p[*2000]}[*2000] }", "past the limit"},
        {"p + d > 1", "2:3: warning: this + joins two formulas, so it is 'or'"},
        {"G(d - e)", "warning: '(d - e)' is a number, so it is read as != 0"},
        {"i / 0 > 1", "warning: this never has a value"},
        {"d > 1 / 2", "warning: integers divide as in C, so this is 0"},
        {"q | H(p -> O q)", "2:5: warning: a rule is read at the first step, so this H looks"},
        {"let a = p S q  rule a", "give --at last"},
    };
    assert_says(DECLARED, CASES, COUNT_OF(CASES), false);
    static const char *const UNDECLARED[][2] = {
        {"G(speed > 120)", "add: double speed"},
        {"F[0..2s] p", "as in: time t in s"},
        {"G(\"speed > 120\" -> brake)", "warning: the quotes make this one name"},
        {"oneof x { 0..9 } 2 * x = 4", "put brackets round the arithmetic"},
        {"wX q", "weak next is written WX"},
        {"N(q)", "weak next is written WX"},
        {"Z q", "weak yesterday is written WY"},
        {"p T q", "!(!a S !b)"},
    };
    assert_says("", UNDECLARED, COUNT_OF(UNDECLARED), false);
}

static void the_newer_words_are_still_names(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"G(time -> F int) & let & FUTEX_WAIT", "G(time -> F int) & let & FUTEX_WAIT"},
        {"bool p, double p", "p"},
        {"bool min, abs (min | abs)", "min | abs"},
        {"bool given given bool p", "given"},
        {"bool given given bool p rule p", "p"},
        {"oneof matches, in { like, s } in = s", "in = s"},
        {"oneof v { like, s } like", "like"},
        {"oneof x { y, z } oneof y { 0, 1 } x = y", "y"},
        {"rule let: float rule matches: in", "float"},
    };
    assert_says("", CASES, COUNT_OF(CASES), true);
}

static void at_last_reads_each_rule_at_the_last_step(void **state) {
    (void)state;
    char *reading = reading_of("", "H(a -> O b)", (LtlfOptions){.at_last = true});
    assert_string_equal(reading, "G(last -> H(a -> O b))");
    free(reading);
    reading = reading_of("", "G a", (LtlfOptions){.at_last = true});
    assert_non_null(strstr(reading, "this G looks at that step only"));
    free(reading);
}

/* The grammar without numbers, in which + is or and * is and: a printer that is its definition. */
typedef struct {
    Random *random;
    const Spec *spec;
    Text text;
} PlainWriter;

static int tightness(Operator op) {
    return op == OP_OR ? 1 : op == OP_AND ? 2 : operator_arity(op) == 2 ? 0 : 3;
}

static void write_plainly(PlainWriter *writer, Formula formula, int least) {
    const Vocabulary *vocabulary = &writer->spec->vocabulary;
    FormulaNode node = formula_node(&writer->spec->formulas, formula);
    Text *text = &writer->text;
    int own = tightness(node.op);
    bool bracketed = own < least || random_below(writer->random, 8) == 0;
    text_add(text, bracketed ? "(" : "");
    if (node.op == OP_ATOM) {
        const Variable *variable = &vocabulary->variables.items[node.variable];
        bool bare = !variable->values || (node.variable == 3 && random_below(writer->random, 2));
        text_format(text, "%s%s%s", bare && variable->values ? "" : variable->name,
                    bare ? "" : " = ", variable->values ? variable->values[node.value] : "");
    } else if (operator_arity(node.op) == 2) {
        write_plainly(writer, node.left, own ? own : 3);
        text_format(text, " %s ",
                    node.op == OP_OR    ? "+"
                    : node.op == OP_AND ? "*"
                                        : operator_spelling(node.op));
        write_plainly(writer, node.right, own ? own + 1 : 3);
    } else if (node.op == OP_TRUE || node.op == OP_FALSE) {
        text_add(text, node.op == OP_TRUE ? "1" : "0");
    } else {
        print_operator(text, vocabulary, node);
        text_add(text, " ");
        if (operator_arity(node.op) == 1)
            write_plainly(writer, node.left, 3);
    }
    text_add(text, bracketed ? ")" : "");
}

static Formula sum_of_products(Random *random, Spec *spec, uint32_t size) {
    if (size == 0)
        return random_formula(random, spec, random_below(random, 4) ? 0 : 2, false);
    uint32_t right = random_below(random, size);
    Formula left = sum_of_products(random, spec, size - 1 - right);
    Operator op = random_below(random, 2) ? OP_OR : OP_AND;
    return formula_binary(&spec->formulas, op, left, sum_of_products(random, spec, right));
}

static void specs_without_numbers_keep_their_meaning(void **state) {
    (void)state;
    static const char *const NAMES[] = {"time",    "int", "let",  "given", "double",
                                        "float",   "abs", "prev", "in",    "like",
                                        "matches", "min", "ms",   "isnan"};
    Random random = random_seeded(1, 0);
    for (int round = 0; round < 3000; round++) {
        const char *const *name = &NAMES[random_below(&random, COUNT_OF(NAMES) - 5)];
        Text declarations = {0}, expected = {0}, found = {0};
        text_format(&declarations, "bool %s, %s, %s oneof %s { 2..5 } oneof %s, %s { 6, 7 } ",
                    name[0], name[1], name[2], name[3], name[4], name[5]);
        PlainWriter writer = {.random = &random};
        text_format(&writer.text, "%strue", declarations.bytes);
        Spec spec = spec_from(writer.text.bytes);
        writer.spec = &spec;
        spec.rules.items[0].formula = sum_of_products(&random, &spec, random_below(&random, 6));
        text_clear(&writer.text);
        text_format(&writer.text, "%s%s", round % 2 ? declarations.bytes : "",
                    round % 4 < 2 ? "rule " : "");
        write_plainly(&writer, spec.rules.items[0].formula, 0);
        text_format(&writer.text, " %s", round % 2 ? "" : declarations.bytes);
        Spec read = spec_from(writer.text.bytes);
        print_spec(&expected, &spec);
        print_spec(&found, &read);
        if (strcmp(expected.bytes, found.bytes) != 0)
            fail_msg("%s\nis read as\n%s", writer.text.bytes, found.bytes);
        Text *texts[] = {&declarations, &expected, &found, &writer.text};
        for (size_t i = 0; i < COUNT_OF(texts); i++)
            text_free(texts[i]);
        spec_free(&spec);
        spec_free(&read);
    }
}

static void printed_specs_and_traces_mean_the_same(void **state) {
    (void)state;
    Random random = random_seeded(2, 0);
    for (int round = 0; round < 500; round++) {
        Spec spec = random_timed_spec(&random, random_timed_shape(&random));
        Text text = {0}, steps = {0};
        print_spec(&text, &spec);
        Spec again = spec_from(text.bytes);
        for (int i = 0; i < 5; i++) {
            Trace trace =
                random_timed_trace(&random, &spec.vocabulary, 1 + random_below(&random, 8));
            text_clear(&steps);
            print_trace(&steps, &spec.vocabulary, &trace);
            Trace reread = trace_from(&again, steps.bytes);
            for (size_t rule = 0; rule < spec.rules.count; rule++)
                if (formula_holds(&spec, spec.rules.items[rule].formula, &trace) !=
                    formula_holds(&again, again.rules.items[rule].formula, &reread))
                    fail_msg("%s\nand\n%s\ndiffer on %s", spec.text, text.bytes, steps.bytes);
            trace_free(&trace);
            trace_free(&reread);
        }
        text_free(&text);
        text_free(&steps);
        spec_free(&spec);
        spec_free(&again);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formulas_are_read_as_written),
        cmocka_unit_test(mistakes_and_doubts_get_a_place_and_a_cause),
        cmocka_unit_test(the_newer_words_are_still_names),
        cmocka_unit_test(at_last_reads_each_rule_at_the_last_step),
        cmocka_unit_test(specs_without_numbers_keep_their_meaning),
        cmocka_unit_test(printed_specs_and_traces_mean_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
