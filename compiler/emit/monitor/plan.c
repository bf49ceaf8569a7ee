#include "emit/monitor/plan.h"

/* docs/monitors.md states these. */
enum {
    MAX_UNROLLED_MACHINES = MOST_UNSLICED_RULES + 1,
    MAX_UNROLLED_STATES = 256,
    MAX_UNROLLED_VARIABLES = 128,
    MAX_UNROLLED_CUBES = 2048,
    MAX_DRIVING_GATES = 1024,
    MAX_NAMED_VARIABLES = 256,
    DEFAULT_CAPACITY = 64,
    HOST_CAPACITY = 1024,
    MOST_HOST_COUNTED_RULES = 256,
};

/* The number of rules if there is none. */
static size_t first_hopeless(const MonitorPlan *plan) {
    size_t rule = 0;
    while (rule < plan->spec->rules.count &&
           (plan->rules[rule].state_count == 0 || dfa_is_satisfiable(&plan->rules[rule])))
        rule++;
    for (const Part *part = plan->parts.items; part < plan->parts.items + plan->parts.count; part++)
        if (part->rule < rule && part->judge.state_count > 0 &&
            part->judge.verdicts[0] == VERDICT_VIOLATED)
            rule = part->rule;
    return rule;
}

static void warn_if_unsatisfiable(const MonitorPlan *plan, FILE *notes) {
    const Spec *spec = plan->spec;
    size_t rule = first_hopeless(plan);
    if (rule < spec->rules.count && spec->rules.count > 1)
        fprintf(notes, "%s:%u: warning: rule %s is unsatisfiable: every trace violates the spec\n",
                spec->path, spec->rules.items[rule].line, spec->rules.items[rule].name);
    else if (rule < spec->rules.count || (plan->whole && !dfa_is_satisfiable(plan->whole)))
        fprintf(notes, "%s: warning: the spec is unsatisfiable: every trace violates it\n",
                spec->path);
}

static bool try_unrolling(Machine *machine, Arena *arena) {
    Error too_long;
    if (machine->dfa->state_count > MAX_UNROLLED_STATES ||
        digits_tested(&machine->dfa, 1, arena).count > MAX_UNROLLED_VARIABLES)
        return false;
    Edges edges = {0};
    if (!dfa_edges(machine->dfa, MAX_UNROLLED_CUBES, &edges, &too_long))
        return false;
    machine->edges = edges;
    return true;
}

static bool is_unrolled(const Machine *machine) {
    return machine->edges.list.count > 0 || machine->driven;
}

static void note_table(const MonitorPlan *plan, const Machine *machine, FILE *notes) {
    bool whole = machine->dfa == plan->whole;
    fprintf(notes,
            "ltlfc: note: %s%s (%u states) steps through a table: unrolling stops at %d states, "
            "%d variables or %d terms in the edge formulas\n",
            whole ? "the spec" : "rule ", whole ? "" : plan->spec->rules.items[machine->rule].name,
            machine->dfa->state_count, MAX_UNROLLED_STATES, MAX_UNROLLED_VARIABLES,
            MAX_UNROLLED_CUBES);
}

/* An invariant that can hold and can fail has three states: the start, and those two. */
static bool can_drive(const MonitorPlan *plan, const Machine *machine) {
    for (const Part *part = plan->parts.items; part < plan->parts.items + plan->parts.count; part++)
        if (part->rule == machine->rule)
            return part_memory(part) == 0 && machine->dfa->state_count == 3 &&
                   part->network.gates.count <= MAX_DRIVING_GATES;
    return false;
}

static void unroll(MonitorPlan *plan, Machine *machines, FILE *notes) {
    if (plan->machine_count > MAX_UNROLLED_MACHINES) {
        if (notes)
            fprintf(notes, "ltlfc: note: %u automata step through a table: unrolling stops at %d\n",
                    plan->machine_count, MAX_UNROLLED_MACHINES);
        return;
    }
    for (uint32_t i = 0; i < plan->machine_count; i++) {
        machines[i].driven = can_drive(plan, &machines[i]);
        if (!machines[i].driven && !try_unrolling(&machines[i], &plan->arena) && notes)
            note_table(plan, &machines[i], notes);
    }
}

