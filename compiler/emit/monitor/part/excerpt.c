#include "emit/monitor/part/excerpt.h"

#include "base/compare.h"
#include "base/tuples.h"
#include "logic/comparison.h"

#include <string.h>

enum { MAX_OUTCOME_WORK = 1 << 22 }; /* subformulas evaluated */

static uint32_t place_of(const Formula *sorted, uint32_t count, Formula formula) {
    const Formula *found = bsearch(&formula, sorted, count, sizeof formula, ascending_numbers);
    return (uint32_t)(found - sorted);
}

static Subformula describe(const Excerpt *excerpt, const Formula *sorted, Formula origin) {
    FormulaNode node = formula_node(&excerpt->spec->formulas, origin);
    bool ahead = operator_looks_ahead(node.op) || node.op == OP_LAST || node.op == OP_MATCHES;
    bool one_step = !ahead && !operator_looks_back(node.op) && node.op != OP_FIRST;
    Formula *operands[] = {&node.left, &node.right};
    for (int i = 0; i < operator_arity(node.op); i++) {
        *operands[i] = place_of(sorted, excerpt->count, *operands[i]);
        one_step &= excerpt->items[*operands[i]].one_step;
        ahead |= excerpt->items[*operands[i]].looks_ahead;
    }
    return (Subformula){node, origin, one_step, ahead};
}

Excerpt excerpt_of(const Spec *spec, Formula formula) {
    Tuples found = {.width = 1};
    tuples_intern(&found, &formula);
    for (uint32_t i = 0; i < found.count; i++) {
        FormulaNode node = formula_node(&spec->formulas, found.items[i]);
        if (operator_arity(node.op) >= 1)
            tuples_intern(&found, &node.left);
        if (operator_arity(node.op) == 2)
            tuples_intern(&found, &node.right);
    }
    qsort(found.items, found.count, sizeof(Formula), ascending_numbers);
    Excerpt excerpt = {spec, found.count, allocate(found.count, sizeof(Subformula))};
    for (uint32_t i = 0; i < found.count; i++)
        excerpt.items[i] = describe(&excerpt, found.items, found.items[i]);
    tuples_free(&found);
    return excerpt;
}

uint64_t window_reach(FormulaNode node) {
    if (!operator_has_window(node.op))
        return 0;
    return node.timed ? UNBOUNDED : node.to == UNBOUNDED ? node.from : node.to;
}

uint64_t excerpt_reach(const Excerpt *excerpt) {
    uint64_t longest = 0;
    for (uint32_t i = 0; i < excerpt->count; i++) {
        uint64_t reach = window_reach(excerpt->items[i].node);
        longest = reach > longest ? reach : longest;
    }
    return longest;
}

/* Something that varies by itself, and the values worth trying: a variable, or a subformula that
 * is taken to be free. */
typedef struct {
    VEC(uint32_t) values;
    uint32_t size, at;
} Dial;

typedef struct {
    const Excerpt *excerpt;
    VEC(uint32_t) order; /* the subformulas that count */
    uint32_t *dial_of;   /* [place], for those that a dial decides */
    Tuples keys;         /* of the dials: a variable, or NO_VARIABLE and a place */
    VEC(Dial) dials;
    bool exact;
} Survey;

static bool is_free(const Subformula *item) {
    return !item->one_step || (item->node.op == OP_COMPARE && item->node.variable == NO_VARIABLE);
}

static bool dial_has(const Dial *dial, uint32_t value) {
    for (size_t i = 0; i < dial->values.count; i++)
        if (dial->values.items[i] == value)
            return true;
    return false;
}

static void attach_dial(Survey *survey, uint32_t place) {
    const Subformula *item = &survey->excerpt->items[place];
    const Variable *variables = survey->excerpt->spec->vocabulary.variables.items;
    bool alone = is_free(item);
    uint32_t key[] = {alone ? NO_VARIABLE : item->node.variable, alone ? place : 0};
    uint32_t number = survey->dial_of[place] = tuples_intern(&survey->keys, key);
    if (number == survey->dials.count)
        VEC_PUSH(survey->dials, (Dial){.size = alone ? 2 : variables[key[0]].size});
    Dial *dial = &survey->dials.items[number];
    if (!alone && item->node.op == OP_ATOM)
        VEC_PUSH(dial->values, item->node.value);
    else
        while (dial->values.count < dial->size)
            VEC_PUSH(dial->values, (uint32_t)dial->values.count);
    survey->exact &= !(alone && item->one_step);
}

