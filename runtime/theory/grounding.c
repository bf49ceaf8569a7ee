#include "theory/grounding.h"

#include "theory/matrix.h"

static bool is_learned(const ltlfc_symbol *symbol) {
    return symbol->grounding == LTLFC_AFFINE || symbol->layer_count > 0;
}

/* Which domains have rows that depend on something learned. */
static bool *find_moving_domains(const ltlfc_theory *theory) {
    bool *moves = allocate(theory->domain_count + 1, sizeof *moves);
    for (uint32_t d = 0; d < theory->domain_count; d++)
        moves[d] = theory->domains[d].fixed_count < theory->domains[d].constant_count;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t f = 0; f < theory->function_count; f++) {
            const ltlfc_symbol *function = &theory->functions[f];
            for (uint32_t i = 0; !moves[function->result] && i < function->arity; i++)
                if (is_learned(function) || moves[function->domains[i]])
                    changed = moves[function->result] = true;
        }
    }
    return moves;
}

static bool make_spaces(Grounding *grounding) {
    const ltlfc_theory *theory = grounding->theory;
    bool *moves = find_moving_domains(theory);
    for (uint32_t d = 0; d < theory->domain_count; d++) {
        const ltlfc_domain *domain = &theory->domains[d];
        Space *space = &grounding->spaces[d];
        space->stride = padded(domain->width);
        size_t size = domain->row_count * space->stride;
        space->vectors = pool_take(&grounding->pool, size, sizeof(float));
        space->gradients = moves[d] ? pool_take(&grounding->pool, size, sizeof(float)) : NULL;
        for (size_t i = 0; space->vectors && i < domain->fixed_count; i++)
            memcpy(space->vectors + domain->fixed[i] * space->stride,
                   domain->values + i * domain->width, domain->width * sizeof(float));
    }
    free(moves);
    return !grounding->pool.failed;
}

static Operand rows_of(const Grounding *grounding, uint32_t domain, size_t first, size_t count) {
    const Space *space = &grounding->spaces[domain];
    return (Operand){space->vectors + first * space->stride,
                     space->gradients ? space->gradients + first * space->stride : NULL, count,
                     grounding->theory->domains[domain].width, space->stride};
}

static void make_table(Grounding *grounding, const ltlfc_table *spec, bool of_terms, Table *table) {
    const ltlfc_theory *theory = grounding->theory;
    Weights *weights = &grounding->weights;
    const ltlfc_symbol *symbol = &(of_terms ? theory->functions : theory->predicates)[spec->symbol];
    *table = (Table){.spec = spec,
                     .symbol = symbol,
                     .weights = weights,
                     .at = &(of_terms ? weights->functions : weights->predicates)[spec->symbol],
                     .cells = 1,
                     .moves = is_learned(symbol)};
    for (uint32_t axis = 0; axis < spec->axis_count; axis++)
        table->cells *= spec->axes[axis];
    for (uint32_t i = 0; i < symbol->arity; i++) {
        const ltlfc_argument *argument = &spec->arguments[i];
        table->operands[i] =
            rows_of(grounding, symbol->domains[i], argument->first, argument->count);
        table->moves |= table->operands[i].gradients && symbol->grounding != LTLFC_GIVEN;
    }
    if (of_terms) {
        Operand results = rows_of(grounding, symbol->result, spec->place, table->cells);
        table->results = (float *)results.vectors;
        table->result_gradients = results.gradients;
        table->stride = results.stride;
    } else {
        table->results = (float *)((char *)grounding->truth + spec->place);
        table->result_gradients = (float *)((char *)grounding->gradient + spec->place);
    }
    table_prepare(table, &grounding->pool);
}

size_t fact_cell(const Table *table, size_t fact) {
    const ltlfc_symbol *predicate = table->symbol;
    if (table->spec->listed)
        return fact;
    size_t cell = 0;
    for (uint32_t i = 0; i < predicate->arity; i++)
        cell = cell * table->spec->axes[i] + predicate->fact_constants[fact * predicate->arity + i];
    return cell;
}

static void make_goals(Grounding *grounding) {
    const ltlfc_theory *theory = grounding->theory;
    VEC(Goal) goals = {0};
    for (uint32_t p = 0; p < theory->predicate_count; p++) {
        const ltlfc_symbol *predicate = &theory->predicates[p];
        /* The facts of a given predicate define it, and cannot fail. */
        for (size_t f = 0; predicate->grounding != LTLFC_GIVEN && f < predicate->fact_count; f++) {
            const Table *table = &grounding->atom_tables[predicate->fact_table];
            size_t cell = fact_cell(table, f);
            VEC_PUSH(goals, (Goal){predicate->facts[f].low, predicate->facts[f].high,
                                   .truth = table->results + cell,
                                   .gradient = table->result_gradients + cell});
        }
    }
    for (const ltlfc_rule *rule = theory->rules; rule < theory->rules + theory->rule_count; rule++)
        if (!rule->query)
            VEC_PUSH(goals, (Goal){rule->low, rule->high, .rule = rule});
    grounding->goals = goals.items;
    grounding->goal_count = goals.count;
    grounding->satisfactions = pool_take(&grounding->pool, goals.count, sizeof(float));
    grounding->slopes = pool_take(&grounding->pool, goals.count, sizeof(float));
}

