#include "theory/probe.h"

#include <math.h>
#include <string.h>

/* At a time, which bounds the memory. */
enum { PROBED_TUPLES = 1 << 15 };

static void grid_tuple(const void *context, size_t index, uint32_t *rows) {
    const Grid *grid = context;
    for (uint32_t i = grid->arity; i-- > 0; index /= grid->sizes[i])
        rows[i] = (uint32_t)(index % grid->sizes[i]);
}

TupleSource grid_tuples(const Grid *grid) {
    size_t count = 1;
    for (uint32_t i = 0; i < grid->arity; i++)
        count *= grid->sizes[i];
    return (TupleSource){count, grid_tuple, grid};
}

static void need(World *world, const Table *table, const uint32_t *rows) {
    if (table->result)
        ltlfc_need_term(&world->shown, (uint32_t)(table - world->tables), rows);
    else
        ltlfc_need_atoms(&world->shown, (uint32_t)(table - world->predicates), rows);
}

static const float *value_at(const World *world, const Table *table, const uint32_t *rows) {
    if (table->result)
        return space_term(table->result, ltlfc_term(table->shown, table->symbol->arity, rows));
    return &world_atom(world, (uint32_t)(table - world->predicates), rows)->truth;
}

static bool probe_some(World *world, const Table *table, TupleSource tuples, size_t first,
                       float *values, Error *error) {
    size_t end = first + PROBED_TUPLES < tuples.count ? first + PROBED_TUPLES : tuples.count;
    size_t width = table->result ? table->result->width : 1;
    uint32_t rows[LTLFC_MAX_ARITY] = {0};
    world_clear(world);
    for (size_t i = first; i < end; i++) {
        tuples.at(tuples.context, i, rows);
        need(world, table, rows);
    }
    if (!world_prepare(world, error))
        return false;
    world_forward(world);
    for (size_t i = first; i < end; i++) {
        tuples.at(tuples.context, i, rows);
        memcpy(values + i * width, value_at(world, table, rows), width * sizeof *values);
    }
    for (size_t i = first * width; i < end * width; i++)
        if (!isfinite(values[i]))
            return fail(error, STATUS_INPUT,
                        "the numbers in %s overflowed; scale the fixed vectors to about 1",
                        table->symbol->name);
    return true;
}

static float *probe(World *world, const Table *table, TupleSource tuples, Error *error) {
    size_t width = table->result ? table->result->width : 1;
    float *values = allocate_large(tuples.count * width + 1, sizeof *values, "the results", error);
    for (size_t first = 0; values && first < tuples.count; first += PROBED_TUPLES) {
        if (!probe_some(world, table, tuples, first, values, error)) {
            free(values);
            return NULL;
        }
    }
    return values;
}

float *probe_predicate(World *world, uint32_t predicate, TupleSource tuples, Error *error) {
    return probe(world, &world->predicates[predicate], tuples, error);
}

float *probe_function(World *world, uint32_t function, TupleSource tuples, Error *error) {
    return probe(world, &world->tables[world->theory->functions[function].table], tuples, error);
}
