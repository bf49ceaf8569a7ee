#include "theory/loss.h"

static void add_goal(Loss *loss, Goal goal) {
    VEC_PUSH(loss->goals, goal);
    VEC_PUSH(loss->satisfactions, 0);
    VEC_PUSH(loss->slopes, 0);
}

static void collect_facts(Loss *loss, const Batches *batches, uint32_t p) {
    World *world = loss->world;
    loss->facts.count = 0;
    batches_list_facts(batches, p, &loss->facts);
    for (size_t i = 0; i < loss->facts.count; i++) {
        const Fact *fact = &world->shop.data->facts[p].items[loss->facts.items[i]];
        ltlfc_need_atoms(&world->shown, p, fact->rows);
        add_goal(loss, (Goal){fact->stated.low, fact->stated.high, .predicate = p, .fact = fact});
    }
}

bool loss_collect(Loss *loss, Batches *batches, uint64_t step, bool queries, Error *error) {
    World *world = loss->world = batches->world;
    const ltlfc_theory *theory = world->theory;
    loss->kernels = loss->kernels ? loss->kernels : SIMD_BEST(&theory_kernels);
    loss->goals.count = loss->satisfactions.count = loss->slopes.count = 0;
    batches_select(batches, step);
    world_clear(world);
    for (uint32_t p = 0; p < theory->predicate_count; p++)
        collect_facts(loss, batches, p);
    for (const ltlfc_rule *rule = theory->rules; rule < theory->rules + theory->rule_count;
         rule++) {
        if (!rule->query)
            add_goal(loss, (Goal){rule->low, rule->high, .rule = rule});
        if (rule->query && !queries)
            continue;
        rule->collect(&world->shown);
        if (world->exhausted && !world_prepare(world, error)) {
            error_prefix(error, "%s %s: ", rule->query ? "query" : "rule", rule->name);
            return false;
        }
    }
    if (!world_prepare(world, error))
        return false;
    for (size_t g = 0; g < loss->goals.count && loss->goals.items[g].fact; g++)
        loss->goals.items[g].atom =
            world_atom(world, loss->goals.items[g].predicate, loss->goals.items[g].fact->rows);
    return true;
}

void loss_free(Loss *loss) {
    free(loss->goals.items);
    free(loss->satisfactions.items);
    free(loss->slopes.items);
    free(loss->facts.items);
    *loss = (Loss){0};
}

static float goal_truth(const Goal *goal) {
    return goal->rule ? goal->result.truth : goal->atom->truth;
}

float loss_forward(Loss *loss) {
    World *world = loss->world;
    world_forward(world);
    for (size_t g = 0; g < loss->goals.count; g++) {
        Goal *goal = &loss->goals.items[g];
        if (goal->rule)
            goal->result = goal->rule->forward(&world->shown);
        loss->satisfactions.items[g] = 1 - interval_loss(goal_truth(goal), goal->low, goal->high);
    }
    return world->theory->satisfaction(&world->shown, loss->satisfactions.items, loss->goals.count,
                                       loss->slopes.items);
}

void loss_backward(Loss *loss, float penalty) {
    World *world = loss->world;
    const Weights *weights = world->shop.weights;
    size_t count = loss->goals.count;
    loss->kernels->scale(weights->gradient, count ? 2 * penalty / (float)count : 0, weights->values,
                         weights->count);
    world_start_backward(world);
    for (size_t g = 0; g < count; g++) {
        const Goal *goal = &loss->goals.items[g];
        float truth = goal_truth(goal);
        float weight = loss->slopes.items[g] * (float)((truth > goal->high) - (truth < goal->low));
        if (!goal->rule)
            goal->atom->gradient += weight;
        else if (weight != 0 && goal->rule->backward)
            goal->rule->backward(&world->shown, goal->result, weight);
    }
    world_backward(world);
}
