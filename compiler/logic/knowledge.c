#include "logic/knowledge.h"

#include <math.h>

const char *const KB_AGGREGATIONS[] = {"min",   "max",         "mean", "harmonic",
                                       "pmean", "pmean_error", NULL};
const char *const KB_SEMANTICS[] = {"lukasiewicz", "product", "godel", NULL};
const char *const KB_IMPLICATIONS[] = {"lukasiewicz", "reichenbach", "kleene_dienes",
                                       "godel",       "goguen",      NULL};

KnowledgeBase kb_empty(void) {
    return (KnowledgeBase){.settings = {
                               .semantics = KB_LUKASIEWICZ,
                               .implication = KB_IMPLY_DEFAULT,
                               .forall = {.kind = KB_MEAN},
                               .exists = {.kind = KB_MAX},
                               .rules = {.kind = KB_HARMONIC},
                               .max_clauses = 1e7,
                               .training = {.steps = 5000, .rate = 0.001, .penalty = 0.001},
                           }};
}

void kb_free(KnowledgeBase *kb) {
    for (size_t d = 0; d < kb->domains.count; d++) {
        names_free(&kb->domains.items[d].constants);
        names_free(&kb->domains.items[d].features);
        free(kb->domains.items[d].fixed.items);
        free(kb->domains.items[d].values.items);
    }
    for (size_t p = 0; p < kb->predicates.count; p++)
        free(kb->predicates.items[p].facts.items);
    free(kb->domains.items);
    free(kb->predicates.items);
    free(kb->functions.items);
    free(kb->rules.items);
    free(kb->unfoldings.items);
    arena_free(&kb->arena);
    *kb = (KnowledgeBase){0};
}

/* A domain's terms from the last round of unfolding are older .. known - 1. */
typedef struct {
    uint32_t older, known;
} Frontier;

/* Adds the applications whose first argument from the last round is at `newest`, so that over all
 * positions and rounds each term is made once. */
static bool unfold_at(KnowledgeBase *kb, uint32_t function, uint32_t newest,
                      const Frontier *frontiers) {
    const KbSymbol *symbol = &kb->functions.items[function];
    KbDomain *result = &kb->domains.items[symbol->result];
    KbUnfolding unfolding = {.function = function, .place = result->range};
    double terms = 1;
    for (uint32_t i = 0; i < symbol->arity; i++) {
        Frontier frontier = frontiers[symbol->domains[i]];
        unfolding.first[i] = i == newest ? frontier.older : 0;
        unfolding.count[i] = (i < newest ? frontier.older : frontier.known) - unfolding.first[i];
        terms *= unfolding.count[i];
    }
    if (result->range + terms > KB_MAX_RANGE)
        return false;
    result->range += (uint32_t)terms;
    if (terms > 0)
        VEC_PUSH(kb->unfoldings, unfolding);
    return true;
}

uint32_t kb_unfold(KnowledgeBase *kb) {
    Frontier *frontiers = arena_allocate(&kb->arena, kb->domains.count, sizeof *frontiers);
    for (size_t d = 0; d < kb->domains.count; d++)
        kb->domains.items[d].range = (uint32_t)kb->domains.items[d].constants.list.count;
    for (uint32_t round = 0; round < kb->settings.depth; round++) {
        for (size_t d = 0; d < kb->domains.count; d++)
            frontiers[d] = (Frontier){frontiers[d].known, kb->domains.items[d].range};
        for (uint32_t f = 0; f < kb->functions.count; f++)
            for (uint32_t i = 0; i < kb->functions.items[f].arity; i++)
                if (!unfold_at(kb, f, i, frontiers))
                    return kb->functions.items[f].result;
    }
    return KB_NONE;
}

/* 0 for a formula without quantifiers. */
static double instances(const KnowledgeBase *kb, const KbFormula *formula) {
    if (!formula)
        return 0;
    double inside = instances(kb, formula->left) + instances(kb, formula->right);
    for (uint32_t v = 0; v < formula->variable_count; v++) {
        const KbVariable *variable = &formula->variables[v];
        if (variable->leader == variable)
            inside = fmax(inside, 1) * kb->domains.items[variable->domain].range;
    }
    return inside;
}

double kb_ground_clauses(const KnowledgeBase *kb, const KbFormula *formula) {
    return fmax(instances(kb, formula), 1);
}
