/* For each rule: its minimal automaton, or parts. */
#include "emit/monitor/plan.h"

#include <string.h>

/* docs/monitors.md states these. */
enum {
    SMALL_STATES = 16,
    MAX_TABLE_WORDS = 1 << 22,
    MAX_HELD_WORDS = 1 << 24, /* with the small automata, which slicing will shrink */
    MAX_NAME_BYTES = 4095,    /* the longest string that C99 promises */
};

static const Limits SMALL_EFFORT = {.max_states = 256, .max_memory_mb = 16};
static const Limits TABLE_EFFORT = {.max_states = 1 << 14, .max_memory_mb = 32};

typedef struct {
    MonitorPlan *plan;
    const EmitOptions *options;
    uint64_t words; /* in the automata so far */
} Chooser;

bool is_classical(const Excerpt *excerpt) {
    if (excerpt->spec->vocabulary.signals.count > 0 || excerpt->spec->definitions.count > 0)
        return false;
    for (uint32_t i = 0; i < excerpt->count; i++) {
        FormulaNode node = excerpt->items[i].node;
        bool bounded = node.op == OP_EVENTUALLY_WITHIN || node.op == OP_ALWAYS_WITHIN;
        if (node.op == OP_COMPARE || (operator_has_window(node.op) && !bounded) ||
            (bounded && node.to == UNBOUNDED))
            return false;
    }
    return true;
}

static uint64_t words_of(const Dfa *dfa) {
    return (uint64_t)dfa->state_count + dfa->word_count;
}

static bool refuse_table(const MonitorPlan *plan, uint32_t rule, Error *error) {
    const Rule *culprit = &plan->spec->rules.items[rule];
    return fail(error, STATUS_LIMIT,
                "%s:%u: with rule %s (%u states), the monitor's tables pass their limit of %d "
                "entries; split the rule into several, which need no product",
                plan->spec->path, culprit->line, culprit->name, plan->rules[rule].state_count,
                MAX_TABLE_WORDS);
}

static bool add_automaton(Chooser *chooser, uint32_t rule, Limits limits, uint32_t most_states,
                          Error *error) {
    const Spec *spec = chooser->plan->spec;
    Dfa *dfa = &chooser->plan->rules[rule];
    if (!translate_rules(spec, &spec->rules.items[rule], 1, limits, dfa, error))
        return false;
    if (dfa->state_count <= most_states && words_of(dfa) <= MAX_TABLE_WORDS &&
        chooser->words + words_of(dfa) <= MAX_HELD_WORDS) {
        chooser->words += words_of(dfa);
        return true;
    }
    refuse_table(chooser->plan, rule, error);
    dfa_free(dfa);
    return false;
}

static void drop_parts(MonitorPlan *plan, size_t first) {
    while (plan->parts.count > first)
        part_free(&plan->parts.items[--plan->parts.count]);
}

static bool add_part(Chooser *chooser, uint32_t rule, const Excerpt *excerpt, bool judge,
                     bool count, Error *error) {
    MonitorPlan *plan = chooser->plan;
    PartRequest request = {plan->names,
                           chooser->options->limits,
                           plan->capacity,
                           judge,
                           .count = count && plan->failures != FAILURES_NONE,
                           .count_at_end = plan->failures == FAILURES_ALL};
    VEC_PUSH(plan->parts, (Part){0});
    Part *part = &plan->parts.items[plan->parts.count - 1];
    bool ok = part_plan(excerpt, rule, request, &plan->arena, part, error);
    if (!ok || (!judge && part->counting == COUNTING_NONE))
        drop_parts(plan, plan->parts.count - 1);
    return ok;
}

