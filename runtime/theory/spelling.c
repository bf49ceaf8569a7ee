#include "theory/spelling.h"

#include "base/decimal.h"
#include "base/quote.h"

#include <string.h>

static void add_name(Text *out, const char *name) {
    if (strpbrk(name, "(),\""))
        text_add_quoted(out, name);
    else
        text_add(out, name);
}

void spell_atom(Text *out, const Data *data, const ltlfc_symbol *predicate, const uint32_t *rows) {
    add_name(out, predicate->name);
    for (uint32_t i = 0; i < predicate->arity; i++) {
        text_add_char(out, i ? ',' : '(');
        add_name(out, domain_row_name(&data->domains[predicate->domains[i]], rows[i]));
    }
    text_add(out, predicate->arity ? ")" : "");
}

static void add_numbers(Text *out, const float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        text_add(out, i ? ", " : "[");
        text_add_float(out, numbers[i]);
    }
    text_add_char(out, ']');
}

void spell_interval(Text *out, float low, float high) {
    add_numbers(out, (float[]){low, high}, 2);
}

static void add_domain(Text *out, const ltlfc_domain *domain) {
    if (domain->declaration)
        text_format(out, "%s\n", domain->declaration);
    if (domain->late || domain->contents == LTLFC_VALUES)
        return;
    text_add(out, "domain ");
    text_add_quoted(out, domain->name);
    if (domain->width)
        text_format(out, "[%u]", domain->width);
    text_add(out, " {\n");
    for (size_t constant = 0, fixed = 0; constant < domain->constant_count; constant++) {
        text_add(out, "    ");
        text_add_quoted(out, domain->constants[constant]);
        if (fixed < domain->fixed_count && domain->fixed[fixed] == constant) {
            text_add(out, " = ");
            add_numbers(out, domain->values + fixed++ * domain->width, domain->width);
        }
        text_add(out, ",\n");
    }
    text_add(out, "}\n");
}

/* `name` is optional. */
static void add_rule_head(Text *out, const char *name, float low, float high) {
    text_add(out, "rule ");
    if (name) {
        text_add_quoted(out, name);
        text_add_char(out, ' ');
    }
    spell_interval(out, low, high);
    text_add(out, ": ");
}

static void add_facts(Text *out, const ltlfc_theory *theory, const ltlfc_symbol *predicate) {
    for (size_t f = 0; f < predicate->fact_count; f++) {
        const ltlfc_fact *fact = &predicate->facts[f];
        if (fact->negated)
            add_rule_head(out, fact->name, 1 - fact->high, 1 - fact->low);
        else
            add_rule_head(out, fact->name, fact->low, fact->high);
        text_add(out, fact->negated ? "!" : "");
        text_add_quoted(out, predicate->name);
        for (uint32_t i = 0; i < predicate->arity; i++) {
            text_add_char(out, i ? ',' : '(');
            text_add_quoted(out,
                            theory->domains[predicate->domains[i]]
                                .constants[predicate->fact_constants[f * predicate->arity + i]]);
        }
        text_add(out, predicate->arity ? ")\n" : "\n");
    }
}

static void add_training(Text *out, const ltlfc_training *training) {
    text_format(out, "set optimiser = %s, %s = %u, rate = %.9g, penalty = %.9g",
                training->adam ? "adam" : "rmsprop", training->epochs ? "epochs" : "steps",
                training->epochs ? training->epochs : training->steps, training->rate,
                training->penalty);
    if (training->batch)
        text_format(out, ", batch = %u", training->batch);
    text_add(out, training->one_cycle ? ", schedule = one_cycle\n" : "\n");
}

void spell_theory(Text *out, const ltlfc_theory *theory) {
    text_format(out, "set %s\n", theory->logic);
    add_training(out, &theory->training);
    for (uint32_t d = 0; d < theory->domain_count; d++)
        add_domain(out, &theory->domains[d]);
    for (uint32_t f = 0; f < theory->function_count; f++)
        if (theory->functions[f].declaration)
            text_format(out, "function %s\n", theory->functions[f].declaration);
    for (uint32_t p = 0; p < theory->predicate_count; p++) {
        text_format(out, "predicate %s\n", theory->predicates[p].declaration);
        add_facts(out, theory, &theory->predicates[p]);
    }
    for (uint32_t r = 0; r < theory->reading_count; r++)
        if (theory->readings[r].statement)
            text_format(out, "%s\n", theory->readings[r].statement);
    for (uint32_t r = 0; r < theory->rule_count; r++) {
        const ltlfc_rule *rule = &theory->rules[r];
        if (!rule->query) {
            add_rule_head(out, rule->name, rule->low, rule->high);
        } else {
            text_add(out, "query ");
            text_add_quoted(out, rule->name);
            text_add(out, ": ");
        }
        text_format(out, "%s\n", rule->text);
    }
}
