/* The product of the rules, which alone sees where they conflict. It runs beside them if it is
 * small and they do. */
#include "base/compare.h"
#include "base/tuples.h"
#include "emit/monitor/plan.h"

/* docs/monitors.md states these. */
enum { MAX_PRODUCT_STATES = 4096, MAX_PRODUCT_WORDS = 1 << 17, MAX_EXPLORED = 1 << 22 };

/* What the search for a product may use on its way, which keeps giving up quick. */
static const Limits EFFORT = {.max_states = 4 * MAX_PRODUCT_STATES, .max_memory_mb = 32};

/* A large window would be unrolled again in the product, so only classical rules may have one. */
static bool is_worth_trying(const Spec *spec) {
    bool worth = true;
    for (size_t i = 0; worth && i < spec->rules.count; i++) {
        Excerpt excerpt = excerpt_of(spec, spec->rules.items[i].formula);
        worth = is_classical(&excerpt) || excerpt_reach(&excerpt) <= LONGEST_UNROLLED_WINDOW;
        free(excerpt.items);
    }
    return worth;
}

/* The product is the first of the automata. Errs towards true. */
static bool finds_conflict(const Dfa *const *automata, uint32_t count) {
    Arena arena = {0};
    Table table;
    Tuples reached = {.width = count};
    uint32_t *firsts = arena_allocate(&arena, count, sizeof *firsts);
    uint32_t *tuple = arena_allocate(&arena, count, sizeof *tuple);
    for (uint32_t k = 1; k < count; k++)
        firsts[k] = firsts[k - 1] + automata[k - 1]->state_count;
    tuples_intern(&reached, firsts);
    bool conflict = !table_build(automata, count, &arena, &table);
    for (uint32_t at = 0; !conflict && at < reached.count; at++) {
        bool blamed = false;
        for (uint32_t k = 1; k < count; k++)
            blamed |= dfa_verdict(automata[k], tuples_at(&reached, at)[k] - firsts[k]) ==
                      VERDICT_VIOLATED;
        if (blamed)
            continue;
        conflict = dfa_verdict(automata[0], tuples_at(&reached, at)[0]) == VERDICT_VIOLATED ||
                   (uint64_t)reached.count * count * table.alphabet.class_count > MAX_EXPLORED;
        for (size_t c = 0; c < table.alphabet.class_count; c++) {
            for (uint32_t k = 0; k < count; k++)
                tuple[k] = table.next[c * table.state_count + tuples_at(&reached, at)[k]];
            tuples_intern(&reached, tuple);
        }
    }
    tuples_free(&reached);
    arena_free(&arena);
    return conflict;
}

static bool rules_may_conflict(const MonitorPlan *plan, Limits effort) {
    const Spec *spec = plan->spec;
    uint32_t count = (uint32_t)spec->rules.count;
    const Dfa **automata = allocate(count + 1, sizeof *automata);
    Dfa *extra = allocate(count, sizeof *extra);
    Error too_large;
    bool all = true;
    automata[0] = &plan->product;
    for (uint32_t i = 0; all && i < count; i++) {
        automata[i + 1] = plan->rules[i].state_count > 0 ? &plan->rules[i] : &extra[i];
        all = plan->rules[i].state_count > 0 ||
              translate_rules(spec, &spec->rules.items[i], 1, effort, &extra[i], &too_large);
    }
    bool conflict = !all || finds_conflict(automata, count + 1);
    for (uint32_t i = 0; i < count; i++)
        dfa_free(&extra[i]);
    free(extra);
    free(automata);
    return conflict;
}

bool plan_product(MonitorPlan *plan, Limits limits, Error *error) {
    if (plan->spec->rules.count == 1) {
        plan->whole = plan->rules->state_count > 0 ? plan->rules : NULL;
        plan->sees_conflicts = plan->parts.count <= 1;
        return true;
    }
    if (!is_worth_trying(plan->spec))
        return true;
    Limits effort = {smaller(limits.max_states, EFFORT.max_states),
                     smaller(limits.max_memory_mb, EFFORT.max_memory_mb)};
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
    plan->sees_conflicts = true;
    /* One look-up is also quicker than the verdicts of the lanes. */
    plan->runs_product = plan->slices.bank_count > 0 || rules_may_conflict(plan, effort);
    return true;
}
