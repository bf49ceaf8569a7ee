#include "automata/reach.h"
#include "emit/circuit_print.h"
#include "emit/layer.h"
#include "emit/template.h"
#include "logic/print.h"

enum { LONGEST_EXAMPLE = 50 };

typedef struct {
    const LayerPlan *plan;
    VEC(Statement) statements;
    const char **formulas; /* of each edge's guard */
    const char **guards;   /* for the first edge with each computed guard, that guard's name */
    Arena arena;
} Writer;

static void add(Writer *writer, StatementKind kind, const char *target, Wire value,
                const char *comment) {
    VEC_PUSH(writer->statements, (Statement){kind, target, value, comment});
}

static const char *element(Writer *writer, const char *array, size_t index) {
    return arena_format(&writer->arena, "%s[%zu]", array, index);
}

/* Takes over `text`. */
static const char *keep(Writer *writer, Text text) {
    const char *kept = arena_copy(&writer->arena, text_string(&text), text.length);
    text_free(&text);
    return kept;
}

/* The statements so far, as the body of a routine's function. */
static const char *finish_body(Writer *writer) {
    Text body = {0};
    circuit_print(&body, 1, &writer->plan->circuit, DIALECT_LANES, "t", writer->statements.items,
                  writer->statements.count);
    writer->statements.count = 0;
    return keep(writer, body);
}

static void name_guards(Writer *writer) {
    const LayerPlan *plan = writer->plan;
    size_t count = plan->edges.list.count, named = 0;
    bool *seen = arena_allocate(&writer->arena, plan->circuit.gates.count, sizeof *seen);
    writer->formulas = arena_allocate(&writer->arena, count, sizeof(char *));
    writer->guards = arena_allocate(&writer->arena, count, sizeof(char *));
    for (size_t i = 0; i < count; i++) {
        Text formula = {0};
        print_guard(&formula, plan->dfa->vocabulary, &plan->edges.list.items[i]);
        writer->formulas[i] = keep(writer, formula);
        if (!seen[plan->guards[i]] && gate_arity(&plan->circuit.gates.items[plan->guards[i]]))
            writer->guards[i] = arena_format(&writer->arena, "g%zu", named++);
        seen[plan->guards[i]] = true;
    }
}

/* Each guard comes after those that are part of it. */
static void define_guards(Writer *writer, bool gradients) {
    const LayerPlan *plan = writer->plan;
    size_t wire_count = plan->circuit.gates.count;
    size_t *edge_after = allocate(wire_count, sizeof *edge_after);
    for (size_t i = 0; i < plan->edges.list.count; i++)
        if (writer->guards[i])
            edge_after[plan->guards[i]] = i + 1;
    for (size_t n = 0; n < wire_count; n++) {
        Wire wire = (Wire)(gradients ? wire_count - 1 - n : n);
        if (!edge_after[wire])
            continue;
        const char *name = writer->guards[edge_after[wire] - 1];
        add(writer, STATEMENT_DEFINE, gradients ? arena_format(&writer->arena, "d_%s", name) : name,
            gradients ? plan->gradients[wire] : wire, writer->formulas[edge_after[wire] - 1]);
    }
    free(edge_after);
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
    return keep(writer, text);
}

static void add_step(Writer *writer) {
    const LayerPlan *plan = writer->plan;
    ShortestTraces *tree = shortest_traces(plan->dfa);
    define_guards(writer, false);
    for (uint32_t state = 0; state < plan->dfa->state_count; state++) {
        add(writer, STATEMENT_HEADING, NULL, WIRE_ZERO, describe_state(writer, tree, state));
        for (size_t i = 0; i < plan->edges.list.count; i++) {
            uint32_t from = plan->edges.list.items[i].from;
            if (plan->edges.list.items[i].to == state)
                add(writer, STATEMENT_DEFINE, arena_format(&writer->arena, "e%u_%u", from, state),
                    plan->flows[i],
                    arena_format(&writer->arena, "%u -> %u: %s", from, state, writer->formulas[i]));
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
    add(writer, STATEMENT_HEADING, NULL, WIRE_ZERO, "Back to the guards and the symbols");
    define_guards(writer, false);
    define_guards(writer, true);
    for (uint32_t i = 0; i < vocabulary->variables.count; i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        bool boolean = variable_is_boolean(variable);
        for (uint32_t k = 0; k < (boolean ? 1 : variable->size); k++) {
            Text atom = {0};
            print_atom(&atom, vocabulary, i, boolean ? 1 : k);
            add(writer, STATEMENT_ASSIGN, element(writer, "d_p", variable->column + k),
                d_p[variable->column + k], keep(writer, atom));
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

void layer_print_unrolled(Text *out, const LayerPlan *plan) {
    Writer writer = {.plan = plan};
    name_guards(&writer);
    add_step(&writer);
    const char *step = finish_body(&writer);
    add_step_gradient(&writer);
    const char *step_gradient = finish_body(&writer);
    add_outputs(&writer, STATEMENT_ASSIGN, "outcome", &plan->judge);
    const char *judge = finish_body(&writer);
    add_outputs(&writer, STATEMENT_ACCUMULATE, "d", &plan->judge_gradient);
    const char *judge_gradient = finish_body(&writer);
    template_fill(out, "layer/unrolled.c",
                  (Hole[]){{"step", step},
                           {"step_gradient", step_gradient},
                           {"judge", judge},
                           {"judge_gradient", judge_gradient},
                           {0}});
    free(writer.statements.items);
    arena_free(&writer.arena);
}
