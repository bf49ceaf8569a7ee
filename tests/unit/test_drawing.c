#include "data/automaton.h"
#include "data/draw.h"
#include "data/traces.h"
#include "logic/evaluate.h"
#include "parsing.h"
#include "random_spec.h"
#include "testing.h"
#include "trainer_spec.h"

#include <math.h>
#include <string.h>

static const double EVEN[] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
                              1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};

static bool evaluator_accepts(const TrainerSpec *made, const Traces *traces, Sequence sequence) {
    const ltlfc_spec *spec = &made->spec;
    size_t variables = spec->automaton.variable_count;
    Trace trace = {.length = sequence.length,
                   .values = allocate(sequence.length * variables, sizeof(uint32_t))};
    for (size_t frame = 0; frame < (size_t)sequence.length * spec->stream_count; frame++) {
        uint32_t s = frame % spec->stream_count;
        uint32_t *values = trace.values + frame / spec->stream_count * variables;
        Reading reading = traces->readings[sequence.first + frame];
        if (stream_classifier(spec, s)->exclusive)
            values[spec->streams[s].variables[0]] = (uint32_t)reading;
        else
            for (uint32_t k = 0; k < stream_classifier(spec, s)->symbol_count; k++)
                values[spec->streams[s].variables[k]] = reading >> k & 1;
    }
    bool holds = spec_holds(&made->source, &trace);
    free(trace.values);
    return holds;
}

static void check_labels_and_free(const TrainerSpec *made, Traces *traces) {
    assert_true(traces->sequences.count > 0);
    for (size_t i = 0; i < traces->sequences.count; i++)
        assert_int_equal(traces->sequences.items[i].accepted,
                         evaluator_accepts(made, traces, traces->sequences.items[i]));
    traces_free(traces);
}

static void drawn_labels_are_the_evaluators(void **state) {
    (void)state;
    Random random = random_seeded(1, 0);
    int balanced = 0;
    for (int round = 0; round < 200; round++) {
        TrainerSpec *made = trainer_spec_new(random_spec(&random, random_shape(&random)), NULL);
        assert_true(symbols_before(&made->spec, made->spec.classifier_count) <= COUNT_OF(EVEN));
        TraceSource source = {&made->spec, 2, 7, EVEN};
        Traces traces = {0};
        Error error;
        assert_ok(traces_draw_uniform(&source, 30, &random, &traces, &error), error);
        check_labels_and_free(made, &traces);
        if (traces_draw_balanced(&source, 30, &random, &traces, &error)) {
            balanced++;
            check_labels_and_free(made, &traces);
        } else {
            assert_non_null(strstr(error.message, "cannot be balanced"));
        }
        traces_free(&traces);
        trainer_spec_free(made);
    }
    assert_true(balanced > 50);
}

static void possible_labels_are_those_of_the_listed_traces(void **state) {
    (void)state;
    enum { LONGEST = 4 };
    Random random = random_seeded(2, 0);
    SpecShape shape = {.booleans = 1, .oneofs = 1, .values = 3, .rules = 2, .size = 6};
    for (int round = 0; round < 100; round++) {
        TrainerSpec *made = trainer_spec_new(random_spec(&random, shape), NULL);
        Traces traces = {0};
        Error error;
        assert_ok(traces_list(&(TraceSource){&made->spec, 1, LONGEST, EVEN}, &traces, &error),
                  error);
        bool met[LONGEST + 1][2] = {0};
        uint32_t shortest[2] = {0};
        for (size_t i = traces.sequences.count; i-- > 0;) {
            Sequence sequence = traces.sequences.items[i];
            met[sequence.length][sequence.accepted] = true;
            shortest[sequence.accepted] = sequence.length;
        }
        bool *possible = possible_labels(&made->spec.automaton, LONGEST);
        assert_memory_equal(possible, met, sizeof met);
        for (int label = 0; label < 2; label++) {
            uint32_t found = shortest_trace(&made->spec.automaton, label);
            assert_int_equal(found > LONGEST ? 0 : found, shortest[label]);
        }
        free(possible);
        check_labels_and_free(made, &traces);
        trainer_spec_free(made);
    }
}

/* A trace of two steps, each of a value in 0..2 and a Boolean, as a number below 36. */
static size_t trace_number(const Traces *traces, size_t i) {
    const Reading *r = traces->readings + traces->sequences.items[i].first;
    return (size_t)((r[0] * 2 + r[1]) * 6 + r[2] * 2 + r[3]);
}

