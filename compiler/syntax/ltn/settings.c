/* `set name = value`. */
#include "syntax/ltn/reader.h"

enum { DEFAULT_P = 2, MAX_P = 32, MAX_STEPS = 1000000000 };

bool ltn_read_aggregator(LtnReader *reader, const LtnNode *node, KbAggregator *aggregator) {
    uint32_t kind;
    if (!ltn_choose(reader, ltn_head(node), KB_AGGREGATIONS, "aggregator", &kind))
        return false;
    bool has_p = kind == KB_PMEAN || kind == KB_PMEAN_ERROR;
    const LtnNode *p = ltn_arguments(node);
    size_t stages = p ? ltn_length(p) : has_p;
    if (p && !has_p)
        return ltn_fail(reader, node, "%s takes no arguments", KB_AGGREGATIONS[kind]);
    if (stages > KB_MAX_STAGES)
        return ltn_refuse(reader, node, "a schedule may have %d stages", KB_MAX_STAGES);
    double *values = arena_allocate(&reader->kb->arena, stages + 1, sizeof *values);
    *aggregator = (KbAggregator){(KbAggregation)kind, (uint32_t)stages, values};
    for (*values = DEFAULT_P; p; p = p->next)
        if (!ltn_number(reader, p, 1, MAX_P, values++))
            return false;
    return true;
}

static bool read_choice(LtnReader *reader, const LtnNode *value, const char *const *choices,
                        const char *what, uint32_t *index) {
    if (value->kind == LTN_CALL)
        return ltn_fail(reader, value, "the %s takes no arguments", what);
    return ltn_choose(reader, value, choices, what, index);
}

/* The first of two words, or the second. */
static bool read_switch(LtnReader *reader, const LtnNode *value, const char *what, const char *off,
                        const char *on, bool *is_on) {
    uint32_t choice;
    if (!read_choice(reader, value, (const char *const[]){off, on, NULL}, what, &choice))
        return false;
    *is_on = choice == 1;
    return true;
}

static bool read_length(LtnReader *reader, const LtnNode *statement, bool in_epochs) {
    ltlfc_training *training = &reader->kb->settings.training;
    if (names_find(&reader->settings, in_epochs ? "steps" : "epochs") != NAME_ABSENT)
        return ltn_fail(reader, statement->parts[0], "set steps or epochs, not both");
    return ltn_count(reader, statement->parts[1], in_epochs, MAX_STEPS,
                     in_epochs ? &training->epochs : &training->steps);
}

bool ltn_read_setting(LtnReader *reader, const LtnNode *statement) {
    enum {
        SEMANTICS,
        IMPLICATION,
        FORALL,
        EXISTS,
        RULES,
        DEPTH,
        CLAUSES,
        FEATURES,
        OPTIMISER,
        STEPS,
        EPOCHS,
        BATCH,
        SCHEDULE,
        RATE
    };
    static const char *const NAMES[] = {"semantics", "implication", "forall",      "exists",
                                        "rules",     "depth",       "max_clauses", "features",
                                        "optimiser", "steps",       "epochs",      "batch",
                                        "schedule",  "rate",        "penalty",     NULL};
    const LtnNode *name = statement->parts[0], *value = statement->parts[1];
    KbSettings *settings = &reader->kb->settings;
    uint32_t which, choice;
    if (!ltn_choose(reader, name, NAMES, "setting", &which) ||
        !ltn_declare(reader, name, &reader->settings, "setting", COUNT_OF(NAMES)))
        return false;
    switch (which) {
    case SEMANTICS:
        if (!read_choice(reader, value, KB_SEMANTICS, "semantics", &choice))
            return false;
        settings->semantics = (KbSemantics)choice;
        return true;
    case IMPLICATION:
        if (!read_choice(reader, value, KB_IMPLICATIONS, "implication", &choice))
            return false;
        settings->implication = (KbImplication)choice;
        return true;
    case FEATURES:
        return read_switch(reader, value, "kind of features", "raw", "standardised",
                           &settings->standardise);
    case OPTIMISER:
        return read_switch(reader, value, "optimiser", "rmsprop", "adam", &settings->training.adam);
    case SCHEDULE:
        return read_switch(reader, value, "schedule", "constant", "one_cycle",
                           &settings->training.one_cycle);
    case FORALL:
        return ltn_read_aggregator(reader, value, &settings->forall);
    case EXISTS:
        return ltn_read_aggregator(reader, value, &settings->exists);
    case RULES:
        return ltn_read_aggregator(reader, value, &settings->rules);
    case DEPTH:
        return ltn_count(reader, value, 0, KB_MAX_DEPTH, &settings->depth);
    case CLAUSES:
        return ltn_number(reader, value, 1, 2e9, &settings->max_clauses);
    case STEPS:
    case EPOCHS:
        return read_length(reader, statement, which == EPOCHS);
    case BATCH:
        return ltn_count(reader, value, 0, MAX_STEPS, &settings->training.batch);
    case RATE:
        return ltn_number(reader, value, 0, 1000, &settings->training.rate);
    default:
        return ltn_number(reader, value, 0, 1000, &settings->training.penalty);
    }
}
