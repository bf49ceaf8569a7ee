#include "emit/layer/unrolled.h"

#include "automata/reach.h"
#include "emit/circuit/print.h"
#include "emit/layer/rescaled.h"
#include "emit/template.h"
#include "logic/print.h"

enum { LONGEST_EXAMPLE = 50 };

/* A value of the step that deserves a name. */
typedef struct {
    const char *name, *comment;
} Label;

typedef struct {
    const LayerPlan *plan;
    VEC(Statement) statements;
    const char **formulas; /* of each edge's guard */
    Label *labels;         /* of each wire; most have none */
    Arena arena;
} Writer;

static void add(Writer *writer, StatementKind kind, const char *target, Wire value,
                const char *comment) {
    VEC_PUSH(writer->statements, (Statement){kind, target, value, comment});
}

static const char *element(Writer *writer, const char *array, size_t index) {
    return arena_format(&writer->arena, "%s[%zu]", array, index);
}

/* The statements so far, as the body of a routine's function. */
static const char *finish_body(Writer *writer) {
    Text body = {0};
    circuit_print(&body, 1, &writer->plan->circuit, DIALECT_LANES, "t", writer->statements.items,
                  writer->statements.count);
    writer->statements.count = 0;
    return arena_keep(&writer->arena, &body);
}

/* Comments on the guards of the edges, or on the weights at the diagrams' nodes. */
static void choose_labels(Writer *writer) {
    const LayerPlan *plan = writer->plan;
    const Dfa *dfa = plan->dfa;
    size_t wire_count = plan->circuit.gates.count, named = 0;
    writer->formulas = arena_allocate(&writer->arena, plan->edges.list.count, sizeof(char *));
    writer->labels = arena_allocate(&writer->arena, wire_count, sizeof(Label));
    for (size_t i = 0; i < plan->edges.list.count; i++) {
        Text formula = {0};
        print_guard(&formula, dfa->vocabulary, &plan->edges.list.items[i]);
        writer->formulas[i] = arena_keep(&writer->arena, &formula);
        if (plan->guards)
            writer->labels[plan->guards[i]].comment = writer->formulas[i];
    }
    for (Diagram node = 0; plan->weights && node < diagram_end(dfa);
         node = diagram_after(dfa, node))
        writer->labels[plan->weights[diagram_offset(node)]].comment =
            arena_format(&writer->arena, "tests %s",
                         dfa->vocabulary->variables.items[diagram_variable(dfa, node)].name);
    for (size_t wire = 0; wire < wire_count; wire++)
        if (writer->labels[wire].comment && gate_arity(&plan->circuit.gates.items[wire]))
            writer->labels[wire].name =
                arena_format(&writer->arena, "%c%zu", plan->guards ? 'g' : 'w', named++);
}

/* In the order of their wires, each value follows those that it is made of. */
static void define_labelled(Writer *writer) {
    for (Wire wire = 0; wire < writer->plan->circuit.gates.count; wire++)
        if (writer->labels[wire].name)
            add(writer, STATEMENT_DEFINE, writer->labels[wire].name, wire,
                writer->labels[wire].comment);
}

static void define_their_gradients(Writer *writer) {
    for (size_t wire = writer->plan->circuit.gates.count; wire-- > 0;)
        if (writer->labels[wire].name)
            add(writer, STATEMENT_DEFINE,
                arena_format(&writer->arena, "d_%s", writer->labels[wire].name),
                writer->plan->gradients[wire], NULL);
}

static const char *describe_state(Writer *writer, const ShortestTraces *tree, uint32_t state) {
    const Dfa *dfa = writer->plan->dfa;
    Text text = {0}, example = {0};
    text_format(&text, "State %u %s", state, dfa->accepting[state] ? "accepts" : "rejects");
    Trace trace = shortest_trace_to(tree, state);
    print_trace(&example, dfa->vocabulary, &trace);
    if (state == 0)
        text_add(&text, ", and is initial");
    else if (example.length <= LONGEST_EXAMPLE)
        text_format(&text, "; reached by %s", text_string(&example));
    free(trace.values);
    text_free(&example);
    return arena_keep(&writer->arena, &text);
}

