/* Translation against its twins: the direct evaluator for the language, a naive minimiser for the
 * number of states, and a list of every trace for the counts. */
#include "testing.h"

#include "automata/count.h"
#include "logic/evaluate.h"
#include "logic/print.h"
#include "parsing.h"
#include "random_spec.h"
#include "translate/quotient.h"
#include "translate/translate.h"

#include <string.h>

static Dfa translated(const Spec *spec) {
    Dfa dfa;
    Error error;
    assert_ok(translate_spec(spec, DEFAULT_LIMITS, &dfa, &error), error);
    return dfa;
}

/* Steps through all the values of a trace, like an odometer. False once it is back at zero. */
static bool next_trace(const Vocabulary *vocabulary, Trace *trace) {
    size_t width = vocabulary->variables.count;
    for (size_t i = 0; i < trace->length * width; i++) {
        if (++trace->values[i] < vocabulary->variables.items[i % width].size)
            return true;
        trace->values[i] = 0;
    }
    return false;
}

static Trace first_trace(const Vocabulary *vocabulary, size_t length) {
    return (Trace){.length = length,
                   .values = allocate(length * vocabulary->variables.count, sizeof(uint32_t))};
}

static void assert_same_verdict(const Spec *spec, const Dfa *dfa, const Trace *trace) {
    if (dfa_accepts(dfa, trace) == spec_holds(spec, trace))
        return;
    Text text = {0};
    for (size_t i = 0; i < spec->rules.count; i++) {
        print_formula(&text, spec, spec->rules.items[i].formula);
        text_add(&text, "\n");
    }
    print_trace(&text, &spec->vocabulary, trace);
    fail_msg("the automaton is wrong for\n%s", text_string(&text));
}

/* Walks the automaton towards acceptance now and then, since few random traces satisfy many rules.
 */
static void assert_same_language(Random *random, const Spec *spec, const Dfa *dfa, size_t longest) {
    size_t width = spec->vocabulary.variables.count;
    for (int i = 0; i < 60; i++) {
        Trace trace = random_trace(random, &spec->vocabulary, 1 + random_below(random, longest));
        for (uint32_t step = 0, state = 0; i % 2 && step < trace.length; step++) {
            uint32_t *letter = trace.values + step * width;
            for (int tries = 0; tries < 20 && !dfa->accepting[dfa_step(dfa, state, letter)];
                 tries++) {
                Trace other = random_trace(random, &spec->vocabulary, 1);
                memcpy(letter, other.values, width * sizeof *letter);
                free(other.values);
            }
            state = dfa_step(dfa, state, letter);
        }
        assert_same_verdict(spec, dfa, &trace);
        free(trace.values);
    }
}

/* Moore's algorithm, one letter at a time. */
static uint32_t count_classes(const Dfa *dfa) {
    uint32_t states = dfa->state_count, count = 0, before;
    uint32_t *classes = allocate(states, sizeof *classes), *next = allocate(states, sizeof *next);
    for (uint32_t state = 0; state < states; state++)
        classes[state] = dfa->accepting[state];
    Trace letter = first_trace(dfa->vocabulary, 1);
    do {
        before = count;
        do {
            PairMap pairs = {0};
            Budget budget = {.limits = DEFAULT_LIMITS};
            for (uint32_t state = count = 0; state < states; state++) {
                uint32_t target = classes[dfa_step(dfa, state, letter.values)];
                if (!pair_map_get(&pairs, classes[state], target, &next[state]))
                    pair_map_put(&budget, &pairs, classes[state], target, next[state] = count++);
            }
            memcpy(classes, next, states * sizeof *next);
            pair_map_free(&budget, &pairs);
        } while (next_trace(dfa->vocabulary, &letter));
    } while (count != before);
    free(classes);
    free(next);
    free(letter.values);
    return count;
}

typedef struct {
    const Dfa *dfa;
    bool *seen;     /* by offset */
    bool *precedes; /* [variable][variable]: directly, on some path */
    uint32_t states_met, words_met;
} Walk;

