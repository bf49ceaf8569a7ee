#include "emit/layer/engines.h"

#include "base/c_text.h"
#include "emit/c_array.h"
#include "emit/layer/layer.h"
#include "emit/template.h"

enum { MAX_DRAWN_EDGES = 200, MAX_DRAWN_CUBES = 1000 };

static const char *print_variables(Text *out, const Vocabulary *vocabulary) {
    Text items = {0};
    for (size_t i = 0; i < vocabulary->variables.count; i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        text_format(&items, "{.boolean = %s, .size = %u, .column = %u},\n",
                    variable_is_boolean(variable) ? "true" : "false", variable->size,
                    variable->column);
    }
    return c_array(out, "ltlfc_variable", "variables", items);
}

static const char *print_accepting(Text *out, const Dfa *dfa) {
    uint32_t *flags = allocate(dfa->state_count, sizeof *flags);
    for (uint32_t state = 0; state < dfa->state_count; state++)
        flags[state] = dfa->accepting[state];
    const char *name = c_number_array(out, "uint8_t", "accepting", flags, dfa->state_count);
    free(flags);
    return name;
}

static void print_edges(Text *out, Text *fields, const Dfa *dfa) {
    Edges edges;
    Error too_long;
    if (dfa_count_edges(dfa, MAX_DRAWN_EDGES + 1) > MAX_DRAWN_EDGES ||
        !dfa_edges(dfa, MAX_DRAWN_CUBES, &edges, &too_long))
        return;
    Text items = {0}, guard = {0};
    for (size_t i = 0; i < edges.list.count; i++) {
        const Edge *edge = &edges.list.items[i];
        text_clear(&guard);
        print_guard(&guard, dfa->vocabulary, edge);
        text_format(&items, "{%u, %u, ", edge->from, edge->to);
        c_add_string(&items, text_string(&guard));
        text_add(&items, "},\n");
    }
    text_format(fields, ".edge_count = %zu,\n.edges = %s,\n", edges.list.count,
                c_array(out, "ltlfc_edge", "edges", items));
    text_free(&guard);
    edges_free(&edges);
}

static void write_automaton(Text *out, const Dfa *dfa) {
    Text arrays = {0}, fields = {0};
    c_line(&fields, 0, ".variable_count = %zu,", dfa->vocabulary->variables.count);
    c_line(&fields, 0, ".state_count = %u,", dfa->state_count);
    c_line(&fields, 0, ".word_count = %u,", dfa->word_count);
    c_line(&fields, 0, ".width = %u,", dfa->vocabulary->width);
    c_line(&fields, 0, ".variables = %s,", print_variables(&arrays, dfa->vocabulary));
    c_line(&fields, 0, ".accepting = %s,", print_accepting(&arrays, dfa));
    c_line(&fields, 0, ".transitions = %s,",
           c_number_array(&arrays, "uint32_t", "transitions", dfa->transitions, dfa->state_count));
    c_line(&fields, 0, ".words = %s,",
           c_number_array(&arrays, "uint32_t", "words", dfa->words, dfa->word_count));
    print_edges(&arrays, &fields, dfa);
    template_fill(out, "layer/automaton.c",
                  (Hole[]){{"arrays", arrays.bytes}, {"fields", fields.bytes}, {0}});
    text_free(&arrays);
    text_free(&fields);
}

bool emit_engines(const Spec *spec, const Dfa *dfa, const EmitOptions *options, Bundle *bundle,
                  bool *unrolled, Error *error) {
    LayerPlan plan;
    bool ok = layer_plan(dfa, options, &plan, error);
    if (ok) {
        layer_write(spec, &plan, "layer", true, bundle);
        write_automaton(bundle_add(bundle, "automaton.c"), dfa);
        if (unrolled)
            *unrolled = plan.unrolled;
    }
    layer_plan_free(&plan);
    return ok;
}
