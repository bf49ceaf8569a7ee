/* An explanation for a person. */
#include "cli/explain.h"
#include "logic/print.h"

#include <stdio.h>

enum { LABEL_WIDTH = 13 };

static void start_line(Text *out, const char *label) {
    text_format(out, "%s%-*s", out->length ? "\n" : "", LABEL_WIDTH, label);
}

/* Only a heading's first line carries its label. */
static void next_line(Text *out, const char **label) {
    start_line(out, *label);
    *label = "";
}

static void add_gap(Text *out, const Findings *findings, const char *key, const char *label) {
    const char *reason = gap_reason(findings, key);
    if (!reason)
        return;
    start_line(out, label);
    text_format(out, "unknown: %s", reason);
}

static bool may_be_nan(const Vocabulary *vocabulary) {
    for (size_t i = 0; i < vocabulary->signals.count; i++)
        if (signal_type(&vocabulary->signals.items[i]) == TYPE_REAL)
            return true;
    return false;
}

static void add_variables(Text *out, const Findings *findings) {
    const Vocabulary *vocabulary = &findings->spec->vocabulary;
    start_line(out, "variables");
    print_declarations(out, vocabulary, "; ");
    text_add(out, vocabulary->variables.count + vocabulary->signals.count ? "" : "none");
    const char *label = "assumed";
    if (may_be_nan(vocabulary)) {
        next_line(out, &label);
        text_add(out, "no signal is NaN");
    }
    for (const char **comparison = findings->free_comparisons; *comparison; comparison++) {
        next_line(out, &label);
        text_format(out, "%s is a free Boolean", *comparison);
    }
}

static void add_rules(Text *out, const Findings *findings) {
    const Spec *spec = findings->spec;
    const char *label = spec->rules.count == 1 ? "formula" : "rules";
    for (size_t i = 0; i < spec->rules.count; i++) {
        next_line(out, &label);
        if (spec->rules.count > 1)
            text_format(out, "%s: ", spec->rules.items[i].name);
        text_add(out, findings->formulas[i]);
    }
}

static void add_example(Text *out, const Findings *findings, const char *lead, const Trace *trace) {
    text_format(out, "%s '", lead);
    print_trace(out, &findings->spec->vocabulary, trace);
    text_add(out, "'");
}

static void add_verdicts(Text *out, const Findings *findings) {
    const Explanation *explanation = &findings->explanation;
    if (explanation->has_product) {
        start_line(out, "states");
        text_format(out, "%u", explanation->product.state_count);
    }
    add_gap(out, findings, "states", "states");

    start_line(out, "satisfiable");
    if (explanation->satisfiable == ANSWER_YES)
        add_example(out, findings,
                    gap_reason(findings, "shortest_accepted") ? "yes; an accepted trace is"
                                                              : "yes; a shortest accepted trace is",
                    &explanation->accepted);
    else if (explanation->satisfiable == ANSWER_NO)
        text_add(out, "no; it rejects every finite trace");
    else
        text_format(out, "unknown: %s", gap_reason(findings, "satisfiable"));

    start_line(out, "valid");
    if (explanation->rejected.length)
        add_example(out, findings,
                    gap_reason(findings, "shortest_rejected") ? "no; a rejected trace is"
                                                              : "no; a shortest rejected trace is",
                    &explanation->rejected);
    else if (findings->valid == ANSWER_YES)
        text_add(out, "yes; it accepts every trace");
    else
        text_format(out, "unknown: %s", gap_reason(findings, "valid"));
}

static void add_conflict(Text *out, const Findings *findings) {
    const RuleSet *conflict = &findings->explanation.conflict;
    const char *label = "conflict";
    for (size_t i = 0; i < conflict->count && findings->spec->rules.count > 1; i++) {
        const Rule *rule = &findings->spec->rules.items[conflict->items[i]];
        next_line(out, &label);
        text_format(out, "%s (line %u)", rule->name, rule->line);
    }
    add_gap(out, findings, "conflict", label);
}

static void add_symbols(Text *out, const Findings *findings, const char *label,
                        const bool *variables, const bool *columns, const char *meaning) {
    const Vocabulary *vocabulary = &findings->spec->vocabulary;
    Text names = {0};
    for (uint32_t i = 0; i < vocabulary->variables.count; i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        if (variables && variables[i]) {
            text_add(&names, names.length ? ", " : "");
            (variable_is_derived(variable) ? text_add : print_name)(&names, variable->name);
        }
        for (uint32_t value = first_symbol(variable); value < variable->size; value++) {
            if (!columns[symbol_column(variable, value)])
                continue;
            text_add(&names, names.length ? ", " : "");
            print_atom(&names, vocabulary, i, value);
        }
    }
    if (names.length || !gap_reason(findings, label))
        start_line(out, label);
    if (names.length)
        text_format(out, "%s (%s)", names.bytes, meaning);
    else if (!gap_reason(findings, label))
        text_add(out, "none");
    add_gap(out, findings, label, names.length ? "" : label);
    text_free(&names);
}

static void add_implied(Text *out, const Findings *findings) {
    const Explanation *explanation = &findings->explanation;
    const Rule *rules = findings->spec->rules.items;
    const char *label = "implied";
    for (size_t i = 0; i < explanation->implied.count; i++) {
        const Implication *implication = &explanation->implied.items[i];
        next_line(out, &label);
        text_format(out, "%s %s", rules[implication->rule].name,
                    implication->by.count ? "follows from" : "always holds");
        for (size_t j = 0; j < implication->by.count; j++)
            text_format(out, "%s%s", j ? " and " : " ", rules[implication->by.items[j]].name);
    }
    if (explanation->implied.count == 0 && !gap_reason(findings, "implied")) {
        start_line(out, label);
        text_add(out, "none");
    }
    add_gap(out, findings, "implied", label);
}

static void add_grounding(Text *out, const Findings *findings) {
    const Grounding *grounding = &findings->grounding;
    if (grounding->answer != GROUNDABLE_UNKNOWN) {
        start_line(out, "groundable");
        text_add(out, grounding->answer == GROUNDABLE_YES ? "yes" : "no; ");
        print_grounding(out, grounding);
    }
    add_gap(out, findings, "groundable", "groundable");
    add_gap(out, findings, "maps", "");
}

void print_findings(const Findings *findings) {
    const Explanation *explanation = &findings->explanation;
    Text out = {0};
    add_variables(&out, findings);
    add_rules(&out, findings);
    add_verdicts(&out, findings);
    if (explanation->satisfiable == ANSWER_NO) {
        add_conflict(&out, findings);
    } else {
        add_symbols(&out, findings, "irrelevant", explanation->irrelevant_variables,
                    explanation->irrelevant_values, "no effect on the verdict");
        add_symbols(&out, findings, "dead", NULL, explanation->dead, "in no accepted trace");
        if (findings->spec->rules.count > 1)
            add_implied(&out, findings);
    }
    add_grounding(&out, findings);
    puts(text_string(&out));
    text_free(&out);
}
