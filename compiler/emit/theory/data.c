/* The data that describes a theory to the runtime, as ltlfc_theory.h lays it out. */
#include "emit/theory/data.h"

#include "base/c_text.h"
#include "base/decimal.h"
#include "emit/template.h"

enum { WRAP_COLUMN = 84 };

static const char *const CONTENTS[] = {"VECTORS", "NAMES", "VALUES", "IMAGES", "ARRAYS"};
static const char *const GROUNDINGS[] = {"TENSOR", "MLP",       "NET",        "COSINE",
                                         "EQUAL",  "GIVEN",     "VECTOR_SUM", "DISTANCE",
                                         "COLUMN", "ARITHMETIC"};

typedef struct {
    TheoryPlan *plan;
    Text arrays; /* all that comes before the theory itself */
    Text members;
    Names names;
    Arena arena;
} Printer;

static const char *quoted(Printer *p, const char *text) {
    Text literal = {0};
    c_add_string(&literal, text);
    return arena_keep(&p->arena, &literal);
}

static const char *number_list(Printer *p, const uint32_t *numbers, size_t count) {
    Text list = {0};
    for (size_t i = 0; i < count; i++)
        text_format(&list, "%s%u", i ? ", " : "", numbers[i]);
    return arena_keep(&p->arena, &list);
}

/* An array whose items are wrapped into lines. */
typedef struct {
    Text *out;
    size_t line_start;
} Array;

static Array open_array(Printer *p, const char *type, const char *role, const char *stem) {
    text_format(&p->arrays, "static const %s %s_%s[] = {", type, role, stem);
    return (Array){&p->arrays, 0};
}

static Text *next_item(Array *array) {
    text_add(array->out, array->line_start ? "," : "");
    if (array->line_start == 0 || array->out->length - array->line_start > WRAP_COLUMN) {
        array->line_start = array->out->length;
        text_add(array->out, "\n   ");
    }
    text_add_char(array->out, ' ');
    return array->out;
}

static void close_array(Array *array) {
    text_add(array->out, array->line_start ? ",\n};\n" : "0};\n");
}

static void add_flag(Text *entries, const char *member, bool set) {
    if (set)
        text_format(entries, " .%s = true,", member);
}

/* Each of these leaves out a member that is zero. */
static void add_string(Printer *p, Text *entries, const char *member, const char *text) {
    if (text)
        text_format(entries, "\n     .%s = %s,", member, quoted(p, text));
}

static void add_headings(Printer *p, Text *entries, const char *member, Headings headings) {
    if (!headings.listed)
        return;
    text_format(entries, "\n     .%s = {true, %zu, %s", member, headings.count,
                headings.count ? "NAMES(" : "NULL");
    for (size_t i = 0; i < headings.count; i++)
        text_format(entries, "%s%s", quoted(p, headings.names[i]),
                    i + 1 < headings.count ? ", " : ")");
    text_add(entries, "},");
}

static void print_domain(Printer *p, uint32_t d, Text *entries) {
    const KbDomain *domain = &p->plan->kb->domains.items[d];
    const ltlfc_domain *about = &domain->about;
    const char *stem = c_suffix(&p->names, about->name);
    Array array = open_array(p, "char *const", "names", stem);
    for (size_t c = 0; c < domain->constants.list.count; c++)
        c_add_string(next_item(&array), domain->constants.list.items[c]);
    close_array(&array);
    text_format(entries, "    {.name = %s, .contents = LTLFC_%s, .width = %u,",
                quoted(p, about->name), CONTENTS[about->contents], about->width);
    if (about->image[0])
        text_format(entries, " .image = {%s},", number_list(p, about->image, 3));
    add_flag(entries, "late", about->late);
    add_flag(entries, "learns", about->learns);
    add_flag(entries, "classes", about->classes);
    add_flag(entries, "numbered", about->numbered);
    add_flag(entries, "sampled", about->sampled);
    add_string(p, entries, "declaration", about->declaration);
    text_format(entries, "\n     .constant_count = %zu, .constants = names_%s",
                domain->constants.list.count, stem);
    if (domain->fixed.count > 0) {
        array = open_array(p, "uint32_t", "fixed", stem);
        for (size_t i = 0; i < domain->fixed.count; i++)
            text_format(next_item(&array), "%u", domain->fixed.items[i]);
        close_array(&array);
        array = open_array(p, "float", "values", stem);
        for (size_t i = 0; i < domain->values.count; i++)
            theory_add_float(next_item(&array), domain->values.items[i]);
        close_array(&array);
        text_format(entries, ", .fixed_count = %zu, .fixed = fixed_%s, .values = values_%s",
                    domain->fixed.count, stem, stem);
    }
    text_add(entries, "},\n");
    text_add(&p->arrays, "\n");
}

