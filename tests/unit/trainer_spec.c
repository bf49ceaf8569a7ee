#include "trainer_spec.h"

#include "emit/layer/tables.h"
#include "ltlfc_net.h"
#include "soft/interpreter.h"
#include "soft/library.h"
#include "testing.h"
#include "translate/translate.h"

static ltlfc_stream oneof_stream(const Variable *variable, uint32_t v, uint32_t symbols,
                                 Arena *arena) {
    uint32_t *numbers = arena_allocate(arena, symbols + 1, sizeof *numbers);
    numbers[0] = v;
    for (uint32_t k = 0; k < symbols; k++)
        numbers[1 + k] = LTLFC_NO_COLUMN;
    for (uint32_t k = 0; k < variable->size; k++)
        numbers[1 + (variable->classes ? variable->classes[k] : k)] = variable->column + k;
    return (ltlfc_stream){variable->name, variable->classifier, numbers, numbers + 1};
}

static void describe_symbols(TrainerSpec *made) {
    const Vocabulary *vocabulary = &made->source.vocabulary;
    size_t count = vocabulary->variables.count;
    Arena *arena = &made->arena;
    ltlfc_classifier *classifiers = arena_allocate(arena, count, sizeof *classifiers);
    ltlfc_stream *streams = arena_allocate(arena, count, sizeof *streams);
    ltlfc_given *givens = arena_allocate(arena, count, sizeof *givens);
    uint32_t *booleans = arena_allocate(arena, count, sizeof *booleans);
    uint32_t *boolean_columns = arena_allocate(arena, count, sizeof *boolean_columns);
    for (uint32_t v = 0; v < count; v++) {
        const Variable *variable = &vocabulary->variables.items[v];
        if (variable->given) {
            givens[made->spec.given_count++] = (ltlfc_given){variable->name, v, variable->values};
            continue;
        }
        ltlfc_classifier *classifier = &classifiers[variable->classifier];
        if (variable_is_boolean(variable)) {
            if (classifier->symbol_count == 0)
                streams[made->spec.stream_count++] =
                    (ltlfc_stream){"image", variable->classifier, booleans, boolean_columns};
            booleans[classifier->symbol_count] = v;
            boolean_columns[classifier->symbol_count++] = variable->column;
            continue;
        }
        if (classifier->symbol_count == 0)
            *classifier = (ltlfc_classifier){true, variable->size, variable->values};
        streams[made->spec.stream_count++] =
            oneof_stream(variable, v, classifier->symbol_count, arena);
    }
    made->spec.classifier_count = vocabulary->classifier_count;
    made->spec.classifiers = classifiers;
    made->spec.streams = streams;
    made->spec.givens = givens;
}

static void open_automaton(TrainerSpec *made) {
    Error error;
    LayerPlan plan;
    assert_ok(translate_spec(&made->source, DEFAULT_LIMITS, &made->dfa, &error), error);
    assert_ok(layer_plan(&made->dfa, &(EmitOptions){0}, &plan, &error), error);
    tables_pack(&made->tables, &plan);
    layer_plan_free(&plan);
    size_t bytes = ltlfc_open_tables(made->tables.bytes, made->tables.length, NULL);
    ltlfc_automaton *automaton = arena_allocate(&made->arena, bytes, 1);
    assert_true(ltlfc_open_tables(made->tables.bytes, made->tables.length, automaton) > 0);
    made->spec.automaton = *automaton;
    made->spec.generated = soft_interpreter(automaton);
    made->spec.semantics = "exact";
}

TrainerSpec *trainer_spec_new(Spec source, const char *net) {
    TrainerSpec *made = allocate(1, sizeof *made);
    made->source = source;
    open_automaton(made);
    describe_symbols(made);
    ltlfc_net *design = arena_allocate(&made->arena, 1, sizeof *design);
    design->description = net;
    made->spec.net = design;
    return made;
}

void trainer_spec_free(TrainerSpec *made) {
    text_free(&made->tables);
    dfa_free(&made->dfa);
    spec_free(&made->source);
    arena_free(&made->arena);
    free(made);
}
