#include "emit/layer/tables.h"

#include "base/c_text.h"
#include "emit/c_array.h"
#include "emit/template.h"
#include "soft/packed.h"

enum { MAX_DRAWN_EDGES = 200, MAX_DRAWN_CUBES = 1000 };

static const char *print_variables(Text *out, const Vocabulary *vocabulary) {
    Text items = {0};
    for (size_t i = 0; i < vocabulary->variables.count; i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        text_format(&items, "{.boolean = %s, .size = %u, .column = %u, .given = %s},\n",
                    variable_is_boolean(variable) ? "true" : "false", variable->size,
                    variable->column, variable->given ? "true" : "false");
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

void tables_print_edges(Text *out, Text *fields, const Dfa *dfa) {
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

static void print_circuit(Text *out, const LayerPlan *plan, const Tape *tapes, size_t tape_count,
                          uint32_t slot_count) {
    static const char *const NAMES[] = {"step", "step_gradient", "judge", "judge_gradient"};
    Arena arena = {0};
    Text fields = {0};
    c_line(&fields, 0, ".exact = %s,", plan->semantics == SEMANTICS_EXACT ? "true" : "false");
    c_line(&fields, 0, ".weight_count = %u,", plan->weight_count);
    c_line(&fields, 0, ".state_count = %u,", plan->dfa->state_count);
    c_line(&fields, 0, ".slot_count = %u,", slot_count);
    for (size_t i = 0; i < tape_count; i++)
        c_line(&fields, 0, ".%s = {%u, %u, %u, %s},", NAMES[i], tapes[i].slot_count,
               tapes[i].length, tapes[i].inner_length,
               c_number_array(out, "uint32_t", arena_format(&arena, "%s_tape", NAMES[i]),
                              tapes[i].words.items, tapes[i].words.count));
    template_fill(out, "layer/circuit.c", (Hole[]){{"fields", fields.bytes}, {0}});
    text_free(&fields);
    arena_free(&arena);
}

void tables_print(Text *out, Text *fields, const LayerPlan *plan, const Tape *tapes,
                  size_t tape_count, uint32_t slot_count) {
    const Dfa *dfa = plan->dfa;
    c_line(fields, 0, ".variable_count = %zu,", dfa->vocabulary->variables.count);
    c_line(fields, 0, ".state_count = %u,", dfa->state_count);
    c_line(fields, 0, ".word_count = %u,", dfa->word_count);
    c_line(fields, 0, ".width = %u,", dfa->vocabulary->width);
    c_line(fields, 0, ".variables = %s,", print_variables(out, dfa->vocabulary));
    c_line(fields, 0, ".accepting = %s,", print_accepting(out, dfa));
    c_line(fields, 0, ".transitions = %s,",
           c_number_array(out, "uint32_t", "transitions", dfa->transitions, dfa->state_count));
    c_line(fields, 0, ".words = %s,",
           c_number_array(out, "uint32_t", "diagrams", dfa->words, dfa->word_count));
    c_line(fields, 0, ".circuit = &arithmetic,");
    print_circuit(out, plan, tapes, tape_count, slot_count);
}

static void pack_words(Text *out, const uint32_t *words, size_t count) {
    if (count)
        text_add_bytes(out, (const char *)words, count * sizeof *words);
}

void tables_pack(Text *out, const LayerPlan *plan) {
    const Dfa *dfa = plan->dfa;
    const Vocabulary *vocabulary = dfa->vocabulary;
    Tape tapes[TAPE_COUNT];
    PackedHeader header = {.format = PACKED_FORMAT,
                           .variable_count = (uint32_t)vocabulary->variables.count,
                           .state_count = dfa->state_count,
                           .word_count = dfa->word_count,
                           .width = vocabulary->width,
                           .exact = plan->semantics == SEMANTICS_EXACT,
                           .weight_count = plan->weight_count,
                           .slot_count = tapes_record(plan, tapes)};
    for (size_t i = 0; i < TAPE_COUNT; i++)
        header.tapes[i] = (PackedTape){tapes[i].slot_count, tapes[i].length, tapes[i].inner_length,
                                       (uint32_t)tapes[i].words.count};
    text_add_bytes(out, (const char *)&header, sizeof header);
    for (size_t i = 0; i < vocabulary->variables.count; i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        const uint32_t words[] = {variable_is_boolean(variable), variable->size, variable->column,
                                  variable->given};
        pack_words(out, words, COUNT_OF(words));
    }
    pack_words(out, dfa->transitions, dfa->state_count);
    pack_words(out, dfa->words, dfa->word_count);
    for (size_t i = 0; i < TAPE_COUNT; i++)
        pack_words(out, tapes[i].words.items, tapes[i].words.count);
    text_add_bytes(out, (const char *)dfa->accepting, dfa->state_count);
    tapes_free(tapes);
}
