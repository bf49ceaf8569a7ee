#include "data/traces.h"

#include "data/automaton.h"

#include <math.h>
#include <string.h>

enum { MAX_PATH_COUNTS = 1 << 27 };

void traces_free(Traces *traces) {
    free(traces->sequences.items);
    free(traces->readings);
    *traces = (Traces){0};
}

static size_t frame_count(const ltlfc_spec *spec, const Traces *traces) {
    if (traces->sequences.count == 0)
        return 0;
    const Sequence *last = &traces->sequences.items[traces->sequences.count - 1];
    return last->first + last->length * trace_width(spec);
}

static bool add_trace(const ltlfc_spec *spec, Traces *traces, uint32_t length, bool accepted,
                      Error *error) {
    size_t first = frame_count(spec, traces);
    if (first + length * trace_width(spec) > MAX_FRAMES)
        return fail(error, STATUS_LIMIT,
                    "the sequences pass the limit of %d frames; lower --sequences or --lengths",
                    MAX_FRAMES);
    VEC_PUSH(traces->sequences, (Sequence){(uint32_t)first, length, accepted, false});
    return true;
}

static bool allocate_readings(const ltlfc_spec *spec, Traces *traces, Error *error) {
    traces->readings =
        allocate_large(frame_count(spec, traces), sizeof *traces->readings, "the traces", error);
    return traces->readings != NULL;
}

static void label_traces(const ltlfc_spec *spec, Traces *traces) {
    for (size_t i = 0; i < traces->sequences.count; i++) {
        Sequence *sequence = &traces->sequences.items[i];
        sequence->accepted =
            trace_accepted(spec, traces->readings + sequence->first, sequence->length);
    }
}

/* What one cell of a step can hold. */
static double reading_count(const ltlfc_spec *spec, uint32_t cell) {
    const ltlfc_variable *variables = spec->automaton.variables;
    if (cell >= spec->stream_count)
        return variables[spec->givens[cell - spec->stream_count].variable].size;
    const ltlfc_classifier *classifier = stream_classifier(spec, cell);
    return classifier->exclusive ? variables[spec->streams[cell].variables[0]].size
                                 : exp2(classifier->symbol_count);
}

bool traces_list(const TraceSource *source, Traces *traces, Error *error) {
    const ltlfc_spec *spec = source->spec;
    double letters = 1;
    for (uint32_t s = 0; s < trace_width(spec); s++)
        letters *= reading_count(spec, s);
    for (uint32_t length = source->shortest; length <= source->longest; length++) {
        double count = round(pow(letters, length));
        if ((double)traces->sequences.count + count > MAX_LISTED_TRACES)
            return fail(error, STATUS_LIMIT,
                        "--sampling all passes the limit of %d traces at length %u; shorten "
                        "--lengths, or use --sampling balanced",
                        MAX_LISTED_TRACES, length);
        for (uint32_t i = 0; i < (uint32_t)count; i++)
            if (!add_trace(spec, traces, length, false, error))
                return false;
    }
    if (!allocate_readings(spec, traces, error))
        return false;
    /* Any run of consecutive numbers, as long as a length has traces, spells each of them once. */
    for (size_t i = 0; i < traces->sequences.count; i++) {
        Reading *reading = traces->readings + traces->sequences.items[i].first;
        size_t digits = i;
        for (uint32_t t = 0; t < traces->sequences.items[i].length; t++) {
            for (uint32_t s = 0; s < trace_width(spec); s++) {
                size_t base = (size_t)reading_count(spec, s);
                *reading++ = digits % base;
                digits /= base;
            }
        }
    }
    label_traces(spec, traces);
    return true;
}

/* Where a variable's value goes in a step's readings, and how likely each value is. */
typedef struct {
    uint32_t cell, shift, size;
    Reading mask;
    double *chances, *log_chances;
} Slot;

typedef struct {
    const ltlfc_spec *spec;
    Random *random;
    Slot *slots; /* by variable */
    Arena arena;
} Sampler;

static Slot make_slot(Arena *arena, const double *weights, uint32_t size) {
    Slot slot = {.size = size, .mask = UINT64_MAX};
    slot.chances = arena_allocate(arena, size, sizeof(double));
    slot.log_chances = arena_allocate(arena, size, sizeof(double));
    double total = 0;
    for (uint32_t value = 0; value < size; value++)
        total += weights[value];
    for (uint32_t value = 0; value < size; value++) {
        slot.chances[value] = weights[value] / total;
        slot.log_chances[value] = log(slot.chances[value]);
    }
    return slot;
}