static void walk_diagram(Walk *walk, Diagram diagram) {
    const Dfa *dfa = walk->dfa;
    if (diagram_is_leaf(diagram)) {
        assert_true(diagram_state(diagram) <= walk->states_met); /* numbered as they are met */
        walk->states_met += diagram_state(diagram) == walk->states_met;
        return;
    }
    if (walk->seen[diagram_offset(diagram)])
        return;
    walk->seen[diagram_offset(diagram)] = true;
    walk->words_met += 1 + diagram_arity(dfa, diagram);
    bool decides = false;
    for (uint32_t value = 0; value < diagram_arity(dfa, diagram); value++) {
        Diagram child = diagram_child(dfa, diagram, value);
        decides |= child != diagram_child(dfa, diagram, 0);
        if (!diagram_is_leaf(child)) {
            assert_true(child < diagram);
            walk->precedes[diagram_variable(dfa, diagram) * dfa->vocabulary->variables.count +
                           diagram_variable(dfa, child)] = true;
        }
        walk_diagram(walk, child);
    }
    assert_true(decides);
}

static void assert_no_cycle(bool *precedes, size_t count) {
    for (size_t via = 0; via < count; via++)
        for (size_t from = 0; from < count; from++)
            for (size_t to = 0; to < count; to++)
                precedes[from * count + to] |=
                    precedes[from * count + via] && precedes[via * count + to];
    for (size_t i = 0; i < count; i++)
        assert_false(precedes[i * count + i]);
}

static void assert_nodes_distinct(const Dfa *dfa) {
    Budget budget = {.limits = DEFAULT_LIMITS};
    PairMap trie = {0};
    for (Diagram node = 0; node < diagram_end(dfa); node = diagram_after(dfa, node)) {
        size_t before = trie.used;
        for (uint32_t i = 0, prefix = 0, longer; i <= diagram_arity(dfa, node);
             i++, prefix = longer) {
            uint32_t word = dfa->words[diagram_offset(node) + i];
            if (!pair_map_get(&trie, prefix, word, &longer))
                pair_map_put(&budget, &trie, prefix, word, longer = (uint32_t)trie.used + 1);
        }
        assert_true(trie.used > before);
    }
    pair_map_free(&budget, &trie);
}

/* Everything that dfa.h promises. */
static void assert_well_formed(const Dfa *dfa) {
    size_t variables = dfa->vocabulary->variables.count;
    Walk walk = {dfa, allocate(dfa->word_count, 1), allocate(variables * variables, 1), 1, 0};
    assert_false(dfa->accepting[0]);
    for (uint32_t state = 0; state < dfa->state_count; state++) {
        assert_true(state < walk.states_met);
        walk_diagram(&walk, dfa->transitions[state]);
    }
    assert_int_equal(walk.states_met, dfa->state_count);
    assert_int_equal(walk.words_met, dfa->word_count);
    assert_no_cycle(walk.precedes, variables);
    assert_nodes_distinct(dfa);
    free(walk.seen);
    free(walk.precedes);
}

static void check_spec(Random *random, Spec spec, size_t longest, bool few_letters) {
    Dfa dfa = translated(&spec);
    assert_well_formed(&dfa);
    assert_same_language(random, &spec, &dfa, longest);
    if (few_letters)
        assert_int_equal(count_classes(&dfa), dfa.state_count);
    dfa_free(&dfa);
    spec_free(&spec);
}

static void small_random_specs(void **state) {
    (void)state;
    Random random = random_seeded(1, 0);
    for (int i = 0; i < 2500; i++)
        check_spec(&random, random_spec(&random, random_shape(&random)), 7, true);
}

static void deep_random_rules(void **state) {
    (void)state;
    Random random = random_seeded(2, 0);
    for (int i = 0; i < 1000; i++) {
        SpecShape shape = {.booleans = 3, .rules = 1, .size = 18, .future_only = i % 2};
        check_spec(&random, random_spec(&random, shape), 12, true);
    }
}

