#include "data/draw.h"

#include "data/automaton.h"
#include "data/render.h"

#include <math.h>
#include <string.h>

enum { DEFAULT_SEQUENCES = 4000, DEFAULT_TEST_SEQUENCES = 2000, MAX_SEQUENCES = 10000000 };

/* Purposes of a seed's generators; the learner's are others. */
enum { FOR_SPLIT = 1, FOR_TRACES, FOR_IMAGES = FOR_TRACES + 2 };

static const char *const SAMPLINGS[] = {"balanced", "uniform", "all", NULL};

const Option *draw_option_table(DrawOptions *options) {
    const Option table[DRAW_OPTION_COUNT] = {
        {"images", "DIR", "an IDX data set such as MNIST (default: synthetic shapes)",
         .text = &options->images},
        {"lengths", "A..B", "of the traces (default 1..4, or more if a label needs it)",
         .text = &options->lengths},
        {"sampling", NULL, "half accepted (default), independent steps, or every trace",
         .choice = &options->sampling, .choices = SAMPLINGS},
        {"sequences", "N", "to train on (default 4000; for all, until a class runs out)",
         .count = &options->sequences, .least = 1, .most = MAX_SEQUENCES},
        {"test-sequences", "N", "to test on (default 2000; for all, as above)",
         .count = &options->test_sequences, .least = 1, .most = MAX_SEQUENCES},
        {"classes", "A,B,...", "each symbol's class (default: the k-th symbol is class k)",
         .text = &options->classes},
        {"frequencies", "A,B,...", "how common each symbol is; for a Boolean, its odds",
         .text = &options->frequencies},
        {"labelled", "N", "also give the learner N labelled images of each class",
         .count = &options->labelled},
        {"split", "PERCENT", "for all: train on this share of the traces, test on the rest",
         .count = &options->split, .least = 1, .most = 99},
        {"swap-images", NULL, "train on the data set's test images, and test on the others",
         .flag = &options->swap_images},
    };
    for (size_t i = 0; i < DRAW_OPTION_COUNT; i++) {
        options->table[i] = table[i];
        options->table[i].given = &options->given;
    }
    return options->table;
}

/* What the options come to, for one spec. */
typedef struct {
    const DrawOptions *options;
    uint64_t seed;
    TraceSource source;
    uint32_t *class_of;
    Arena arena;
} Plan;

static bool read_lengths(Plan *plan, Error *error) {
    TraceSource *source = &plan->source;
    const char *text = plan->options->lengths;
    if (!text) {
        uint32_t accepted = shortest_trace(&source->spec->automaton, true);
        uint32_t rejected = shortest_trace(&source->spec->automaton, false);
        uint32_t needed = accepted > rejected ? accepted : rejected;
        source->shortest = 1;
        source->longest = needed <= 2 ? 4 : 2 * needed;
        return true;
    }
    const char *dots = strstr(text, "..");
    const char *first = dots ? arena_copy(&plan->arena, text, (size_t)(dots - text)) : text;
    uint64_t shortest, longest;
    if (!parse_count(first, &shortest) || !parse_count(dots ? dots + 2 : text, &longest) ||
        shortest == 0 || shortest > longest)
        return fail(error, STATUS_INPUT,
                    "--lengths takes a length from 1 up, or a range such as 2..10, not '%s'", text);
    if (longest > MAX_SEQUENCE_LENGTH)
        return fail(error, STATUS_LIMIT, "--lengths %s passes the limit of %d steps", text,
                    MAX_SEQUENCE_LENGTH);
    source->shortest = (uint32_t)shortest;
    source->longest = (uint32_t)longest;
    return true;
}

/* Reads a number for each symbol: of all the classifiers in turn, or of the largest, in which case
 * the others take the first few. */