/* Each conjunct's windows are better off alone. */
static bool add_conjuncts(Chooser *chooser, uint32_t rule, const Excerpt *excerpt, Error *error) {
    bool *needed = allocate(excerpt->count, sizeof *needed), ok = true;
    needed[excerpt_root(excerpt)] = true;
    for (uint32_t i = excerpt->count; i-- > 0;) {
        FormulaNode node = excerpt->items[i].node;
        if (needed[i] && node.op == OP_AND && excerpt->items[i].looks_ahead) {
            needed[i] = false;
            needed[node.left] = needed[node.right] = true;
        }
    }
    for (uint32_t i = 0; ok && i < excerpt->count; i++)
        if (needed[i]) {
            Excerpt conjunct = excerpt_of(excerpt->spec, excerpt->items[i].origin);
            ok = add_part(chooser, rule, &conjunct, true, false, error);
            if (ok) /* conjuncts can conflict */
                chooser->plan->parts.items[chooser->plan->parts.count - 1].exact = false;
            free(conjunct.items);
        }
    free(needed);
    return ok;
}

static bool add_parts(Chooser *chooser, uint32_t rule, const Excerpt *excerpt, Error *error) {
    MonitorPlan *plan = chooser->plan;
    const Subformula *root = &excerpt->items[excerpt_root(excerpt)];
    size_t first = plan->parts.count;
    bool splits = root->node.op == OP_AND && root->looks_ahead;
    if (!splits || excerpt_reach(excerpt) <= LONGEST_UNROLLED_WINDOW) {
        Error unused;
        bool ok = add_part(chooser, rule, excerpt, true, true, splits ? &unused : error);
        if (!splits || (ok && plan->parts.items[first].network.tape_length == 0))
            return ok;
        drop_parts(plan, first);
    }
    bool ok = add_conjuncts(chooser, rule, excerpt, error);
    if (!ok)
        drop_parts(plan, first);
    return ok;
}

/* Parts take the place of an automaton that can be built only where they are proved to give its
 * verdict at every step. */
static bool choose_classical(Chooser *chooser, uint32_t rule, const Excerpt *excerpt,
                             Error *error) {
    MonitorPlan *plan = chooser->plan;
    Limits limits = chooser->options->limits;
    size_t first = plan->parts.count;
    Error unused;
    if (excerpt_reach(excerpt) <= 1)
        return add_automaton(chooser, rule, limits, UINT32_MAX, error) ||
               (chooser->words > MAX_TABLE_WORDS && add_parts(chooser, rule, excerpt, &unused));
    bool may_be_small = excerpt_reach(excerpt) <= SMALL_STATES;
    if (chooser->options->style == STYLE_TABLE
            ? add_automaton(chooser, rule, TABLE_EFFORT, UINT32_MAX, &unused)
            : may_be_small && add_automaton(chooser, rule, SMALL_EFFORT, SMALL_STATES, &unused))
        return true;
    bool has_parts = add_parts(chooser, rule, excerpt, &unused);
    if (has_parts && plan->parts.items[first].exact)
        return true;
    if (!add_automaton(chooser, rule, limits, UINT32_MAX, error))
        return has_parts && error->status == STATUS_LIMIT;
    drop_parts(plan, first);
    return true;
}

static bool choose(Chooser *chooser, uint32_t rule, const Excerpt *excerpt, Error *error) {
    Limits limits = chooser->options->limits;
    Error unused;
    if (excerpt->items[excerpt_root(excerpt)].node.op == OP_MATCHES)
        return add_automaton(chooser, rule, limits, UINT32_MAX, error);
    if (is_classical(excerpt))
        return choose_classical(chooser, rule, excerpt, error);
    return add_parts(chooser, rule, excerpt, error) ||
           (excerpt_reach(excerpt) != UNBOUNDED &&
            add_automaton(chooser, rule, limits, UINT32_MAX, &unused));
}

static void slice(MonitorPlan *plan, Style style) {
    uint32_t count = (uint32_t)plan->spec->rules.count;
    for (uint32_t rule = 0; rule < count; rule++)
        plan->places[rule] = NOT_SLICED;
    if (count > (style == STYLE_TABLE ? MOST_UNSLICED_TABLES : MOST_UNSLICED_RULES))
        slices_plan(plan->rules, count, &plan->arena, &plan->slices, plan->places);
}