static void random_specs_of_several_clusters(void **state) {
    (void)state;
    Random random = random_seeded(3, 0);
    for (int i = 0; i < 300; i++) {
        SpecShape shape = {.booleans = 18, .oneofs = 3, .values = 6, .rules = 5, .size = 4};
        check_spec(&random, random_spec(&random, shape), 8, false);
    }
}

/* Rules over variables of their own, whose product is taken to be minimal when that is provable. */
static void random_rules_that_share_nothing(void **state) {
    (void)state;
    Random random = random_seeded(6, 0);
    for (int i = 0; i < 1500; i++) {
        Spec spec = random_spec(&random, (SpecShape){.booleans = 6});
        for (uint32_t rule = 0; rule < 3; rule++) {
            Spec own = random_spec(&random, (SpecShape){.booleans = 2, .rules = 1, .size = 4});
            Formula *copies = allocate(own.formulas.nodes.count, sizeof *copies);
            for (Formula formula = 0; formula < own.formulas.nodes.count; formula++) {
                FormulaNode node = formula_node(&own.formulas, formula);
                node.variable += node.op == OP_ATOM ? 2 * rule : 0;
                node.left = operator_arity(node.op) > 0 ? copies[node.left] : 0;
                node.right = operator_arity(node.op) > 1 ? copies[node.right] : 0;
                copies[formula] = formula_intern(&spec.formulas, node);
            }
            VEC_PUSH(spec.rules,
                     (Rule){.name = "own", .formula = copies[own.rules.items->formula]});
            free(copies);
            spec_free(&own);
        }
        check_spec(&random, spec, 6, true);
    }
}

/* The first rule allows only even lengths, and c matters only at odd ones. */
static void one_cluster_can_hide_a_difference_in_another(void **state) {
    (void)state;
    Random random = random_seeded(7, 0);
    Spec spec = spec_from("rule a & G(last | (a xor X a)) & F(last & !a)\n"
                          "rule b & G(last | (b xor X b)) & (c -> F(last & !b))");
    check_spec(&random, spec, 6, true);
}

static const char MACHINE[] =
    "G(t xor X t | last) & (G(t -> (a xor X b) & (b xor X c) & (c xor a xor X a)) ->"
    "G(!t -> (a & X(b | c)) | (b & X(a xor c)) | (c & X(a <-> b)) | (a & !b & WX !c) |"
    "(!a & !c & WX(a & t)) | (b xor c xor X(a & !b)) & (a | X t) | (b & c & X(a & b & !c)) |"
    "(!b & !c & X(!a & c)) | (a & c & WX(t & !b))))";

/* Each is large enough for a path that small specs never take. */
static const char *const LARGE_SPECS[] = {
    /* A large factor, expanded within a guide: a small one, then a large one. */
    "G(a -> X[11] b) & G(a -> WX !a)",
    "G(a -> X[10] b) & G(a -> WX[10] (b | c)) & G(c -> F a)",
    /* Many rounds of refinement, with merges. */
    "F(a & X[3] last) & F(b & X G[0..30] b) | X[50] G F a",
    /* Other orders on trial, and a stack too large for a grid. */
    "G(a -> X[5] b) & G(c -> F[1..6] d) & G(e -> X[5] !e) & G F f",
    "X[300] a & X[400] b",
    /* One machine: an invariant beside a nested factor. */
    MACHINE,
    /* Past and future, in turn. */
    "G(a -> Y Y Y F(b & O(c & X X a))) & F(c S (X b U Y a))",
};

static void large_specs(void **state) {
    (void)state;
    Random random = random_seeded(4, 0);
    for (size_t i = 0; i < COUNT_OF(LARGE_SPECS); i++)
        check_spec(&random, spec_from(LARGE_SPECS[i]), i == 4 ? 800 : 70, true);
}

