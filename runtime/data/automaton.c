#include "data/automaton.h"

bool check_symbols(const ltlfc_spec *spec, Error *error) {
    return spec->stream_count > 0 || fail(error, STATUS_INPUT, "the spec has no symbols to learn");
}

uint32_t symbols_before(const ltlfc_spec *spec, uint32_t classifier) {
    uint32_t count = 0;
    for (uint32_t c = 0; c < classifier; c++)
        count += spec->classifiers[c].symbol_count;
    return count;
}

uint32_t stream_symbol(const ltlfc_spec *spec, uint32_t stream, uint32_t value) {
    const ltlfc_stream *own = &spec->streams[stream];
    uint32_t column = spec->automaton.variables[own->variables[0]].column + value;
    uint32_t symbol = own->columns[value] == column ? value : 0;
    while (own->columns[symbol] != column)
        symbol++;
    return symbol;
}

Reading stream_reading(const ltlfc_spec *spec, uint32_t stream, const uint32_t *values) {
    const ltlfc_classifier *classifier = stream_classifier(spec, stream);
    const uint32_t *variables = spec->streams[stream].variables;
    if (classifier->exclusive)
        return stream_symbol(spec, stream, values[variables[0]]);
    Reading reading = 0;
    for (uint32_t k = 0; k < classifier->symbol_count; k++)
        reading |= (Reading)values[variables[k]] << k;
    return reading;
}

uint32_t automaton_step(const ltlfc_automaton *automaton, uint32_t state, const uint32_t *values) {
    uint32_t reference = automaton->transitions[state];
    while (reference % 2 == 0) {
        const uint32_t *node = automaton->words + reference / 2;
        reference = node[1 + values[node[0]]];
    }
    return reference / 2;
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
    for (uint32_t g = 0; g < spec->given_count; g++)
        values[spec->givens[g].variable] = (uint32_t)step[spec->stream_count + g];
}

Reading stream_cell(const ltlfc_spec *spec, uint32_t stream, Reading reading) {
    const ltlfc_stream *own = &spec->streams[stream];
    return stream_classifier(spec, stream)->exclusive
               ? own->columns[reading] - spec->automaton.variables[own->variables[0]].column
               : reading;
}

/* The automaton is minimal, so all hopeless states are one, which leads only to itself. */
static bool is_hopeless(const ltlfc_automaton *automaton, uint32_t state) {
    return !automaton->accepting[state] && automaton->transitions[state] == 2 * state + 1;
}

uint32_t trace_lost_at(const ltlfc_spec *spec, const Reading *trace, uint32_t length) {
    const ltlfc_automaton *automaton = &spec->automaton;
    uint32_t *values = allocate(automaton->variable_count, sizeof *values), state = 0, t = 0;
    for (; t < length; t++) {
        assign_variables(spec, trace + t * trace_width(spec), values);
        state = automaton_step(automaton, state, values);
        if (is_hopeless(automaton, state))
            break;
    }
    free(values);
    return automaton->accepting[state] ? NO_LABEL : t;
}

/* A search over the automaton, a step at a time. Each reference records when it was last met. */
typedef struct {
    const ltlfc_automaton *automaton;
    uint32_t *met;
    const uint32_t *fixed; /* optional: each variable's value, or NO_LABEL if it may have any */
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
        uint32_t fixed = search->fixed ? search->fixed[node[0]] : NO_LABEL;
        for (uint32_t value = 0; value < automaton->variables[node[0]].size; value++)
            if (fixed == NO_LABEL || fixed == value)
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

static bool search_allows(const Search *search, Mark mark) {
    bool found = mark.state == NO_LABEL;
    for (size_t i = 0; i < search->states.count && !found; i++)
        found = search->states.items[i] == mark.state;
    return found && (mark.verdict == NO_LABEL || search_has(search, mark.verdict));
}

uint32_t first_impossible_step(const ltlfc_spec *spec, const Dataset *data, Sequence sequence) {
    uint32_t *fixed = allocate(spec->automaton.variable_count, sizeof *fixed), t = 0;
    for (uint32_t v = 0; v < spec->automaton.variable_count; v++)
        fixed[v] = NO_LABEL;
    Search search = search_begin(&spec->automaton);
    search.fixed = fixed;
    for (size_t step = sequence.first / spec->stream_count; t < sequence.length; t++, step++) {
        for (uint32_t g = 0; g < spec->given_count; g++)
            fixed[spec->givens[g].variable] = data->givens.items[step * spec->given_count + g];
        search_step(&search, t + 1);
        if (data->marks.count > 0 && !search_allows(&search, data->marks.items[step]))
            break;
    }
    if (t == sequence.length && (sequence.unlabelled || search_has(&search, sequence.accepted)))
        t = NO_LABEL;
    search_end(&search);
    free(fixed);
    return t;
}