static void place_machine(MonitorPlan *plan, uint32_t index, Machine machine) {
    machine.first_state = plan->state_count;
    plan->state_count += machine.dfa->state_count;
    plan->machines[index] = machine;
    if (machine.rule != WHOLE_SPEC)
        plan->places[machine.rule] = index;
}

static void choose_machines(MonitorPlan *plan, const EmitOptions *options) {
    uint32_t rule_count = (uint32_t)plan->spec->rules.count;
    Machine *found = arena_allocate(&plan->arena, rule_count + 1, sizeof *found);
    if (plan->runs_product)
        found[plan->machine_count++] = (Machine){.dfa = plan->whole, .rule = WHOLE_SPEC};
    for (uint32_t rule = 0; rule < rule_count; rule++)
        if (plan->places[rule] == NOT_SLICED && plan->rules[rule].state_count > 0)
            found[plan->machine_count++] = (Machine){.dfa = &plan->rules[rule], .rule = rule};
    for (uint32_t rule = 0; rule < rule_count; rule++)
        plan->places[rule] =
            plan->places[rule] == NOT_SLICED ? NO_PLACE : plan->places[rule] + plan->machine_count;
    if (options->style != STYLE_TABLE)
        unroll(plan, found, options->notes);

    plan->machines = arena_allocate(&plan->arena, plan->machine_count, sizeof *plan->machines);
    for (uint32_t i = 0; i < plan->machine_count; i++)
        if (!is_unrolled(&found[i]))
            place_machine(plan, plan->tabled++, found[i]);
    for (uint32_t i = 0, index = plan->tabled; i < plan->machine_count; i++)
        if (is_unrolled(&found[i]))
            place_machine(plan, index++, found[i]);
}

/* All the rules' machines or none, so that only the product, which comes first, needs a pass. */
static bool borrow_slices(MonitorPlan *plan) {
    if (plan->slices.bank_count > 0 || plan->machine_count <= MOST_UNSLICED_TABLES ||
        (plan->runs_product && plan->machines[0].rule != WHOLE_SPEC))
        return false;
    Slices slices;
    uint32_t *lanes = arena_allocate(&plan->arena, plan->spec->rules.count, sizeof *lanes);
    slices_plan(plan->rules, plan->spec->rules.count, &plan->arena, &slices, lanes);
    for (uint32_t i = plan->runs_product; i < plan->machine_count; i++)
        if (lanes[plan->machines[i].rule] == NOT_SLICED)
            return false;
    plan->borrowed = slices;
    plan->borrowed_lanes = lanes;
    return true;
}

static void choose_passes(MonitorPlan *plan) {
    plan->has_fast_run = plan_has_automata(plan) && !plan->has_facts;
    if (!plan->has_fast_run)
        return;
    const Dfa **automata = arena_allocate(&plan->arena, plan->machine_count, sizeof *automata);
    for (uint32_t i = 0; i < plan->machine_count; i++)
        automata[i] = plan->machines[i].dfa;
    uint32_t count = borrow_slices(plan) ? plan->runs_product : plan->machine_count;
    passes_plan(automata, count, &plan->arena, &plan->passes);
    for (size_t i = 0; i < plan->passes.count; i++)
        plan->has_joint |= plan->passes.items[i].tuples != NULL;
}

static bool is_bytewise(const Vocabulary *vocabulary) {
    for (size_t v = 0; v < vocabulary->variables.count; v++)
        if (vocabulary->variables.items[v].size > UINT8_MAX)
            return false;
    return vocabulary->variables.count > MAX_NAMED_VARIABLES;
}

static void name_formulas(MonitorPlan *plan) {
    const Spec *spec = plan->spec;
    plan->names = arena_allocate(&plan->arena, spec->formulas.nodes.count, sizeof *plan->names);
    for (size_t i = spec->definitions.count; i-- > 0;)
        if (!spec->definitions.items[i].is_term)
            plan->names[spec->definitions.items[i].meaning] = spec->definitions.items[i].name;
}

static void choose_facts(MonitorPlan *plan) {
    const Spec *spec = plan->spec;
    bool *wanted = allocate(spec->formulas.nodes.count, sizeof *wanted);
    for (size_t i = 0; i < plan->parts.count; i++)
        facts_mark(&plan->parts.items[i].network, wanted);
    plan->facts = facts_plan(spec, plan->names, wanted);
    free(wanted);
    plan->has_facts = plan->facts.list.count > 0 || spec->vocabulary.signals.count > 0;
    plan->bytewise = !plan->has_facts && is_bytewise(&spec->vocabulary);
    for (uint32_t v = 0; plan_has_automata(plan) && v < spec->vocabulary.variables.count; v++)
        plan->facts.variables[v] = true;
}