static void counts_match_a_list_of_all_traces(void **state) {
    (void)state;
    enum { LENGTHS = 3 };
    Random random = random_seeded(5, 0);
    for (int i = 0; i < 60; i++) {
        SpecShape shape = {.booleans = 2, .oneofs = 1, .values = 3, .rules = 1, .size = 6};
        Spec spec = random_spec(&random, shape);
        Dfa dfa = translated(&spec);
        const char *counts[LENGTHS];
        Error error;
        assert_ok(dfa_count_traces(&dfa, LENGTHS, DEFAULT_LIMITS, &spec.arena, counts, &error),
                  error);
        for (size_t length = 1; length <= LENGTHS; length++) {
            Trace trace = first_trace(&spec.vocabulary, length);
            unsigned accepted = 0;
            do
                accepted += spec_holds(&spec, &trace);
            while (next_trace(&spec.vocabulary, &trace));
            assert_string_equal(counts[length - 1], arena_format(&spec.arena, "%u", accepted));
            free(trace.values);
        }
        dfa_free(&dfa);
        spec_free(&spec);
    }
}

/* Whether it fits. If it does, the limits have made no difference. */
static bool translates_within(const Spec *spec, Limits limits, uint32_t states, const char *flag) {
    Dfa dfa;
    Error error;
    bool fits = translate_spec(spec, limits, &dfa, &error);
    if (fits) {
        assert_int_equal(dfa.state_count, states);
    } else {
        assert_int_equal(error.status, STATUS_LIMIT);
        assert_non_null(strstr(error.message, flag));
        assert_int_equal(dfa.state_count, 0);
    }
    dfa_free(&dfa);
    return fits;
}

static void running_out_at_any_point_fails_cleanly(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(LARGE_SPECS); i++) {
        Spec spec = spec_from(LARGE_SPECS[i]);
        Dfa dfa = translated(&spec);
        Limits limits = {1, DEFAULT_MAX_MEMORY_MB};
        while (!translates_within(&spec, limits, dfa.state_count, "--max-states"))
            limits.max_states += 1 + limits.max_states / 2;
        assert_true(limits.max_states >= dfa.state_count);
        limits = (Limits){DEFAULT_MAX_STATES, 1};
        while (!translates_within(&spec, limits, dfa.state_count, "--max-memory"))
            limits.max_memory_mb += 1 + limits.max_memory_mb / 4;
        dfa_free(&dfa);
        spec_free(&spec);
    }
}

static uint32_t same_key(void *context, uint32_t state) {
    (void)context;
    (void)state;
    return 0;
}

/* What a collision of fingerprints would ask for. */
static void states_that_step_differently_are_not_merged(void **state) {
    (void)state;
    Budget budget = {.limits = DEFAULT_LIMITS};
    Automaton automaton = automaton_empty(&budget, (const uint32_t[]){2});
    Diagram first = automaton_add_state(&automaton, false);
    Diagram second = automaton_add_state(&automaton, false);
    Diagram goal = automaton_add_state(&automaton, true);
    automaton.start = forest_branch(&automaton.forest, 0, first, goal);
    const Diagram transitions[] = {automaton.start,
                                   forest_branch(&automaton.forest, 0, goal, second), goal};
    for (size_t i = 0; i < COUNT_OF(transitions); i++)
        assert_true(BUDGET_PUSH(&budget, automaton.transitions, transitions[i]));
    Partition partition;
    assert_true(partition_init(&partition, &budget, 3));
    partition_mark(&partition, diagram_state(goal));
    partition_split(&partition, same_key, NULL);

    uint32_t colliding[5] = {0};
    assert_false(automaton_merge_blocks(&automaton, &partition, colliding));
    assert_int_equal(automaton_state_count(&automaton), 3);
    assert_memory_equal(automaton.transitions.items, transitions, sizeof transitions);
    partition_free(&partition);
    automaton_free(&automaton);
    assert_int_equal(budget.bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_random_specs),
        cmocka_unit_test(deep_random_rules),
        cmocka_unit_test(random_specs_of_several_clusters),
        cmocka_unit_test(random_rules_that_share_nothing),
        cmocka_unit_test(one_cluster_can_hide_a_difference_in_another),
        cmocka_unit_test(large_specs),
        cmocka_unit_test(counts_match_a_list_of_all_traces),
        cmocka_unit_test(running_out_at_any_point_fails_cleanly),
        cmocka_unit_test(states_that_step_differently_are_not_merged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
