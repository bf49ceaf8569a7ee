#include "emit/monitor/plan.h"

#include "automata/reach.h"

#include <string.h>

/* docs/monitors.md states these. */
enum {
    MAX_UNSLICED_RULES = 8,
    MAX_PRODUCT_STATES = 4096,
    MAX_PRODUCT_WORDS = 1 << 17,
    MAX_UNROLLED_MACHINES = 32,
    MAX_UNROLLED_STATES = 256,
    MAX_UNROLLED_VARIABLES = 128,
    MAX_UNROLLED_CUBES = 2048,
    MAX_NAMED_VARIABLES = 256,
    MAX_TABLE_WORDS = 1 << 22,
    MAX_NAME_BYTES = 4095, /* the longest string that C99 promises */
};

/* What the search for a product may use on its way, which keeps giving up quick. */
static const Limits PRODUCT_EFFORT = {.max_states = 4 * MAX_PRODUCT_STATES, .max_memory_mb = 32};

static bool translate_each(MonitorPlan *plan, Limits limits, Error *error) {
    const Spec *spec = plan->spec;
    uint64_t words = 0;
    for (size_t i = 0; i < spec->rules.count; i++) {
        const Rule *rule = &spec->rules.items[i];
        if (strlen(rule->name) > MAX_NAME_BYTES)
            return fail(error, STATUS_LIMIT, "%s:%u: a monitor's rule names have at most %d bytes",
                        spec->path, rule->line, MAX_NAME_BYTES);
        if (!translate_rules(spec, rule, 1, limits, &plan->rules[i], error))
            return false;
        words += plan->rules[i].state_count + plan->rules[i].word_count;
        if (words > MAX_TABLE_WORDS)
            return fail(error, STATUS_LIMIT,
                        "%s:%u: with rule %s (%u states), the monitor's tables pass their limit of "
                        "%d entries; split the rule into several, which need no product",
                        spec->path, rule->line, rule->name, plan->rules[i].state_count,
                        MAX_TABLE_WORDS);
    }
    return true;
}

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static bool find_whole(MonitorPlan *plan, Limits limits, Error *error) {
    if (plan->spec->rules.count == 1) {
        plan->whole = plan->rules;
        return true;
    }
    Limits effort = {least(limits.max_states, PRODUCT_EFFORT.max_states),
                     least(limits.max_memory_mb, PRODUCT_EFFORT.max_memory_mb)};
    Dfa product;
    Error failure;
    if (!translate_spec(plan->spec, effort, &product, &failure)) {
        if (failure.status != STATUS_LIMIT)
            *error = failure;
        return failure.status == STATUS_LIMIT;
    }
    if (product.state_count > MAX_PRODUCT_STATES || product.word_count > MAX_PRODUCT_WORDS) {
        dfa_free(&product);
        return true;
    }
    plan->product = product;
    plan->whole = &plan->product;
    return true;
}

static void warn_if_unsatisfiable(const MonitorPlan *plan, FILE *notes) {
    const Spec *spec = plan->spec;
    size_t rule = 0;
    while (rule < spec->rules.count && dfa_is_satisfiable(&plan->rules[rule]))
        rule++;
    if (rule < spec->rules.count && spec->rules.count > 1)
        fprintf(notes, "%s:%u: warning: rule %s is unsatisfiable: every trace violates the spec\n",
                spec->path, spec->rules.items[rule].line, spec->rules.items[rule].name);
    else if (plan->whole && !dfa_is_satisfiable(plan->whole))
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
    return machine->edges.list.count > 0;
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

static void unroll(MonitorPlan *plan, Machine *machines, FILE *notes) {
    if (plan->machine_count > MAX_UNROLLED_MACHINES) {
        if (notes)
            fprintf(notes, "ltlfc: note: %u automata step through a table: unrolling stops at %d\n",
                    plan->machine_count, MAX_UNROLLED_MACHINES);
        return;
    }
    for (uint32_t i = 0; i < plan->machine_count; i++)
        if (!try_unrolling(&machines[i], &plan->arena) && notes)
            note_table(plan, &machines[i], notes);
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
    plan->places = arena_allocate(&plan->arena, rule_count, sizeof *plan->places);
    bool slicing = rule_count > MAX_UNSLICED_RULES;
    if (slicing)
        slices_plan(plan->rules, rule_count, &plan->arena, &plan->slices, plan->places);

    Machine *found = arena_allocate(&plan->arena, rule_count + 1, sizeof *found);
    if (plan->whole == &plan->product)
        found[plan->machine_count++] = (Machine){.dfa = plan->whole, .rule = WHOLE_SPEC};
    for (uint32_t rule = 0; rule < rule_count; rule++)
        if (!slicing || plan->places[rule] == NOT_SLICED)
            found[plan->machine_count++] = (Machine){.dfa = &plan->rules[rule], .rule = rule};
    for (uint32_t rule = 0; slicing && rule < rule_count; rule++)
        if (plan->places[rule] != NOT_SLICED)
            plan->places[rule] += plan->machine_count;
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

static void choose_passes(MonitorPlan *plan) {
    const Dfa **automata = arena_allocate(&plan->arena, plan->machine_count, sizeof *automata);
    for (uint32_t i = 0; i < plan->machine_count; i++)
        automata[i] = plan->machines[i].dfa;
    passes_plan(automata, plan->machine_count, &plan->arena, &plan->passes);
}

static bool is_bytewise(const Vocabulary *vocabulary) {
    for (size_t v = 0; v < vocabulary->variables.count; v++)
        if (vocabulary->variables.items[v].size > UINT8_MAX)
            return false;
    return vocabulary->variables.count > MAX_NAMED_VARIABLES;
}

bool monitor_plan(const Spec *spec, const EmitOptions *options, MonitorPlan *plan, Error *error) {
    *plan = (MonitorPlan){.spec = spec, .bytewise = is_bytewise(&spec->vocabulary)};
    if (spec->rules.count == 0)
        return fail(error, STATUS_INPUT, "%s has no rules to monitor", spec->path);
    plan->rules = arena_allocate(&plan->arena, spec->rules.count, sizeof *plan->rules);
    if (!translate_each(plan, options->limits, error) || !find_whole(plan, options->limits, error))
        return false;
    if (options->notes)
        warn_if_unsatisfiable(plan, options->notes);
    choose_machines(plan, options);
    choose_passes(plan);
    return true;
}

void monitor_plan_free(MonitorPlan *plan) {
    for (size_t i = 0; plan->rules && i < plan->spec->rules.count; i++)
        dfa_free(&plan->rules[i]);
    for (uint32_t i = 0; i < plan->machine_count; i++)
        edges_free(&plan->machines[i].edges);
    dfa_free(&plan->product);
    free(plan->passes.items);
    arena_free(&plan->arena);
    *plan = (MonitorPlan){0};
}
