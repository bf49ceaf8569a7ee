#include "emit/monitor/quoting.h"

#include "logic/print.h"

#include <string.h>

enum { LONGEST_QUOTED_FORMULA = 1000 };

static void *copy_with_room(const void *items, size_t count, size_t more, size_t size,
                            Arena *arena) {
    void *copy = arena_allocate(arena, count + more, size);
    return count > 0 ? memcpy(copy, items, count * size) : copy;
}

#define UNSHARE(vector, more, arena) \
    ((vector).items =                \
         copy_with_room((vector).items, (vector).count, more, sizeof *(vector).items, arena))

Quoter quoter_of(const Spec *spec, Arena *arena) {
    Quoter quoter = {spec, *spec};
    Vocabulary *vocabulary = &quoter.named.vocabulary;
    UNSHARE(quoter.named.formulas.nodes, 0, arena);
    UNSHARE(vocabulary->exprs.nodes, 0, arena);
    UNSHARE(vocabulary->variables, spec->definitions.count, arena);
    UNSHARE(vocabulary->signals, spec->definitions.count, arena);
    for (size_t i = spec->definitions.count; i-- > 0;) {
        Definition let = spec->definitions.items[i];
        ExprNode *term = let.is_term ? &vocabulary->exprs.nodes.items[let.meaning] : NULL;
        if (term && expr_arity(term->op) > 0) {
            term->op = EXPR_SIGNAL;
            term->index = (uint32_t)vocabulary->signals.count;
            vocabulary->signals.items[vocabulary->signals.count++] =
                (Signal){let.name, SIGNAL_DOUBLE};
        } else if (!term) {
            quoter.named.formulas.nodes.items[let.meaning] = (FormulaNode){
                .op = OP_ATOM, .variable = (uint32_t)vocabulary->variables.count, .value = 1};
            vocabulary->variables.items[vocabulary->variables.count++] =
                (Variable){.name = let.name, .size = 2};
        }
    }
    return quoter;
}

void quote_formula(Text *out, Quoter *quoter, Formula formula) {
    FormulaNode *node = &quoter->named.formulas.nodes.items[formula], named = *node;
    *node = formula_node(&quoter->spec->formulas, formula);
    print_formula_within(out, &quoter->named, formula, LONGEST_QUOTED_FORMULA);
    *node = named;
}

void quote_term(Text *out, Quoter *quoter, Expr expr) {
    ExprNode *node = &quoter->named.vocabulary.exprs.nodes.items[expr], named = *node;
    *node = expr_node(&quoter->spec->vocabulary.exprs, expr);
    print_expr(out, &quoter->named.vocabulary, expr);
    *node = named;
}