static void print_facts(Printer *p, const KbSymbol *predicate, Text *entries) {
    const char *stem = c_suffix(&p->names, predicate->about.name);
    Array array = open_array(p, "ltlfc_fact", "facts", stem);
    for (size_t f = 0; f < predicate->facts.count; f++) {
        const KbFact *fact = &predicate->facts.items[f];
        Text *out = next_item(&array);
        text_add(out, "{.low = ");
        text_add_float(out, (float)fact->low);
        text_add(out, ", .high = ");
        text_add_float(out, (float)fact->high);
        if (fact->name)
            text_format(out, ", .name = %s%s", quoted(p, fact->name),
                        fact->negated ? ", .negated = true" : "");
        if (fact->reading)
            text_format(out, ", .reading = %u", fact->reading);
        text_add(out, "}");
    }
    close_array(&array);
    array = open_array(p, "uint32_t", "about", stem);
    for (size_t f = 0; predicate->about.arity > 0 && f < predicate->facts.count; f++) {
        Text *out = next_item(&array);
        for (uint32_t i = 0; i < predicate->about.arity; i++)
            text_format(out, "%s%u", i ? "," : "", predicate->facts.items[f].constants[i]);
    }
    close_array(&array);
    text_add(&p->arrays, "\n");
    text_format(entries, "\n     .fact_count = %zu, .facts = facts_%s, .fact_constants = about_%s,",
                predicate->facts.count, stem, stem);
}

static void open_symbol(Printer *p, const ltlfc_symbol *symbol, Text *entries) {
    text_format(entries, "    {.name = %s, .grounding = LTLFC_%s,", quoted(p, symbol->name),
                GROUNDINGS[symbol->grounding]);
    if (symbol->arity > 0)
        text_format(entries, " .arity = %u, .domains = {%s},", symbol->arity,
                    number_list(p, symbol->domains, symbol->arity));
    if (symbol->grounding == LTLFC_TENSOR)
        text_format(entries, " .slices = %u,", symbol->slices);
    if (symbol->grounding == LTLFC_EQUAL)
        text_format(entries, " .sharpness = %s,", theory_float(&p->arena, symbol->sharpness));
    if (symbol->head != LTLFC_SIGMOID)
        text_format(entries, " .head = LTLFC_%s,",
                    symbol->head == LTLFC_SOFTMAX ? "SOFTMAX" : "SIGMOIDS");
    if (symbol->grounding == LTLFC_MLP || symbol->grounding == LTLFC_NET)
        add_string(p, entries, "layers", symbol->layers);
    add_headings(p, entries, "columns", symbol->columns);
    add_string(p, entries, "declaration", symbol->declaration);
}

static void print_function(Printer *p, uint32_t f, Text *entries) {
    const ltlfc_symbol *function = kb_function(p->plan->kb, f);
    open_symbol(p, function, entries);
    if (function->grounding == LTLFC_ARITHMETIC)
        text_format(entries, " .arithmetic = arithmetic_%u,", f);
    else if (function->grounding <= LTLFC_NET)
        text_format(entries, " .table = %u,", theory_term_table(p->plan, f, 1));
    text_format(entries, " .result = %u},\n", function->result);
}

static void print_predicate(Printer *p, uint32_t index, Text *entries) {
    const KbSymbol *predicate = &p->plan->kb->predicates.items[index];
    open_symbol(p, &predicate->about, entries);
    if (predicate->facts.count > 0)
        print_facts(p, predicate, entries);
    text_add(entries, "},\n");
}

