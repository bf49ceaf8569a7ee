#include "theory/world.h"

#include "theory/fixed.h"
#include "theory/nets.h"
#include "theory/tensor.h"

#include <string.h>

/* Guards may try this many tuples for each ground clause that is allowed, and any theory the rest.
 */
#define SCANS_FOR_A_CLAUSE 100
#define LEAST_SCANS 1e9

static const Grounding *grounding_of(const ltlfc_symbol *symbol, bool function) {
    if (symbol_is_learned(symbol))
        return symbol->grounding == LTLFC_TENSOR ? &TENSOR_GROUNDING : &NET_GROUNDING;
    return function ? &FIXED_FUNCTION : &FIXED_PREDICATE;
}

static void init_cells(Table *table) {
    size_t sizes[LTLFC_MAX_ARITY];
    bool bounded = true;
    for (uint32_t i = 0; i < symbol_inputs(table->symbol); i++) {
        const Space *space = &table->shop->spaces[table->symbol->domains[i]];
        sizes[i] = domain_size(space->domain);
        bounded &= !space->grows;
    }
    map_free(&table->shown->cells);
    map_init(&table->shown->cells, symbol_inputs(table->symbol), bounded ? sizes : NULL);
}

static void init_table(World *world, size_t t, ltlfc_table *shown) {
    const ltlfc_theory *theory = world->theory;
    Workshop *shop = &world->shop;
    bool function = t < theory->term_table_count;
    size_t index = function ? theory->term_tables[t].function : t - theory->term_table_count;
    const ltlfc_symbol *symbol = &(function ? theory->functions : theory->predicates)[index];
    Table *table = world->order[t] = &world->tables[t];
    *table = (Table){shown,
                     symbol,
                     grounding_of(symbol, function),
                     &(function ? shop->weights->functions : shop->weights->predicates)[index],
                     shop,
                     .result = function ? &shop->spaces[symbol->result] : NULL};
    for (uint32_t i = 0; i < symbol->arity; i++)
        table->arguments[i] = &shop->spaces[symbol->domains[i]];
    shown->classes = symbol->head == LTLFC_SIGMOID
                         ? 1
                         : domain_size(&shop->data->domains[symbol->domains[symbol->arity - 1]]);
    init_cells(table);
}

static void order_term_tables(World *world) {
    const ltlfc_term_table *specs = world->theory->term_tables;
    Index heights = {0};
    for (uint32_t t = 0; t < world->theory->term_table_count; t++)
        index_add(&heights, specs[t].height, t);
    index_sort(&heights);
    for (size_t i = 0; i < heights.rows.count; i++)
        world->order[i] = &world->tables[heights.rows.items[i]];
    index_free(&heights);
}

static void init_space(World *world, Domain *domain, uint32_t d) {
    Space *space = &world->shop.spaces[d];
    *space = (Space){domain, domain_width(domain), .gradients = NULL};
    if (domain->learned_count > 0)
        space->gradients = allocate(domain_size(domain) * space->width, sizeof(float));
    world->shown.spaces[d] =
        (ltlfc_space){.named = domain->named, .numbers = domain->numbers.items};
    for (uint32_t row = 0; domain->spec->numbered && row < domain_size(domain); row++)
        index_add(&world->numbering[d], domain->numbers.items[row], row);
    index_sort(&world->numbering[d]);
}

void world_init(World *world, Data *data, Weights *weights, size_t threads) {
    const ltlfc_theory *theory = data->theory;
    *world = (World){.theory = theory,
                     .shop = {data, weights, .threads = threads},
                     .table_count = theory->term_table_count + theory->predicate_count};
    Arena *arena = &world->arena;
    world->shop.spaces = arena_allocate(arena, theory->domain_count + 1, sizeof(Space));
    world->shown.spaces = arena_allocate(arena, theory->domain_count + 1, sizeof(ltlfc_space));
    world->shown.columns = arena_allocate(arena, theory->function_count + 1, sizeof(uint32_t *));
    world->shown.terms = arena_allocate(arena, world->table_count, sizeof(ltlfc_table));
    world->shown.predicates = world->shown.terms + theory->term_table_count;
    world->side_rows = arena_allocate(arena, theory->domain_count + 1, sizeof(Rows));
    world->numbering = arena_allocate(arena, theory->domain_count + 1, sizeof(Index));
    world->tables = arena_allocate(arena, world->table_count, sizeof(Table));
    world->predicates = world->tables + theory->term_table_count;
    world->order = arena_allocate(arena, world->table_count, sizeof(Table *));
    world->lists = arena_allocate(arena, theory->list_count + 1, sizeof(Lists));
    world->indexes = arena_allocate(arena, theory->index_count + 1, sizeof(Index));
    for (uint32_t d = 0; d < theory->domain_count; d++)
        init_space(world, &data->domains[d], d);
    for (uint32_t f = 0; f < theory->function_count; f++) {
        world->shown.columns[f] = data->columns[f].items;
        world->shop.spaces[theory->functions[f].result].grows |=
            theory->functions[f].grounding != LTLFC_COLUMN;
    }
    for (size_t t = 0; t < world->table_count; t++)
        init_table(world, t, &world->shown.terms[t]);
    order_term_tables(world);
    for (uint32_t i = 0; i < theory->list_count; i++)
        lists_init(&world->lists[i], &theory->lists[i]);
    world_turn(world, SIDE_TRAINING);
}

