#include "analysis/explain.h"

#include "automata/reach.h"
#include "automata/usage.h"
#include "base/compare.h"

/* At an effort of 1. Each kind of question has its own steps, about a second's worth. */
enum {
    PRODUCT_STATES = 50000,
    PRODUCT_MEMORY_MB = 256,
    STEPS_PER_KIND = 200000000,
    LONGEST_SEARCH = 20000000,
    SHORTEST_SEARCH = 10000,
    GUESS_FACTOR = 10,  /* local search gets this many times a search's steps */
    SEARCH_GROWTH = 10, /* from one pass over the open questions to the next */
};

typedef struct {
    Spec *spec;
    Limits limits;
    int64_t effort;
    Prover prover;
    RuleSet all;
    Trace latest; /* the last answer found, which is a good start for the next guess */
    Explanation *result;
} Explainer;

static uint64_t clamp(uint64_t value, uint64_t least, uint64_t most) {
    value = value < least ? least : value;
    return value > most ? most : value;
}

/* The product of rules that are large by themselves may be a few times larger still. */
static Limits product_limits(const Explainer *explainer) {
    uint64_t states = 0, bytes = 0;
    for (size_t i = 0; i < explainer->all.count; i++) {
        states += explainer->prover.automata[i].state_count;
        bytes += explainer->prover.automata[i].word_count * sizeof(uint32_t);
    }
    return (Limits){
        clamp(4 * states, PRODUCT_STATES * explainer->effort, explainer->limits.max_states),
        clamp(64 * bytes >> 20, PRODUCT_MEMORY_MB * explainer->effort,
              explainer->limits.max_memory_mb),
    };
}

static int64_t longest_search(const Explainer *explainer) {
    return search_steps_within(LONGEST_SEARCH * explainer->effort, explainer->limits);
}

/* Only the longest searches fall back on a product. */
static void allow_searches(Explainer *explainer, int64_t steps) {
    bool longest = steps >= longest_search(explainer);
    explainer->prover.steps_per_search = longest ? longest_search(explainer) : steps;
    explainer->prover.product_limits = longest ? explainer->result->limits : (Limits){0};
}

static void start_kind(Explainer *explainer) {
    explainer->prover.steps_left = STEPS_PER_KIND * explainer->effort;
    allow_searches(explainer, INT64_MAX);
}

/* Whether some trace answers the question; if so it becomes the latest. What the shortest searches
 * leave open mostly has a long trace for an answer, so from then on guessing goes first. */
static Answer guess_or_ask(Explainer *explainer, Question question, RuleSet *core) {
    Prover *prover = &explainer->prover;
    int64_t steps = prover->steps_per_search;
    const Trace *start =
        explainer->latest.length ? &explainer->latest : &explainer->result->accepted;
    Trace trace;
    bool guessed = steps > SHORTEST_SEARCH &&
                   prover_guess(prover, question, start, GUESS_FACTOR * steps, &trace);
    Answer answer = guessed ? ANSWER_YES : prover_ask(prover, question, &trace, core);
    if (answer == ANSWER_YES) {
        free(explainer->latest.values);
        explainer->latest = trace;
    }
    return answer;
}

/* Asks `count` questions with short searches first, so that a few hard ones cannot starve the
 * rest. Returns how many stay open. */
static size_t settle_all(Explainer *explainer, size_t count,
                         bool (*settle)(Explainer *, size_t, bool *), bool *settled) {
    start_kind(explainer);
    for (int64_t steps = SHORTEST_SEARCH; steps / SEARCH_GROWTH < longest_search(explainer);
         steps *= SEARCH_GROWTH) {
        allow_searches(explainer, steps);
        for (size_t i = 0; i < count && explainer->prover.steps_left > 0; i++)
            settled[i] = settled[i] || settle(explainer, i, settled);
    }
    size_t open = 0;
    for (size_t i = 0; i < count; i++)
        open += !settled[i];
    return open;
}