/* An automaton that is not sliced and finds no room in the tables gives way to parts. */
static bool fit_table(Chooser *chooser, uint32_t rule, const Excerpt *excerpt, Error *error) {
    MonitorPlan *plan = chooser->plan;
    Error unused;
    if (chooser->words + words_of(&plan->rules[rule]) <= MAX_TABLE_WORDS) {
        chooser->words += words_of(&plan->rules[rule]);
        return true;
    }
    if (excerpt->items[excerpt_root(excerpt)].node.op == OP_MATCHES ||
        !add_parts(chooser, rule, excerpt, &unused))
        return refuse_table(plan, rule, error);
    dfa_free(&plan->rules[rule]);
    return true;
}

static void add_counting(Chooser *chooser, uint32_t rule, const Excerpt *excerpt) {
    const MonitorPlan *plan = chooser->plan;
    const Subformula *root = &excerpt->items[excerpt_root(excerpt)];
    if (root->node.op != OP_ALWAYS)
        return;
    bool is_written_out = excerpt->items[root->node.left].one_step &&
                          plan->slices.bank_count == 0 && chooser->options->style != STYLE_TABLE;
    Error reason;
    if ((plan->failures != FAILURES_NONE || is_written_out) &&
        !add_part(chooser, rule, excerpt, false, true, &reason) && chooser->options->notes)
        fprintf(chooser->options->notes, "ltlfc: warning: failures of rule %s stay 0: %s\n",
                plan->spec->rules.items[rule].name, reason.message);
}

static bool complete(Chooser *chooser, uint32_t rule, const Excerpt *excerpt, Error *error) {
    const MonitorPlan *plan = chooser->plan;
    if (plan->rules[rule].state_count > 0 && plan->places[rule] == NOT_SLICED &&
        !fit_table(chooser, rule, excerpt, error))
        return false;
    if (plan->rules[rule].state_count > 0)
        add_counting(chooser, rule, excerpt);
    return true;
}

typedef bool RuleStep(Chooser *chooser, uint32_t rule, const Excerpt *excerpt, Error *error);

static bool for_each_rule(MonitorPlan *plan, const EmitOptions *options, RuleStep *step,
                          Error *error) {
    Chooser chooser = {plan, options, 0};
    bool ok = true;
    for (uint32_t rule = 0; ok && rule < plan->spec->rules.count; rule++) {
        Excerpt excerpt = excerpt_of(plan->spec, plan->spec->rules.items[rule].formula);
        ok = step(&chooser, rule, &excerpt, error);
        free(excerpt.items);
    }
    return ok;
}

static int compare_parts(const void *a, const void *b) {
    const Part *left = a, *right = b;
    if (left->rule != right->rule)
        return left->rule < right->rule ? -1 : 1;
    return (left->formula > right->formula) - (left->formula < right->formula);
}

bool plan_rules(MonitorPlan *plan, const EmitOptions *options, Error *error) {
    const Spec *spec = plan->spec;
    for (size_t i = 0; i < spec->rules.count; i++)
        if (strlen(spec->rules.items[i].name) > MAX_NAME_BYTES)
            return fail(error, STATUS_LIMIT, "%s:%u: a monitor's rule names have at most %d bytes",
                        spec->path, spec->rules.items[i].line, MAX_NAME_BYTES);
    plan->rules = arena_allocate(&plan->arena, spec->rules.count, sizeof *plan->rules);
    plan->places = arena_allocate(&plan->arena, spec->rules.count, sizeof *plan->places);
    if (!for_each_rule(plan, options, choose, error))
        return false;
    slice(plan, options->style);
    if (!for_each_rule(plan, options, complete, error))
        return false;
    if (plan->parts.count > 0)
        qsort(plan->parts.items, plan->parts.count, sizeof(Part), compare_parts);
    return true;
}
