#include "translate/dump.h"

#include "logic/print.h"
#include "logic/words.h"

const char *const STAGE_NAMES[] = {"formula", "terms", "factors", "dfa", "plan", NULL};

bool dump_begin(Dump dump, Stage stage) {
    if (dump.stages >> stage & 1)
        fprintf(dump.file, "== %s\n", STAGE_NAMES[stage]);
    return dump.stages >> stage & 1;
}

static void flush_line(Dump dump, Text *line) {
    fprintf(dump.file, "%s\n", text_string(line));
    text_free(line);
}

void dump_formulas(Dump dump, const Spec *spec, const Rule *rules, size_t count) {
    if (!dump_begin(dump, STAGE_FORMULA))
        return;
    Text line = {0};
    print_declarations(&line, &spec->vocabulary, "\n");
    flush_line(dump, &line);
    for (size_t i = 0; i < count; i++) {
        text_add(&line, "rule ");
        print_name(&line, rules[i].name);
        text_add(&line, ": ");
        print_formula(&line, spec, rules[i].formula);
        flush_line(dump, &line);
    }
}

static void print_term(Text *out, Term term) {
    if (term_index(term) == 0)
        text_add(out, term == TERM_TRUE ? "true" : "false");
    else
        text_format(out, "%st%u", term_is_negated(term) ? "!" : "", term_index(term));
}

static void print_term_node(Text *out, const Terms *terms, Term term) {
    const Vocabulary *vocabulary = &terms->spec->vocabulary;
    FormulaNode node = term_node(terms, term);
    if (node.op == OP_ATOM) {
        print_atom(out, vocabulary, terms->variables.items[node.variable], node.value);
    } else if (node.op == OP_COMPARE) {
        print_expr(out, vocabulary, node.expr);
    } else if (node.op == OP_RECURSIVE) {
        print_term(out, term_traits(terms, term).definition);
    } else if (operator_arity(node.op) == 1) {
        text_format(out, "%s ", operator_spelling(node.op));
        print_term(out, node.left);
    } else {
        print_term(out, node.left);
        text_format(out, " %s ", operator_spelling(node.op));
        print_term(out, node.right);
    }
}

void dump_terms(Dump dump, const Terms *terms) {
    if (terms->budget->stop || !dump_begin(dump, STAGE_TERMS))
        return;
    for (uint32_t index = 1; index < terms->traits.count; index++) {
        Text line = {0};
        text_format(&line, "t%u := ", index);
        print_term_node(&line, terms, 2 * index);
        flush_line(dump, &line);
    }
}

void dump_factors(Dump dump, const Factors *factors, const Rule *rules) {
    if (!dump_begin(dump, STAGE_FACTORS))
        return;
    for (size_t i = 0, cluster = 0; i < factors->count; i++) {
        const Factor *factor = &factors->items[i];
        Text line = {0};
        cluster += i > 0 && factor->cluster != factor[-1].cluster;
        text_format(&line, "cluster %zu: ", cluster);
        print_term(&line, factor->term);
        if (factor->term != TERM_TRUE)
            text_format(&line, " of %s", rules[factor->rule].name);
        flush_line(dump, &line);
    }
}

static void print_diagram(Text *out, Diagram diagram) {
    text_format(out, " %c%u", diagram_is_leaf(diagram) ? 's' : 'n', diagram >> 1);
}

void dump_dfa(Dump dump, const Dfa *dfa) {
    if (dfa->state_count == 0 || !dump_begin(dump, STAGE_DFA))
        return;
    Text line = {0};
    for (uint32_t state = 0; state < dfa->state_count; state++) {
        text_format(&line, "s%u %s, then", state, dfa->accepting[state] ? "accepts" : "rejects");
        print_diagram(&line, dfa->transitions[state]);
        flush_line(dump, &line);
    }
    for (Diagram node = 0; node < diagram_end(dfa); node = diagram_after(dfa, node)) {
        text_format(&line, "n%u by %s:", diagram_offset(node),
                    dfa->vocabulary->variables.items[diagram_variable(dfa, node)].name);
        for (uint32_t value = 0; value < diagram_arity(dfa, node); value++)
            print_diagram(&line, diagram_child(dfa, node, value));
        flush_line(dump, &line);
    }
}
