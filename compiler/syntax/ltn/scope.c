#include "syntax/ltn/scope.h"

#include <string.h>

const Binding *scope_find(const Scope *scope, const LtnNode *node) {
    for (size_t i = 0; node->kind == LTN_NAME && i < scope->size; i++)
        if (strcmp(scope->bindings[i].name->text, node->text) == 0)
            return &scope->bindings[i];
    return NULL;
}

bool scope_count(Scope *scope, const LtnNode *node) {
    if (++scope->reader->node_count > KB_MAX_NODES)
        return ltn_refuse(scope->reader, node,
                          "the rules may have %d atoms, terms and connectives in all",
                          KB_MAX_NODES);
    return true;
}

uint32_t scope_predicate(const Scope *scope, const LtnNode *node) {
    bool named = node->kind == LTN_CALL || (node->kind == LTN_NAME && !scope_find(scope, node));
    return named ? names_find(&scope->reader->predicates, ltn_head(node)->text) : KB_NONE;
}

uint32_t scope_function(const Scope *scope, const LtnNode *node) {
    return node->kind == LTN_CALL ? names_find(&scope->reader->functions, ltn_head(node)->text)
                                  : KB_NONE;
}

bool scope_calls(const Scope *scope, const LtnNode *node, const char *builtin) {
    return node->kind == LTN_CALL && strcmp(ltn_head(node)->text, builtin) == 0 &&
           scope_predicate(scope, node) == KB_NONE && scope_function(scope, node) == KB_NONE;
}

uint32_t scope_domain_of(const Scope *scope, const LtnNode *node) {
    const Binding *binding = scope_find(scope, node);
    uint32_t function = scope_function(scope, node);
    if (binding)
        return binding->variable->domain;
    if (function != KB_NONE)
        return kb_function(scope->kb, function)->result;
    const LtnNode *call = scope_calls(scope, node, "argmax") ? ltn_arguments(node) : NULL;
    uint32_t index = call ? scope_predicate(scope, call) : KB_NONE;
    const ltlfc_symbol *predicate = index == KB_NONE ? NULL : kb_predicate(scope->kb, index);
    return predicate && predicate->head != LTLFC_SIGMOID ? predicate->domains[predicate->arity - 1]
                                                         : KB_NONE;
}

void scope_infer(Scope *scope, const LtnNode *node) {
    uint32_t predicate = scope_predicate(scope, node), function = scope_function(scope, node);
    const ltlfc_symbol *symbol = predicate != KB_NONE  ? kb_predicate(scope->kb, predicate)
                                 : function != KB_NONE ? kb_function(scope->kb, function)
                                                       : NULL;
    /* A guard is written before the body. */
    for (size_t n = 0; n < 2; n++) {
        uint32_t i = 0;
        for (const LtnNode *part = node->parts[node->kind == LTN_QUANTIFIER ? 1 - n : n]; part;
             part = part->next, i++) {
            const Binding *binding =
                symbol && n == 1 && i < symbol->arity ? scope_find(scope, part) : NULL;
            if (binding && binding->variable->domain == KB_NONE &&
                kb_domain(scope->kb, symbol->domains[i])->contents != LTLFC_VALUES)
                binding->variable->domain = symbol->domains[i];
            scope_infer(scope, part);
        }
    }
}

bool scope_check_typed(Scope *scope, const Binding *binding) {
    const char *name = binding->name->text;
    return binding->variable->domain != KB_NONE ||
           ltn_fail(scope->reader, binding->name,
                    "no predicate shows the domain of '%s'; write %s in DOMAIN", name, name);
}

bool scope_wrong_domain(Scope *scope, const LtnNode *node, uint32_t found, uint32_t wanted) {
    return ltn_fail(scope->reader, node, "wrong domain: this is in %s, where %s is needed",
                    kb_domain(scope->kb, found)->name, kb_domain(scope->kb, wanted)->name);
}

static bool refuse_constant(Scope *scope, const LtnNode *node, uint32_t domain) {
    const KnowledgeBase *kb = scope->kb;
    const Names *constants = &kb->domains.items[domain].constants;
    for (uint32_t other = 0; other < kb->domains.count; other++)
        if (names_find(&kb->domains.items[other].constants, node->text) != NAME_ABSENT)
            return scope_wrong_domain(scope, node, other, domain);
    const char *close = strlen(node->text) > 2
                            ? suggest_name(node->text, constants->list.items, constants->list.count)
                            : NULL;
    if (close || node->kind == LTN_NUMBER)
        return ltn_look_up(scope->reader, node, constants, "constant", &(uint32_t){0});
    return ltn_fail(scope->reader, node,
                    "'%s' is a free variable or an unknown constant: bind it with forall or "
                    "exists, or add it to %s",
                    node->text, kb_domain(kb, domain)->name);
}

/* Whether a domain that is read when training has the constant is known only then. */
bool scope_read_constant(Scope *scope, const LtnNode *node, uint32_t domain, KbTerm *term) {
    KbDomain *own = &scope->kb->domains.items[domain];
    uint32_t index = own->about.late ? names_intern(&own->constants, node->text)
                                     : names_find(&own->constants, node->text);
    if (index == NAME_ABSENT)
        return refuse_constant(scope, node, domain);
    *term = (KbTerm){.kind = KB_CONSTANT, .domain = domain, .index = index};
    VEC_PUSH(scope->kb->mentions, (ltlfc_pair){domain, index});
    scope_finish_term(scope, term);
    return true;
}

/* It goes to the innermost quantifier whose variables the term reads. */
static void require_value(Scope *scope, const KbTerm *term) {
    size_t innermost = scope->size - 1;
    while (!(term->uses >> innermost & 1))
        innermost--;
    Conditions *conditions = scope->bindings[innermost].conditions;
    for (size_t i = 0; i < conditions->count; i++)
        if (conditions->items[i]->terms->identity == term->identity)
            return;
    KbFormula *defined = arena_allocate(&scope->kb->arena, 1, sizeof *defined);
    *defined = (KbFormula){KB_DEFINED, term->uses, .fixed = true, .term_count = 1, .terms = term};
    VEC_PUSH(*conditions, defined);
}

void scope_finish_term(Scope *scope, KbTerm *term) {
    Text key = {0};
    text_format(&key, "%d %u %u %p", term->kind, term->domain, term->index,
                (const void *)term->variable);
    term->uses = term->variable              ? term->variable->loop
                 : term->kind == KB_NUMBERED ? kb_arithmetic_uses(scope->kb, term->index)
                                             : 0;
    for (uint32_t i = 0; i < term->argument_count; i++) {
        const KbTerm *argument = &term->arguments[i];
        text_format(&key, " %u", argument->identity);
        term->uses |= argument->uses;
        term->height = argument->height > term->height ? argument->height : term->height;
    }
    term->height += term->kind == KB_APPLICATION;
    term->identity = names_intern(&scope->reader->terms, key.bytes);
    text_free(&key);
    if (term->uses && (term->kind == KB_CELL || term->kind == KB_NUMBERED))
        require_value(scope, term);
}
