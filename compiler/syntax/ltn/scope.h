/* Reading one formula: the variables that are bound, and its atoms, terms and numbers. */
#ifndef SYNTAX_LTN_SCOPE_H
#define SYNTAX_LTN_SCOPE_H

#include "syntax/ltn/reader.h"

typedef VEC(const KbFormula *) Conditions;

typedef struct {
    KbVariable *variable;
    const LtnNode *name;
    Conditions *conditions; /* of its quantifier */
} Binding;

typedef struct {
    LtnReader *reader;
    KnowledgeBase *kb;
    Binding bindings[KB_MAX_VARIABLES]; /* outermost first */
    size_t size;
} Scope;

/* scope.c */

/* NULL unless the node is the name of a bound variable. */
const Binding *scope_find(const Scope *scope, const LtnNode *node);
/* Counts an atom, term or connective against the limit. */
bool scope_count(Scope *scope, const LtnNode *node);
/* The predicate or the function that a node applies, or KB_NONE. */
uint32_t scope_predicate(const Scope *scope, const LtnNode *node);
uint32_t scope_function(const Scope *scope, const LtnNode *node);
/* Whether the node calls this built-in function, which a declared symbol of its name would hide. */
bool scope_calls(const Scope *scope, const LtnNode *node, const char *builtin);
/* The domain that a term shows by itself, or KB_NONE: a constant or arithmetic shows none. */
uint32_t scope_domain_of(const Scope *scope, const LtnNode *node);
/* Gives the variables that have no domain yet that of their first use under `node`. */
void scope_infer(Scope *scope, const LtnNode *node);
/* Fails for a variable whose domain nothing showed. */
bool scope_check_typed(Scope *scope, const Binding *binding);
bool scope_wrong_domain(Scope *scope, const LtnNode *node, uint32_t found, uint32_t wanted);
bool scope_read_constant(Scope *scope, const LtnNode *node, uint32_t domain, KbTerm *term);
/* Completes a term from its arguments. If it may have no value, its quantifier gains a condition.
 */
void scope_finish_term(Scope *scope, KbTerm *term);

/* terms.c */

bool ltn_read_atom(Scope *scope, const LtnNode *node, KbFormula *atom);
/* A term of this domain. It may be an argmax, which an argument may not. */
bool ltn_read_term(Scope *scope, const LtnNode *node, uint32_t domain, KbTerm *term);
bool ltn_read_number(Scope *scope, const LtnNode *node, Expr *number);

#endif
