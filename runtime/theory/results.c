#include "theory/results.h"

#include "base/csv.h"
#include "theory/spelling.h"

#include <math.h>
#include <string.h>

/* Relations share this many reported atoms. Of a domain that is read when training, `predict` is
 * the way to see more rows than the second number. */
enum { MOST_RELATED_ATOMS = 2000000, MOST_LATE_ROWS = 2000 };

static void fact_tuple(const void *context, size_t index, uint32_t *rows) {
    memcpy(rows, ((const Shown *)context)->facts.items[index]->rows,
           LTLFC_MAX_ARITY * sizeof *rows);
}

/* Rows from --test are left out, since their names may be those of training rows. */
static void choose_atoms(const Data *data, uint32_t p, Shown *shown, double *room) {
    const ltlfc_symbol *predicate = &data->theory->predicates[p];
    double count = 1;
    *shown = (Shown){.complete = true, .grid.arity = predicate->arity};
    for (uint32_t i = 0; i < predicate->arity; i++) {
        const Domain *domain = &data->domains[predicate->domains[i]];
        count *= shown->grid.sizes[i] = domain_own_size(domain);
        shown->complete &= !domain->spec->late || domain_own_size(domain) <= MOST_LATE_ROWS;
    }
    double cost = predicate->arity > 1 ? count : 0;
    shown->complete = count == 0 || (shown->complete && cost <= *room);
    *room -= shown->complete ? cost : 0;
    for (size_t f = 0; !shown->complete && f < data->facts[p].count; f++)
        if (!data->facts[p].items[f].held_out)
            VEC_PUSH(shown->facts, &data->facts[p].items[f]);
    shown->tuples = shown->complete ? grid_tuples(&shown->grid)
                                    : (TupleSource){shown->facts.count, fact_tuple, shown};
}

bool results_init(Results *results, World *world, size_t batch, const History *history,
                  Error *error) {
    const ltlfc_theory *theory = world->theory;
    const Data *data = world->shop.data;
    *results =
        (Results){theory, data, history, .shown = allocate(theory->predicate_count, sizeof(Shown))};
    double room = MOST_RELATED_ATOMS;
    for (uint32_t p = 0; p < theory->predicate_count; p++) {
        Shown *shown = &results->shown[p];
        choose_atoms(data, p, shown, &room);
        shown->truths = probe_predicate(world, p, shown->tuples, error);
        if (!shown->truths)
            return false;
    }
    return scores_measure(&results->scores[SIDE_TRAINING], world, SIDE_TRAINING, batch, error) &&
           (!data->has_held_out ||
            scores_measure(&results->scores[SIDE_HELD_OUT], world, SIDE_HELD_OUT, batch, error));
}

void results_free(Results *results) {
    for (uint32_t p = 0; results->shown && p < results->theory->predicate_count; p++) {
        free(results->shown[p].facts.items);
        free(results->shown[p].truths);
    }
    free(results->shown);
    scores_free(&results->scores[SIDE_TRAINING]);
    scores_free(&results->scores[SIDE_HELD_OUT]);
}

Atom results_atom(const Results *results, uint32_t predicate, size_t index) {
    const Shown *shown = &results->shown[predicate];
    const Facts *facts = &results->data->facts[predicate];
    Atom atom = {.truth = shown->truths[index], .fitted = true};
    shown->tuples.at(shown->tuples.context, index, atom.constants);
    for (const Fact *fact = facts_find(facts, atom.constants, shown->grid.arity);
         fact && fact < facts->items + facts->count && !fact->held_out &&
         memcmp(fact->rows, atom.constants, sizeof fact->rows) == 0;
         fact++) {
        atom.fact = atom.fact ? atom.fact : &fact->stated;
        atom.fitted &= fact_is_fitted(&fact->stated, atom.truth);
    }
    return atom;
}

/* The rules come last among the verdicts, after the named facts. */
const Verdict *results_held_out(const Results *results, size_t index) {
    const Scores *held = &results->scores[SIDE_HELD_OUT];
    size_t from_end = results->scores[SIDE_TRAINING].verdicts.count - index;
    return results->data->has_held_out && from_end <= results->theory->rule_count
               ? &held->verdicts.items[held->verdicts.count - from_end]
               : NULL;
}

json_t *json_truth(float truth) {
    return json_real(round((double)truth * 1e7) / 1e7);
}