static void print_reading(Printer *p, uint32_t index, Text *entries) {
    const ltlfc_reading *reading = &p->plan->kb->readings.items[index];
    text_format(entries, "    {.source = %s, .target = %u,", quoted(p, reading->source),
                reading->target);
    add_flag(entries, "late", reading->late);
    add_flag(entries, "optional", reading->optional);
    add_flag(entries, "facts", reading->facts);
    add_flag(entries, "negated", reading->negated);
    add_string(p, entries, "path", reading->path);
    add_string(p, entries, "statement", reading->statement);
    add_headings(p, entries, "keys", reading->keys);
    add_headings(p, entries, "values", reading->values);
    text_add(entries, "},\n");
}

static void print_term_table(Printer *p, uint32_t index, Text *entries) {
    const KnowledgeBase *kb = p->plan->kb;
    if (index >= kb->unfoldings.count) {
        const uint32_t *table =
            tuples_at(&p->plan->term_tables, index - (uint32_t)kb->unfoldings.count);
        text_format(entries, "    {%s, .height = %u},\n",
                    theory_numbered(&p->arena, table[0], kb_function(kb, table[0])->name),
                    table[1]);
        return;
    }
    const ltlfc_term_table *table = &kb->unfoldings.items[index];
    const ltlfc_symbol *function = kb_function(kb, table->function);
    text_format(entries, "    {%s, .first = {%s}, .count = {%s}},\n",
                theory_numbered(&p->arena, table->function, function->name),
                number_list(p, table->first, function->arity),
                number_list(p, table->count, function->arity));
}

static void print_mention(Printer *p, uint32_t index, Text *entries) {
    ltlfc_pair pair = p->plan->kb->mentions.items[index];
    text_format(entries, "    {%u, %u},\n", pair.first, pair.second);
}

static void print_diagonal(Printer *p, uint32_t index, Text *entries) {
    ltlfc_pair pair = p->plan->kb->diagonals.items[index];
    text_format(entries, "    {%u, %u},\n", pair.first, pair.second);
}

/* One of the theory's lists, and its two members there. C has no empty arrays. */
static void print_list(Printer *p, const char *type, const char *name, size_t count,
                       void (*print_entry)(Printer *, uint32_t, Text *)) {
    if (count == 0)
        return;
    Text entries = {0};
    for (uint32_t i = 0; i < count; i++)
        print_entry(p, i, &entries);
    text_format(&p->arrays, "static const %s %ss[] = {\n%s};\n\n", type, name, entries.bytes);
    text_format(&p->members, ".%s_count = %zu,\n.%ss = %ss,\n", name, count, name, name);
    text_free(&entries);
}

static const char *spell_aggregator(Printer *p, KbAggregator aggregator) {
    const char *text = KB_AGGREGATIONS[aggregator.kind];
    for (uint32_t i = 0; i < aggregator.stages; i++)
        text = arena_format(&p->arena, "%s%s%.9g%s", text, i ? ", " : "(", aggregator.p[i],
                            i + 1 < aggregator.stages ? "" : ")");
    return text;
}

static const char *spell_logic(Printer *p, const KbSettings *settings) {
    const KbSettings usual = kb_empty().settings;
    Text text = {0};
    text_format(&text, "semantics = %s, forall = %s, exists = %s, rules = %s",
                KB_SEMANTICS[settings->semantics], spell_aggregator(p, settings->forall),
                spell_aggregator(p, settings->exists), spell_aggregator(p, settings->rules));
    if (settings->implication != usual.implication)
        text_format(&text, ", implication = %s", KB_IMPLICATIONS[settings->implication]);
    if (settings->depth != usual.depth)
        text_format(&text, ", depth = %u", settings->depth);
    if (settings->max_clauses != usual.max_clauses)
        text_format(&text, ", max_clauses = %.0f", settings->max_clauses);
    if (!settings->standardise)
        text_add(&text, ", features = raw");
    return quoted(p, arena_keep(&p->arena, &text));
}

