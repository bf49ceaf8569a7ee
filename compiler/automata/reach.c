#include "automata/reach.h"

#include <string.h>

#define UNREACHED UINT32_MAX

/* How a state or a diagram node was first reached: by `value` from the node `parent`, or, when
 * `parent` is a leaf, as the root of that state's diagram. */
typedef struct {
    Diagram parent;
    uint32_t value;
} Arrival;

struct ShortestTraces {
    const Dfa *dfa;
    Arrival *of_state; /* state 0's is for coming back to it */
    Arrival *of_node;  /* by offset */
    uint32_t *order;   /* states by the length of a shortest trace that is not empty */
    uint32_t reached;
};

Verdict dfa_verdict(const Dfa *dfa, uint32_t state) {
    Diagram next = dfa->transitions[state];
    bool is_sink = diagram_is_leaf(next) && diagram_state(next) == state;
    if (dfa->accepting[state])
        return is_sink ? VERDICT_SATISFIED : VERDICT_SATISFIED_SO_FAR;
    return is_sink ? VERDICT_VIOLATED : VERDICT_VIOLATED_SO_FAR;
}

const char *verdict_name(Verdict verdict) {
    static const char *const NAMES[] = {"satisfied", "satisfied so far", "violated so far",
                                        "violated"};
    return NAMES[verdict];
}

bool dfa_is_satisfiable(const Dfa *dfa) {
    return dfa_verdict(dfa, 0) != VERDICT_VIOLATED;
}

bool dfa_is_valid(const Dfa *dfa) {
    Diagram first = dfa->transitions[0];
    return diagram_is_leaf(first) && dfa_verdict(dfa, diagram_state(first)) == VERDICT_SATISFIED;
}

static Arrival *arrival_at(const ShortestTraces *tree, Diagram diagram) {
    return diagram_is_leaf(diagram) ? &tree->of_state[diagram_state(diagram)]
                                    : &tree->of_node[diagram_offset(diagram)];
}

typedef VEC(Diagram) Queue;

static void arrive(ShortestTraces *tree, Diagram at, Arrival arrival, Queue *queue) {
    if (arrival_at(tree, at)->parent != UNREACHED)
        return;
    *arrival_at(tree, at) = arrival;
    if (diagram_is_leaf(at))
        tree->order[tree->reached++] = diagram_state(at);
    else
        VEC_PUSH(*queue, at);
}

/* Visits the nodes not yet seen below one state. Following a value of 0 is free, so a queued node
 * brings its whole chain of them, and paths with fewer other values come first. */
static void expand(ShortestTraces *tree, uint32_t state, Queue *queue) {
    const Dfa *dfa = tree->dfa;
    queue->count = 0;
    size_t chained = 0;
    arrive(tree, dfa->transitions[state], (Arrival){2 * state + 1, 0}, queue);
    for (size_t head = 0; head < queue->count; head++) {
        for (; chained < queue->count; chained++) {
            Diagram node = queue->items[chained];
            arrive(tree, diagram_child(dfa, node, 0), (Arrival){node, 0}, queue);
        }
        Diagram node = queue->items[head];
        for (uint32_t value = 1; value < diagram_arity(dfa, node); value++)
            arrive(tree, diagram_child(dfa, node, value), (Arrival){node, value}, queue);
    }
}

static Arrival *no_arrivals(size_t count) {
    return memset(allocate(count, sizeof(Arrival)), 0xff, count * sizeof(Arrival));
}

ShortestTraces *shortest_traces(const Dfa *dfa) {
    ShortestTraces *tree = allocate(1, sizeof *tree);
    *tree = (ShortestTraces){.dfa = dfa,
                             .of_state = no_arrivals(dfa->state_count),
                             .of_node = no_arrivals(dfa->word_count),
                             .order = allocate(dfa->state_count, sizeof *tree->order)};
    Queue queue = {0};
    expand(tree, 0, &queue);
    for (uint32_t i = 0; i < tree->reached; i++)
        expand(tree, tree->order[i], &queue);
    free(queue.items);
    return tree;
}

/* The state one step earlier. `letter`, if given, gets that step's values. */
static uint32_t step_back(const ShortestTraces *tree, uint32_t state, uint32_t *letter) {
    Arrival arrival = tree->of_state[state];
    for (; !diagram_is_leaf(arrival.parent); arrival = *arrival_at(tree, arrival.parent))
        if (letter)
            letter[diagram_variable(tree->dfa, arrival.parent)] = arrival.value;
    return diagram_state(arrival.parent);
}

static Trace nonempty_trace_to(const ShortestTraces *tree, uint32_t state) {
    size_t width = tree->dfa->vocabulary->variables.count;
    Trace trace = {.length = 1};
    for (uint32_t at = step_back(tree, state, NULL); at != 0; at = step_back(tree, at, NULL))
        trace.length++;
    trace.values = allocate(trace.length * width, sizeof *trace.values);
    for (size_t step = trace.length; step-- > 0;)
        state = step_back(tree, state, trace.values + step * width);
    return trace;
}

Trace shortest_trace_to(const ShortestTraces *tree, uint32_t state) {
    return state == 0 ? (Trace){0} : nonempty_trace_to(tree, state);
}

void shortest_traces_free(ShortestTraces *tree) {
    if (!tree)
        return;
    free(tree->of_state);
    free(tree->of_node);
    free(tree->order);
    free(tree);
}

bool dfa_example(const Dfa *dfa, bool accepted, Trace *trace) {
    ShortestTraces *tree = shortest_traces(dfa);
    uint32_t i = 0;
    while (i < tree->reached && dfa->accepting[tree->order[i]] != accepted)
        i++;
    bool found = i < tree->reached;
    *trace = found ? nonempty_trace_to(tree, tree->order[i]) : (Trace){0};
    shortest_traces_free(tree);
    return found;
}
