#include "analysis/grounding.h"
#include "automata/reach.h"
#include "base/c_text.h"
#include "emit/c_array.h"
#include "emit/givens.h"
#include "emit/layer/engines.h"
#include "emit/layer/plan.h"
#include "emit/net.h"
#include "emit/template.h"
#include "ltlfc_runtime.h"

#include <string.h>

/* The parts of main.c: static arrays, and the fields of the ltlfc_spec that point to them. */
typedef struct {
    const Vocabulary *vocabulary;
    Text arrays, fields;
    Arena arena;
} Description;

/* Variables come from a `oneof` line or are Booleans; a classifier is known by its first. */
static uint32_t first_variable(const Vocabulary *vocabulary, uint32_t classifier) {
    uint32_t index = 0;
    while (vocabulary->variables.items[index].classifier != classifier)
        index++;
    return index;
}

static void add_string_item(Text *items, const char *string) {
    c_add_string(items, string);
    text_add(items, ",\n");
}

static void describe_classifiers(Description *description) {
    const Vocabulary *vocabulary = description->vocabulary;
    Text classifiers = {0};
    for (uint32_t index = 0; index < vocabulary->classifier_count; index++) {
        const Variable *first = &vocabulary->variables.items[first_variable(vocabulary, index)];
        bool exclusive = !variable_is_boolean(first);
        Text symbols = {0};
        uint32_t count = 0;
        for (; exclusive && count < first->size; count++)
            add_string_item(&symbols, first->values[count]);
        for (size_t i = 0; !exclusive && i < vocabulary->variables.count; i++) {
            if (vocabulary->variables.items[i].classifier == index) {
                add_string_item(&symbols, vocabulary->variables.items[i].name);
                count++;
            }
        }
        const char *name = arena_format(&description->arena, "symbols_%u", index);
        c_line(&classifiers, 0, "{.exclusive = %s, .symbol_count = %u, .symbols = %s},",
               exclusive ? "true" : "false", count,
               c_array(&description->arrays, "char *const", name, symbols));
    }
    c_line(&description->fields, 0, ".classifier_count = %u,", vocabulary->classifier_count);
    c_line(&description->fields, 0, ".classifiers = %s,",
           c_array(&description->arrays, "ltlfc_classifier", "classifiers", classifiers));
}

/* A stream's name heads its column in a data file, so no other column may have this one. */
static const char *booleans_name(Description *description) {
    const Vocabulary *vocabulary = description->vocabulary;
    Names taken = {0};
    for (size_t i = 0; i < vocabulary->variables.count; i++)
        if (vocabulary->variables.items[i].given ||
            !variable_is_boolean(&vocabulary->variables.items[i]))
            names_intern(&taken, vocabulary->variables.items[i].name);
    const char *name = "image";
    for (size_t n = 2; names_find(&taken, name) != NAME_ABSENT; n++)
        name = arena_format(&description->arena, "image_%zu", n);
    names_free(&taken);
    return name;
}

/* The stream of a `oneof` variable, or of all the Booleans if this is the first of them. */
static void describe_stream(Description *description, uint32_t index, uint32_t stream,
                            Text *streams) {
    const Vocabulary *vocabulary = description->vocabulary;
    const Variable *variable = &vocabulary->variables.items[index];
    bool boolean = variable_is_boolean(variable);
    VEC(uint32_t) variables = {0}, columns = {0};
    for (uint32_t i = index; i < (boolean ? vocabulary->variables.count : index + 1); i++) {
        const Variable *member = &vocabulary->variables.items[i];
        if (member->classifier != variable->classifier)
            continue;
        VEC_PUSH(variables, i);
        if (boolean)
            VEC_PUSH(columns, member->column);
    }
    if (!boolean) { /* under `like`, it may have only some of its classifier's symbols */
        uint32_t first = first_variable(vocabulary, variable->classifier);
        columns.count = vocabulary->variables.items[first].size;
        columns.items = allocate(columns.count, sizeof *columns.items);
        for (size_t k = 0; k < columns.count; k++)
            columns.items[k] = LTLFC_NO_COLUMN;
        for (uint32_t value = 0; value < variable->size; value++)
            columns.items[variable->classes ? variable->classes[value] : value] =
                variable->column + value;
    }
    Text *arrays = &description->arrays;
    Arena *arena = &description->arena;
    text_add(streams, "{.name = ");
    c_add_string(streams, boolean ? booleans_name(description) : variable->name);
    text_format(streams, ", .classifier = %u, .variables = %s, ", variable->classifier,
                c_number_array(arrays, "uint32_t", arena_format(arena, "variables_%u", stream),
                               variables.items, variables.count));
    text_format(streams, ".columns = %s},\n",
                c_number_array(arrays, "uint32_t", arena_format(arena, "columns_%u", stream),
                               columns.items, columns.count));
    free(variables.items);
    free(columns.items);
}