void theory_print_main(Text *out, TheoryPlan *plan, const char *banner, const char *name) {
    const KnowledgeBase *kb = plan->kb;
    const ltlfc_training *training = &kb->settings.training;
    Printer p = {.plan = plan};
    print_list(&p, "ltlfc_domain", "domain", kb->domains.count, print_domain);
    print_list(&p, "ltlfc_symbol", "function", kb->functions.count, print_function);
    print_list(&p, "ltlfc_symbol", "predicate", kb->predicates.count, print_predicate);
    print_list(&p, "ltlfc_reading", "reading", kb->readings.count, print_reading);
    print_list(&p, "ltlfc_term_table", "term_table", kb->unfoldings.count + plan->term_tables.count,
               print_term_table);
    print_list(&p, "ltlfc_pair", "mention", kb->mentions.count, print_mention);
    print_list(&p, "ltlfc_pair", "diagonal", kb->diagonals.count, print_diagonal);
    const Hole holes[] = {
        {"banner", banner},
        {"arrays", text_string(&p.arrays)},
        {"name", quoted(&p, name)},
        {"logic", spell_logic(&p, &kb->settings)},
        {"lists", text_string(&p.members)},
        {"max_clauses", arena_format(&p.arena, "%.0f", kb->settings.max_clauses)},
        {"standardise", kb->settings.standardise ? "true" : "false"},
        {"rule_count", arena_format(&p.arena, "%zu", kb->rules.count)},
        {"list_count", arena_format(&p.arena, "%zu", plan->list_count)},
        {"index_count", arena_format(&p.arena, "%zu", plan->index_count)},
        {"length", arena_format(&p.arena, ".steps = %u, .epochs = %u, .batch = %u", training->steps,
                                training->epochs, training->batch)},
        {"descent",
         arena_format(&p.arena, ".adam = %s, .one_cycle = %s, .rate = %.9g, .penalty = %.9g",
                      training->adam ? "true" : "false", training->one_cycle ? "true" : "false",
                      training->rate, training->penalty)},
        {NULL, NULL},
    };
    template_fill(out, "theory/main.c", holes);
    text_free(&p.arrays);
    text_free(&p.members);
    names_free(&p.names);
    arena_free(&p.arena);
}

static bool has_terms(const KnowledgeBase *kb, uint32_t domain) {
    for (uint32_t f = 0; f < kb->functions.count; f++)
        if (kb_function(kb, f)->result == domain && kb_function(kb, f)->grounding != LTLFC_COLUMN)
            return true;
    return false;
}

static void print_accessor(Text *out, const TheoryPlan *plan, uint32_t index, Arena *arena) {
    const ltlfc_symbol *predicate = kb_predicate(plan->kb, index);
    uint32_t inputs = predicate->arity - (predicate->head != LTLFC_SIGMOID);
    const char *parameters = "", *rows = "NULL";
    for (uint32_t i = 0; i < predicate->arity; i++)
        parameters = arena_format(arena, "%s, uint32_t %c", parameters, 'a' + i);
    for (uint32_t i = 0; i < inputs; i++)
        rows = arena_format(arena, "%s%s%c%s", i ? rows : "", i ? ", " : "LTLFC_ROWS(", 'a' + i,
                            i + 1 < inputs ? "" : ")");
    c_line(out, 0, "%s", theory_comment(arena, predicate->declaration));
    c_line(out, 0, "static inline ltlfc_atom *%s(const ltlfc_world *world%s) {",
           plan->atom_names[index], parameters);
    const char *output =
        inputs < predicate->arity ? arena_format(arena, " + %c", 'a' + inputs) : "";
    uint32_t classes = *output ? plan->kb->domains.items[predicate->domains[inputs]].range : 1;
    if (inputs == 1 && !has_terms(plan->kb, predicate->domains[0]))
        c_line(out, 1, "return ltlfc_row_atoms(&world->predicates[%u], %u, a)%s;", index, classes,
               output);
    else
        c_line(out, 1, "return ltlfc_atoms(&world->predicates[%u], %u, %s)%s;", index, inputs, rows,
               output);
    c_line(out, 0, "}\n");
}

void theory_print_atoms(Text *out, const TheoryPlan *plan, const char *banner) {
    Text functions = {0};
    Arena arena = {0};
    for (uint32_t p = 0; p < plan->kb->predicates.count; p++)
        print_accessor(&functions, plan, p, &arena);
    for (uint32_t f = 0; f < plan->kb->functions.count; f++)
        if (kb_function(plan->kb, f)->grounding == LTLFC_ARITHMETIC)
            c_line(&functions, 0, "double arithmetic_%u(const double *x, double *slopes);", f);
    template_fill(out, "theory/atoms.h",
                  (Hole[]){{"banner", banner}, {"functions", functions.bytes}, {NULL, NULL}});
    text_free(&functions);
    arena_free(&arena);
}
