/* Prints atoms.h and main.c: the sizes, and the data that describes a theory to the runtime. */
#include "base/c_text.h"
#include "base/decimal.h"
#include "emit/template.h"
#include "emit/theory/plan.h"

#include <string.h>

enum { WRAP_COLUMN = 84 };

static const char *const GROUNDINGS[] = {"LTLFC_TENSOR", "LTLFC_MLP",    "LTLFC_COSINE",
                                         "LTLFC_GIVEN",  "LTLFC_AFFINE", "LTLFC_SUM"};

typedef struct {
    const TheoryPlan *plan;
    Text arrays; /* all that comes before the theory itself */
    Text members;
    Names names;
    Arena arena;
} Printer;

static void add_float(Text *out, double value) {
    size_t start = out->length;
    text_add_float(out, (float)value);
    text_add(out, strpbrk(out->bytes + start, ".e") ? "f" : ".0f");
}

static const char *keep(Arena *arena, Text *text) {
    const char *kept = arena_copy(arena, text_string(text), text->length);
    text_free(text);
    return kept;
}

const char *theory_float(Arena *arena, double value) {
    Text text = {0};
    add_float(&text, value);
    return keep(arena, &text);
}

const char *theory_comment(Arena *arena, const char *text) {
    Text comment = {0};
    text_add(&comment, "/* ");
    c_add_comment_text(&comment, text);
    text_add(&comment, " */");
    return keep(arena, &comment);
}

static const char *quoted(Printer *p, const char *text) {
    Text literal = {0};
    c_add_string(&literal, text);
    return keep(&p->arena, &literal);
}

static const char *number_list(Printer *p, const uint32_t *numbers, size_t count) {
    Text list = {0};
    for (size_t i = 0; i < count; i++)
        text_format(&list, "%s%u", i ? ", " : "", numbers[i]);
    return keep(&p->arena, &list);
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

static void print_domain(Printer *p, uint32_t d, Text *entries) {
    const KbDomain *domain = &p->plan->kb->domains.items[d];
    const char *stem = p->plan->stems[d];
    Array array = open_array(p, "char *const", "names", stem);
    for (size_t c = 0; c < domain->constants.list.count; c++)
        c_add_string(next_item(&array), domain->constants.list.items[c]);
    close_array(&array);
    text_format(entries,
                "    {.name = %s, .width = %u, .constant_count = %zu, .row_count = %.0f,\n"
                "     .constants = names_%s",
                quoted(p, domain->name), domain->width, domain->constants.list.count,
                p->plan->row_counts[d], stem);
    if (domain->fixed.count > 0) {
        array = open_array(p, "uint32_t", "fixed", stem);
        for (size_t i = 0; i < domain->fixed.count; i++)
            text_format(next_item(&array), "%u", domain->fixed.items[i]);
        close_array(&array);
        array = open_array(p, "float", "values", stem);
        for (size_t i = 0; i < domain->values.count; i++)
            add_float(next_item(&array), domain->values.items[i]);
        close_array(&array);
        text_format(entries, ", .fixed_count = %zu, .fixed = fixed_%s, .values = values_%s",
                    domain->fixed.count, stem, stem);
    }
    text_add(entries, "},\n");
    text_add(&p->arrays, "\n");
}

static void print_facts(Printer *p, const KbSymbol *predicate, Text *entries) {
    const char *stem = c_suffix(&p->names, predicate->name);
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
        text_add(out, "}");
    }
    close_array(&array);
    array = open_array(p, "uint32_t", "about", stem);
    for (size_t f = 0; predicate->arity > 0 && f < predicate->facts.count; f++) {
        Text *out = next_item(&array);
        for (uint32_t i = 0; i < predicate->arity; i++)
            text_format(out, "%s%u", i ? "," : "", predicate->facts.items[f].constants[i]);
    }
    close_array(&array);
    text_add(&p->arrays, "\n");
    text_format(entries, "\n     .fact_count = %zu, .facts = facts_%s, .fact_constants = about_%s,",
                predicate->facts.count, stem, stem);
}

static void open_symbol(Printer *p, const KbSymbol *symbol, Text *entries) {
    text_format(entries, "    {.name = %s, .declaration = %s, .grounding = %s,",
                quoted(p, symbol->name), quoted(p, symbol->declaration),
                GROUNDINGS[symbol->grounding]);
    if (symbol->arity > 0)
        text_format(entries, "\n     .arity = %u, .domains = {%s},", symbol->arity,
                    number_list(p, symbol->domains, symbol->arity));
}

static void print_function(Printer *p, uint32_t f, Text *entries) {
    const KbSymbol *function = &p->plan->kb->functions.items[f];
    open_symbol(p, function, entries);
    text_format(entries, " .result = %u},\n", function->result);
}

static const char *table_number(Printer *p, uint32_t table) {
    return table == KB_NONE ? "LTLFC_NO_TABLE" : number_list(p, &table, 1);
}

