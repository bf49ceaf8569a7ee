#include "theory/results.h"

#include "base/csv.h"
#include "theory/spelling.h"

#include <math.h>
#include <string.h>

/* A fact that says true or false is fitted on its side of one half, and any other near its
 * interval. */
static bool is_fitted(const ltlfc_fact *fact, float truth) {
    bool crisp = fact->low == 1 || fact->high == 0;
    return interval_loss(truth, fact->low, fact->high) < (crisp ? 0.5f : 0.1f);
}

static const Table *shown_table(const Results *results, uint32_t predicate) {
    uint32_t table = results->theory->predicates[predicate].shown_table;
    return table == LTLFC_NO_TABLE ? NULL : &results->grounding->atom_tables[table];
}

size_t results_atom_count(const Results *results, uint32_t predicate) {
    const Table *table = shown_table(results, predicate);
    return table ? table->cells : 0;
}

bool results_complete(const Results *results, uint32_t predicate) {
    const Table *table = shown_table(results, predicate);
    return table && !table->spec->listed;
}

Atom results_atom(const Results *results, uint32_t predicate, size_t index) {
    const Table *table =
        &results->grounding->atom_tables[results->theory->predicates[predicate].shown_table];
    const ltlfc_symbol *symbol = table->symbol;
    uint32_t arity = symbol->arity;
    Atom atom = {.truth = table->results[index], .fitted = true};
    for (size_t i = arity, rest = index; i-- > 0;) {
        size_t count = table->operands[i].count;
        atom.constants[i] = table->spec->listed ? symbol->fact_constants[index * arity + i]
                                                : (uint32_t)(rest % count);
        rest /= count;
    }
    for (size_t f = find_fact(symbol, atom.constants); f < symbol->fact_count; f++) {
        if (memcmp(symbol->fact_constants + f * arity, atom.constants, arity * sizeof(uint32_t)) !=
            0)
            break;
        atom.fact = atom.fact ? atom.fact : &symbol->facts[f];
        atom.fitted &= is_fitted(&symbol->facts[f], atom.truth);
    }
    return atom;
}

static void add_facts(Results *results, uint32_t p) {
    const ltlfc_symbol *predicate = &results->theory->predicates[p];
    const Table *table = shown_table(results, p);
    Text text = {0};
    for (size_t f = 0; table && f < predicate->fact_count; f++) {
        const ltlfc_fact *fact = &predicate->facts[f];
        float truth = table->results[fact_cell(table, f)];
        results->fact_count += predicate->grounding != LTLFC_GIVEN;
        results->fitted_count += predicate->grounding != LTLFC_GIVEN && is_fitted(fact, truth);
        if (!fact->name)
            continue;
        text_clear(&text);
        text_add(&text, fact->negated ? "!" : "");
        spell_atom(&text, results->theory, predicate,
                   predicate->fact_constants + f * predicate->arity);
        const char *spelled = arena_copy(&results->arena, text.bytes, text.length);
        VEC_PUSH(results->verdicts, fact->negated ? (Verdict){fact->name, spelled, 1 - truth,
                                                              1 - fact->high, 1 - fact->low, false}
                                                  : (Verdict){fact->name, spelled, truth, fact->low,
                                                              fact->high, false});
    }
    text_free(&text);
}

bool results_init(Results *results, Grounding *grounding, const History *history, Error *error) {
    const ltlfc_theory *theory = grounding->theory;
    *results = (Results){.theory = theory, .grounding = grounding, .history = history};
    results->satisfaction = grounding_forward(grounding, true);
    for (uint32_t t = 0; t < theory->atom_table_count; t++) {
        const Table *table = &grounding->atom_tables[t];
        for (size_t cell = 0; cell < table->cells; cell++)
            if (isnan(table->results[cell]))
                return fail(error, STATUS_INPUT,
                            "the numbers in %s overflowed; scale the fixed vectors to about 1",
                            table->symbol->name);
    }
    for (uint32_t p = 0; p < theory->predicate_count; p++)
        add_facts(results, p);
    for (uint32_t r = 0; r < theory->rule_count; r++) {
        const ltlfc_rule *rule = &theory->rules[r];
        VEC_PUSH(results->verdicts,
                 (Verdict){rule->name, rule->text, rule->forward(grounding->truth).truth, rule->low,
                           rule->high, rule->query});
    }
    return true;
}

void results_free(Results *results) {
    free(results->verdicts.items);
    arena_free(&results->arena);
}

/* A float's ninth digit is noise: 0.7f would print as 0.699999988. */
static json_t *json_truth(float truth) {
    return json_real(round((double)truth * 1e7) / 1e7);
}

static void add_json_atoms(const Results *results, json_t *atoms, json_t *given) {
    Text key = {0};
    for (uint32_t p = 0; p < results->theory->predicate_count; p++) {
        for (size_t i = 0; i < results_atom_count(results, p); i++) {
            Atom atom = results_atom(results, p, i);
            text_clear(&key);
            spell_atom(&key, results->theory, &results->theory->predicates[p], atom.constants);
            json_object_set_new(atoms, key.bytes, json_truth(atom.truth));
            if (atom.fact)
                json_object_set_new(
                    given, key.bytes,
                    json_pack("[oo]", json_truth(atom.fact->low), json_truth(atom.fact->high)));
        }
    }
    text_free(&key);
}

json_t *results_json(const Results *results) {
    json_t *atoms = json_object(), *given = json_object(), *incomplete = json_array();
    json_t *rules = json_object(), *queries = json_object();
    add_json_atoms(results, atoms, given);
    for (size_t i = 0; i < results->verdicts.count; i++) {
        const Verdict *verdict = &results->verdicts.items[i];
        json_object_set_new(verdict->query ? queries : rules, verdict->name,
                            json_truth(verdict->truth));
    }
    for (uint32_t p = 0; p < results->theory->predicate_count; p++)
        if (!results_complete(results, p))
            json_array_append_new(incomplete, json_string(results->theory->predicates[p].name));
    return json_pack("{so so so so so so sI sI sI sf}", "atoms", atoms, "given", given,
                     "incomplete", incomplete, "rules", rules, "queries", queries, "satisfaction",
                     json_truth(results->satisfaction), "facts", (json_int_t)results->fact_count,
                     "facts_fitted", (json_int_t)results->fitted_count, "steps",
                     (json_int_t)results->history->steps, "seconds", results->history->seconds);
}

static void add_csv_row(Text *out, const Results *results, const ltlfc_symbol *predicate,
                        const Atom *atom, uint32_t columns) {
    csv_add_cell(out, predicate->name);
    for (uint32_t i = 0; i < columns; i++) {
        text_add_char(out, ',');
        if (i < predicate->arity)
            csv_add_cell(
                out, results->theory->domains[predicate->domains[i]].constants[atom->constants[i]]);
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
        for (size_t i = 0; i < results_atom_count(results, p); i++) {
            Atom atom = results_atom(results, p, i);
            add_csv_row(out, results, &theory->predicates[p], &atom, columns);
        }
    }
}
