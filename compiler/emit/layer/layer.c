#include "emit/layer/layer.h"

#include "automata/reach.h"
#include "base/c_text.h"
#include "emit/cuda/cuda.h"
#include "emit/layer/tables.h"
#include "emit/layer/unrolled.h"
#include "emit/template.h"
#include "logic/print.h"
#include "soft/letters.h"

enum { MAX_LISTED_RULES = 40, MAX_RULE_BYTES = 400 };

static void print_rules(Text *out, const Spec *spec) {
    Text formula = {0};
    for (size_t i = 0; i < spec->rules.count && i < MAX_LISTED_RULES; i++) {
        text_clear(&formula);
        print_formula_within(&formula, spec, spec->rules.items[i].formula, MAX_RULE_BYTES);
        text_add(out, "*     ");
        c_add_comment_text(out, text_string(&formula));
        text_add_char(out, '\n');
    }
    if (spec->rules.count > MAX_LISTED_RULES)
        text_format(out, "*     and %zu more\n", spec->rules.count - MAX_LISTED_RULES);
    text_free(&formula);
}

static void print_columns(Text *out, const Vocabulary *vocabulary, const char *prefix) {
    Names scope = {0};
    for (uint32_t i = 0; i < vocabulary->variables.count; i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        bool boolean = variable_is_boolean(variable);
        for (uint32_t k = 0; k < (boolean ? 1 : variable->size); k++) {
            const char *wanted =
                boolean ? variable->name
                        : arena_format(&scope.arena, "%s_%s", variable->name, variable->values[k]);
            Text atom = {0};
            print_atom(&atom, vocabulary, i, boolean ? 1 : k);
            text_format(out, "%s_COLUMN_%s = %u, /* ", prefix,
                        c_capitals(&scope.arena, c_suffix(&scope, wanted)), variable->column + k);
            c_add_comment_text(out, text_string(&atom));
            text_add(out, " */\n");
            text_free(&atom);
        }
    }
    names_free(&scope);
}

/* The filter has room for the prior, unless it is told otherwise, up to this many weights. */
enum { USUAL_FILTER_WEIGHTS = 4096 };

/* One of the filter's two templates; only the exact semantics has a filter. */
static const char *filter_text(Arena *arena, const char *template, const LayerPlan *plan,
                               const char *name, uint32_t slot_count) {
    if (plan->semantics != SEMANTICS_EXACT)
        return "";
    const Vocabulary *vocabulary = plan->dfa->vocabulary;
    uint64_t states = plan->dfa->state_count, letters = 1, pairs = states;
    for (size_t i = 0; i < vocabulary->variables.count && pairs <= MAX_STAY_PAIRS; i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        pairs *= variable->size;
        letters *= variable->given ? 1 : variable->size;
    }
    bool possible = pairs <= MAX_STAY_PAIRS, usual = states * letters <= USUAL_FILTER_WEIGHTS;
    Text text = {0};
    template_fill(
        &text, template,
        (Hole[]){{"name", name},
                 {"NAME", c_capitals(arena, name)},
                 {"states", arena_format(arena, "%u", plan->dfa->state_count)},
                 {"letters", arena_format(arena, "%u", possible ? (uint32_t)letters : 1)},
                 {"stays", possible && usual ? "1" : "0"},
                 {"possible", possible ? "1" : "0"},
                 {"slots", arena_format(arena, "%u", slot_count)},
                 {"variables", arena_format(arena, "%zu", vocabulary->variables.count + 1)},
                 {0}});
    const char *kept = arena_copy(arena, text.bytes, text.length);
    text_free(&text);
    return kept;
}

static void write_header(Text *out, const Spec *spec, const LayerPlan *plan, const char *name,
                         const Tape *step) {
    Arena arena = {0};
    Names pasted = {0};
    Text rules = {0}, columns = {0}, query = {0};
    const char *capitals = c_capitals(&arena, name);
    print_rules(&rules, spec);
    print_columns(&columns, &spec->vocabulary, capitals);
    paste_header(&query, "ltlfc_query.h", true, &pasted);
    template_fill(
        out, "layer/layer.h",
        (Hole[]){{"name", name},
                 {"NAME", capitals},
                 {"semantics", SEMANTICS_NAMES[plan->semantics]},
                 {"rules", text_string(&rules)},
                 {"query", text_string(&query)},
                 {"columns", text_string(&columns)},
                 {"width", arena_format(&arena, "%u", spec->vocabulary.width)},
                 {"states", arena_format(&arena, "%u", plan->dfa->state_count)},
                 {"variables", arena_format(&arena, "%zu", spec->vocabulary.variables.count)},
                 {"filter", filter_text(&arena, "layer/filter.h", plan, name, step->slot_count)},
                 {0}});
    text_free(&rules);
    text_free(&columns);
    text_free(&query);
    names_free(&pasted);
    arena_free(&arena);
}