bool grounding_init(Grounding *grounding, const ltlfc_theory *theory, Error *error) {
    size_t terms = theory->term_table_count, tables = terms + theory->atom_table_count;
    *grounding = (Grounding){.theory = theory, .table_count = tables, .pool = {.error = error}};
    Pool *pool = &grounding->pool;
    grounding->spaces = pool_take(pool, theory->domain_count, sizeof(Space));
    grounding->tables = pool_take(pool, tables, sizeof(Table));
    grounding->truth = pool_take(pool, theory->atoms_size, 1);
    grounding->gradient = pool_take(pool, theory->atoms_size, 1);
    if (pool->failed || !weights_init(&grounding->weights, theory, error) ||
        !make_spaces(grounding))
        return false;
    grounding->atom_tables = grounding->tables + terms;
    for (size_t t = 0; t < tables; t++)
        make_table(grounding, t < terms ? &theory->term_tables[t] : &theory->atom_tables[t - terms],
                   t < terms, &grounding->tables[t]);
    make_goals(grounding);
    return !pool->failed;
}

void theory_grounding_free(Grounding *grounding) {
    weights_free(&grounding->weights);
    pool_free(&grounding->pool);
    free(grounding->goals);
}

/* Moves the learned constants' vectors from the weights into their domains, or their gradients
 * back. */
static void exchange_constants(Grounding *grounding, bool backward) {
    const Weights *weights = &grounding->weights;
    for (uint32_t d = 0; d < grounding->theory->domain_count; d++) {
        const ltlfc_domain *domain = &grounding->theory->domains[d];
        const Space *space = &grounding->spaces[d];
        size_t n = space->stride, at = weights->domains[d];
        for (size_t c = 0, fixed = 0; space->gradients && c < domain->constant_count; c++) {
            if (fixed < domain->fixed_count && domain->fixed[fixed] == c) {
                fixed++;
                continue;
            }
            if (backward)
                add_scaled(weights->gradient + at, 1, space->gradients + c * n, n);
            else
                memcpy(space->vectors + c * n, weights->values + at, n * sizeof(float));
            at += n;
        }
    }
}

static float goal_truth(const Goal *goal) {
    return goal->rule ? goal->result.truth : *goal->truth;
}

float grounding_forward(Grounding *grounding, bool everything) {
    exchange_constants(grounding, false);
    for (size_t t = 0; t < grounding->table_count; t++) {
        Table *table = &grounding->tables[t];
        if (everything || (table->spec->trained && (table->moves || !grounding->evaluated)))
            table_forward(table);
    }
    grounding->evaluated = true;
    for (size_t g = 0; g < grounding->goal_count; g++) {
        Goal *goal = &grounding->goals[g];
        if (goal->rule)
            goal->result = goal->rule->forward(grounding->truth);
        grounding->satisfactions[g] = 1 - interval_loss(goal_truth(goal), goal->low, goal->high);
    }
    return grounding->theory->satisfaction(grounding->satisfactions, grounding->goal_count,
                                           grounding->slopes);
}

/* The weights' starts as that of the penalty, and all others at zero. */
static void start_gradients(Grounding *grounding, float penalty) {
    const Weights *weights = &grounding->weights;
    SIMD_BEST(&table_kernels)
        ->scale(&(Product){.columns = weights->count,
                           .b = weights->values,
                           .c = weights->gradient,
                           .scale = 2 * penalty / (float)grounding->goal_count});
    for (uint32_t d = 0; d < grounding->theory->domain_count; d++) {
        const Space *space = &grounding->spaces[d];
        if (space->gradients)
            memset(space->gradients, 0,
                   grounding->theory->domains[d].row_count * space->stride * sizeof(float));
    }
    for (uint32_t t = 0; t < grounding->theory->atom_table_count; t++) {
        const Table *table = &grounding->atom_tables[t];
        if (table->spec->trained)
            memset(table->result_gradients, 0, table->cells * sizeof(float));
    }
}

void grounding_backward(Grounding *grounding, float penalty) {
    start_gradients(grounding, penalty);
    for (size_t g = 0; g < grounding->goal_count; g++) {
        const Goal *goal = &grounding->goals[g];
        float truth = goal_truth(goal);
        float weight = grounding->slopes[g] * (float)((truth > goal->high) - (truth < goal->low));
        if (!goal->rule)
            *goal->gradient += weight;
        else if (weight != 0 && goal->rule->backward)
            goal->rule->backward(grounding->truth, grounding->gradient, goal->result, weight);
    }
    for (size_t t = grounding->table_count; t-- > 0;)
        if (grounding->tables[t].spec->trained && grounding->tables[t].moves)
            table_backward(&grounding->tables[t]);
    exchange_constants(grounding, true);
}
