#include "theory/scores.h"

#include "theory/loss.h"
#include "theory/probe.h"
#include "theory/spelling.h"

#include <string.h>

bool fact_is_fitted(const ltlfc_fact *fact, float truth) {
    bool crisp = fact->low == 1 || fact->high == 0;
    return interval_loss(truth, fact->low, fact->high) < (crisp ? 0.5f : 0.1f);
}

static Verdict fact_verdict(Scores *scores, const Data *data, const ltlfc_symbol *predicate,
                            const Fact *fact, float truth) {
    const ltlfc_fact *stated = &fact->stated;
    Text text = {0};
    text_add(&text, stated->negated ? "!" : "");
    spell_atom(&text, data, predicate, fact->rows);
    const char *spelled = arena_copy(&scores->arena, text.bytes, text.length);
    text_free(&text);
    return stated->negated
               ? (Verdict){stated->name,     spelled,         1 - truth,
                           1 - stated->high, 1 - stated->low, false}
               : (Verdict){stated->name, spelled, truth, stated->low, stated->high, false};
}

typedef VEC(const Fact *) FactList;

static void fact_tuple(const void *context, size_t index, uint32_t *rows) {
    memcpy(rows, ((const FactList *)context)->items[index]->rows, LTLFC_MAX_ARITY * sizeof *rows);
}

static bool score_facts(Scores *scores, World *world, uint32_t p, Error *error) {
    const ltlfc_symbol *predicate = &world->theory->predicates[p];
    const Facts *all = &world->shop.data->facts[p];
    bool counts = predicate->grounding != LTLFC_GIVEN;
    FactList facts = {0};
    for (size_t f = 0; f < all->count; f++)
        if (all->items[f].held_out == (world->side == SIDE_HELD_OUT) &&
            (counts || all->items[f].stated.name))
            VEC_PUSH(facts, &all->items[f]);
    float *truths =
        probe_predicate(world, p, (TupleSource){facts.count, fact_tuple, &facts}, error);
    for (size_t f = 0; truths && f < facts.count; f++) {
        scores->fact_count += counts;
        scores->fitted_count += counts && fact_is_fitted(&facts.items[f]->stated, truths[f]);
        if (facts.items[f]->stated.name)
            VEC_PUSH(scores->verdicts,
                     fact_verdict(scores, world->shop.data, predicate, facts.items[f], truths[f]));
    }
    bool ok = truths != NULL;
    free(truths);
    free(facts.items);
    return ok;
}

/* Sets a truth for each rule, and then the satisfaction. */
static bool average_rules(World *world, size_t batch, double *truths, Error *error) {
    const ltlfc_theory *theory = world->theory;
    Batches batches;
    Loss loss = {0};
    bool ok = true;
    batches_init(&batches, world, batch, 1);
    for (uint64_t step = 0; ok && step < batches.per_epoch; step++) {
        ok = loss_collect(&loss, &batches, step, true, error);
        if (ok)
            truths[theory->rule_count] += loss_forward(&loss) / (double)batches.per_epoch;
        for (uint32_t r = 0; ok && r < theory->rule_count; r++)
            truths[r] += theory->rules[r].forward(&world->shown).truth / (double)batches.per_epoch;
    }
    loss_free(&loss);
    batches_free(&batches);
    return ok;
}

static bool score_rules(Scores *scores, World *world, size_t batch, Error *error) {
    const ltlfc_theory *theory = world->theory;
    double *truths = arena_allocate(&scores->arena, theory->rule_count + 1, sizeof *truths);
    if (!average_rules(world, 0, truths, error)) {
        if (batch == 0 || !world->exhausted || !average_rules(world, batch, truths, error))
            return false;
        fprintf(
            stderr,
            "note: the %s rows are too many to ground at once, so their truths are means over batches of %zu\n",
            world->side == SIDE_TRAINING ? "training" : "held-out", batch);
    }
    scores->satisfaction = (float)truths[theory->rule_count];
    for (uint32_t r = 0; r < theory->rule_count; r++) {
        const ltlfc_rule *rule = &theory->rules[r];
        if (isnan(truths[r]))
            return fail(error, STATUS_INPUT,
                        "%s has no truth: its numbers overflowed, or its arithmetic has no value",
                        rule->name);
        VEC_PUSH(scores->verdicts, (Verdict){rule->name, rule->text, (float)truths[r], rule->low,
                                             rule->high, rule->query});
    }
    return true;
}