/* What follows the tables in NAME.c. */
static void print_functions(Text *out, const LayerPlan *plan, const char *name, LayerUse use,
                            const char *automaton, Arena *arena) {
    if (use == LAYER_FOR_TRAINER) {
        Text arrays = {0}, edges = {0};
        tables_print_edges(&arrays, &edges, plan->dfa);
        template_fill(out, "layer/engine.c",
                      (Hole[]){{"arrays", text_string(&arrays)},
                               {"automaton", automaton},
                               {"edges", text_string(&edges)},
                               {0}});
        text_free(&arrays);
        text_free(&edges);
    } else if (use == LAYER_FOR_PYTHON) {
        template_fill(out, "layer/shared.c", NULL);
    } else {
        template_fill(out, "layer/functions.c",
                      (Hole[]){{"name", name},
                               {"filter", filter_text(arena, "layer/filter.c", plan, name, 0)},
                               {0}});
    }
}

void layer_write(const Spec *spec, const LayerPlan *plan, const char *name, LayerUse use,
                 Bundle *bundle) {
    Arena arena = {0};
    Text routines = {0}, tables = {0}, automaton = {0}, functions = {0};
    Tape tapes[TAPE_COUNT];
    uint32_t states = plan->dfa->state_count, slot_count = tapes_record(plan, tapes);
    bool exact = plan->semantics == SEMANTICS_EXACT, alone = use == LAYER_ALONE;
    if (alone)
        write_header(bundle_add(bundle, "%s.h", name), spec, plan, name, &tapes[0]);
    if (plan->unrolled)
        layer_print_unrolled(&routines, plan);
    /* A sweep that was compiled with the routines always calls them, where they will do. */
    tables_print(&tables, &automaton, plan, tapes, alone && plan->unrolled ? exact : TAPE_COUNT,
                 slot_count);
    print_functions(&functions, plan, name, use, automaton.bytes, &arena);
    template_fill(bundle_add(bundle, "%s.c", name), "layer/layer.c",
                  (Hole[]){{"name", name},
                           {"semantics", SEMANTICS_NAMES[plan->semantics]},
                           {"states", arena_format(&arena, "%u state%s", states, plural(states))},
                           {"style", plan->unrolled ? "unrolled" : "as tables"},
                           {"header", alone ? arena_format(&arena, "#include \"%s.h\"", name) : ""},
                           {"routines", text_string(&routines)},
                           {"tables", tables.bytes},
                           {"automaton", automaton.bytes},
                           {"compiled", plan->unrolled ? ".routines = EACH_SET(&routines)," : ""},
                           {"functions", functions.bytes},
                           {0}});
    paste_sweep(bundle_add(bundle, "%s_sweep.h", name), name, use);
    Text *texts[] = {&routines, &tables, &automaton, &functions};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        text_free(texts[i]);
    tapes_free(tapes);
    arena_free(&arena);
}

bool layer_emit(const Spec *spec, const EmitOptions *options, LayerUse use, Bundle *bundle,
                uint32_t *state_count, Error *error) {
    Dfa dfa;
    if (!translate_spec(spec, options->limits, &dfa, error))
        return false;
    *state_count = dfa.state_count;
    if (options->notes && !dfa_is_satisfiable(&dfa))
        fprintf(options->notes,
                "%s: warning: the spec is unsatisfiable: the layer rejects every sequence\n",
                spec->path);
    else if (options->notes && dfa_is_valid(&dfa))
        fprintf(options->notes,
                "%s: warning: the spec is always true: the layer accepts every sequence\n",
                spec->path);
    LayerPlan plan;
    bool ok = layer_plan(&dfa, options, &plan, error);
    if (ok)
        layer_write(spec, &plan, options->name, use, bundle);
    if (ok && use == LAYER_FOR_PYTHON) {
        paste_library(bundle_add(bundle, "%s_library.c", options->name));
        tables_pack(bundle_add(bundle, "layer.tables"), &plan);
        ok = cuda_add_python(&plan, options, bundle, error);
    } else if (ok && options->cuda) {
        ok = cuda_add_layer(&plan, options, bundle, error);
    }
    layer_plan_free(&plan);
    dfa_free(&dfa);
    return ok;
}

bool emit_layer(const Spec *spec, const EmitOptions *options, Bundle *bundle, Error *error) {
    uint32_t state_count;
    return layer_emit(spec, options, LAYER_ALONE, bundle, &state_count, error);
}
