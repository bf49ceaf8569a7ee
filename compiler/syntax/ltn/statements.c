/* The statements of a knowledge base, in any order: rules and facts here, the rest next door. */
#include "syntax/ltn.h"

#include "base/text.h"
#include "syntax/ltn/reader.h"

#include <string.h>

/* The atom of a literal whose arguments are all constants, or NULL. */
static const KbFormula *ground_atom(const KbFormula *formula) {
    const KbFormula *atom = formula->kind == KB_NOT ? formula->left : formula;
    if (atom->kind != KB_ATOM)
        return NULL;
    for (uint32_t i = 0; i < atom->term_count; i++)
        if (atom->terms[i].kind != KB_CONSTANT)
            return NULL;
    return atom;
}

static bool add_as_fact(LtnReader *reader, const LtnNode *statement, const KbRule *rule,
                        const KbFormula *atom) {
    KbSymbol *predicate = &reader->kb->predicates.items[atom->predicate];
    uint32_t constants[KB_MAX_ARITY];
    for (uint32_t i = 0; i < predicate->about.arity; i++)
        constants[i] = atom->terms[i].index;
    KbFact fact = {constants, rule->low, rule->high, rule->name, .negated = atom != rule->formula};
    Error cause;
    return ltn_add_fact(reader, predicate, fact, &cause) ||
           ltn_refuse(reader, statement, "%s", cause.message);
}

static bool read_interval(LtnReader *reader, const LtnNode *interval, KbRule *rule) {
    const LtnNode *low = interval->parts[0];
    if (ltn_length(low) != 2)
        return ltn_fail(reader, interval, "an interval has two ends, like [0.7, 1]");
    return ltn_number(reader, low, 0, 1, &rule->low) &&
           ltn_number(reader, low->next, rule->low, 1, &rule->high);
}

static bool count_clauses(LtnReader *reader, const LtnNode *statement, const KbRule *rule) {
    double own = kb_ground_clauses(reader->kb, rule->formula);
    double limit = reader->kb->settings.max_clauses;
    reader->clause_count += own;
    if (reader->clause_count <= limit)
        return true;
    return ltn_refuse(
        reader, statement,
        "too many ground clauses: %.0f here, which makes %.0f, and the limit is "
        "%.0f; use fewer variables, a guard, `set batch = N` or `set max_clauses = N`",
        own, reader->clause_count, limit);
}

/* A rule without a name goes by its text, and its number too if that is taken. */
static const char *name_by_text(LtnReader *reader, const char *text) {
    const char *name = text;
    for (size_t n = reader->kb->rules.count + 1; names_find(&reader->rules, name) != NAME_ABSENT;
         n++)
        name = arena_format(&reader->kb->arena, "%s (%zu)", text, n);
    names_intern(&reader->rules, name);
    return name;
}

static bool read_rule(LtnReader *reader, const LtnNode *statement) {
    KnowledgeBase *kb = reader->kb;
    const LtnNode *formula = statement->parts[0], *name = statement->parts[1];
    KbRule rule = {.query = statement->kind == LTN_QUERY, .low = 1, .high = 1};
    if (name && !ltn_declare(reader, name, &reader->rules, "rule or query", SIZE_MAX))
        return false;
    rule.name = name ? name->text : NULL;
    if (statement->parts[2] && !read_interval(reader, statement->parts[2], &rule))
        return false;
    size_t nodes_before = reader->node_count, mentions_before = kb->mentions.count;
    rule.formula = ltn_read_formula(reader, formula);
    if (!rule.formula)
        return false;
    const KbFormula *atom = rule.query ? NULL : ground_atom(rule.formula);
    if (atom) {
        reader->node_count = nodes_before; /* a fact is data, not code */
        kb->mentions.count = mentions_before;
        return add_as_fact(reader, statement, &rule, atom);
    }
    if (statement->kind == LTN_FACT)
        return ltn_fail(reader, formula,
                        "a fact is a predicate of constants, or its negation; make this a rule");
    if (kb->rules.count == KB_MAX_RULES)
        return ltn_refuse(reader, statement, "the limit is %d rules and queries, besides facts",
                          KB_MAX_RULES);
    rule.text = ltn_excerpt(&kb->arena, reader->source, formula->span);
    rule.name = name ? name->text : name_by_text(reader, rule.text);
    VEC_PUSH(kb->rules, rule);
    return count_clauses(reader, statement, &rule);
}

