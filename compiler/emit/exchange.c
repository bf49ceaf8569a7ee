#include "emit/exchange.h"

#include "automata/reach.h"
#include "base/version.h"
#include "logic/print.h"
#include "syntax/automaton.h"

#include <string.h>

enum { LABEL_WIDTH = 36 };

/* Breaks a long guard before an operator. Graphviz reads backslashes and HTML entities. */
static void add_dot_label(Text *out, const char *guard) {
    size_t line_start = out->length;
    for (const char *c = guard; *c; c++) {
        size_t room = strncmp(c, " | ", 3) == 0 ? LABEL_WIDTH / 2 : LABEL_WIDTH;
        if ((strncmp(c, " | ", 3) == 0 || strncmp(c, " & ", 3) == 0) &&
            out->length - line_start > room) {
            text_add(out, "\\n");
            line_start = out->length;
        } else if (*c == '"' || *c == '\\') {
            text_format(out, "\\%c", *c);
        } else if (*c == '&' && c[1] != ' ') {
            text_add(out, "&amp;");
        } else {
            text_add_char(out, (unsigned char)*c < ' ' ? ' ' : *c);
        }
    }
}

void print_dot(Text *out, const Dfa *dfa, const Edges *edges) {
    static const char *const FILLS[] = {
        [VERDICT_SATISFIED] = "#a9dfc0",
        [VERDICT_SATISFIED_SO_FAR] = "#e3f5ea",
        [VERDICT_VIOLATED_SO_FAR] = "#ffffff",
        [VERDICT_VIOLATED] = "#f6cfc9",
    };
    text_add(out, "digraph automaton {\n"
                  "    rankdir=LR;\n"
                  "    node [shape=circle, style=filled, fontname=Helvetica];\n"
                  "    edge [fontname=Helvetica, fontsize=12];\n"
                  "    start [shape=point];\n"
                  "    start -> 0;\n");
    for (uint32_t state = 0; state < dfa->state_count; state++) {
        Verdict verdict = dfa_verdict(dfa, state);
        text_format(out, "    %u [%sfillcolor=\"%s\", tooltip=\"%s\"];\n", state,
                    dfa->accepting[state] ? "shape=doublecircle, " : "", FILLS[verdict],
                    verdict_name(verdict));
    }
    Text guard = {0};
    for (size_t i = 0; i < edges->list.count; i++) {
        const Edge *edge = &edges->list.items[i];
        text_clear(&guard);
        print_guard(&guard, dfa->vocabulary, edge);
        text_format(out, "    %u -> %u [label=\"", edge->from, edge->to);
        add_dot_label(out, text_string(&guard));
        text_add(out, "\"];\n");
    }
    text_free(&guard);
    text_add(out, "}\n");
}

static void add_hoa_escaped(Text *out, const char *text) {
    for (const char *c = text; *c; c++)
        text_format(out, "%s%c", *c == '"' || *c == '\\' ? "\\" : "", *c);
}

static void add_propositions(Text *out, const Vocabulary *vocabulary) {
    text_format(out, "AP: %u", vocabulary->width);
    for (size_t i = 0; i < vocabulary->variables.count; i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        bool boolean = variable_is_boolean(variable);
        for (uint32_t value = 0; value < (boolean ? 1 : variable->size); value++) {
            text_add(out, " \"");
            bool named = vocabulary->variables.count > 1 && !variable_is_derived(variable);
            if (boolean || named)
                add_hoa_escaped(out, variable->name);
            if (!boolean) {
                text_add(out, named ? "=" : "");
                add_hoa_escaped(out, variable->values[value]);
            }
            text_add_char(out, '"');
        }
    }
    text_add_char(out, '\n');
}

/* Whether the names of the variables and their values say all that the declarations do. */
static bool is_plain(const Vocabulary *vocabulary, bool with_oneofs) {
    uint32_t classifiers = vocabulary->has_booleans;
    for (size_t i = 0; i < vocabulary->variables.count; i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        if (variable->given || (variable->values && !with_oneofs))
            return false;
        classifiers += variable->values != NULL;
    }
    return classifiers == vocabulary->classifier_count && vocabulary->signals.count == 0;
}

static void add_declarations(Text *out, const Vocabulary *vocabulary) {
    Text declarations = {0};
    print_declarations(&declarations, vocabulary, "; ");
    text_add(out, HOA_DECLARATIONS " \"");
    add_hoa_escaped(out, text_string(&declarations));
    text_add(out, "\"\n");
    text_free(&declarations);
}

/* HOA has only Booleans, so @anyV says that the variable V has one value. It is built up from the
 * last column: of those from C on, @noneC says that none holds, and @oneC that just one does. */
static void add_aliases(Text *out, const Vocabulary *vocabulary) {
    for (size_t i = 0; i < vocabulary->variables.count; i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        if (variable_is_boolean(variable))
            continue;
        uint32_t at = variable->column + variable->size - 1;
        text_format(out, "Alias: @none%u !%u\nAlias: @one%u %u\n", at, at, at, at);
        while (at-- > variable->column) {
            text_format(out, "Alias: @none%u !%u&@none%u\n", at, at, at + 1);
            text_format(out, "Alias: @one%u %u&@none%u | !%u&@one%u\n", at, at, at + 1, at, at + 1);
        }
        text_format(out, "Alias: " HOA_ANY_VALUE "%zu @one%u\n", i, variable->column);
    }
}