static void describe_streams(Description *description) {
    const Vocabulary *vocabulary = description->vocabulary;
    Text streams = {0};
    uint32_t count = 0;
    bool booleans_done = false;
    for (uint32_t i = 0; i < vocabulary->variables.count; i++) {
        if (vocabulary->variables.items[i].given)
            continue;
        bool boolean = variable_is_boolean(&vocabulary->variables.items[i]);
        if (!boolean || !booleans_done)
            describe_stream(description, i, count++, &streams);
        booleans_done |= boolean;
    }
    c_line(&description->fields, 0, ".stream_count = %u,", count);
    c_line(&description->fields, 0, ".streams = %s,",
           c_array(&description->arrays, "ltlfc_stream", "streams", streams));
}

static void describe_maps(Description *description, const Grounding *grounding) {
    static const char *const POLARITIES[] = {"LTLFC_KEPT", "LTLFC_NEGATED", "LTLFC_FREE"};
    size_t count, symbols = grounding->symbol_count;
    Renaming *maps = grounding_maps(grounding, MAX_GROUNDING_MAPS, &count);
    Text items = {0};
    for (size_t i = 0; i < count * symbols; i++)
        text_format(&items, "{%u, %s},%c", maps[i].symbol, POLARITIES[maps[i].polarity],
                    (i + 1) % symbols % 4 ? ' ' : '\n');
    c_line(&description->fields, 0, ".map_count = %zu,", count);
    c_line(&description->fields, 0, ".maps = %s,",
           c_array(&description->arrays, "ltlfc_renaming", "maps", items));
    free(maps);
}

static void describe_grounding(Description *description, const Spec *spec, const Dfa *dfa,
                               FILE *notes) {
    if (dfa->word_count == 0) {
        if (notes)
            fprintf(notes, "%s: warning: %s, so there is nothing to learn\n", spec->path,
                    dfa_is_valid(dfa) ? "the spec is always true"
                                      : "only the length of a trace decides its label");
        return;
    }
    Grounding grounding;
    find_grounding(dfa, GROUNDING_BUDGET, &grounding);
    if (grounding.answer == GROUNDABLE_NO) {
        Text reason = {0};
        print_grounding(&reason, &grounding);
        if (notes)
            fprintf(notes,
                    "%s: warning: the spec is not groundable: %s\n"
                    "  Labels of sequences cannot fix these symbols; label a few images too.\n",
                    spec->path, text_string(&reason));
        text_free(&reason);
        describe_maps(description, &grounding);
    }
    grounding_free(&grounding);
}

static void write_main(Text *out, const Spec *spec, const Dfa *dfa, const EmitOptions *options) {
    Description description = {.vocabulary = &spec->vocabulary};
    Text source = {0};
    c_add_lines(&source, spec->text);
    describe_classifiers(&description);
    describe_streams(&description);
    describe_givens(&spec->vocabulary, &description.arrays, &description.fields);
    describe_grounding(&description, spec, dfa, options->notes);
    if (options->cuda) {
        c_line(&description.arrays, 0, "extern const ltlfc_stepper trainer_cuda; /* cuda.c */\n");
        c_line(&description.fields, 0, ".cuda = &trainer_cuda,");
    }
    template_fill(out, "layer/trainer_main.c",
                  (Hole[]){{"name", options->name},
                           {"source", text_string(&source)},
                           {"semantics", SEMANTICS_NAMES[layer_semantics(options)]},
                           {"arrays", text_string(&description.arrays)},
                           {"fields", text_string(&description.fields)},
                           {0}});
    text_free(&source);
    text_free(&description.arrays);
    text_free(&description.fields);
    arena_free(&description.arena);
}

static bool check_booleans(const Spec *spec, Error *error) {
    const Vocabulary *vocabulary = &spec->vocabulary;
    size_t booleans = 0;
    for (size_t i = 0; i < vocabulary->variables.count; i++)
        booleans += variable_is_boolean(&vocabulary->variables.items[i]) &&
                    !vocabulary->variables.items[i].given;
    return booleans <= LTLFC_MAX_BOOLEANS ||
           fail(error, STATUS_LIMIT,
                "%s: the spec has %zu Booleans to learn; a trainer's limit is %d. A layer has "
                "none: ltlfc emit --target layer",
                spec->path, booleans, LTLFC_MAX_BOOLEANS);
}

bool emit_trainer(const Spec *spec, const EmitOptions *options, Bundle *bundle, Error *error) {
    Dfa dfa;
    if (!check_booleans(spec, error) || !emit_net(options, bundle, error) ||
        !translate_spec(spec, options->limits, &dfa, error))
        return false;
    bool ok = dfa_is_satisfiable(&dfa) ||
              fail(error, STATUS_INPUT,
                   "%s: the spec is unsatisfiable: every sequence is rejected, so there is "
                   "nothing to learn; `ltlfc explain` says more",
                   spec->path);
    ok = ok && emit_engines(spec, &dfa, options, bundle, NULL, error);
    if (ok)
        write_main(bundle_add(bundle, "main.c"), spec, &dfa, options);
    dfa_free(&dfa);
    return ok;
}
