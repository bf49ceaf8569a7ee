#include "logic/knowledge.h"

#include <math.h>

const char *const KB_AGGREGATIONS[] = {"min",   "max",         "mean",      "harmonic",
                                       "pmean", "pmean_error", "geometric", NULL};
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
                               .standardise = true,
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
    free(kb->readings.items);
    free(kb->unfoldings.items);
    free(kb->mentions.items);
    free(kb->diagonals.items);
    free(kb->inputs.items);
    expr_pool_free(&kb->exprs);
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
    const ltlfc_symbol *symbol = kb_function(kb, function);
    KbDomain *result = &kb->domains.items[symbol->result];
    ltlfc_term_table unfolding = {.function = function};
    double terms = result->about.contents == LTLFC_VECTORS;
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
            for (uint32_t i = 0; i < kb_function(kb, f)->arity; i++)
                if (!unfold_at(kb, f, i, frontiers))
                    return kb_function(kb, f)->result;
    }
    return KB_NONE;
}

bool kb_vector_is_fixed(const KnowledgeBase *kb, const KbTerm *term) {
    const KbDomain *domain = &kb->domains.items[term->domain];
    bool unfolded = term->kind == KB_VARIABLE && domain->range > domain->constants.list.count;
    return kb_row_is_fixed(term) && !domain->about.learns && !unfolded;
}

bool kb_input_is_fixed(const KnowledgeBase *kb, KbInput input) {
    const KbTerm *term = input.term;
    if (!term)
        return input.atom->fixed;
    if (term->kind == KB_APPLICATION)
        return kb_function(kb, term->index)->grounding == LTLFC_DISTANCE &&
               kb_vector_is_fixed(kb, &term->arguments[0]) &&
               kb_vector_is_fixed(kb, &term->arguments[1]);
    return kb_domain(kb, term->domain)->numbered ? kb_row_is_fixed(term)
                                                 : kb_vector_is_fixed(kb, term);
}

bool kb_arithmetic_is_fixed(const KnowledgeBase *kb, Expr expr) {
    ExprNode node = expr_node(&kb->exprs, expr);
    if (node.op == EXPR_SIGNAL)
        return kb_input_is_fixed(kb, kb->inputs.items[node.index]);
    return (expr_arity(node.op) < 1 || kb_arithmetic_is_fixed(kb, node.left)) &&
           (expr_arity(node.op) < 2 || kb_arithmetic_is_fixed(kb, node.right));
}

KbLoops kb_arithmetic_uses(const KnowledgeBase *kb, Expr expr) {
    ExprNode node = expr_node(&kb->exprs, expr);
    if (node.op == EXPR_SIGNAL) {
        KbInput input = kb->inputs.items[node.index];
        return input.term ? input.term->uses : input.atom->uses;
    }
    return (expr_arity(node.op) < 1 ? 0 : kb_arithmetic_uses(kb, node.left)) |
           (expr_arity(node.op) < 2 ? 0 : kb_arithmetic_uses(kb, node.right));
}

KbLoops kb_loops(const KbFormula *quantifier) {
    KbLoops loops = 0;
    for (uint32_t v = 0; v < quantifier->variable_count; v++)
        loops |= quantifier->variables[v].loop;
    return loops;
}

/* `x != y` and `x < y` pass most pairs, and are quicker to test again than to remember. */
static bool is_selective(const KbFormula *condition) {
    bool lax = condition->kind == KB_DEFINED ||
               (condition->kind == KB_ORDER && condition->comparison != EXPR_EQUAL);
    return condition->fixed && !lax;
}

KbLoops kb_listed_loops(const KbFormula *quantifier) {
    KbLoops narrowed = 0;
    for (uint32_t c = 0; c < quantifier->condition_count; c++)
        if (is_selective(quantifier->conditions[c]))
            narrowed |= quantifier->conditions[c]->uses;
    return narrowed & kb_loops(quantifier);
}

static double loop_length(const KnowledgeBase *kb, const KbVariable *variable) {
    const KbDomain *domain = &kb->domains.items[variable->domain];
    uint32_t batch = kb->settings.training.batch;
    if (domain->about.late)
        return 1;
    return batch > 0 && batch < domain->range && domain->about.sampled ? batch : domain->range;
}

/* 0 for a formula without quantifiers. */
static double instances(const KnowledgeBase *kb, const KbFormula *formula) {
    if (!formula)
        return 0;
    double inside = instances(kb, formula->left) + instances(kb, formula->right);
    for (uint32_t c = 0; c < formula->condition_count; c++)
        inside += instances(kb, formula->conditions[c]);
    KbLoops listed = kb_listed_loops(formula);
    for (uint32_t v = 0; v < formula->variable_count; v++) {
        const KbVariable *variable = &formula->variables[v];
        if (variable->leader == variable)
            inside = fmax(inside, 1) * (variable->loop & listed ? 1 : loop_length(kb, variable));
    }
    return inside;
}

double kb_ground_clauses(const KnowledgeBase *kb, const KbFormula *formula) {
    return fmax(instances(kb, formula), 1);
}