/* Names the values that are allowed, or those that are not if they are fewer. */
static void add_hoa_literal(Text *out, const Variable *variable, Literal literal) {
    if (variable_is_boolean(variable)) {
        text_format(out, "%s%u", literal.allowed[1] ? "" : "!", variable->column);
        return;
    }
    uint32_t count = 0;
    for (uint32_t value = 0; value < variable->size; value++)
        count += literal.allowed[value];
    bool listed = 2 * count <= variable->size;
    const char *separator = listed ? "&(" : "&!(";
    for (uint32_t value = 0; value < variable->size; value++) {
        if (literal.allowed[value] == listed) {
            text_format(out, "%s%u", separator, variable->column + value);
            separator = "|";
        }
    }
    text_add_char(out, ')');
}

static void add_hoa_cube(Text *out, const Vocabulary *vocabulary, Cube cube) {
    size_t start = out->length, next = 0;
    for (size_t i = 0; i < vocabulary->variables.count; i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        bool mentioned = next < cube.count && cube.literals[next].variable == i;
        if (!mentioned && variable_is_boolean(variable))
            continue;
        text_add(out, out->length > start ? "&" : "");
        if (!variable_is_boolean(variable))
            text_format(out, HOA_ANY_VALUE "%zu", i);
        if (mentioned)
            add_hoa_literal(out, variable, cube.literals[next++]);
    }
    text_add(out, out->length > start ? "" : "t");
}

void print_hoa(Text *out, const Dfa *dfa, const Edges *edges) {
    text_format(out, "HOA: v1\ntool: \"ltlfc\" \"" LTLFC_VERSION "\"\nStates: %u\nStart: 0\n",
                dfa->state_count);
    add_propositions(out, dfa->vocabulary);
    if (!is_plain(dfa->vocabulary, false))
        add_declarations(out, dfa->vocabulary);
    add_aliases(out, dfa->vocabulary);
    text_add(out, "acc-name: Buchi\nAcceptance: 1 Inf(0)\n"
                  "properties: trans-labels explicit-labels state-acc deterministic\n--BODY--\n");
    for (size_t i = 0; i < edges->list.count; i++) {
        const Edge *edge = &edges->list.items[i];
        if (i == 0 || edge->from != edge[-1].from)
            text_format(out, "State: %u%s\n", edge->from, dfa->accepting[edge->from] ? " {0}" : "");
        for (size_t j = 0; j < edge->count; j++) {
            text_add(out, j == 0 ? "[" : " | ");
            add_hoa_cube(out, dfa->vocabulary, edge->cubes[j]);
        }
        text_format(out, "] %u\n", edge->to);
    }
    text_add(out, "--END--\n");
}

static json_t *variable_json(const Variable *variable) {
    json_t *values = json_array();
    for (uint32_t value = 0; value < variable->size; value++)
        json_array_append_new(values, variable_is_boolean(variable)
                                          ? json_boolean(value)
                                          : json_string(variable->values[value]));
    return json_pack("{s:s, s:o, s:o*, s:o*}", "name", variable->name, "values", values, "derived",
                     variable_is_derived(variable) ? json_true() : NULL, "open",
                     variable->open ? json_true() : NULL);
}

/* [{"x": ["one", "two"], "p": [true]}, ...]: some cube must allow every variable's value. */
static json_t *cubes_json(const Edge *edge, const json_t *variables) {
    json_t *cubes = json_array();
    for (size_t i = 0; i < edge->count; i++) {
        json_t *cube = json_object();
        for (size_t j = 0; j < edge->cubes[i].count; j++) {
            Literal literal = edge->cubes[i].literals[j];
            const json_t *variable = json_array_get(variables, literal.variable);
            const json_t *domain = json_object_get(variable, "values");
            json_t *allowed = json_array();
            for (size_t value = 0; value < json_array_size(domain); value++)
                if (literal.allowed[value])
                    json_array_append(allowed, json_array_get(domain, value));
            json_object_set_new(cube, json_string_value(json_object_get(variable, "name")),
                                allowed);
        }
        json_array_append_new(cubes, cube);
    }
    return cubes;
}

json_t *automaton_json(const Dfa *dfa, const Edges *edges) {
    json_t *variables = json_array(), *accepting = json_array(), *verdicts = json_array();
    for (size_t i = 0; i < dfa->vocabulary->variables.count; i++)
        json_array_append_new(variables, variable_json(&dfa->vocabulary->variables.items[i]));
    for (uint32_t state = 0; state < dfa->state_count; state++) {
        if (dfa->accepting[state])
            json_array_append_new(accepting, json_integer(state));
        json_array_append_new(verdicts, json_string(verdict_name(dfa_verdict(dfa, state))));
    }
    json_t *list = json_array();
    Text guard = {0};
    for (size_t i = 0; i < edges->list.count; i++) {
        const Edge *edge = &edges->list.items[i];
        text_clear(&guard);
        print_guard(&guard, dfa->vocabulary, edge);
        json_array_append_new(list, json_pack("{s:i, s:i, s:s, s:o}", "from", (int)edge->from, "to",
                                              (int)edge->to, "guard", text_string(&guard), "cubes",
                                              cubes_json(edge, variables)));
    }
    text_free(&guard);
    Text declarations = {0};
    if (!is_plain(dfa->vocabulary, true))
        print_declarations(&declarations, dfa->vocabulary, "; ");
    json_t *automaton =
        json_pack("{s:o, s:s*, s:i, s:i, s:o, s:o, s:o}", "variables", variables, "declarations",
                  declarations.bytes, "states", (int)dfa->state_count, "initial", 0, "accepting",
                  accepting, "verdicts", verdicts, "edges", list);
    text_free(&declarations);
    return automaton;
}