static bool read_numbers(Plan *plan, const char *option, const char *text, double *numbers,
                         Error *error) {
    const ltlfc_spec *spec = plan->source.spec;
    double *listed = arena_allocate(&plan->arena, strlen(text) + 1, sizeof *listed);
    uint32_t count = 0, total = symbols_before(spec, spec->classifier_count), largest = 0;
    for (const char *at = text;; at++) {
        char *end;
        listed[count++] = strtod(at, &end);
        if (end == at || (*end != ',' && *end != '\0'))
            return fail(error, STATUS_INPUT, "--%s takes numbers with commas between, not '%s'",
                        option, text);
        at = end;
        if (*at == '\0')
            break;
    }
    for (uint32_t c = 0; c < spec->classifier_count; c++) {
        uint32_t first = symbols_before(spec, c), symbols = spec->classifiers[c].symbol_count;
        largest = symbols > largest ? symbols : largest;
        if (symbols <= count)
            memcpy(numbers + first, listed + (count == total ? first : 0),
                   symbols * sizeof *listed);
    }
    return count == total || count == largest ||
           fail(error, STATUS_INPUT,
                "--%s needs a number for each of the spec's %u symbols, not %u", option, total,
                count);
}

static bool read_classes(Plan *plan, Error *error) {
    const ltlfc_spec *spec = plan->source.spec;
    const char *text = plan->options->classes;
    uint32_t total = symbols_before(spec, spec->classifier_count);
    double *numbers = arena_allocate(&plan->arena, total, sizeof *numbers);
    plan->class_of = arena_allocate(&plan->arena, total, sizeof *plan->class_of);
    if (text && !read_numbers(plan, "classes", text, numbers, error))
        return false;
    for (uint32_t c = 0, at = 0; c < spec->classifier_count; c++) {
        bool taken[CLASS_COUNT] = {0};
        for (uint32_t k = 0; k < spec->classifiers[c].symbol_count; k++, at++) {
            double class = text ? numbers[at] : k;
            if (!(class >= 0 && class < CLASS_COUNT && class == floor(class)))
                return fail(error, STATUS_INPUT,
                            "there are no images of class %g: classes are whole numbers up to %d",
                            class, CLASS_COUNT - 1);
            plan->class_of[at] = (uint32_t) class;
            if (taken[plan->class_of[at]])
                return fail(error, STATUS_INPUT,
                            "--classes gives class %g to two symbols of one classifier", class);
            taken[plan->class_of[at]] = true;
        }
    }
    return true;
}

static bool read_frequencies(Plan *plan, Error *error) {
    const ltlfc_spec *spec = plan->source.spec;
    const char *text = plan->options->frequencies;
    uint32_t total = symbols_before(spec, spec->classifier_count);
    double *numbers = arena_allocate(&plan->arena, total, sizeof *numbers);
    plan->source.frequencies = numbers;
    for (uint32_t i = 0; i < total; i++)
        numbers[i] = 1;
    if (text && !read_numbers(plan, "frequencies", text, numbers, error))
        return false;
    for (uint32_t i = 0; i < total; i++)
        if (!(numbers[i] >= 1e-9 && numbers[i] <= 1e9))
            return fail(error, STATUS_INPUT, "--frequencies takes numbers from 1e-9 to 1e9, not %g",
                        numbers[i]);
    return true;
}

static bool make_plan(Plan *plan, Error *error) {
    const DrawOptions *options = plan->options;
    if (options->sampling != SAMPLING_ALL && options->split)
        return fail(error, STATUS_INPUT, "--split needs --sampling all");
    if (options->sampling == SAMPLING_ALL && options->frequencies)
        return fail(error, STATUS_INPUT, "--frequencies needs --sampling balanced or uniform");
    return check_symbols(plan->source.spec, error) && read_lengths(plan, error) &&
           read_classes(plan, error) && read_frequencies(plan, error);
}

