/* Rules that are automata: `matches` against the definition of each operator, and HOA and JSON
 * against the specs that they were written from. */
#include "base/json.h"
#include "emit/exchange.h"
#include "logic/evaluate.h"
#include "logic/print.h"
#include "parsing.h"
#include "random_timed.h"
#include "syntax/automaton.h"
#include "testing.h"
#include "translate/translate.h"

#include <string.h>

enum { LONGEST = 6, OPEN = 99 };

/* Whether a pattern fits the steps from .. to - 1 of one trace. */
typedef struct {
    bool at[LONGEST + 1][LONGEST + 1];
} Fits;

typedef struct {
    Random *random;
    const Trace *trace;
    Text text;
} Matcher;

/* Over `from` and `to`. */
#define EACH_SPAN                               \
    for (int from = 0; from <= LONGEST; from++) \
        for (int to = from; to <= LONGEST; to++)

static Fits joined(char op, const Fits *a, const Fits *b) {
    Fits fits = {0};
    EACH_SPAN
    for (int k = from; k <= to; k++)
        fits.at[from][to] |= op == ';'   ? a->at[from][k] && b->at[k][to]
                             : op == ':' ? k < to && a->at[from][k + 1] && b->at[k][to]
                             : op == '|' ? a->at[from][to] || b->at[from][to]
                             : op == '=' ? a->at[from][to] && b->at[from][to]
                                         : (a->at[from][to] && b->at[from][k]) ||
                                               (a->at[from][k] && b->at[from][to]);
    return fits;
}

static Fits repeated(const Fits *once, int least, int most) {
    Fits power = {0}, fits = {0};
    for (int from = 0; from <= LONGEST; from++)
        power.at[from][from] = true;
    for (int count = 0; count <= most && count <= least + LONGEST; count++) {
        fits = count >= least ? joined('|', &fits, &power) : fits;
        power = joined(';', &power, once);
    }
    return fits;
}

/* With `sign` "->" or "=", of so many steps at which the Boolean holds; with NULL, of one step. */
static Fits occurrences(const Trace *trace, uint32_t variable, const char *sign, int least,
                        int most) {
    Fits fits = {0};
    EACH_SPAN {
        int count = 0;
        for (int k = from; k < to; k++)
            count += (int)trace->values[2 * k + variable];
        bool ends_well = to == from || trace->values[2 * (to - 1) + variable];
        fits.at[from][to] = !sign ? to == from + 1 && count == 1
                                  : count >= least && count <= most && (*sign == '=' || ends_well);
    }
    return fits;
}

static void write_count(Text *text, const char *sign, int least, int most) {
    text_format(text, most == OPEN ? "[%s%d..]" : "[%s%d..%d]", sign, least, most);
}

static Fits write_pattern(Matcher *matcher, uint32_t size) {
    static const char OPERATORS[] = ";;;:||=&";
    Random *random = matcher->random;
    int least = (int)random_below(random, 3),
        most = random_below(random, 3) ? least + (int)random_below(random, 3) : OPEN;
    if (size == 0) {
        uint32_t variable = random_below(random, 2), form = random_below(random, 6);
        const char *sign = form == 0 ? "->" : form == 1 ? "=" : NULL;
        text_add(&matcher->text, variable ? "b" : "a");
        if (sign)
            write_count(&matcher->text, sign, least, most);
        return occurrences(matcher->trace, variable, sign, least, most);
    }
    uint32_t right = random_below(random, size);
    text_add(&matcher->text, "{");
    Fits fits = write_pattern(matcher, size - 1 - right);
    if (random_below(random, 3) == 0) {
        text_add(&matcher->text, "}");
        write_count(&matcher->text, "*", least, most);
        return repeated(&fits, least, most);
    }
    char op = OPERATORS[random_below(random, COUNT_OF(OPERATORS) - 1)];
    text_format(&matcher->text, op == '=' ? " && " : " %c ", op);
    Fits other = write_pattern(matcher, right);
    text_add(&matcher->text, "}");
    return joined(op, &fits, &other);
}

static void patterns_fit_what_their_operators_define(void **state) {
    (void)state;
    Random random = random_seeded(1, 0);
    uint32_t values[2 * LONGEST];
    int fitting = 0;
    for (int round = 0; round < 3000; round++) {
        for (size_t i = 0; i < COUNT_OF(values); i++)
            values[i] = random_below(&random, 3) > 0;
        Matcher matcher = {.random = &random,
                           .trace = &(Trace){.length = LONGEST, .values = values}};
        text_add(&matcher.text, "bool a, b matches {");
        Fits fits = write_pattern(&matcher, random_below(&random, 6));
        text_add(&matcher.text, "}");
        Spec spec = spec_from(matcher.text.bytes);
        for (size_t length = 1; length <= LONGEST; length++) {
            if (spec_holds(&spec, &(Trace){.length = length, .values = values}) !=
                fits.at[0][length])
                fail_msg("%s differs after %zu steps", spec.text, length);
            fitting += fits.at[0][length];
        }
        spec_free(&spec);
        text_free(&matcher.text);
    }
    assert_in_range(fitting, 2000, 16000);
}

static bool accepts(const Spec *spec, const char *steps) {
    Trace trace = trace_from(spec, steps);
    bool holds = spec_holds(spec, &trace);
    trace_free(&trace);
    return holds;
}

