/* The step and the verdict of each automaton that has a state number of its own. */
#include "automata/reach.h"
#include "emit/monitor/printer.h"
#include "logic/print.h"

#include <string.h>

/* Names the values that are allowed, or those that are not if they are fewer. */
static void add_literal(Text *out, const Printer *printer, Literal literal, bool alone) {
    const char *field = printer->fields[literal.variable];
    const char *const *values = printer->values[literal.variable];
    if (!values) {
        text_format(out, "%se->%s", literal.allowed[1] ? "" : "!", field);
        return;
    }
    uint32_t size = printer->vocabulary->variables.items[literal.variable].size, allowed = 0;
    for (uint32_t value = 0; value < size; value++)
        allowed += literal.allowed[value];
    bool listed = 2 * allowed <= size, several = (listed ? allowed : size - allowed) > 1;
    bool grouped = listed && several && !alone, bare = alone && !several;
    const char *joint = grouped ? "(" : "";
    for (uint32_t value = 0; value < size; value++) {
        if (literal.allowed[value] != listed)
            continue;
        text_format(out, "%s%se->%s %s %s%s", joint, bare ? "" : "(", field,
                    listed ? "==" : "!=", values[value], bare ? "" : ")");
        joint = listed ? " || " : " && ";
    }
    text_add(out, grouped ? ")" : "");
}

static const char *spell_guard(Printer *printer, const Edge *edge) {
    Text out = {0};
    for (size_t i = 0; i < edge->count; i++) {
        Cube cube = edge->cubes[i];
        bool plain = cube.count == 1 && !printer->values[cube.literals[0].variable];
        bool grouped = edge->count > 1 && !plain;
        text_format(&out, "%s%s", i > 0 ? " || " : "", grouped ? "(" : "");
        for (size_t j = 0; j < cube.count; j++) {
            text_add(&out, j > 0 ? " && " : "");
            add_literal(&out, printer, cube.literals[j], cube.count == 1);
        }
        text_add(&out, grouped ? ")" : "");
    }
    return keep(printer, &out);
}

/* The guards of a state exclude each other and miss no event, so the longest can be the else. */
static void print_edges(Text *out, Printer *printer, const Edge *edges, size_t count) {
    if (count == 1) {
        c_line(out, 2, "next = %uu;", edges->to);
        return;
    }
    const char **guards = arena_allocate(&printer->arena, count, sizeof *guards);
    size_t longest = 0;
    for (size_t i = 0; i < count; i++) {
        guards[i] = spell_guard(printer, &edges[i]);
        longest = strlen(guards[i]) >= strlen(guards[longest]) ? i : longest;
    }
    for (size_t i = 0, printed = 0; i < count; i++) {
        if (i == longest)
            continue;
        print_statement(out, 2, "%sif (%s) {", printed++ > 0 ? "} else " : "", guards[i]);
        c_line(out, 3, "next = %uu;", edges[i].to);
    }
    c_line(out, 2, "} else {");
    c_line(out, 3, "next = %uu;", edges[longest].to);
    c_line(out, 2, "}");
}

static void print_state_comment(Text *out, const Dfa *dfa, const ShortestTraces *tree,
                                uint32_t state) {
    const char *verdict = verdict_name(dfa_verdict(dfa, state));
    Trace trace = shortest_trace_to(tree, state);
    Text steps = {0};
    print_trace(&steps, dfa->vocabulary, &trace);
    if (state == 0)
        print_comment(out, 1, "At the start: %s.", verdict);
    else
        print_comment(out, 1, "After %s: %s.", text_string(&steps), verdict);
    text_free(&steps);
    free(trace.values);
}

static void print_unrolled(Text *out, Printer *printer, uint32_t index) {
    const Machine *machine = &printer->plan->machines[index];
    const Dfa *dfa = machine->dfa;
    if (machine->rule == WHOLE_SPEC)
        print_comment(out, 0, "The product of all the rules, which sees where they conflict.");
    else
        print_rule_heading(out, printer, machine->rule);
    print_statement(out, 0, "static %s %s(%s state, const %s *e) {", printer->state_type,
                    printer->steps[index], printer->state_type, printer->facts_type);
    c_line(out, 1, "%s next = state;", printer->state_type);
    if (dfa->word_count == 0)
        c_line(out, 1, "(void)e;");
    c_line(out, 1, "switch (state) {");
    ShortestTraces *tree = shortest_traces(dfa);
    const Edge *edge = machine->edges.list.items, *end = edge + machine->edges.list.count;
    for (uint32_t state = 0; state < dfa->state_count; state++) {
        const Edge *first = edge;
        while (edge < end && edge->from == state)
            edge++;
        print_state_comment(out, dfa, tree, state);
        c_line(out, 1, "case %uu:", state);
        if (edge - first > 1 || first->to != state)
            print_edges(out, printer, first, (size_t)(edge - first));
        c_line(out, 2, "break;");
    }
    shortest_traces_free(tree);
    c_line(out, 1, "default:");
    c_line(out, 2, "break;");
    c_line(out, 1, "}");
    c_line(out, 1, "return next;");
    text_add(out, "}\n\n");
}

/* The diagrams of all tabled machines in one array. Below `bias`, a reference is a state. */
typedef struct {
    uint32_t bias;
    bool bytewise;
    VEC(uint32_t) roots, nodes;
    uint32_t *slots; /* [variable]: its place in the step's list of values, plus one */
    VEC(uint32_t) listed;
} Diagrams;