/* Lists every trace, and keeps this part's share of them in a random order. */
static bool list_share(const Plan *plan, Part part, Traces *traces, Error *error) {
    if (!traces_list(&plan->source, traces, error))
        return false;
    uint32_t count = (uint32_t)traces->sequences.count, first = 0, end = count;
    if (plan->options->split) {
        uint32_t cut = (uint32_t)(count * plan->options->split / 100);
        if (cut == 0)
            return fail(error, STATUS_INPUT, "--split leaves none of the %u traces for training",
                        count);
        *(part == PART_TRAIN ? &end : &first) = cut;
    }
    uint32_t *order = allocate(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    Random random = random_seeded(plan->seed, FOR_SPLIT);
    random_shuffle(&random, order, count);
    Traces share = {.readings = traces->readings};
    for (uint32_t i = first; i < end; i++)
        VEC_PUSH(share.sequences, traces->sequences.items[order[i]]);
    free(traces->sequences.items);
    free(order);
    *traces = share;
    return true;
}

/* The number of sequences wanted; 0 means until a class runs out. */
static uint32_t wanted_sequences(const DrawOptions *options, Part part) {
    uint64_t asked = part == PART_TRAIN ? options->sequences : options->test_sequences;
    if (asked || options->sampling == SAMPLING_ALL)
        return (uint32_t)asked;
    return part == PART_TRAIN ? DEFAULT_SEQUENCES : DEFAULT_TEST_SEQUENCES;
}

static bool make_traces(const Plan *plan, Part part, Traces *traces, Error *error) {
    Random random = random_seeded(plan->seed, FOR_TRACES + part);
    uint32_t count = wanted_sequences(plan->options, part);
    switch (plan->options->sampling) {
    case SAMPLING_BALANCED:
        return traces_draw_balanced(&plan->source, count, &random, traces, error);
    case SAMPLING_UNIFORM:
        return traces_draw_uniform(&plan->source, count, &random, traces, error);
    default:
        return list_share(plan, part, traces, error);
    }
}

static bool has_enough(const Renderer *renderer, size_t trace_count, uint32_t wanted) {
    size_t made = renderer->data->sequences.count;
    if (wanted)
        return made >= wanted;
    /* The last test is for traces in which no Boolean holds, as they use up no class. */
    return made >= trace_count &&
           (renderer_ran_out(renderer) || made > renderer->data->images.count);
}

static bool render_traces(Renderer *renderer, const Traces *traces, uint32_t wanted, Error *error) {
    size_t count = traces->sequences.count;
    for (size_t i = 0; !has_enough(renderer, count, wanted); i = i + 1 < count ? i + 1 : 0)
        if (!render_trace(renderer, traces, i, error))
            return false;
    return true;
}

static bool load_images(const Plan *plan, Part part, Renderer *renderer, Error *error) {
    const ltlfc_spec *spec = plan->source.spec;
    for (uint32_t i = 0; i < symbols_before(spec, spec->classifier_count); i++)
        renderer->classes[plan->class_of[i]].wanted = true;
    if (plan->options->swap_images)
        part = part == PART_TRAIN ? PART_TEST : PART_TRAIN;
    if (plan->options->images)
        return idx_read(plan->options->images, part, renderer->classes, &renderer->data->images,
                        error);
    return shapes_draw(part, renderer->classes, &renderer->data->images, error);
}

static bool draw_part(const Plan *plan, Part part, Dataset *data, ImageLabels *truth,
                      Error *error) {
    Renderer renderer = {.spec = plan->source.spec,
                         .class_of = plan->class_of,
                         .random = random_seeded(plan->seed, FOR_IMAGES + part),
                         .data = data,
                         .truth = truth};
    Traces traces = {0};
    bool ok = make_traces(plan, part, &traces, error) &&
              load_images(plan, part, &renderer, error) &&
              render_traces(&renderer, &traces, wanted_sequences(plan->options, part), error) &&
              (part == PART_TEST || render_given_labels(&renderer, plan->options->labelled, error));
    if (ok && truth)
        render_class_truth(&renderer);
    traces_free(&traces);
    renderer_free(&renderer);
    return ok;
}

bool draw_sets(const ltlfc_spec *spec, const DrawOptions *options, uint64_t seed, Dataset *train,
               ImageLabels *train_truth, TestSet *test, Error *error) {
    Plan plan = {.options = options, .seed = seed, .source.spec = spec};
    bool ok = make_plan(&plan, error) && draw_part(&plan, PART_TRAIN, train, train_truth, error) &&
              draw_part(&plan, PART_TEST, &test->data, &test->truth, error);
    arena_free(&plan.arena);
    if (ok && !shapes_equal(train->images.shape, test->data.images.shape))
        return fail(error, STATUS_INPUT, "the training and test images in %s differ in size",
                    options->images);
    return ok;
}