static void short_forms_are_spots(void **state) {
    (void)state;
    static const char *const CASES[][3] = {
        {"a[+]; b", "a;a;b", "b"},       {"a+; b*", "a;a", "b"},
        {"[*2]; b", "-;a;b", "a;b"},     {"a[*..1]; b", "b", "a;a;b"},
        {"b[->]", "a;b", "b;b"},         {"b[->..2]; a", "b;a", "a"},
        {"a | b[*]; b", "a;b", "a;a;b"}, {"!a[*]; a & b", "b;-;a,b", "b;a"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Text text = {0};
        text_format(&text, "bool a, b matches { %s }", CASES[i][0]);
        Spec spec = spec_from(text.bytes);
        if (!accepts(&spec, CASES[i][1]) || accepts(&spec, CASES[i][2]))
            fail_msg("%s is misread", text.bytes);
        spec_free(&spec);
        text_free(&text);
    }
}

static bool parse_automaton(const char *text, Spec *spec, Error *error) {
    Source source = source_from(text);
    *spec = (Spec){0};
    return (*text == '{' ? parse_automaton_json : parse_hoa)(&source, (LtlfOptions){0}, spec,
                                                             error);
}

static void assert_reads_back(const Spec *spec, const char *text, Random *random) {
    Spec read;
    Error error;
    Text steps = {0};
    assert_ok(parse_automaton(text, &read, &error), error);
    assert_int_equal(read.vocabulary.classifier_count, spec->vocabulary.classifier_count);
    for (int i = 0; i < 10; i++) {
        Trace trace = random_timed_trace(random, &spec->vocabulary, 1 + random_below(random, 6));
        text_clear(&steps);
        print_trace(&steps, &spec->vocabulary, &trace);
        if (accepts(&read, steps.bytes) != spec_holds(spec, &trace))
            fail_msg("%s\nand\n%s\ndiffer on %s", spec->text, text, steps.bytes);
        trace_free(&trace);
    }
    text_free(&steps);
    spec_free(&read);
}

static void written_automata_read_back(void **state) {
    (void)state;
    Random random = random_seeded(2, 0);
    for (int round = 0; round < 150; round++) {
        TimedShape shape = {1 + round % 2, round % 3, round % 4 < 2,
                            .rules = 1,    .size = 2, .bound = 2};
        Spec spec = random_timed_spec(&random, shape);
        Dfa dfa;
        Edges edges;
        Error error;
        assert_ok(translate_spec(&spec, DEFAULT_LIMITS, &dfa, &error), error);
        assert_ok(dfa_edges(&dfa, 100000, &edges, &error), error);
        Text hoa = {0}, json = {0};
        print_hoa(&hoa, &dfa, &edges);
        text_add_json_line(&json, automaton_json(&dfa, &edges), 0);
        assert_reads_back(&spec, hoa.bytes, &random);
        assert_reads_back(&spec, json.bytes, &random);
        text_free(&hoa);
        text_free(&json);
        edges_free(&edges);
        dfa_free(&dfa);
        spec_free(&spec);
    }
}

#define HEAD "HOA: v1 Start: 0 AP: 1 \"a\" Acceptance: 1 Inf(0)\n"

static void marks_may_be_on_edges_and_labels_on_states(void **state) {
    (void)state;
    Spec spec;
    Error error;
    assert_ok(parse_automaton(HEAD
                              "Start: 2 Alias: @no !0 /* a /* b */ c */ --BODY-- State: 0 \"x\" "
                              "[0] 0 [@no] 1 {0} State: [0] 2 3 State: 3 {0} --END--",
                              &spec, &error),
              error);
    assert_true(accepts(&spec, "a;a;-") && accepts(&spec, "a"));
    assert_false(accepts(&spec, "a;a") || accepts(&spec, "-;a"));
    spec_free(&spec);
}

static void wrong_automata_get_a_place_and_a_cause(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {HEAD "--BODY-- State: 0 [1] 0 --END--",
         "2:20: the number of a proposition must be below 1"},
        {HEAD "--BODY-- State: 0 [0] 0&1 --END--", "alternating"},
        {HEAD "--BODY-- State: 0 0 0 --END--", "implicit labels"},
        {HEAD "--BODY-- State: 0 [@x] 0 --END--", "no alias"},
        {HEAD "--BODY-- State: 0 [0] 0", "--END--"},
        {HEAD "--BODY-- --END-- HOA: v1", "one automaton"},
        {HEAD "Fancy: 1 --BODY-- --END--", "2:1: this header item"},
        {"HOA: v1 Acceptance: 2 Inf(0) & Fin(1) --BODY-- --END--", "on finite traces"},
        {"{\"states\": 1,", "test:1:13"},
        {"{\"states\": 1}", "variables"},
        {"{\"variables\": [], \"states\": 1, \"initial\": 0, \"accepting\": [], \"edges\": "
         "[{\"from\": 0, \"to\": 0, \"cubes\": [{\"p\": [true]}]}]}",
         "edges[0]: 'p' is not a variable"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Spec spec;
        Error error = {0};
        if (parse_automaton(CASES[i][0], &spec, &error) || !strstr(error.message, CASES[i][1]))
            fail_msg("%s gives: %s", CASES[i][0], error.message);
        spec_free(&spec);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patterns_fit_what_their_operators_define),
        cmocka_unit_test(short_forms_are_spots),
        cmocka_unit_test(written_automata_read_back),
        cmocka_unit_test(marks_may_be_on_edges_and_labels_on_states),
        cmocka_unit_test(wrong_automata_get_a_place_and_a_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