/* The first column that a learned function could be estimating, or LTLFC_NONE. */
static uint32_t column_like(const ltlfc_theory *theory, const ltlfc_symbol *function) {
    bool estimates = symbol_is_learned(function) && function->arity == 1 &&
                     theory->domains[function->result].contents == LTLFC_VALUES;
    for (uint32_t f = 0; estimates && f < theory->function_count; f++) {
        const ltlfc_symbol *column = &theory->functions[f];
        if (column->grounding == LTLFC_COLUMN && column->domains[0] == function->domains[0] &&
            column->result == function->result)
            return f;
    }
    return LTLFC_NONE;
}

static void listed_row(const void *context, size_t index, uint32_t *rows) {
    *rows = ((const Rows *)context)->items[index];
}

static bool score_regression(Scores *scores, World *world, uint32_t f, uint32_t column,
                             Error *error) {
    const ltlfc_symbol *function = &world->theory->functions[f];
    const Rows *side = &world->side_rows[function->domains[0]];
    const uint32_t *values = world->shown.columns[column];
    const Space *space = &world->shop.spaces[function->result];
    Rows known = {0};
    for (size_t i = 0; i < side->count; i++)
        if (values[side->items[i]] != LTLFC_NONE)
            VEC_PUSH(known, side->items[i]);
    Regression fit = {
        function,
        &world->theory->functions[column],
        known.count,
        space->width,
        probe_function(world, f, (TupleSource){known.count, listed_row, &known}, error),
        arena_allocate(&scores->arena, known.count * space->width + 1, sizeof(float)),
        0};
    for (size_t i = 0; i < known.count; i++)
        memcpy(fit.actual + i * fit.width, space_vector(space, values[known.items[i]]),
               fit.width * sizeof(float));
    for (size_t i = 0; fit.predicted && i < fit.count * fit.width; i++)
        fit.rmse +=
            pow((double)fit.predicted[i] - fit.actual[i], 2) / (double)(fit.count * fit.width);
    fit.rmse = sqrt(fit.rmse);
    VEC_PUSH(scores->regressions, fit);
    free(known.items);
    return fit.predicted != NULL;
}

bool scores_measure(Scores *scores, World *world, Side side, size_t batch, Error *error) {
    const ltlfc_theory *theory = world->theory;
    *scores = (Scores){0};
    world->shown.progress = 1;
    world_turn(world, side);
    for (uint32_t d = 0; d < theory->domain_count; d++) {
        bool has_side = side == SIDE_TRAINING || world->shop.spaces[d].domain->held_out_count > 0;
        if (theory->domains[d].sampled && has_side && world->side_rows[d].count > scores->rows)
            scores->rows = world->side_rows[d].count;
    }
    for (uint32_t p = 0; p < theory->predicate_count; p++)
        if (!score_facts(scores, world, p, error))
            return false;
    for (uint32_t f = 0; f < theory->function_count; f++) {
        uint32_t column = column_like(theory, &theory->functions[f]);
        if (column != LTLFC_NONE && !score_regression(scores, world, f, column, error))
            return false;
    }
    bool ok = score_rules(scores, world, batch, error);
    world_turn(world, side); /* the batches that it ranged over are gone */
    return ok;
}

void scores_free(Scores *scores) {
    for (size_t i = 0; i < scores->regressions.count; i++)
        free(scores->regressions.items[i].predicted);
    free(scores->regressions.items);
    free(scores->verdicts.items);
    arena_free(&scores->arena);
}
