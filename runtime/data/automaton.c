#include "data/automaton.h"

bool check_symbols(const ltlfc_spec *spec, Error *error) {
    for (uint32_t c = 0; c < spec->classifier_count; c++)
        if (!spec->classifiers[c].exclusive && spec->classifiers[c].symbol_count > MAX_BOOLEANS)
            return fail(error, STATUS_LIMIT, "the spec has %u Booleans; a trainer's limit is %d",
                        spec->classifiers[c].symbol_count, MAX_BOOLEANS);
    return spec->stream_count > 0 || fail(error, STATUS_INPUT, "the spec has no symbols to learn");
}

uint32_t symbols_before(const ltlfc_spec *spec, uint32_t classifier) {
    uint32_t count = 0;
    for (uint32_t c = 0; c < classifier; c++)
        count += spec->classifiers[c].symbol_count;
    return count;
}

static void assign_variables(const ltlfc_spec *spec, const Reading *step, uint32_t *values) {
    for (uint32_t s = 0; s < spec->stream_count; s++) {
        const ltlfc_classifier *classifier = stream_classifier(spec, s);
        const uint32_t *variables = spec->streams[s].variables;
        if (classifier->exclusive)
            values[variables[0]] = (uint32_t)step[s];
        else
            for (uint32_t k = 0; k < classifier->symbol_count; k++)
                values[variables[k]] = step[s] >> k & 1;
    }
}

bool trace_accepted(const ltlfc_spec *spec, const Reading *trace, uint32_t length) {
    const ltlfc_automaton *automaton = &spec->automaton;
    uint32_t *values = allocate(automaton->variable_count, sizeof *values), state = 0;
    for (uint32_t t = 0; t < length; t++) {
        assign_variables(spec, trace + (size_t)t * spec->stream_count, values);
        uint32_t reference = automaton->transitions[state];
        while (reference % 2 == 0) {
            const uint32_t *node = automaton->words + reference / 2;
            reference = node[1 + values[node[0]]];
        }
        state = reference / 2;
    }
    free(values);
    return automaton->accepting[state];
}

/* A search over the automaton, a step at a time. Each reference records when it was last met. */
typedef struct {
    const ltlfc_automaton *automaton;
    uint32_t *met;
    VEC(uint32_t) states, pending;
} Search;

static Search search_begin(const ltlfc_automaton *automaton) {
    size_t references = 2 * ((size_t)automaton->word_count + automaton->state_count);
    Search search = {.automaton = automaton, .met = allocate(references, sizeof *search.met)};
    VEC_PUSH(search.states, 0);
    return search;
}

/* Moves to the states that are one step on, passing over whatever bears the stamp already. */
static void search_step(Search *search, uint32_t stamp) {
    const ltlfc_automaton *automaton = search->automaton;
    for (size_t i = 0; i < search->states.count; i++)
        VEC_PUSH(search->pending, automaton->transitions[search->states.items[i]]);
    search->states.count = 0;
    while (search->pending.count > 0) {
        uint32_t reference = search->pending.items[--search->pending.count];
        if (search->met[reference] == stamp)
            continue;
        search->met[reference] = stamp;
        if (reference % 2) {
            VEC_PUSH(search->states, reference / 2);
            continue;
        }
        const uint32_t *node = automaton->words + reference / 2;
        for (uint32_t value = 0; value < automaton->variables[node[0]].size; value++)
            VEC_PUSH(search->pending, node[1 + value]);
    }
}

static bool search_has(const Search *search, bool accepted) {
    for (size_t i = 0; i < search->states.count; i++)
        if ((search->automaton->accepting[search->states.items[i]] != 0) == accepted)
            return true;
    return false;
}

static void search_end(Search *search) {
    free(search->met);
    free(search->states.items);
    free(search->pending.items);
}

uint32_t shortest_trace(const ltlfc_automaton *automaton, bool accepted) {
    Search search = search_begin(automaton);
    uint32_t shortest = 0;
    for (uint32_t length = 1; shortest == 0 && search.states.count > 0; length++) {
        search_step(&search, 1);
        if (search_has(&search, accepted))
            shortest = length;
    }
    search_end(&search);
    return shortest;
}

bool *possible_labels(const ltlfc_automaton *automaton, uint32_t longest) {
    bool *possible = allocate(2 * ((size_t)longest + 1), sizeof *possible);
    Search search = search_begin(automaton);
    for (size_t length = 1; length <= longest; length++) {
        search_step(&search, (uint32_t)length);
        possible[2 * length] = search_has(&search, false);
        possible[2 * length + 1] = search_has(&search, true);
    }
    search_end(&search);
    return possible;
}
