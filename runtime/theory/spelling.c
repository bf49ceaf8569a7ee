#include "theory/spelling.h"

#include "base/decimal.h"
#include "base/quote.h"

#include <string.h>

static void add_name(Text *out, const char *name, bool always_quoted) {
    if (always_quoted || strpbrk(name, "(),\""))
        text_add_quoted(out, name);
    else
        text_add(out, name);
}

static void add_atom(Text *out, const ltlfc_theory *theory, const ltlfc_symbol *predicate,
                     const uint32_t *constants, bool always_quoted) {
    add_name(out, predicate->name, always_quoted);
    for (uint32_t i = 0; i < predicate->arity; i++) {
        text_add_char(out, i ? ',' : '(');
        add_name(out, theory->domains[predicate->domains[i]].constants[constants[i]],
                 always_quoted);
    }
    text_add(out, predicate->arity ? ")" : "");
}

void spell_atom(Text *out, const ltlfc_theory *theory, const ltlfc_symbol *predicate,
                const uint32_t *constants) {
    add_atom(out, theory, predicate, constants, false);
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
    text_add(out, "domain ");
    text_add_quoted(out, domain->name);
    text_format(out, "[%u] {\n", domain->width);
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
        add_atom(out, theory, predicate, predicate->fact_constants + f * predicate->arity, true);
        text_add_char(out, '\n');
    }
}

void spell_theory(Text *out, const ltlfc_theory *theory) {
    const ltlfc_training *training = &theory->training;
    text_format(out, "set %s\nset optimiser = %s, steps = %u, rate = %.9g, penalty = %.9g\n",
                theory->logic, training->adam ? "adam" : "rmsprop", training->steps, training->rate,
                training->penalty);
    for (uint32_t d = 0; d < theory->domain_count; d++)
        add_domain(out, &theory->domains[d]);
    for (uint32_t f = 0; f < theory->function_count; f++)
        text_format(out, "function %s\n", theory->functions[f].declaration);
    for (uint32_t p = 0; p < theory->predicate_count; p++) {
        text_format(out, "predicate %s\n", theory->predicates[p].declaration);
        add_facts(out, theory, &theory->predicates[p]);
    }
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