/* With no weights, those of a given variable, its values are equally likely. */
static Slot make_oneof_slot(Sampler *sampler, uint32_t variable, uint32_t cell,
                            const double *weights) {
    uint32_t size = sampler->spec->automaton.variables[variable].size;
    double *by_value = arena_allocate(&sampler->arena, size, sizeof *by_value);
    for (uint32_t value = 0; value < size; value++)
        by_value[value] = weights ? weights[stream_symbol(sampler->spec, cell, value)] : 1;
    Slot slot = make_slot(&sampler->arena, by_value, size);
    slot.cell = cell;
    return slot;
}

static Sampler sampler_create(const TraceSource *source, Random *random) {
    const ltlfc_spec *spec = source->spec;
    Sampler sampler = {.spec = spec, .random = random};
    sampler.slots = arena_allocate(&sampler.arena, spec->automaton.variable_count, sizeof(Slot));
    for (uint32_t s = 0; s < spec->stream_count; s++) {
        const ltlfc_stream *stream = &spec->streams[s];
        const ltlfc_classifier *classifier = stream_classifier(spec, s);
        const double *weights = source->frequencies + symbols_before(spec, stream->classifier);
        for (uint32_t k = 0; k < (classifier->exclusive ? 1 : classifier->symbol_count); k++) {
            Slot *slot = &sampler.slots[stream->variables[k]];
            if (classifier->exclusive) {
                *slot = make_oneof_slot(&sampler, stream->variables[0], s, weights);
            } else {
                *slot = make_slot(&sampler.arena, (double[]){1, weights[k]}, 2);
                slot->shift = k;
                slot->mask = (Reading)1 << k;
            }
            slot->cell = s;
        }
    }
    for (uint32_t g = 0; g < spec->given_count; g++)
        sampler.slots[spec->givens[g].variable] =
            make_oneof_slot(&sampler, spec->givens[g].variable, spec->stream_count + g, NULL);
    return sampler;
}

static void set_value(const Slot *slot, uint32_t value, Reading *step) {
    step[slot->cell] = (step[slot->cell] & ~slot->mask) | (Reading)value << slot->shift;
}

static void draw_free_step(const Sampler *sampler, Reading *step) {
    for (uint32_t v = 0; v < sampler->spec->automaton.variable_count; v++) {
        const Slot *slot = &sampler->slots[v];
        double left = random_uniform(sampler->random);
        uint32_t value = 0;
        while (value + 1 < slot->size && left >= slot->chances[value])
            left -= slot->chances[value++];
        set_value(slot, value, step);
    }
}

static bool draw_free_steps(const Sampler *sampler, Traces *traces, Error *error) {
    const ltlfc_spec *spec = sampler->spec;
    if (!allocate_readings(spec, traces, error))
        return false;
    size_t frames = frame_count(spec, traces);
    for (size_t frame = 0; frame < frames; frame += trace_width(spec))
        draw_free_step(sampler, traces->readings + frame);
    return true;
}

bool traces_draw_uniform(const TraceSource *source, uint32_t count, Random *random, Traces *traces,
                         Error *error) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t extra = random_below(random, source->longest - source->shortest + 1);
        if (!add_trace(source->spec, traces, source->shortest + extra, false, error))
            return false;
    }
    Sampler sampler = sampler_create(source, random);
    bool ok = draw_free_steps(&sampler, traces, error);
    if (ok)
        label_traces(source->spec, traces);
    arena_free(&sampler.arena);
    return ok;
}

/* Weighted counts of the paths that end with one label, as logarithms: they shrink or grow
 * exponentially with length, and at different rates for different states. */
typedef struct {
    double *from_state; /* [steps left][state] */
    double *from_node;  /* [word], for one number of steps left */
    const double *next; /* the row of from_state that from_node leads to */
} Paths;

static double paths_from(const Paths *paths, uint32_t reference) {
    return (reference % 2 ? paths->next : paths->from_node)[reference / 2];
}

static double log_add(double a, double b) {
    double high = fmax(a, b), low = fmin(a, b);
    return isinf(low) ? high : high + log1p(exp(low - high));
}

static void count_nodes(const Sampler *sampler, Paths *paths, uint32_t steps_left) {
    const ltlfc_automaton *automaton = &sampler->spec->automaton;
    paths->next = paths->from_state + (size_t)(steps_left - 1) * automaton->state_count;
    for (uint32_t at = 0; at < automaton->word_count;) {
        const uint32_t *node = automaton->words + at;
        const Slot *slot = &sampler->slots[node[0]];
        double sum = -INFINITY;
        for (uint32_t value = 0; value < slot->size; value++)
            sum = log_add(sum, slot->log_chances[value] + paths_from(paths, node[1 + value]));
        paths->from_node[at] = sum;
        at += 1 + slot->size;
    }
}