static int compare_constants(const KbFact *a, const KbFact *b) {
    for (size_t i = 0; i < KB_MAX_ARITY; i++)
        if (a->constants[i] != b->constants[i])
            return a->constants[i] < b->constants[i] ? -1 : 1;
    return 0;
}

/* By their constants, and then so that the output does not depend on the C library's sort. */
static int compare_facts(const void *left, const void *right) {
    const KbFact *a = left, *b = right;
    int order = compare_constants(a, b);
    if (order == 0 && (a->low != b->low || a->high != b->high))
        order = a->low < b->low || (a->low == b->low && a->high < b->high) ? -1 : 1;
    return order ? order : strcmp(a->name ? a->name : "", b->name ? b->name : "");
}

static const char *spell_fact(KnowledgeBase *kb, const KbSymbol *predicate, const KbFact *fact) {
    const char *list = "";
    for (uint32_t i = 0; i < predicate->about.arity; i++) {
        const Names *constants = &kb->domains.items[predicate->about.domains[i]].constants;
        list = arena_format(&kb->arena, "%s%s%s", list, i ? ", " : "",
                            constants->list.items[fact->constants[i]]);
    }
    return arena_format(&kb->arena, "%s(%s)", predicate->about.name, list);
}

static bool has_late_facts(const KnowledgeBase *kb, uint32_t predicate) {
    for (size_t r = 0; r < kb->readings.count; r++) {
        const ltlfc_reading *reading = &kb->readings.items[r];
        if (reading->facts && reading->late && reading->target == predicate)
            return true;
    }
    return false;
}

/* Sorts a predicate's facts, and warns of those that cannot teach what they seem to. */
static bool check_facts(LtnReader *reader, const LtnNode *statement) {
    const LtnNode *name = ltn_head(statement->parts[0]);
    uint32_t index = names_find(&reader->predicates, name->text);
    KbSymbol *predicate = &reader->kb->predicates.items[index];
    const KbFact *facts = predicate->facts.items, *clash = NULL;
    if (predicate->facts.count == 0)
        return true;
    qsort(predicate->facts.items, predicate->facts.count, sizeof *facts, compare_facts);
    bool all_positive = true;
    for (size_t i = 0; i < predicate->facts.count; i++) {
        all_positive &= facts[i].low >= 0.5;
        if (i > 0 && !clash && compare_constants(&facts[i - 1], &facts[i]) == 0 &&
            facts[i - 1].high < facts[i].low)
            clash = &facts[i];
    }
    if (clash && predicate->about.grounding == LTLFC_GIVEN)
        return ltn_fail(reader, name, "the facts about %s contradict each other",
                        spell_fact(reader->kb, predicate, clash));
    if (clash)
        source_warn(reader->source, name->span, "the facts about %s contradict each other",
                    spell_fact(reader->kb, predicate, clash));
    if (all_positive && ltn_is_learned(&predicate->about) &&
        predicate->about.head != LTLFC_SOFTMAX && !has_late_facts(reader->kb, index))
        source_warn(reader->source, name->span,
                    "%s has only positive facts, so it may learn to be true of everything; "
                    "state some that are false",
                    name->text);
    return true;
}