static void add_step(Writer *writer) {
    const LayerPlan *plan = writer->plan;
    ShortestTraces *tree = shortest_traces(plan->dfa);
    if (plan->weights)
        add(writer, STATEMENT_HEADING, NULL, WIRE_ZERO,
            "The edges share the tests in their guards. This is the weight that reaches each test.");
    define_labelled(writer);
    for (uint32_t state = 0; state < plan->dfa->state_count; state++) {
        add(writer, STATEMENT_HEADING, NULL, WIRE_ZERO, describe_state(writer, tree, state));
        for (size_t i = 0; i < plan->edges.list.count; i++) {
            uint32_t from = plan->edges.list.items[i].from;
            if (plan->edges.list.items[i].to != state)
                continue;
            const char *edge =
                arena_format(&writer->arena, "%u -> %u: %s", from, state, writer->formulas[i]);
            if (plan->flows)
                add(writer, STATEMENT_DEFINE, arena_format(&writer->arena, "e%u_%u", from, state),
                    plan->flows[i], edge);
            else
                add(writer, STATEMENT_COMMENT, NULL, WIRE_ZERO, edge);
        }
        add(writer, STATEMENT_ASSIGN, element(writer, "next", state), plan->step.outputs[state],
            NULL);
    }
    shortest_traces_free(tree);
}

static void add_step_gradient(Writer *writer) {
    const LayerPlan *plan = writer->plan;
    const Vocabulary *vocabulary = plan->dfa->vocabulary;
    uint32_t states = plan->dfa->state_count;
    const Wire *d_q = plan->step_gradient.outputs, *d_p = d_q + states;
    define_labelled(writer);
    define_their_gradients(writer);
    add(writer, STATEMENT_HEADING, NULL, WIRE_ZERO, "Back to each symbol");
    for (uint32_t i = 0, weight = 0; i < vocabulary->variables.count; i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        for (uint32_t value = 0; value < variable->size; value++, weight++) {
            Text atom = {0};
            text_add(&atom, value < first_symbol(variable) ? "not " : "");
            print_atom(&atom, vocabulary, i, variable_is_boolean(variable) ? 1 : value);
            add(writer, STATEMENT_ASSIGN, element(writer, "d_p", weight), d_p[weight],
                arena_keep(&writer->arena, &atom));
        }
    }
    add(writer, STATEMENT_HEADING, NULL, WIRE_ZERO, "Back to each state, along its edges");
    for (uint32_t state = 0; state < states; state++)
        add(writer, STATEMENT_DEFINE, arena_format(&writer->arena, "d_q%u", state), d_q[state],
            NULL);
    for (uint32_t state = 0; state < states; state++)
        add(writer, STATEMENT_ASSIGN, element(writer, "d", state), d_q[state], NULL);
}

static void add_outputs(Writer *writer, StatementKind kind, const char *array,
                        const Routine *routine) {
    for (size_t i = 0; i < routine->output_count; i++)
        add(writer, kind, element(writer, array, i), routine->outputs[i], NULL);
}

RoutineBodies layer_routine_bodies(const LayerPlan *plan) {
    Writer writer = {.plan = plan};
    RoutineBodies bodies;
    choose_labels(&writer);
    add_step(&writer);
    bodies.step = finish_body(&writer);
    add_step_gradient(&writer);
    bodies.step_gradient = finish_body(&writer);
    add_outputs(&writer, STATEMENT_ASSIGN, "outcome", &plan->judge);
    bodies.judge = finish_body(&writer);
    add_outputs(&writer, STATEMENT_ACCUMULATE, "d", &plan->judge_gradient);
    bodies.judge_gradient = finish_body(&writer);
    free(writer.statements.items);
    bodies.arena = writer.arena;
    return bodies;
}

void layer_print_unrolled(Text *out, const LayerPlan *plan) {
    RoutineBodies bodies = layer_routine_bodies(plan);
    Text rescaled = {0};
    bool exact = plan->semantics == SEMANTICS_EXACT;
    if (exact)
        layer_print_rescaled(&rescaled, plan);
    template_fill(out, "layer/unrolled.c",
                  (Hole[]){{"step", bodies.step},
                           {"step_gradient", bodies.step_gradient},
                           {"judge", bodies.judge},
                           {"judge_gradient", bodies.judge_gradient},
                           {"rescaled", text_string(&rescaled)},
                           {"rescaled_step", exact ? "SIMD_NAME(rescaled_step)" : "NULL"},
                           {"rescaled_gradient", exact ? "SIMD_NAME(rescaled_gradient)" : "NULL"},
                           {0}});
    text_free(&rescaled);
    arena_free(&bodies.arena);
}