static void print_predicate(Printer *p, uint32_t index, Text *entries) {
    const KbSymbol *predicate = &p->plan->kb->predicates.items[index];
    open_symbol(p, predicate, entries);
    if (predicate->facts.count > 0)
        print_facts(p, predicate, entries);
    text_add(entries, "\n     ");
    if (predicate->layer_count > 0)
        text_format(entries, ".layer_count = %u, .layers = {%s}, ", predicate->layer_count,
                    number_list(p, predicate->layers, predicate->layer_count));
    text_format(entries, ".fact_table = %s, .shown_table = %s},\n",
                table_number(p, p->plan->fact_tables[index]),
                table_number(p, p->plan->shown_tables[index]));
}

static void print_table(Printer *p, const PlannedTable *table, const KbSymbol *symbol,
                        Text *entries) {
    text_format(entries, "    {.symbol = %u %s, %s%s", table->symbol,
                theory_comment(&p->arena, symbol->name), table->trained ? ".trained = true, " : "",
                table->listed ? ".listed = true, " : "");
    if (table->name)
        text_format(entries, ".place = offsetof(ltlfc_atoms, %s)", table->name);
    else
        text_format(entries, ".place = %u", table->row);
    if (table->axis_count > 0)
        text_format(entries, ",\n     .axis_count = %u, .axes = LIST(%s)", table->axis_count,
                    number_list(p, table->axes, table->axis_count));
    for (uint32_t i = 0; i < symbol->arity; i++) {
        const PlannedArgument *argument = &table->arguments[i];
        bool strided = argument->count > 1 && !table->listed;
        text_format(entries, "%s{%u, %u, %s%s%s}%s", i ? ", " : ",\n     .arguments = {",
                    argument->first, argument->count, strided ? "LIST(" : "NULL",
                    number_list(p, argument->strides, strided ? table->axis_count : 0),
                    strided ? ")" : "", i + 1 == symbol->arity ? "}" : "");
    }
    text_add(entries, "},\n");
}

static void print_term_table(Printer *p, uint32_t t, Text *entries) {
    const PlannedTable *table = &p->plan->terms.list.items[t];
    print_table(p, table, &p->plan->kb->functions.items[table->symbol], entries);
}

static void print_atom_table(Printer *p, uint32_t t, Text *entries) {
    const PlannedTable *table = &p->plan->atoms.list.items[t];
    print_table(p, table, &p->plan->kb->predicates.items[table->symbol], entries);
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
    const char *name = KB_AGGREGATIONS[aggregator.kind];
    return aggregator.p ? arena_format(&p->arena, "%s(%.9g)", name, aggregator.p) : name;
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
    return quoted(p, keep(&p->arena, &text));
}

void theory_print_main(Text *out, const TheoryPlan *plan, const char *banner, const char *name) {
    const KnowledgeBase *kb = plan->kb;
    const ltlfc_training *training = &kb->settings.training;
    Printer p = {.plan = plan};
    print_list(&p, "ltlfc_domain", "domain", kb->domains.count, print_domain);
    print_list(&p, "ltlfc_symbol", "function", kb->functions.count, print_function);
    print_list(&p, "ltlfc_symbol", "predicate", kb->predicates.count, print_predicate);
    print_list(&p, "ltlfc_table", "term_table", plan->terms.list.count, print_term_table);
    print_list(&p, "ltlfc_table", "atom_table", plan->atoms.list.count, print_atom_table);
    const Hole holes[] = {
        {"banner", banner},
        {"arrays", text_string(&p.arrays)},
        {"name", quoted(&p, name)},
        {"logic", spell_logic(&p, &kb->settings)},
        {"lists", text_string(&p.members)},
        {"rule_count", arena_format(&p.arena, "%zu", kb->rules.count)},
        {"training",
         arena_format(&p.arena, ".steps = %u, .adam = %s, .rate = %.9g, .penalty = %.9g",
                      training->steps, training->adam ? "true" : "false", training->rate,
                      training->penalty)},
        {NULL, NULL},
    };
    template_fill(out, "theory/main.c", holes);
    text_free(&p.arrays);
    text_free(&p.members);
    names_free(&p.names);
    arena_free(&p.arena);
}

void theory_print_atoms(Text *out, const TheoryPlan *plan, const char *banner) {
    Text counts = {0}, members = {0};
    Arena arena = {0};
    for (size_t d = 0; d < plan->kb->domains.count; d++)
        c_line(&counts, 0, "enum { %s = %u };", plan->counts[d], plan->kb->domains.items[d].range);
    for (size_t t = 0; t < plan->atoms.list.count; t++) {
        const PlannedTable *table = &plan->atoms.list.items[t];
        text_format(&members, "float %s", table->name);
        for (uint32_t axis = 0; axis < table->axis_count; axis++) {
            if (table->axis_domains[axis] == KB_NONE)
                text_format(&members, "[%u]", table->axes[axis]);
            else
                text_format(&members, "[%s]", plan->counts[table->axis_domains[axis]]);
        }
        text_format(&members, "; %s\n", theory_comment(&arena, table->what));
    }
    if (members.length == 0)
        c_line(&members, 0, "float none;");
    const Hole holes[] = {
        {"banner", banner},
        {"counts", text_string(&counts)},
        {"members", text_string(&members)},
        {NULL, NULL},
    };
    template_fill(out, "theory/atoms.h", holes);
    text_free(&counts);
    text_free(&members);
    arena_free(&arena);
}
