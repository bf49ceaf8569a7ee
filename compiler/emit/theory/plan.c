#include "emit/theory/plan.h"

#include "base/c_text.h"
#include "base/decimal.h"
#include "base/layers.h"

#include <string.h>

void theory_plan(TheoryPlan *plan, const KnowledgeBase *kb) {
    *plan = (TheoryPlan){.kb = kb, .term_tables.width = 2};
    plan->atom_names = arena_allocate(&plan->arena, kb->predicates.count, sizeof(char *));
    for (uint32_t p = 0; p < kb->predicates.count; p++)
        plan->atom_names[p] = c_suffix(
            &plan->globals, arena_format(&plan->arena, "atom %s", kb_predicate(kb, p)->name));
}

void theory_plan_free(TheoryPlan *plan) {
    tuples_free(&plan->term_tables);
    names_free(&plan->globals);
    arena_free(&plan->arena);
}

uint32_t theory_term_table(TheoryPlan *plan, uint32_t function, uint32_t height) {
    return (uint32_t)plan->kb->unfoldings.count +
           tuples_intern(&plan->term_tables, (uint32_t[]){function, height});
}

/* A tensor network pads each vector to a multiple of sixteen. */
static double input_width(const KnowledgeBase *kb, const ltlfc_symbol *symbol, double unit) {
    double width = 0;
    for (uint32_t i = 0; i < symbol->arity - (symbol->head != LTLFC_SIGMOID); i++)
        width += unit * ceil(kb_domain(kb, symbol->domains[i])->width / unit);
    return width;
}

static double symbol_weights(const KnowledgeBase *kb, const ltlfc_symbol *symbol, double outputs) {
    if (symbol->grounding == LTLFC_TENSOR)
        return symbol->slices * input_width(kb, symbol, 16) * (input_width(kb, symbol, 16) + 1);
    Layers layers;
    Error unused;
    if (symbol->grounding > LTLFC_NET || !layers_parse(symbol->layers, &layers, &unused))
        return 0;
    double count = 0, inputs = input_width(kb, symbol, 1);
    for (const Layer *layer = layers.items; layer < layers.items + layers.count; layer++) {
        if (layer->kind == LAYER_DENSE) {
            count += inputs * layer->outputs;
            inputs = layer->outputs;
        }
    }
    return count + inputs * outputs;
}

double theory_weight_count(const KnowledgeBase *kb) {
    double count = 0;
    for (size_t d = 0; d < kb->domains.count; d++) {
        const KbDomain *domain = &kb->domains.items[d];
        count += (double)domain->about.width *
                 (double)(domain->constants.list.count - domain->fixed.count);
    }
    for (uint32_t f = 0; f < kb->functions.count; f++)
        count += symbol_weights(kb, kb_function(kb, f),
                                kb_domain(kb, kb_function(kb, f)->result)->width);
    for (uint32_t p = 0; p < kb->predicates.count; p++)
        count += symbol_weights(kb, kb_predicate(kb, p), 1);
    return count;
}

/* A predicate has no more cells than tuples, nor than the rules have clauses. */
static double predicate_floats(const KnowledgeBase *kb, const KbSymbol *predicate, double clauses) {
    const ltlfc_symbol *about = &predicate->about;
    double tuples = 1, rows = 0, most = clauses + (double)predicate->facts.count;
    for (uint32_t i = 0; i < about->arity; i++) {
        tuples *= kb->domains.items[about->domains[i]].range;
        rows += fmin(kb->domains.items[about->domains[i]].range, most);
    }
    double width = input_width(kb, about, 1), cells = fmin(tuples, most);
    if (about->grounding == LTLFC_TENSOR)
        return cells * (4 + 2 * about->arity + about->slices) + rows * about->slices * width;
    return cells * (4 + about->arity + (about->grounding <= LTLFC_NET ? 2 * width : 0));
}

double theory_float_count(const KnowledgeBase *kb) {
    enum { FLOATS_PER_WEIGHT = 6 }; /* its value, gradient, two moments, and two for saving it */
    double count = FLOATS_PER_WEIGHT * theory_weight_count(kb), clauses = 0;
    for (size_t r = 0; r < kb->rules.count; r++)
        clauses += kb_ground_clauses(kb, kb->rules.items[r].formula);
    for (size_t d = 0; d < kb->domains.count; d++)
        count += 2.0 * kb->domains.items[d].range * kb->domains.items[d].about.width;
    for (size_t p = 0; p < kb->predicates.count; p++)
        count += predicate_floats(kb, &kb->predicates.items[p], clauses);
    return count;
}

void theory_add_float(Text *out, double value) {
    size_t start = out->length;
    text_add_float(out, (float)value);
    text_add(out, strpbrk(out->bytes + start, ".e") ? "f" : ".0f");
}

const char *theory_float(Arena *arena, double value) {
    Text text = {0};
    theory_add_float(&text, value);
    return arena_keep(arena, &text);
}

const char *theory_comment(Arena *arena, const char *text) {
    Text comment = {0};
    text_add(&comment, "/* ");
    c_add_comment_text(&comment, text);
    text_add(&comment, " */");
    return arena_keep(arena, &comment);
}

const char *theory_numbered(Arena *arena, uint32_t number, const char *name) {
    return arena_format(arena, "%u %s", number, theory_comment(arena, name));
}
