/* An explanation for a script. Every key is always there. */
#include "base/json.h"
#include "cli/explain.h"
#include "logic/print.h"

/* Releases the text. */
static json_t *take_string(Text *text) {
    json_t *string = json_string(text_string(text));
    text_free(text);
    return string;
}

json_t *strings_json(const char **strings) {
    json_t *list = json_array();
    for (; *strings; strings++)
        json_array_append_new(list, json_string(*strings));
    return list;
}

static json_t *answer_json(bool known, bool yes) {
    return known ? json_boolean(yes) : json_string("unknown");
}

static json_t *trace_json(const Vocabulary *vocabulary, const Trace *trace) {
    Text text = {0};
    print_trace(&text, vocabulary, trace);
    return trace->length ? take_string(&text) : json_null();
}

static json_t *variables_json(const Vocabulary *vocabulary) {
    json_t *list = json_array();
    for (size_t i = 0; i < vocabulary->variables.count; i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        json_t *values = variable->values ? json_array() : json_null();
        for (uint32_t value = 0; variable->values && value < variable->size; value++)
            json_array_append_new(values, json_string(variable->values[value]));
        json_array_append_new(list, json_pack("{ss so}", "name", variable->name, "values", values));
    }
    return list;
}

static json_t *signals_json(const Vocabulary *vocabulary) {
    json_t *list = json_array();
    for (size_t i = 0; i < vocabulary->signals.count; i++) {
        const Signal *signal = &vocabulary->signals.items[i];
        json_array_append_new(list, json_pack("{ss ss}", "name", signal->name, "type",
                                              signal_kind_name(signal->kind)));
    }
    return list;
}

static json_t *rules_json(const Findings *findings) {
    json_t *list = json_array();
    for (size_t i = 0; i < findings->spec->rules.count; i++) {
        const Rule *rule = &findings->spec->rules.items[i];
        json_array_append_new(list, json_pack("{ss si ss}", "name", rule->name, "line",
                                              (int)rule->line, "formula", findings->formulas[i]));
    }
    return list;
}

static json_t *rule_names_json(const Spec *spec, const RuleSet *rules) {
    json_t *list = json_array();
    for (size_t i = 0; i < rules->count; i++)
        json_array_append_new(list, json_string(spec->rules.items[rules->items[i]].name));
    return list;
}

static json_t *implied_json(const Findings *findings) {
    json_t *list = json_array();
    for (size_t i = 0; i < findings->explanation.implied.count; i++) {
        const Implication *implication = &findings->explanation.implied.items[i];
        json_array_append_new(
            list, json_pack("{ss so}", "rule", findings->spec->rules.items[implication->rule].name,
                            "by", rule_names_json(findings->spec, &implication->by)));
    }
    return list;
}

/* A value is written "x = a" when several variables have values. */
static json_t *symbols_json(const Vocabulary *vocabulary, const bool *variables,
                            const bool *columns) {
    size_t with_values = 0;
    for (size_t i = 0; i < vocabulary->variables.count; i++)
        with_values += !variable_is_boolean(&vocabulary->variables.items[i]);
    json_t *list = json_array();
    for (size_t i = 0; i < vocabulary->variables.count; i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        if ((variables && variables[i]) || (!variable->values && columns[variable->column]))
            json_array_append_new(list, json_string(variable->name));
        for (uint32_t value = 0; variable->values && value < variable->size; value++)
            if (columns[variable->column + value])
                json_array_append_new(
                    list, with_values > 1 && !variable_is_derived(variable)
                              ? json_sprintf("%s = %s", variable->name, variable->values[value])
                              : json_string(variable->values[value]));
    }
    return list;
}

static json_t *ground_symbol_json(const Grounding *grounding, uint32_t symbol) {
    Text text = {0};
    print_ground_symbol(&text, grounding, symbol, false);
    return take_string(&text);
}

static json_t *finding_json(const Grounding *grounding, Finding finding) {
    bool is_grouped = finding == FINDING_MERGED || finding == FINDING_SWAPPED;
    SymbolGroups groups = grounding_groups(grounding, finding);
    json_t *list = json_array();
    for (size_t i = 0; i < groups.count; i++) {
        json_t *group = is_grouped ? json_array() : list;
        for (size_t j = 0; j < groups.items[i].count; j++)
            json_array_append_new(group, ground_symbol_json(grounding, groups.items[i].items[j]));
        if (is_grouped)
            json_array_append_new(list, group);
    }
    symbol_groups_free(&groups);
    return list;
}

static json_t *maps_json(const Grounding *grounding) {
    json_t *list = json_array();
    for (size_t i = 0; i < grounding->symmetries.count; i++) {
        const Renaming *symmetry = grounding->symmetries.items[i];
        json_t *map = json_array();
        for (uint32_t symbol = 0; symbol < grounding->symbol_count; symbol++)
            if (symmetry_moves(grounding, symmetry, symbol))
                json_array_append_new(
                    map,
                    json_pack(
                        "{so so sb}", "from", ground_symbol_json(grounding, symbol), "to",
                        ground_symbol_json(grounding, grounding_image(grounding, symmetry, symbol)),
                        "negated", symmetry[symbol].polarity == POLARITY_NEGATED));
        json_array_append_new(list, map);
    }
    return list;
}

static json_t *gaps_json(const Findings *findings) {
    json_t *object = json_object();
    for (size_t i = 0; i < findings->gaps.count; i++)
        json_object_set_new(object, findings->gaps.items[i].key,
                            json_string(findings->gaps.items[i].reason));
    return object;
}

void print_findings_as_json(const Findings *findings) {
    const Explanation *explanation = &findings->explanation;
    const Grounding *grounding = &findings->grounding;
    const Vocabulary *vocabulary = &findings->spec->vocabulary;
    const struct {
        const char *key;
        json_t *value;
    } fields[] = {
        {"satisfiable", answer_json(explanation->satisfiable != ANSWER_UNKNOWN,
                                    explanation->satisfiable == ANSWER_YES)},
        {"valid", answer_json(findings->valid != ANSWER_UNKNOWN, findings->valid == ANSWER_YES)},
        {"groundable",
         answer_json(grounding->answer != GROUNDABLE_UNKNOWN, grounding->answer == GROUNDABLE_YES)},
        {"states",
         explanation->has_product ? json_integer(explanation->product.state_count) : json_null()},
        {"shortest_accepted", trace_json(vocabulary, &explanation->accepted)},
        {"shortest_rejected", trace_json(vocabulary, &explanation->rejected)},
        {"irrelevant", symbols_json(vocabulary, explanation->irrelevant_variables,
                                    explanation->irrelevant_values)},
        {"dead", symbols_json(vocabulary, NULL, explanation->dead)},
        {"conflict", rule_names_json(findings->spec, &explanation->conflict)},
        {"implied", implied_json(findings)},
        {"swapped", finding_json(grounding, FINDING_SWAPPED)},
        {"merged", finding_json(grounding, FINDING_MERGED)},
        {"negated", finding_json(grounding, FINDING_NEGATED)},
        {"free", finding_json(grounding, FINDING_FREE)},
        {"maps", maps_json(grounding)},
        {"unknown", gaps_json(findings)},
        {"variables", variables_json(vocabulary)},
        {"signals", signals_json(vocabulary)},
        {"free_comparisons", strings_json(findings->free_comparisons)},
        {"rules", rules_json(findings)},
    };
    json_t *object = json_object();
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        json_object_set_new(object, fields[i].key, fields[i].value);
    json_print(object);
}