void world_free(World *world) {
    const ltlfc_theory *theory = world->theory;
    for (Table *table = world->tables; theory && table < world->tables + world->table_count;
         table++) {
        if (table->grounding->release)
            table->grounding->release(table);
        pool_free(&table->pool);
        map_free(&table->shown->cells);
        free(table->shown->rows);
    }
    for (uint32_t d = 0; theory && d < theory->domain_count; d++) {
        free(world->shop.spaces[d].gradients);
        free(world->shop.spaces[d].terms);
        free(world->side_rows[d].items);
        index_free(&world->numbering[d]);
    }
    for (uint32_t i = 0; theory && i < theory->list_count; i++)
        lists_free(&world->lists[i]);
    for (uint32_t i = 0; theory && i < theory->index_count; i++)
        index_free(&world->indexes[i]);
    if (world->shop.pool)
        thread_pool_free(world->shop.pool);
    arena_free(&world->arena);
    *world = (World){0};
}

static bool is_on_side(const World *world, uint32_t d, uint32_t row) {
    const Domain *domain = world->shop.spaces[d].domain;
    return row >= domain_size(domain) || domain->held_out_count == 0 ||
           domain->rows.items[row].held_out == (world->side == SIDE_HELD_OUT);
}

/* Needs every tuple of the runs, last argument fastest, which is how the compiler numbered them. */
static void unfold(World *world, uint32_t t) {
    const ltlfc_term_table *spec = &world->theory->term_tables[t];
    uint32_t arity = world->tables[t].symbol->arity, rows[LTLFC_MAX_ARITY];
    memcpy(rows, spec->first, sizeof rows);
    for (uint32_t carry = arity; carry > 0;) {
        ltlfc_need_term(&world->shown, t, rows);
        for (carry = arity;
             carry > 0 && ++rows[carry - 1] == spec->first[carry - 1] + spec->count[carry - 1];
             carry--)
            rows[carry - 1] = spec->first[carry - 1];
    }
}

void world_clear(World *world) {
    const ltlfc_theory *theory = world->theory;
    world->clauses = world->scanned = 0;
    world->exhausted = false;
    for (size_t t = 0; t < world->table_count; t++)
        map_clear(&world->tables[t].shown->cells);
    for (uint32_t d = 0; d < theory->domain_count; d++)
        world->shop.spaces[d].term_count = 0;
    for (uint32_t i = 0; i < theory->list_count; i++)
        lists_clear(&world->lists[i]);
    for (uint32_t i = 0; i < theory->index_count; i++)
        if (theory->indexes[i].key)
            index_clear(&world->indexes[i]);
    for (uint32_t t = 0; t < theory->term_table_count && theory->term_tables[t].height == 0; t++)
        unfold(world, t);
}

void world_turn(World *world, Side side) {
    world->side = side;
    world_clear(world);
    for (uint32_t i = 0; i < world->theory->index_count; i++)
        index_clear(&world->indexes[i]);
    for (uint32_t d = 0; d < world->theory->domain_count; d++) {
        const Space *space = &world->shop.spaces[d];
        Rows *rows = &world->side_rows[d];
        rows->count = 0;
        for (uint32_t row = 0; row < domain_size(space->domain) + space->term_count; row++)
            if (is_on_side(world, d, row))
                VEC_PUSH(*rows, row);
        world->shown.spaces[d].rows = (ltlfc_rows){rows->items, rows->count};
    }
}

void world_open_domain(World *world, uint32_t domain) {
    world->shop.spaces[domain].grows = true;
    for (size_t t = 0; t < world->table_count; t++)
        init_cells(&world->tables[t]);
    world_clear(world);
}

uint32_t world_add_row(World *world, uint32_t domain) {
    Space *space = &world->shop.spaces[domain];
    return domain_size(space->domain) + space->term_count++;
}