static void find_rejected(Explainer *explainer) {
    Trace *best = &explainer->result->rejected;
    for (size_t i = 0; i < explainer->all.count && best->length != 1; i++) {
        Trace trace;
        if (!dfa_example(&explainer->prover.automata[i], false, &trace))
            continue;
        bool shorter = best->length == 0 || trace.length < best->length;
        free(shorter ? best->values : trace.values);
        *best = shorter ? trace : *best;
    }
}

static void find_accepted_or_conflict(Explainer *explainer) {
    Explanation *result = explainer->result;
    Question any = {.assumed = &explainer->all};
    if (result->has_product && dfa_example(&result->product, true, &result->accepted)) {
        result->satisfiable = ANSWER_YES;
        return;
    }
    start_kind(explainer);
    result->satisfiable = prover_ask(&explainer->prover, any, &result->accepted, &result->conflict);
    if (result->has_product && result->satisfiable == ANSWER_UNKNOWN) {
        result->satisfiable = ANSWER_NO;
        result->conflict = rule_range(0, explainer->all.count);
    }
    start_kind(explainer);
    result->accepted_may_be_long =
        result->satisfiable == ANSWER_UNKNOWN &&
        prover_guess(&explainer->prover, any, &(Trace){0}, INT64_MAX, &result->accepted);
    if (result->accepted_may_be_long)
        result->satisfiable = ANSWER_YES;
    result->conflict_is_minimal = prover_shrink(&explainer->prover, any, &result->conflict);
}

static void find_irrelevant(Explainer *explainer) {
    const Vocabulary *vocabulary = &explainer->spec->vocabulary;
    Explanation *result = explainer->result;
    bool *used = allocate(vocabulary->width, sizeof *used);
    if (result->has_product)
        mark_used(&result->product, used);
    for (size_t i = 0; !result->has_product && i < explainer->all.count; i++)
        mark_used(&explainer->prover.automata[i], used);
    for (size_t i = 0; i < vocabulary->variables.count; i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        bool any = false;
        for (uint32_t column = variable->column; column + 1 < variable->column + variable->size;
             column++) {
            any |= used[column];
            result->irrelevant_values[column] = variable->open && !used[column];
        }
        result->irrelevant_variables[i] = !any && !variable->open;
    }
    free(used);
}

static void mark_occurring(const Vocabulary *vocabulary, const Trace *trace, bool *occurs) {
    size_t width = vocabulary->variables.count;
    for (size_t i = 0; i < trace->length * width; i++) {
        const Variable *variable = &vocabulary->variables.items[i % width];
        if (trace->values[i] >= first_symbol(variable))
            occurs[symbol_column(variable, trace->values[i])] = true;
    }
}

static Formula atom_of_column(Spec *spec, size_t column) {
    const Variable *variables = spec->vocabulary.variables.items;
    uint32_t i = (uint32_t)spec->vocabulary.variables.count - 1;
    while (variables[i].column > column)
        i--;
    return formula_atom(&spec->formulas, i,
                        column - variables[i].column + first_symbol(&variables[i]));
}

static bool settle_symbol(Explainer *explainer, size_t column, bool *settled) {
    Spec *spec = explainer->spec;
    Rule goal = {.name = "occurs",
                 .formula =
                     formula_unary(&spec->formulas, OP_EVENTUALLY, atom_of_column(spec, column))};
    Dfa dfa = {0};
    Answer occurs = ANSWER_UNKNOWN;
    if (translate_rules(spec, &goal, 1, explainer->limits, &dfa, &explainer->prover.failure)) {
        Question question = {.assumed = &explainer->all, .goal = &goal, .demand = {&dfa, true}};
        occurs = guess_or_ask(explainer, question, NULL);
    }
    explainer->prover.steps_left -= SHORTEST_SEARCH + spec->vocabulary.width;
    explainer->result->dead[column] = occurs == ANSWER_NO;
    if (occurs == ANSWER_YES)
        mark_occurring(&spec->vocabulary, &explainer->latest, settled);
    dfa_free(&dfa);
    return occurs != ANSWER_UNKNOWN;
}