static bool unfold(LtnReader *reader) {
    KnowledgeBase *kb = reader->kb;
    const LtnNode *depth = reader->statements;
    while (depth && (depth->kind != LTN_SETTING || strcmp(depth->parts[0]->text, "depth") != 0))
        depth = depth->next;
    uint32_t crowded = kb_unfold(kb);
    if (!depth || kb->settings.depth == 0)
        return true;
    if (crowded != KB_NONE)
        return ltn_refuse(reader, depth, "at this depth %s has more than the limit of %d terms",
                          kb_domain(kb, crowded)->name, KB_MAX_RANGE);
    if (kb->settings.training.batch > 0)
        return ltn_fail(reader, depth,
                        "a theory with a depth trains on all its terms, so it takes no batch");
    for (size_t d = 0; d < kb->domains.count; d++) {
        KbDomain *domain = &kb->domains.items[d];
        bool grew = domain->range > domain->constants.list.count;
        if (domain->about.late || (grew && domain->about.classes))
            return ltn_fail(reader, depth, "a depth does not go with %s, which %s",
                            domain->about.name,
                            domain->about.late ? "is read when training" : "holds a net's classes");
        domain->about.numbered &= !grew;
    }
    return true;
}

static bool is_mentioned(const LtnNode *list, const char *name) {
    for (const LtnNode *node = list; node; node = node->next) {
        if (node->kind == LTN_NAME && strcmp(node->text, name) == 0)
            return true;
        for (size_t i = 0; node->kind != LTN_DOMAIN && i < COUNT_OF(node->parts); i++)
            if (is_mentioned(node->parts[i], name))
                return true;
    }
    return false;
}

/* Names alone are of use only to something that mentions their domain. */
static bool check_domain(LtnReader *reader, const LtnNode *statement) {
    uint32_t index = names_find(&reader->domains, statement->parts[0]->text);
    const ltlfc_domain *domain = kb_domain(reader->kb, index);
    return domain->contents != LTLFC_NAMES || is_mentioned(reader->statements, domain->name) ||
           ltn_need_vectors(reader, index);
}

typedef bool ReadStatement(LtnReader *reader, const LtnNode *statement);

/* Reads, in order, the statements whose kinds are first .. last. */
static bool read_all(LtnReader *reader, const LtnNode *statements, LtnKind first, LtnKind last,
                     ReadStatement *read) {
    for (const LtnNode *statement = statements; statement; statement = statement->next)
        if (statement->kind >= first && statement->kind <= last && !read(reader, statement))
            return false;
    return true;
}

static bool read_statements(LtnReader *reader, const LtnNode *all) {
    if (!read_all(reader, all, LTN_SETTING, LTN_SETTING, ltn_read_setting) ||
        !read_all(reader, all, LTN_DOMAIN, LTN_DOMAIN, ltn_read_domain) ||
        !read_all(reader, all, LTN_PREDICATE, LTN_FUNCTION, ltn_read_symbol) || !unfold(reader) ||
        !read_all(reader, all, LTN_FACTS, LTN_FACTS, ltn_read_facts) ||
        !read_all(reader, all, LTN_RULE, LTN_QUERY, read_rule) ||
        !read_all(reader, all, LTN_DOMAIN, LTN_DOMAIN, check_domain) ||
        !read_all(reader, all, LTN_PREDICATE, LTN_PREDICATE, check_facts))
        return false;
    if (reader->kb->predicates.count == 0)
        return fail(reader->error, STATUS_INPUT,
                    "%s: a knowledge base needs a predicate, like `predicate S(person)`",
                    reader->source->path);
    return true;
}

bool parse_ltn(const Source *source, KnowledgeBase *kb, Error *error) {
    *kb = kb_empty();
    LtnParse parse = {.source = source, .arena = &kb->arena, .error = error};
    bool ok = ltn_read_tree(&parse);
    LtnReader reader = {.source = source,
                        .kb = kb,
                        .error = error,
                        .statements = parse.statements.first,
                        .number_domain = KB_NONE};
    ok = ok && read_statements(&reader, reader.statements);
    free(reader.domain_names.items);
    Names *scopes[] = {&reader.domains,  &reader.predicates, &reader.functions, &reader.rules,
                       &reader.settings, &reader.terms,      &reader.inputs};
    for (size_t i = 0; i < COUNT_OF(scopes); i++)
        names_free(scopes[i]);
    return ok;
}
