/* `set name = value`. */
#include "syntax/ltn/reader.h"

enum { MAX_P = 32 };

bool ltn_read_aggregator(LtnReader *reader, const LtnNode *node, KbAggregator *aggregator) {
    uint32_t kind;
    if (!ltn_choose(reader, ltn_head(node), KB_AGGREGATIONS, "aggregator", &kind))
        return false;
    bool has_p = kind == KB_PMEAN || kind == KB_PMEAN_ERROR;
    *aggregator = (KbAggregator){(KbAggregation)kind, has_p ? 2 : 0};
    const LtnNode *p = ltn_arguments(node);
    if (p && (!has_p || p->next))
        return ltn_fail(reader, node, "%s takes %s", KB_AGGREGATIONS[kind],
                        has_p ? "one number, p" : "no arguments");
    return !p || ltn_number(reader, p, 1, MAX_P, &aggregator->p);
}

static bool read_choice(LtnReader *reader, const LtnNode *value, const char *const *choices,
                        const char *what, uint32_t *index) {
    if (value->kind == LTN_CALL)
        return ltn_fail(reader, value, "the %s takes no arguments", what);
    return ltn_choose(reader, value, choices, what, index);
}

bool ltn_read_setting(LtnReader *reader, const LtnNode *statement) {
    enum { SEMANTICS, IMPLICATION, FORALL, EXISTS, RULES, DEPTH, CLAUSES, OPTIMISER, STEPS, RATE };
    static const char *const NAMES[] = {"semantics", "implication", "forall",      "exists",
                                        "rules",     "depth",       "max_clauses", "optimiser",
                                        "steps",     "rate",        "penalty",     NULL};
    static const char *const OPTIMISERS[] = {"rmsprop", "adam", NULL};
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
    case OPTIMISER:
        if (!read_choice(reader, value, OPTIMISERS, "optimiser", &choice))
            return false;
        settings->training.adam = choice == 1;
        return true;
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
        return ltn_count(reader, value, 0, 1000000000, &settings->training.steps);
    case RATE:
        return ltn_number(reader, value, 0, 1000, &settings->training.rate);
    default:
        return ltn_number(reader, value, 0, 1000, &settings->training.penalty);
    }
}