static bool needs_tally(const MonitorPlan *plan, const Part *part) {
    return (part->counting != COUNTING_NONE && (part->judges || plan->failures != FAILURES_NONE)) ||
           part->network.guess_count > 0;
}

/* A conjunct's tally, and that of a rule of another shape, only serve the verdict. */
static bool is_told(const MonitorPlan *plan, const Part *part) {
    Formula whole = plan->spec->rules.items[part->rule].formula;
    return needs_tally(plan, part) && plan->failures != FAILURES_NONE && part->formula == whole &&
           formula_node(&plan->spec->formulas, whole).op == OP_ALWAYS;
}

static void place_tallies(MonitorPlan *plan) {
    Part *parts = plan->parts.items;
    for (size_t i = 0; i < plan->parts.count; i++) {
        parts[i].is_told = is_told(plan, &parts[i]);
        parts[i].tally = parts[i].is_told ? parts[i].rule : NO_TALLY;
        plan->told_count = parts[i].is_told ? parts[i].rule + 1 : plan->told_count;
    }
    plan->tally_count = plan->told_count;
    for (size_t i = 0; i < plan->parts.count; i++)
        if (needs_tally(plan, &parts[i]) && !parts[i].is_told)
            parts[i].tally = plan->tally_count++;
}

/* Counting would undo what slicing gains. */
static Failures default_failures(const Spec *spec) {
    bool is_sliced = spec->rules.count > MOST_UNSLICED_RULES && spec->definitions.count == 0 &&
                     spec->vocabulary.signals.count == 0;
    return is_sliced ? FAILURES_NONE : FAILURES_KNOWN;
}

MonitorOptions monitor_options_for_host(const Spec *spec, MonitorOptions given) {
    if (!given.failures &&
        (spec->rules.count <= MOST_HOST_COUNTED_RULES || default_failures(spec) != FAILURES_NONE))
        given.failures = FAILURES_ALL;
    given.capacity = given.capacity ? given.capacity : HOST_CAPACITY;
    return given;
}

bool monitor_plan(const Spec *spec, const EmitOptions *options, MonitorPlan *plan, Error *error) {
    const MonitorOptions *own = &options->monitor;
    *plan = (MonitorPlan){.spec = spec,
                          .failures = own->failures ? own->failures : default_failures(spec),
                          .capacity = own->capacity ? (uint32_t)own->capacity : DEFAULT_CAPACITY};
    if (spec->rules.count == 0)
        return fail(error, STATUS_INPUT, "%s has no rules to monitor", spec->path);
    name_formulas(plan);
    if (!plan_rules(plan, options, error) || !plan_product(plan, options->limits, error))
        return false;
    if (options->notes)
        warn_if_unsatisfiable(plan, options->notes);
    choose_machines(plan, options);
    choose_facts(plan);
    place_tallies(plan);
    choose_passes(plan);
    if (options->plans)
        monitor_plan_dump(plan, options->plans);
    return true;
}

uint32_t count_declared(const Vocabulary *vocabulary) {
    uint32_t count = 0;
    while (count < vocabulary->variables.count &&
           !variable_is_derived(&vocabulary->variables.items[count]))
        count++;
    return count;
}

const Machine *plan_driven_by(const MonitorPlan *plan, const Part *part) {
    uint32_t place = plan->places[part->rule];
    return place < plan->machine_count && plan->machines[place].driven ? &plan->machines[place]
                                                                       : NULL;
}

void monitor_plan_free(MonitorPlan *plan) {
    for (size_t i = 0; plan->rules && i < plan->spec->rules.count; i++)
        dfa_free(&plan->rules[i]);
    for (uint32_t i = 0; i < plan->machine_count; i++)
        edges_free(&plan->machines[i].edges);
    for (size_t i = 0; i < plan->parts.count; i++)
        part_free(&plan->parts.items[i]);
    free(plan->parts.items);
    facts_free(&plan->facts);
    dfa_free(&plan->product);
    free(plan->passes.items);
    arena_free(&plan->arena);
    *plan = (MonitorPlan){0};
}