static bool make_room_for_terms(Space *space, Error *error) {
    if (space->term_count <= space->term_capacity)
        return true;
    free(space->terms);
    space->terms = allocate_large(2 * (size_t)space->term_count * space->width, sizeof(float),
                                  "the terms", error);
    space->term_capacity = space->terms ? space->term_count : 0;
    space->term_gradients = space->terms ? space->terms + space->term_count * space->width : NULL;
    return space->terms != NULL;
}

static bool has_moving_input(const Table *table) {
    for (uint32_t i = 0;
         table->symbol->grounding != LTLFC_GIVEN && i < symbol_inputs(table->symbol); i++) {
        const Space *space = table->arguments[i];
        for (size_t cell = 0; (space->gradients || space->term_count) && cell < table_cells(table);
             cell++)
            if (space_gradient(space, table_rows(table, cell)[i]))
                return true;
    }
    return false;
}

static bool prepare_table(Table *table, Error *error) {
    pool_free(&table->pool);
    table->pool.error = error;
    table->computed = false;
    if (table_cells(table) == 0)
        return true;
    table->inputs_move = has_moving_input(table);
    if (!table->result)
        table->shown->atoms =
            pool_take(&table->pool, table_cells(table) * table->shown->classes, sizeof(ltlfc_atom));
    if (table->grounding->prepare)
        table->grounding->prepare(table);
    return !table->pool.failed;
}

static double most_scans(const World *world) {
    double scans = SCANS_FOR_A_CLAUSE * world->theory->max_clauses;
    return scans > LEAST_SCANS ? scans : LEAST_SCANS;
}

bool world_prepare(World *world, Error *error) {
    if (world->exhausted) {
        bool scans = world->scanned > most_scans(world);
        return fail(
            error, STATUS_LIMIT,
            "too many %s: past the limit of %.0f; use a smaller --batch, a narrower guard, or `set max_clauses = N`",
            scans ? "tuples for the guards to try" : "ground clauses",
            scans ? most_scans(world) : world->theory->max_clauses);
    }
    for (uint32_t d = 0; d < world->theory->domain_count; d++)
        if (!make_room_for_terms(&world->shop.spaces[d], error))
            return false;
    for (size_t t = 0; t < world->table_count; t++)
        if (!prepare_table(&world->tables[t], error))
            return false;
    return true;
}

static bool moves(const Table *table) {
    return table_cells(table) > 0 && (table->inputs_move || symbol_is_learned(table->symbol));
}

void world_forward(World *world) {
    weights_place_constants(world->shop.weights);
    for (size_t t = 0; t < world->table_count; t++) {
        Table *table = world->order[t];
        if (moves(table) || (!table->computed && table_cells(table) > 0))
            table->grounding->forward(table);
        table->computed = true;
    }
}

void world_start_backward(World *world) {
    for (Space *space = world->shop.spaces;
         space < world->shop.spaces + world->theory->domain_count; space++) {
        if (space->gradients)
            memset(space->gradients, 0, domain_size(space->domain) * space->width * sizeof(float));
        if (space->term_count > 0)
            memset(space->term_gradients, 0, space->term_count * space->width * sizeof(float));
    }
    for (const Table *table = world->predicates; table < world->tables + world->table_count;
         table++)
        for (size_t i = 0, count = table_cells(table) * table->shown->classes; i < count; i++)
            table->shown->atoms[i].gradient = 0;
}

/* A learned constant's weights are in standard units. */
static void collect_constants(const Space *space, float *gradient) {
    const Domain *domain = space->domain;
    for (uint32_t row = 0; row < domain_size(domain); row++) {
        float *from = space_gradient(space, row);
        for (size_t i = 0; from && i < space->width; i++)
            *gradient++ += domain->standardised ? from[i] / domain_scale(domain, i).scale : from[i];
    }
}

void world_backward(World *world) {
    const Weights *weights = world->shop.weights;
    for (size_t t = world->table_count; t-- > 0;)
        if (moves(world->order[t]))
            world->order[t]->grounding->backward(world->order[t]);
    for (uint32_t d = 0; d < world->theory->domain_count; d++)
        if (world->shop.spaces[d].gradients)
            collect_constants(&world->shop.spaces[d], weights->gradient + weights->domains[d]);
}

ltlfc_atom *world_atom(const World *world, uint32_t predicate, const uint32_t *rows) {
    const Table *table = &world->predicates[predicate];
    uint32_t inputs = symbol_inputs(table->symbol);
    return ltlfc_atoms(table->shown, inputs, rows) +
           (inputs < table->symbol->arity ? rows[inputs] : 0);
}