static uint32_t reference(const Diagrams *diagrams, uint32_t first_node, Diagram diagram) {
    return diagram_is_leaf(diagram) ? diagram_state(diagram)
                                    : diagrams->bias + first_node + diagram_offset(diagram);
}

static void add_diagrams(Diagrams *diagrams, const Dfa *dfa) {
    uint32_t first = (uint32_t)diagrams->nodes.count;
    for (uint32_t state = 0; state < dfa->state_count; state++)
        VEC_PUSH(diagrams->roots, reference(diagrams, first, dfa->transitions[state]));
    for (Diagram node = 0; node < diagram_end(dfa); node = diagram_after(dfa, node)) {
        uint32_t variable = diagram_variable(dfa, node);
        if (!diagrams->slots[variable]) {
            VEC_PUSH(diagrams->listed, variable);
            diagrams->slots[variable] = (uint32_t)diagrams->listed.count;
        }
        VEC_PUSH(diagrams->nodes, diagrams->bytewise ? variable : diagrams->slots[variable] - 1);
        for (uint32_t value = 0; value < diagram_arity(dfa, node); value++)
            VEC_PUSH(diagrams->nodes, reference(diagrams, first, diagram_child(dfa, node, value)));
    }
}

static const char *spell_value_list(Printer *printer, const Diagrams *diagrams) {
    if (diagrams->bytewise)
        return "const unsigned char *const values = (const unsigned char *)e;";
    Text list = {0}, out = {0};
    uint32_t largest = 0;
    for (size_t i = 0; i < diagrams->listed.count; i++) {
        uint32_t variable = diagrams->listed.items[i];
        uint32_t size = printer->vocabulary->variables.items[variable].size;
        largest = size > largest ? size : largest;
        text_format(&list, "%se->%s", i > 0 ? ", " : "", printer->fields[variable]);
    }
    print_statement(&out, 0, "const %s values[%zu] = {%s};", unsigned_type(largest),
                    diagrams->listed.count, keep(printer, &list));
    return keep(printer, &out);
}

static void print_tabled(Text *out, Printer *printer) {
    const MonitorPlan *plan = printer->plan;
    Diagrams diagrams = {.bytewise = plan->bytewise,
                         .slots = allocate(printer->vocabulary->variables.count, sizeof(uint32_t))};
    for (uint32_t i = 0; i < plan->tabled; i++)
        if (plan->machines[i].dfa->state_count > diagrams.bias)
            diagrams.bias = plan->machines[i].dfa->state_count;
    for (uint32_t i = 0; i < plan->tabled; i++)
        add_diagrams(&diagrams, plan->machines[i].dfa);
    const char *about = arena_format(
        &printer->arena, "Each state's step: below %u the next state, else %u plus a node's place.",
        diagrams.bias, diagrams.bias);
    print_array(out, printer,
                (Array){about, "roots", {diagrams.roots.count}, .numbers = diagrams.roots.items});
    if (diagrams.nodes.count == 0) {
        print_template(out, printer, "follow_blind.c", NULL);
    } else {
        print_array(out, printer,
                    (Array){"A node is the variable to read, then a step for each of its values.",
                            "nodes",
                            {diagrams.nodes.count},
                            .numbers = diagrams.nodes.items});
        print_template(out, printer, "follow.c",
                       (Hole[]){{"values", spell_value_list(printer, &diagrams)},
                                {"bias", spell_number(printer, diagrams.bias)},
                                {0}});
    }
    free(diagrams.roots.items);
    free(diagrams.nodes.items);
    free(diagrams.listed.items);
    free(diagrams.slots);
}

static void print_verdicts(Text *out, Printer *printer) {
    const MonitorPlan *plan = printer->plan;
    uint32_t *firsts = arena_allocate(&printer->arena, plan->machine_count, sizeof *firsts);
    uint32_t *verdicts = arena_allocate(&printer->arena, plan->state_count, sizeof *verdicts);
    for (uint32_t i = 0; i < plan->machine_count; i++) {
        const Machine *machine = &plan->machines[i];
        firsts[i] = machine->first_state;
        for (uint32_t state = 0; state < machine->dfa->state_count; state++)
            verdicts[firsts[i] + state] = dfa_verdict(machine->dfa, state);
    }
    print_array(out, printer,
                (Array){"Where each automaton starts, in tables that list the states of all.",
                        "firsts",
                        {plan->machine_count},
                        .numbers = firsts});
    print_array(
        out, printer,
        (Array){
            "The verdict in each state.", "verdicts", {plan->state_count}, .numbers = verdicts});
    print_template(out, printer, "judge.c", NULL);
}

void print_machines(Text *out, Printer *printer) {
    const MonitorPlan *plan = printer->plan;
    for (uint32_t i = plan->tabled; i < plan->machine_count; i++)
        if (!plan->machines[i].driven)
            print_unrolled(out, printer, i);
    if (plan->machine_count > 0)
        print_verdicts(out, printer);
    if (plan->tabled > 0)
        print_tabled(out, printer);
}

const char *spell_steps(Printer *printer, uint32_t first, uint32_t end) {
    uint32_t tabled_end = printer->plan->tabled < end ? printer->plan->tabled : end;
    Text out = {0};
    if (first < tabled_end)
        c_line(&out, 0, "%s_follow(m, e, %uu, %uu);", printer->name, first, tabled_end);
    for (uint32_t i = first > tabled_end ? first : tabled_end; i < end; i++)
        if (!printer->plan->machines[i].driven)
            c_line(&out, 0, "m->state[%u] = %s(m->state[%u], e);", i, printer->steps[i], i);
    return keep(printer, &out);
}
