#include "emit/monitor/part/part.h"

#include "emit/monitor/part/waiting.h"

/* docs/monitors.md states these. */
enum {
    MOST_UNROLLED_STATES = 24,
    MOST_UNROLLED_TALLIES = 8,
    MAX_JUDGE_STATES = 1 << 16,
    MAX_COUNTER_STATES = 1 << 8,
    LONGEST_PEEK = 32,
    LONGEST_TIMED_PEEK = 128, /* such a tape is seldom full */
};

static const Limits UNROLLING_EFFORT = {.max_states = 512, .max_memory_mb = 16};
static const Limits COUNTING_EFFORT = {.max_states = 1 << 14, .max_memory_mb = 32};

typedef struct {
    const Excerpt *excerpt;
    PartRequest request;
    const Wire *wires;
    Part *part;
    Arena *arena;
} Planner;

static const Rule *rule_of(const Planner *planner) {
    return &planner->excerpt->spec->rules.items[planner->part->rule];
}

static bool build(const Planner *planner, uint32_t root, Duties duties, Reader *reader,
                  Error *error) {
    return reader_build(planner->excerpt, &planner->part->network, planner->wires, root,
                        rule_of(planner), duties, planner->arena, reader, error);
}

/* The automaton that does the most by itself, if that stays small. */
static bool build_unrolled(const Planner *planner, uint32_t root, bool judges, Reader *reader) {
    Error too_large;
    Duties duties = {LONGEST_UNROLLED_WINDOW, judges, UNROLLING_EFFORT,
                     judges ? MOST_UNROLLED_STATES : MOST_UNROLLED_TALLIES};
    return build(planner, root, duties, reader, &too_large);
}

/* The one that does the least: it leaves the past and every window beyond a step to the network. */
static Duties least_duties(Limits limits, uint32_t most_states) {
    return (Duties){1, false, limits, most_states};
}

/* `asking` is where p is read: everywhere, or at the first step. */
static bool try_deadline(const Planner *planner, Wire p, Wire asking) {
    Part *part = planner->part;
    Network *network = &part->network;
    Wire window = network_only_window(network, p);
    if (window == WIRE_TRUE)
        return false;
    Wire at_best = network_assume(network, p, window & 1);
    Wire at_worst = network_assume(network, p, (window & 1) ^ 1);
    const LogicGate *gate = network_gate(network, window);
    uint32_t queue = asking == WIRE_TRUE ? planner->request.capacity : 1;
    part->deadline = (Deadline){window, .once = asking != WIRE_TRUE,
                                .size = gate->timed ? queue : history_length(gate->to)};
    part->deadline.asked =
        network_and(network, asking, network_and(network, at_best, at_worst ^ 1));
    part->holds = network_and(network, asking, at_best ^ 1) ^ 1;
    part->counting = COUNTING_DEADLINE;
    return true;
}

static bool plan_instances(const Planner *planner, uint32_t p, Error *error) {
    Part *part = planner->part;
    if (!build_unrolled(planner, p, false, &part->counter) &&
        !build(planner, p, least_duties(COUNTING_EFFORT, MAX_COUNTER_STATES), &part->counter,
               error))
        return false;
    if (!planner->request.count_at_end && !reader_has_verdict(&part->counter, VERDICT_VIOLATED)) {
        part->counter = (Reader){0};
        return true;
    }
    reader_put_open_first(&part->counter);
    part->counting = COUNTING_INSTANCES;
    return true;
}

static bool plan_counting(const Planner *planner, Error *error) {
    Part *part = planner->part;
    uint32_t root = excerpt_root(planner->excerpt);
    FormulaNode node = planner->excerpt->items[root].node;
    if (node.op != OP_ALWAYS) {
        if (excerpt_reach(planner->excerpt) > LONGEST_UNROLLED_WINDOW)
            try_deadline(planner, planner->wires[root], network_first_step(&part->network));
        return true;
    }
    Wire p = planner->wires[node.left];
    if (!network_gate(&part->network, p)->late) {
        part->counting = COUNTING_INVARIANT;
        part->holds = p;
        return true;
    }
    return try_deadline(planner, p, WIRE_TRUE) || !planner->request.count ||
           plan_instances(planner, node.left, error);
}

/* Sets the judge's waiting verdicts, and gives whether its finality is proved exact. */
static bool study_waiting(const Planner *planner, const Reader *judge) {
    Part *part = planner->part;
    uint32_t *verdicts = arena_allocate(planner->arena, judge->state_count, sizeof *verdicts);
    part->waiting = verdicts;
    return waiting_verdicts(judge, planner->excerpt, &part->network, verdicts);
}