/* What the rules call. */

double ltlfc_row_number(const ltlfc_world *world, uint32_t domain, uint32_t row) {
    return space_number(&((const World *)world)->shop.spaces[domain], row);
}

uint32_t ltlfc_numbered(const ltlfc_world *world, uint32_t domain, double number) {
    ltlfc_rows rows =
        index_find(&((const World *)world)->numbering[domain], (ltlfc_window){number, number});
    return rows.count > 0 ? rows.items[0] : LTLFC_NONE;
}

float ltlfc_fixed_truth(const ltlfc_world *world, uint32_t predicate, const uint32_t *rows) {
    return fixed_truth(&((const World *)world)->predicates[predicate], rows);
}

double ltlfc_fixed_distance(const ltlfc_world *world, uint32_t function, const uint32_t *rows) {
    const World *own = (const World *)world;
    const uint32_t *domains = own->theory->functions[function].domains;
    const Space *left = &own->shop.spaces[domains[0]], *right = &own->shop.spaces[domains[1]];
    return vector_distance(space_vector(left, rows[0]), space_vector(right, rows[1]), left->width);
}

double ltlfc_first_feature(const ltlfc_world *world, uint32_t domain, uint32_t row) {
    return *(const float *)space_vector(&((const World *)world)->shop.spaces[domain], row);
}

void ltlfc_need_atoms(ltlfc_world *world, uint32_t predicate, const uint32_t *rows) {
    map_intern(&world->predicates[predicate].cells, rows);
}

uint32_t ltlfc_need_term(ltlfc_world *world, uint32_t table, const uint32_t *rows) {
    Table *own = &((World *)world)->tables[table];
    ltlfc_table *shown = own->shown;
    uint32_t known = map_count(&shown->cells), cell = map_intern(&shown->cells, rows);
    if (cell == known && cell == own->row_capacity) {
        own->row_capacity = 2 * own->row_capacity + 1;
        shown->rows = reallocate(shown->rows, own->row_capacity, sizeof *shown->rows);
    }
    if (cell == known)
        shown->rows[cell] = world_add_row((World *)world, own->symbol->result);
    return shown->rows[cell];
}

bool ltlfc_ground(ltlfc_world *world, size_t clauses) {
    World *own = (World *)world;
    own->clauses += (double)clauses;
    own->exhausted |= own->clauses > own->theory->max_clauses;
    return !own->exhausted;
}

bool ltlfc_scan(ltlfc_world *world, size_t candidates) {
    World *own = (World *)world;
    own->scanned += (double)candidates;
    own->exhausted |= own->scanned > most_scans(own);
    return !own->exhausted;
}

bool ltlfc_start_list(ltlfc_world *world, uint32_t list, const uint32_t *key) {
    return lists_start(&((World *)world)->lists[list], key);
}

void ltlfc_keep(ltlfc_world *world, uint32_t list, const uint32_t *rows) {
    World *own = (World *)world;
    Lists *lists = &own->lists[list];
    own->exhausted |= (double)lists->ends.items[lists->ends.count - 1] >= own->theory->max_clauses;
    if (!own->exhausted)
        lists_add(lists, rows);
}

ltlfc_rows ltlfc_listed(const ltlfc_world *world, uint32_t list, const uint32_t *key) {
    return lists_find(&((const World *)world)->lists[list], key);
}

ltlfc_rows ltlfc_within(ltlfc_world *world, uint32_t index, ltlfc_window window) {
    World *own = (World *)world;
    const ltlfc_index *spec = &own->theory->indexes[index];
    Index *keys = &own->indexes[index];
    if (!keys->sorted) {
        ltlfc_rows rows = world->spaces[spec->domain].rows;
        for (size_t i = 0; i < rows.count; i++)
            index_add(keys, spec->key(world, rows.items[i]), rows.items[i]);
        index_sort(keys);
    }
    return index_find(keys, window);
}

ltlfc_rows ltlfc_related(ltlfc_world *world, uint32_t index, uint32_t row) {
    World *own = (World *)world;
    const ltlfc_index *spec = &own->theory->indexes[index];
    Index *related = &own->indexes[index];
    if (!related->sorted) {
        const Facts *facts = &own->shop.data->facts[spec->predicate];
        for (size_t f = 0; f < facts->count; f++)
            if (is_on_side(own, spec->domain, facts->items[f].rows[spec->wanted]))
                index_add(related, facts->items[f].rows[spec->known],
                          facts->items[f].rows[spec->wanted]);
        index_sort(related);
    }
    return index_find(related, (ltlfc_window){row, row});
}
