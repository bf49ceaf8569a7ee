#include "trainer_spec.h"

#include "ltlfc_net.h"
#include "testing.h"
#include "translate/translate.h"

#include <math.h>
#include <string.h>

static void spread(const ltlfc_automaton *automaton, uint32_t reference, double mass,
                   const float *step, double *next) {
    if (reference % 2) {
        next[reference / 2] += mass;
        return;
    }
    const uint32_t *node = automaton->words + reference / 2;
    ltlfc_variable variable = automaton->variables[node[0]];
    const float *p = step + variable.column;
    for (uint32_t value = 0; value < variable.size; value++) {
        double chance = !variable.boolean ? p[value] : value ? *p : 1.0 - *p;
        spread(automaton, node[1 + value], mass * chance, step, next);
    }
}

static void outcomes(const ltlfc_automaton *automaton, const float *probs, int32_t length,
                     double outcome[2]) {
    size_t states = automaton->state_count;
    double *mass = allocate(((size_t)length + 1) * states, sizeof *mass), *now = mass;
    now[0] = 1;
    for (int32_t t = 0; t < length; t++, now += states, probs += automaton->width)
        for (size_t state = 0; state < states; state++)
            spread(automaton, automaton->transitions[state], now[state], probs, now + states);
    outcome[0] = outcome[1] = 0;
    for (size_t state = 0; state < states; state++)
        outcome[automaton->accepting[state]] += now[state];
    free(mass);
}

static size_t workspace_bytes(const void *self, size_t batch, size_t steps) {
    (void)batch;
    return steps * ((const ltlfc_automaton *)self)->width * sizeof(float);
}

static void forward(const void *self, const float *probs, const int32_t *lengths, size_t batch,
                    size_t steps, float *log_probs, void *workspace) {
    (void)workspace;
    const ltlfc_automaton *automaton = self;
    for (size_t i = 0; i < batch; i++) {
        double outcome[2];
        outcomes(automaton, probs + i * steps * automaton->width, lengths[i], outcome);
        for (size_t label = 0; label < 2; label++)
            log_probs[2 * i + label] = (float)log(outcome[label]);
    }
}

/* An outcome is linear in each probability, so its slope is its value at 1 less that at 0. */
static void backward(const void *self, const float *probs, const int32_t *lengths, size_t batch,
                     size_t steps, const float *grad_log_probs, float *grad_probs,
                     void *workspace) {
    const ltlfc_automaton *automaton = self;
    size_t row = steps * automaton->width;
    memset(grad_probs, 0, batch * row * sizeof *grad_probs);
    for (size_t i = 0; i < batch; i++) {
        float *p = memcpy(workspace, probs + i * row, row * sizeof *p);
        double outcome[2], at[2][2];
        outcomes(automaton, p, lengths[i], outcome);
        for (size_t k = 0; k < (size_t)lengths[i] * automaton->width; k++) {
            for (int end = 0; end < 2; end++) {
                p[k] = (float)end;
                outcomes(automaton, p, lengths[i], at[end]);
            }
            p[k] = probs[i * row + k];
            for (size_t label = 0; label < 2; label++)
                if (outcome[label] > 0)
                    grad_probs[i * row + k] +=
                        (float)(grad_log_probs[2 * i + label] * (at[1][label] - at[0][label]) /
                                outcome[label]);
        }
    }
}

static void describe_symbols(TrainerSpec *made) {
    const Vocabulary *vocabulary = &made->source.vocabulary;
    size_t count = vocabulary->variables.count;
    Arena *arena = &made->arena;
    ltlfc_variable *variables = arena_allocate(arena, count, sizeof *variables);
    ltlfc_classifier *classifiers = arena_allocate(arena, count, sizeof *classifiers);
    ltlfc_stream *streams = arena_allocate(arena, count, sizeof *streams);
    uint32_t *booleans = arena_allocate(arena, count, sizeof *booleans);
    uint32_t *boolean_columns = arena_allocate(arena, count, sizeof *boolean_columns);
    for (uint32_t v = 0; v < count; v++) {
        const Variable *variable = &vocabulary->variables.items[v];
        ltlfc_classifier *classifier = &classifiers[variable->classifier];
        variables[v] = (ltlfc_variable){variable_is_boolean(variable), variable->size,
                                        variable->column, variable->given};
        if (variables[v].boolean) {
            if (classifier->symbol_count == 0)
                streams[made->spec.stream_count++] =
                    (ltlfc_stream){"image", variable->classifier, booleans, boolean_columns};
            booleans[classifier->symbol_count] = v;
            boolean_columns[classifier->symbol_count++] = variable->column;
            continue;
        }
        *classifier = (ltlfc_classifier){true, variable->size, variable->values};
        uint32_t *numbers = arena_allocate(arena, variable->size + 1, sizeof *numbers);
        numbers[0] = v;
        for (uint32_t k = 0; k < variable->size; k++)
            numbers[1 + k] = variable->column + k;
        streams[made->spec.stream_count++] =
            (ltlfc_stream){variable->name, variable->classifier, numbers, numbers + 1};
    }
    made->spec.classifier_count = vocabulary->classifier_count;
    made->spec.classifiers = classifiers;
    made->spec.streams = streams;
    made->spec.automaton.variables = variables;
}

TrainerSpec *trainer_spec_new(Spec source, const char *net) {
    TrainerSpec *made = allocate(1, sizeof *made);
    made->source = source;
    Error error;
    assert_ok(translate_spec(&made->source, DEFAULT_LIMITS, &made->dfa, &error), error);
    made->spec.automaton = (ltlfc_automaton){
        .variable_count = (uint32_t)source.vocabulary.variables.count,
        .state_count = made->dfa.state_count,
        .word_count = made->dfa.word_count,
        .width = source.vocabulary.width,
        .accepting = (const uint8_t *)made->dfa.accepting,
        .transitions = made->dfa.transitions,
        .words = made->dfa.words,
    };
    describe_symbols(made);
    made->spec.generated = (ltlfc_engine){&made->spec.automaton, .workspace_bytes = workspace_bytes,
                                          .forward = forward, .backward = backward};
    ltlfc_net *design = arena_allocate(&made->arena, 1, sizeof *design);
    design->description = net;
    made->spec.net = design;
    return made;
}

void trainer_spec_free(TrainerSpec *made) {
    dfa_free(&made->dfa);
    spec_free(&made->source);
    arena_free(&made->arena);
    free(made);
}