static void find_dead(Explainer *explainer) {
    const Vocabulary *vocabulary = &explainer->spec->vocabulary;
    Explanation *result = explainer->result;
    if (result->has_product) {
        mark_dead(&result->product, result->dead);
        return;
    }
    bool *settled = allocate(vocabulary->width, sizeof *settled);
    mark_occurring(vocabulary, &result->accepted, settled);
    result->undecided_symbols = settle_all(explainer, vocabulary->width, settle_symbol, settled);
    free(settled);
}

static bool settle_rule(Explainer *explainer, size_t rule, bool *settled) {
    (void)settled;
    Question question = question_breaking(&explainer->prover, (uint32_t)rule, &explainer->all);
    Implication implication = {.rule = (uint32_t)rule};
    Answer breaks_alone = guess_or_ask(explainer, question, &implication.by);
    if (breaks_alone == ANSWER_NO) {
        prover_shrink(&explainer->prover, question, &implication.by);
        VEC_PUSH(explainer->result->implied, implication);
    }
    return breaks_alone != ANSWER_UNKNOWN;
}

static int compare_implications(const void *a, const void *b) {
    return compare_numbers(((const Implication *)a)->rule, ((const Implication *)b)->rule);
}

static void find_implied(Explainer *explainer) {
    Explanation *result = explainer->result;
    bool *settled = allocate(explainer->all.count, sizeof *settled);
    result->undecided_rules = settle_all(explainer, explainer->all.count, settle_rule, settled);
    if (result->implied.count > 0)
        qsort(result->implied.items, result->implied.count, sizeof(Implication),
              compare_implications);
    free(settled);
}

static void explain_rules(Explainer *explainer) {
    Explanation *result = explainer->result;
    bool several = explainer->all.count > 1;
    result->limits = product_limits(explainer);
    if (explainer->all.count == 1)
        result->product = explainer->prover.automata[0];
    result->has_product =
        explainer->all.count == 1 ||
        translate_spec(explainer->spec, result->limits, &result->product, &result->no_product);
    find_rejected(explainer);
    find_accepted_or_conflict(explainer);
    if (result->satisfiable != ANSWER_NO) {
        find_irrelevant(explainer);
        find_dead(explainer);
    }
    if (result->satisfiable != ANSWER_NO && several)
        find_implied(explainer);
    if (explainer->all.count == 1)
        explainer->prover.automata[0] = (Dfa){0}; /* now the product's */
}

bool explain_spec(Spec *spec, Limits limits, uint32_t effort, Explanation *explanation,
                  Error *error) {
    const Vocabulary *vocabulary = &spec->vocabulary;
    *explanation = (Explanation){
        .irrelevant_variables = allocate(vocabulary->variables.count, sizeof(bool)),
        .irrelevant_values = allocate(vocabulary->width, sizeof(bool)),
        .dead = allocate(vocabulary->width, sizeof(bool)),
    };
    Explainer explainer = {.spec = spec,
                           .limits = limits,
                           .effort = effort,
                           .all = rule_range(0, spec->rules.count),
                           .result = explanation};
    bool ok = prover_init(&explainer.prover, spec, limits, error);
    if (ok)
        explain_rules(&explainer);
    prover_free(&explainer.prover);
    free(explainer.all.items);
    free(explainer.latest.values);
    return ok;
}

void explanation_free(Explanation *explanation) {
    for (size_t i = 0; i < explanation->implied.count; i++)
        free(explanation->implied.items[i].by.items);
    free(explanation->implied.items);
    free(explanation->irrelevant_variables);
    free(explanation->irrelevant_values);
    free(explanation->dead);
    free(explanation->conflict.items);
    trace_free(&explanation->accepted);
    trace_free(&explanation->rejected);
    dfa_free(&explanation->product);
    *explanation = (Explanation){0};
}