/* Gives the number of settings, or more than MAX_OUTCOME_WORK. */
static uint64_t set_up(Survey *survey, const uint32_t *places, uint32_t count) {
    const Excerpt *excerpt = survey->excerpt;
    bool *counts = allocate(excerpt->count, sizeof *counts);
    for (uint32_t i = 0; i < count; i++)
        counts[places[i]] = true;
    for (uint32_t place = excerpt->count; place-- > 0;) {
        FormulaNode node = excerpt->items[place].node;
        if (!counts[place])
            continue;
        VEC_PUSH(survey->order, place);
        if (is_free(&excerpt->items[place]) || node.op == OP_ATOM || node.op == OP_COMPARE) {
            attach_dial(survey, place);
            continue;
        }
        counts[node.left] |= operator_arity(node.op) >= 1;
        counts[node.right] |= operator_arity(node.op) == 2;
    }
    free(counts);
    uint64_t settings = 1;
    for (size_t i = 0; i < survey->dials.count && settings <= MAX_OUTCOME_WORK; i++) {
        Dial *dial = &survey->dials.items[i];
        uint32_t other = 0; /* stands for all the values that no atom names */
        while (other < dial->size && dial_has(dial, other))
            other++;
        if (other < dial->size)
            VEC_PUSH(dial->values, other);
        settings *= dial->values.count;
    }
    return settings;
}

static bool truth_of(const Survey *survey, uint32_t place, const bool *truths) {
    const Subformula *item = &survey->excerpt->items[place];
    FormulaNode node = item->node;
    if (is_free(item) || node.op == OP_ATOM || node.op == OP_COMPARE) {
        const Dial *dial = &survey->dials.items[survey->dial_of[place]];
        uint32_t value = dial->values.items[dial->at];
        if (is_free(item))
            return value;
        return node.op == OP_ATOM
                   ? value == node.value
                   : comparison_holds_at_value(&survey->excerpt->spec->vocabulary, node, value);
    }
    bool a = truths[node.left], b = truths[node.right];
    switch (node.op) {
    case OP_NOT:
        return !a;
    case OP_AND:
        return a && b;
    case OP_OR:
        return a || b;
    case OP_XOR:
        return a != b;
    case OP_IMPLIES:
        return !a || b;
    case OP_IFF:
        return a == b;
    default:
        return node.op == OP_TRUE;
    }
}

static void turn_dials(Survey *survey) {
    for (size_t i = 0; i < survey->dials.count; i++) {
        Dial *dial = &survey->dials.items[i];
        if (++dial->at < dial->values.count)
            return;
        dial->at = 0;
    }
}

bool excerpt_outcomes(const Excerpt *excerpt, const uint32_t *places, uint32_t count,
                      bool *possible) {
    Survey survey = {excerpt, .dial_of = allocate(excerpt->count, sizeof(uint32_t)),
                     .keys.width = 2, .exact = true};
    bool *truths = allocate(excerpt->count, sizeof *truths);
    uint64_t settings = set_up(&survey, places, count);
    bool too_many = settings > MAX_OUTCOME_WORK / (survey.order.count + 1);
    memset(possible, too_many, (size_t)1 << count);
    for (; !too_many && settings > 0; settings--, turn_dials(&survey)) {
        for (size_t i = survey.order.count; i-- > 0;)
            truths[survey.order.items[i]] = truth_of(&survey, survey.order.items[i], truths);
        uint32_t outcome = 0;
        for (uint32_t i = 0; i < count; i++)
            outcome |= (uint32_t)truths[places[i]] << i;
        possible[outcome] = true;
    }
    for (size_t i = 0; i < survey.dials.count; i++)
        free(survey.dials.items[i].values.items);
    free(survey.dials.items);
    free(survey.order.items);
    free(survey.dial_of);
    free(truths);
    tuples_free(&survey.keys);
    return survey.exact && !too_many;
}