static void count_states(const Sampler *sampler, Paths *paths, uint32_t longest, bool accepted) {
    const ltlfc_automaton *automaton = &sampler->spec->automaton;
    double *row = paths->from_state;
    for (uint32_t state = 0; state < automaton->state_count; state++)
        row[state] = (automaton->accepting[state] != 0) == accepted ? 0 : -INFINITY;
    for (uint32_t steps_left = 1; steps_left <= longest; steps_left++) {
        count_nodes(sampler, paths, steps_left);
        row += automaton->state_count;
        for (uint32_t state = 0; state < automaton->state_count; state++)
            row[state] = paths_from(paths, automaton->transitions[state]);
    }
}

/* Redraws the variables that the state's diagram tests, each value in proportion to the paths
 * behind it, and returns the next state. The others keep their free draw. */
static uint32_t steer_step(const Sampler *sampler, const Paths *paths, uint32_t state,
                           Reading *step) {
    const ltlfc_automaton *automaton = &sampler->spec->automaton;
    uint32_t reference = automaton->transitions[state];
    while (reference % 2 == 0) {
        const uint32_t *node = automaton->words + reference / 2;
        const Slot *slot = &sampler->slots[node[0]];
        double total = paths_from(paths, reference), left = random_uniform(sampler->random);
        uint32_t chosen = 0;
        for (uint32_t value = 0; value < slot->size && left >= 0; value++) {
            double behind = paths_from(paths, node[1 + value]);
            if (!isinf(behind)) {
                chosen = value;
                left -= slot->chances[value] * exp(behind - total);
            }
        }
        set_value(slot, chosen, step);
        reference = node[1 + chosen];
    }
    return reference / 2;
}

/* All the traces of a label end together, so that the nodes are counted once for each step. */
static void steer_traces(const Sampler *sampler, Paths *paths, uint32_t longest, bool accepted,
                         Traces *traces) {
    count_states(sampler, paths, longest, accepted);
    uint32_t *states = allocate(traces->sequences.count, sizeof *states);
    for (uint32_t steps_left = longest; steps_left > 0; steps_left--) {
        count_nodes(sampler, paths, steps_left);
        for (size_t i = 0; i < traces->sequences.count; i++) {
            const Sequence *sequence = &traces->sequences.items[i];
            if (sequence->accepted != accepted || sequence->length < steps_left)
                continue;
            size_t done = (sequence->length - steps_left) * trace_width(sampler->spec);
            states[i] =
                steer_step(sampler, paths, states[i], traces->readings + sequence->first + done);
        }
    }
    free(states);
}

static bool draw_balanced_lengths(const TraceSource *source, uint32_t count, Random *random,
                                  Traces *traces, Error *error) {
    bool *possible = possible_labels(&source->spec->automaton, source->longest), ok = true;
    VEC(uint32_t) lengths[2] = {0};
    for (int label = 0; ok && label < 2; label++) {
        for (uint32_t length = source->shortest; length <= source->longest; length++)
            if (possible[2 * length + label])
                VEC_PUSH(lengths[label], length);
        ok = lengths[label].count > 0 ||
             fail(error, STATUS_INPUT,
                  "no trace of length %u..%u is %s, so the labels cannot be balanced; change "
                  "--lengths (the shortest such trace has length %u)",
                  source->shortest, source->longest, label ? "accepted" : "rejected",
                  shortest_trace(&source->spec->automaton, label));
    }
    for (uint32_t i = 0; ok && i < count; i++) {
        int label = i % 2 == 0;
        uint32_t choice = random_below(random, (uint32_t)lengths[label].count);
        ok = add_trace(source->spec, traces, lengths[label].items[choice], label, error);
    }
    free(lengths[0].items);
    free(lengths[1].items);
    free(possible);
    return ok;
}

bool traces_draw_balanced(const TraceSource *source, uint32_t count, Random *random, Traces *traces,
                          Error *error) {
    const ltlfc_automaton *automaton = &source->spec->automaton;
    size_t counts = ((size_t)source->longest + 1) * automaton->state_count;
    if (counts > MAX_PATH_COUNTS)
        return fail(error, STATUS_LIMIT,
                    "%u states times %u steps pass the limit of %d for --sampling balanced; "
                    "shorten --lengths, or use --sampling uniform",
                    automaton->state_count, source->longest, MAX_PATH_COUNTS);
    if (!draw_balanced_lengths(source, count, random, traces, error))
        return false;
    double *table = allocate_large(counts + automaton->word_count, sizeof *table, "paths", error);
    if (!table)
        return false;
    Paths paths = {.from_state = table, .from_node = table + counts};
    Sampler sampler = sampler_create(source, random);
    bool ok = draw_free_steps(&sampler, traces, error);
    for (int label = 0; ok && label < 2; label++)
        steer_traces(&sampler, &paths, source->longest, label, traces);
    arena_free(&sampler.arena);
    free(table);
    return ok;
}