/* An invariant or a deadline is violated with its first failure, and otherwise never final. */
static bool counting_is_exact(const Planner *planner, const Reader *judge) {
    const Part *part = planner->part;
    if (verdict_is_final(judge->verdicts[0]) ||
        (!part->deadline.once && reader_has_verdict(judge, VERDICT_SATISFIED)))
        return false;
    if (part->counting == COUNTING_INVARIANT)
        return judge->whole && judge->sharp;
    return judge->late_inputs && study_waiting(planner, judge);
}

/* The counting gives the verdict, unless a small automaton would know more. */
static void judge_by_counting(const Planner *planner) {
    Part *part = planner->part;
    uint32_t root = excerpt_root(planner->excerpt);
    Reader least, most;
    Error too_large;
    part->exact = build(planner, root, least_duties(UNROLLING_EFFORT, MOST_UNROLLED_STATES), &least,
                        &too_large) &&
                  counting_is_exact(planner, &least);
    part->waiting = NULL;
    if (part->exact || excerpt_reach(planner->excerpt) > LONGEST_UNROLLED_WINDOW ||
        !build_unrolled(planner, root, true, &most))
        return;
    part->exact = most.sharp;
    if (part->counting == COUNTING_DEADLINE || !counting_is_exact(planner, &most))
        part->judge = most;
}

static bool judge_by_automaton(const Planner *planner, Error *error) {
    Part *part = planner->part;
    Reader *judge = &part->judge;
    uint32_t root = excerpt_root(planner->excerpt);
    if (!build_unrolled(planner, root, true, judge) &&
        !build(planner, root, least_duties(planner->request.limits, MAX_JUDGE_STATES), judge,
               error))
        return false;
    part->exact = judge->late_inputs ? study_waiting(planner, judge) : judge->whole && judge->sharp;
    for (uint32_t state = 0; part->waiting && state < judge->state_count; state++)
        part->depends |= part->waiting[state] == VERDICT_DEPENDS;
    return true;
}

static void use_inputs(Network *network, const Reader *reader) {
    for (uint32_t i = 0; i < reader->input_count; i++)
        network_use(network, reader->inputs[i], reader->late_inputs != 0);
}

static bool lay_out(const Planner *planner, Error *error) {
    Part *part = planner->part;
    Network *network = &part->network;
    use_inputs(network, &part->judge);
    use_inputs(network, &part->counter);
    network_use(network, part->holds, false);
    if (part->counting == COUNTING_DEADLINE) {
        network_use(network, part->deadline.asked, false);
        network_use(network, network_gate(network, part->deadline.window)->left, false);
        network_use(network, network_gate(network, part->deadline.window)->right, false);
    }
    if (!network_lay_out(network, planner->request.capacity, error)) {
        error_prefix(error, "%s:%u: rule %s ", planner->excerpt->spec->path, rule_of(planner)->line,
                     rule_of(planner)->name);
        return false;
    }
    part->depends |= network->guess_count > 0 && part->judge.late_inputs;
    part->peeks = part->depends && network->tape_length <=
                                       (network->tape_is_timed ? LONGEST_TIMED_PEEK : LONGEST_PEEK);
    part->exact &= part->peeks || !part->depends;
    return true;
}

bool part_plan(const Excerpt *excerpt, uint32_t rule, PartRequest request, Arena *arena, Part *part,
               Error *error) {
    *part = (Part){rule, excerpt->items[excerpt_root(excerpt)].origin, .judges = request.judge};
    Wire *wires = network_lower(&part->network, excerpt, request.names, false);
    Planner planner = {excerpt, request, wires, part, arena};
    bool ok = plan_counting(&planner, error);
    bool counts_at_once =
        part->counting == COUNTING_INVARIANT || part->counting == COUNTING_DEADLINE;
    if (ok && request.judge && counts_at_once)
        judge_by_counting(&planner);
    else if (ok && request.judge)
        ok = judge_by_automaton(&planner, error);
    ok = ok && lay_out(&planner, error);
    free(wires);
    return ok;
}

void part_free(Part *part) {
    free(part->network.gates.items);
    *part = (Part){0};
}

bool part_looks_back(const Part *part) {
    for (size_t i = 0; i < part->network.gates.count; i++)
        if (part->network.gates.items[i].memory != MEMORY_NONE)
            return true;
    return false;
}

uint64_t part_memory(const Part *part) {
    if (part->judges || part_looks_back(part) || part->counting == COUNTING_INSTANCES)
        return UNBOUNDED;
    if (part->counting == COUNTING_INVARIANT)
        return 0;
    return network_gate(&part->network, part->deadline.window)->to + 1;
}

bool part_may_stop(const Part *part) {
    for (size_t i = 0; i < part->network.gates.count; i++)
        if (part->network.gates.items[i].capacity > 0)
            return true;
    return part->network.tape_is_timed;
}

bool part_has_queue(const Part *part) {
    return part->counting == COUNTING_DEADLINE &&
           network_gate(&part->network, part->deadline.window)->timed;
}