static void balanced_traces_are_uniform_ones_given_their_label(void **state) {
    (void)state;
    enum { DRAWS = 100000, KINDS = 36 };
    TrainerSpec *made = trainer_spec_new(spec_from("oneof x { a, b, c }\nbool p\n"
                                                   "rule G(a -> F(b & p))"),
                                         NULL);
    const double frequencies[] = {5, 2, 1, 0.5};
    TraceSource source = {&made->spec, 2, 2, frequencies};
    Traces all = {0}, drawn = {0};
    Random random = random_seeded(3, 0);
    Error error;
    assert_ok(traces_list(&source, &all, &error), error);
    assert_ok(traces_draw_balanced(&source, DRAWS, &random, &drawn, &error), error);
    assert_int_equal(all.sequences.count, KINDS);
    double weights[KINDS] = {0}, totals[2] = {0}, counts[KINDS] = {0};
    for (size_t i = 0; i < KINDS; i++) {
        const Reading *r = all.readings + all.sequences.items[i].first;
        double *weight = &weights[trace_number(&all, i)];
        assert_true(*weight == 0); /* each is listed once */
        *weight = frequencies[r[0]] * frequencies[r[2]] * pow(frequencies[3], r[1] + r[3]);
        totals[all.sequences.items[i].accepted] += *weight;
    }
    for (size_t i = 0; i < DRAWS; i++)
        counts[trace_number(&drawn, i)]++;
    for (size_t i = 0; i < KINDS; i++) {
        size_t kind = trace_number(&all, i);
        double expected = DRAWS / 2.0 * weights[kind] / totals[all.sequences.items[i].accepted];
        assert_true(fabs(counts[kind] - expected) < 4 * sqrt(expected));
    }
    traces_free(&all);
    traces_free(&drawn);
    trainer_spec_free(made);
}

static void balanced_drawing_finds_labels_too_rare_for_a_double(void **state) {
    (void)state;
    TrainerSpec *made =
        trainer_spec_new(spec_from("oneof x { a, b, c }\nrule G(!c & (a -> X b))"), NULL);
    Traces traces = {0};
    Random random = random_seeded(4, 0);
    Error error;
    TraceSource source = {&made->spec, 9000, 10000, EVEN};
    assert_ok(traces_draw_balanced(&source, 6, &random, &traces, &error), error);
    assert_true(traces.sequences.items[0].accepted && !traces.sequences.items[1].accepted);
    check_labels_and_free(made, &traces);
    trainer_spec_free(made);
}

/* A trace of two symbols, as its bits behind a leading 1. */
static uint32_t shown_trace(const Dataset *data, const ImageLabels *truth, Sequence sequence) {
    uint32_t bits = 1;
    for (uint32_t t = 0; t < sequence.length; t++) {
        size_t at = 0;
        while (truth->items[at].image != data->frames.items[sequence.first + t])
            at++;
        bits = bits << 1 | (uint32_t)truth->items[at].reading;
    }
    return bits;
}

static void a_split_shares_no_trace_and_repeats_no_image(void **state) {
    (void)state;
    TrainerSpec *made = trainer_spec_new(spec_from("oneof x { a, b }\nrule a"), NULL);
    Dataset train = {0};
    ImageLabels truth = {0};
    TestSet test = {0};
    Error error;
    DrawOptions options = {.sampling = SAMPLING_ALL, .split = 40, .labelled = 2};
    assert_ok(draw_sets(&made->spec, &options, 5, &train, &truth, &test, &error), error);
    uint32_t sets[2] = {0};
    for (int part = 0; part < 2; part++) {
        const Dataset *data = part ? &test.data : &train;
        for (size_t i = 0; i < data->sequences.count; i++) {
            Sequence sequence = data->sequences.items[i];
            uint32_t bits = shown_trace(data, part ? &test.truth : &truth, sequence);
            assert_int_equal(sequence.accepted, (2 * bits >> sequence.length & 1) == 0);
            sets[part] |= 1u << bits;
        }
    }
    assert_int_equal(__builtin_popcount(sets[0]), 12);
    assert_int_equal(sets[0] ^ sets[1], ~3u);
    assert_int_equal(train.labels.count, 4);
    bool *used = allocate(train.images.count, sizeof *used);
    for (size_t frame = 0; frame < train.sequences.items[train.sequences.count - 1].first;
         frame++) {
        assert_false(used[train.frames.items[frame]]);
        used[train.frames.items[frame]] = true;
    }
    free(used);
    free(truth.items);
    dataset_free(&train);
    test_set_free(&test);
    trainer_spec_free(made);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drawn_labels_are_the_evaluators),
        cmocka_unit_test(possible_labels_are_those_of_the_listed_traces),
        cmocka_unit_test(balanced_traces_are_uniform_ones_given_their_label),
        cmocka_unit_test(balanced_drawing_finds_labels_too_rare_for_a_double),
        cmocka_unit_test(a_split_shares_no_trace_and_repeats_no_image),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
