/* Guards, verdicts and shortest traces, against searches that list every letter. */
#include "testing.h"

#include "automata/guards.h"
#include "automata/reach.h"
#include "logic/evaluate.h"
#include "logic/print.h"
#include "parsing.h"
#include "random_spec.h"
#include "translate/translate.h"

#include <string.h>

enum { SPECS = 150, MOST_VARIABLES = 16, MOST_STATES = 60 };

typedef void Property(const Spec *spec, const Dfa *dfa);

static void for_random_automata(Property *property) {
    Random random = random_seeded(7, 0);
    for (int i = 0; i < SPECS; i++) {
        Spec spec = random_spec(&random, random_shape(&random));
        Dfa dfa;
        Error error;
        assert_ok(translate_spec(&spec, DEFAULT_LIMITS, &dfa, &error), error);
        if (dfa.state_count <= MOST_STATES)
            property(&spec, &dfa);
        dfa_free(&dfa);
        spec_free(&spec);
    }
}

/* Counts through all letters, and returns false on wrapping round to the first. */
static bool next_letter(const Vocabulary *vocabulary, uint32_t *letter) {
    for (size_t i = 0; i < vocabulary->variables.count; i++) {
        if (++letter[i] < vocabulary->variables.items[i].size)
            return true;
        letter[i] = 0;
    }
    return false;
}

static bool guard_holds(const Edge *edge, const uint32_t *letter) {
    for (size_t i = 0; i < edge->count; i++) {
        bool holds = true;
        for (size_t j = 0; j < edge->cubes[i].count; j++)
            holds &=
                edge->cubes[i].literals[j].allowed[letter[edge->cubes[i].literals[j].variable]];
        if (holds)
            return true;
    }
    return false;
}

static Spec guard_as_spec(const Vocabulary *vocabulary, const Edge *edge) {
    Text text = {0};
    for (size_t i = 0; i < vocabulary->variables.count; i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        text_format(&text, "%s %s", variable->values ? "oneof" : "bool", variable->name);
        for (uint32_t value = 0; variable->values && value < variable->size; value++)
            text_format(&text, "%s%s", value ? ", " : " { ", variable->values[value]);
        text_add(&text, variable->values ? " }\n" : "\n");
    }
    text_add(&text, "rule ");
    print_guard(&text, vocabulary, edge);
    Spec spec = spec_from(text.bytes);
    text_free(&text);
    return spec;
}

static void check_guards(const Spec *spec, const Dfa *dfa) {
    Edges edges;
    Error error;
    assert_ok(dfa_edges(dfa, SIZE_MAX, &edges, &error), error);
    assert_int_equal(edges.list.count, dfa_count_edges(dfa, SIZE_MAX));
    for (size_t i = 0; i < edges.list.count; i++) {
        const Edge *edge = &edges.list.items[i];
        Spec printed = guard_as_spec(&spec->vocabulary, edge);
        uint32_t letter[MOST_VARIABLES] = {0};
        do {
            bool taken = dfa_step(dfa, edge->from, letter) == edge->to;
            assert_int_equal(guard_holds(edge, letter), taken);
            assert_int_equal(spec_holds(&printed, &(Trace){.length = 1, .values = letter}), taken);
        } while (next_letter(&spec->vocabulary, letter));
        spec_free(&printed);
    }
    edges_free(&edges);
}

/* The length of a shortest trace that is not empty from `start` to each state, or 0. */
static void measure_distances(const Dfa *dfa, uint32_t start, uint32_t *distances) {
    memset(distances, 0, MOST_STATES * sizeof *distances);
    for (uint32_t length = 0; length <= dfa->state_count; length++) {
        for (uint32_t state = 0; state < dfa->state_count; state++) {
            uint32_t letter[MOST_VARIABLES] = {0};
            if (length == 0 ? state != start : distances[state] != length)
                continue;
            do {
                uint32_t next = dfa_step(dfa, state, letter);
                if (distances[next] == 0)
                    distances[next] = length + 1;
            } while (next_letter(dfa->vocabulary, letter));
        }
    }
}

static uint32_t nearest(const Dfa *dfa, const uint32_t *distances, bool accepting) {
    uint32_t best = 0;
    for (uint32_t state = 0; state < dfa->state_count; state++)
        if (distances[state] && dfa->accepting[state] == accepting &&
            (!best || distances[state] < best))
            best = distances[state];
    return best;
}

static void check_traces(const Spec *spec, const Dfa *dfa) {
    uint32_t distances[MOST_STATES];
    measure_distances(dfa, 0, distances);
    ShortestTraces *tree = shortest_traces(dfa);
    for (uint32_t state = 1; state < dfa->state_count; state++) {
        Trace trace = shortest_trace_to(tree, state);
        uint32_t at = 0;
        for (size_t step = 0; step < trace.length; step++)
            at = dfa_step(dfa, at, trace.values + step * spec->vocabulary.variables.count);
        assert_int_equal(at, state);
        assert_int_equal(trace.length, distances[state]);
        free(trace.values);
    }
    shortest_traces_free(tree);
    for (int accepted = 0; accepted < 2; accepted++) {
        Trace trace;
        if (dfa_example(dfa, accepted, &trace))
            assert_int_equal(spec_holds(spec, &trace), accepted);
        assert_int_equal(trace.length, nearest(dfa, distances, accepted));
        free(trace.values);
    }
    assert_int_equal(dfa_is_satisfiable(dfa), nearest(dfa, distances, true) > 0);
    assert_int_equal(dfa_is_valid(dfa), nearest(dfa, distances, false) == 0);
}

static void check_verdicts(const Spec *spec, const Dfa *dfa) {
    (void)spec;
    for (uint32_t state = 0; state < dfa->state_count; state++) {
        uint32_t distances[MOST_STATES];
        measure_distances(dfa, state, distances);
        bool accepting = dfa->accepting[state], open = nearest(dfa, distances, !accepting) > 0;
        Verdict settled = accepting ? VERDICT_SATISFIED : VERDICT_VIOLATED;
        Verdict so_far = accepting ? VERDICT_SATISFIED_SO_FAR : VERDICT_VIOLATED_SO_FAR;
        assert_int_equal(dfa_verdict(dfa, state), open ? so_far : settled);
    }
}

static void guards_and_their_text_are_exact(void **state) {
    (void)state;
    for_random_automata(check_guards);
}

static void traces_are_shortest(void **state) {
    (void)state;
    for_random_automata(check_traces);
}

static void verdicts_know_what_can_still_change(void **state) {
    (void)state;
    for_random_automata(check_verdicts);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(guards_and_their_text_are_exact),
        cmocka_unit_test(traces_are_shortest),
        cmocka_unit_test(verdicts_know_what_can_still_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
