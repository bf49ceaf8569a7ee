#include "theory/batches.h"

#include "base/random.h"

#include <string.h>

/* The first argument whose domain has batches, or the arity. */
static uint32_t leading_argument(const Batches *batches, const ltlfc_symbol *predicate) {
    uint32_t i = 0;
    while (i < predicate->arity && batches->orders[predicate->domains[i]].count == 0)
        i++;
    return i;
}

/* The facts of a given predicate define it, and cannot fail. */
static void index_facts(Batches *batches, uint32_t p) {
    const World *world = batches->world;
    const ltlfc_symbol *predicate = &world->theory->predicates[p];
    const Facts *facts = &world->shop.data->facts[p];
    uint32_t leader = leading_argument(batches, predicate);
    for (uint32_t f = 0; predicate->grounding != LTLFC_GIVEN && f < facts->count; f++)
        if (facts->items[f].held_out == (world->side == SIDE_HELD_OUT))
            index_add(&batches->facts[p],
                      leader < predicate->arity ? facts->items[f].rows[leader] : 0, f);
    index_sort(&batches->facts[p]);
}

void batches_init(Batches *batches, World *world, size_t size, uint64_t seed) {
    const ltlfc_theory *theory = world->theory;
    *batches = (Batches){world,
                         size,
                         seed,
                         .per_epoch = 1,
                         .epoch = UINT64_MAX,
                         .orders = allocate(theory->domain_count + 1, sizeof(Rows)),
                         .facts = allocate(theory->predicate_count, sizeof(Index))};
    for (uint32_t d = 0; size > 0 && d < theory->domain_count; d++) {
        size_t count = world->side_rows[d].count, steps = (count + size - 1) / size;
        if (!theory->domains[d].sampled || steps <= 1)
            continue;
        batches->orders[d] = (Rows){allocate(count, sizeof(uint32_t)), count, count};
        batches->per_epoch = steps > batches->per_epoch ? steps : batches->per_epoch;
    }
    for (uint32_t p = 0; p < theory->predicate_count; p++)
        index_facts(batches, p);
}

void batches_free(Batches *batches) {
    const ltlfc_theory *theory = batches->world ? batches->world->theory : NULL;
    for (uint32_t d = 0; theory && d < theory->domain_count; d++)
        free(batches->orders[d].items);
    for (uint32_t p = 0; theory && p < theory->predicate_count; p++)
        index_free(&batches->facts[p]);
    free(batches->orders);
    free(batches->facts);
    *batches = (Batches){0};
}

void batches_select(Batches *batches, uint64_t step) {
    World *world = batches->world;
    uint64_t epoch = step / batches->per_epoch;
    for (uint32_t d = 0; d < world->theory->domain_count; d++) {
        Rows *order = &batches->orders[d];
        if (order->count == 0)
            continue;
        if (epoch != batches->epoch) {
            Random random =
                random_seeded(random_seeded(batches->seed, UINT64_MAX - 1 - d).state, epoch);
            memcpy(order->items, world->side_rows[d].items, order->count * sizeof *order->items);
            random_shuffle(&random, order->items, (uint32_t)order->count);
        }
        size_t steps = (order->count + batches->size - 1) / batches->size;
        size_t first = step % batches->per_epoch % steps * batches->size,
               left = order->count - first;
        world->shown.spaces[d].rows =
            (ltlfc_rows){order->items + first, left < batches->size ? left : batches->size};
    }
    batches->epoch = epoch;
}

void batches_list_facts(const Batches *batches, uint32_t predicate, Rows *facts) {
    const World *world = batches->world;
    const ltlfc_symbol *symbol = &world->theory->predicates[predicate];
    uint32_t leader = leading_argument(batches, symbol);
    ltlfc_rows rows = leader < symbol->arity ? world->shown.spaces[symbol->domains[leader]].rows
                                             : (ltlfc_rows){(const uint32_t[]){0}, 1};
    for (size_t i = 0; batches->facts[predicate].rows.count > 0 && i < rows.count; i++) {
        ltlfc_rows found =
            index_find(&batches->facts[predicate], (ltlfc_window){rows.items[i], rows.items[i]});
        for (size_t f = 0; f < found.count; f++)
            VEC_PUSH(*facts, found.items[f]);
    }
}