static void add_json_atoms(const Results *results, json_t *atoms, json_t *given) {
    Text key = {0};
    for (uint32_t p = 0; p < results->theory->predicate_count; p++) {
        for (size_t i = 0; i < results->shown[p].tuples.count; i++) {
            Atom atom = results_atom(results, p, i);
            text_clear(&key);
            spell_atom(&key, results->data, &results->theory->predicates[p], atom.constants);
            json_object_set_new(atoms, key.bytes, json_truth(atom.truth));
            if (atom.fact)
                json_object_set_new(
                    given, key.bytes,
                    json_pack("[oo]", json_truth(atom.fact->low), json_truth(atom.fact->high)));
        }
    }
    text_free(&key);
}

static json_t *scores_json(const Scores *scores) {
    json_t *rules = json_object(), *queries = json_object(), *errors = json_object();
    for (size_t i = 0; i < scores->verdicts.count; i++) {
        const Verdict *verdict = &scores->verdicts.items[i];
        json_object_set_new(verdict->query ? queries : rules, verdict->name,
                            json_truth(verdict->truth));
    }
    for (size_t i = 0; i < scores->regressions.count; i++) {
        const Regression *fit = &scores->regressions.items[i];
        json_object_set_new(errors, fit->function->name,
                            fit->count ? json_real(fit->rmse) : json_null());
    }
    return json_pack("{so so so sI sI so sI}", "rules", rules, "queries", queries, "satisfaction",
                     json_truth(scores->satisfaction), "facts", (json_int_t)scores->fact_count,
                     "facts_fitted", (json_int_t)scores->fitted_count, "rmse", errors, "rows",
                     (json_int_t)scores->rows);
}

json_t *results_json(const Results *results) {
    const History *history = results->history;
    json_t *atoms = json_object(), *given = json_object(), *incomplete = json_array();
    add_json_atoms(results, atoms, given);
    for (uint32_t p = 0; p < results->theory->predicate_count; p++)
        if (!results->shown[p].complete)
            json_array_append_new(incomplete, json_string(results->theory->predicates[p].name));
    json_t *all = json_pack("{so so so}", "atoms", atoms, "given", given, "incomplete", incomplete);
    json_object_update_new(all, scores_json(&results->scores[SIDE_TRAINING]));
    json_object_update_new(
        all, json_pack("{so sI sI sf}", "test",
                       results->data->has_held_out ? scores_json(&results->scores[SIDE_HELD_OUT])
                                                   : json_null(),
                       "steps", (json_int_t)history->steps, "epochs", (json_int_t)history->epochs,
                       "seconds", history->seconds));
    return all;
}

static void add_csv_row(Text *out, const Results *results, const ltlfc_symbol *predicate,
                        const Atom *atom, uint32_t columns) {
    csv_add_cell(out, predicate->name);
    for (uint32_t i = 0; i < columns; i++) {
        text_add_char(out, ',');
        if (i < predicate->arity)
            csv_add_cell(out, domain_row_name(&results->data->domains[predicate->domains[i]],
                                              atom->constants[i]));
    }
    text_format(out, ",%.6f", (double)atom->truth);
    if (atom->fact)
        text_format(out, ",%g,%g\n", (double)atom->fact->low, (double)atom->fact->high);
    else
        text_add(out, ",,\n");
}

void results_add_csv(Text *out, const Results *results) {
    const ltlfc_theory *theory = results->theory;
    uint32_t columns = 0;
    text_add(out, "predicate");
    for (uint32_t p = 0; p < theory->predicate_count; p++)
        while (columns < theory->predicates[p].arity)
            text_format(out, ",argument%u", ++columns);
    text_add(out, ",truth,given_low,given_high\n");
    for (uint32_t p = 0; p < theory->predicate_count; p++) {
        for (size_t i = 0; i < results->shown[p].tuples.count; i++) {
            Atom atom = results_atom(results, p, i);
            add_csv_row(out, results, &theory->predicates[p], &atom, columns);
        }
    }
}

void results_add_metrics(Text *out, const History *history) {
    text_add(out, "step,satisfaction,seconds\n");
    for (size_t i = 0; i < history->samples.count; i++) {
        const Sample *sample = &history->samples.items[i];
        text_format(out, "%.0f,%.6f,%.4f\n", sample->step, sample->satisfaction, sample->seconds);
    }
}
