#include "emit/theory/plan.h"

#include "base/c_text.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* A table of all of a predicate's atoms serves every rule at once, so it is worth having when it
 * is small, or not much larger than what the rules and facts would ground separately. */
enum { SMALL_TABLE = 1024, WORTHWHILE_EXCESS = 2 };

/* Relations share this many reported atoms. One that does not fit is reported only on its facts. */
enum { MAX_SHOWN_ATOMS = 2000000 };

/* The loops that a term or an atom varies with, in the order that they appear in it. */
typedef struct {
    uint32_t count;
    const KbVariable *loops[KB_MAX_VARIABLES];
} Axes;

static uint32_t range_of(const TheoryPlan *plan, uint32_t domain) {
    return plan->kb->domains.items[domain].range;
}

static uint32_t axis_of(Axes *axes, const KbVariable *loop) {
    uint32_t axis = 0;
    while (axis < axes->count && axes->loops[axis] != loop)
        axis++;
    if (axis == axes->count)
        axes->loops[axes->count++] = loop;
    return axis;
}

static double cell_count(const PlannedTable *table) {
    double cells = 1;
    for (uint32_t axis = 0; axis < table->axis_count; axis++)
        cells *= table->axes[axis];
    return cells;
}

static void add_axis(PlannedTable *table, uint32_t length, uint32_t domain) {
    table->axis_domains[table->axis_count] = domain;
    table->axes[table->axis_count++] = length;
}

/* Whether the table is new. Tables for training are asked for first, so none is found untrained
 * by something that trains. */
static bool intern(PlannedTables *tables, const PlannedTable *table, uint32_t arity,
                   uint32_t *index) {
    Text key = {0};
    text_format(&key, "%u %d", table->symbol, table->listed);
    for (uint32_t axis = 0; axis < table->axis_count; axis++)
        text_format(&key, " %u", table->axes[axis]);
    for (uint32_t i = 0; i < arity; i++) {
        text_format(&key, ", %u", table->arguments[i].first);
        for (uint32_t axis = 0; axis < table->axis_count; axis++)
            text_format(&key, " %u", table->arguments[i].strides[axis]);
    }
    *index = names_intern(&tables->keys, key.bytes);
    text_free(&key);
    if (*index < tables->list.count)
        return false;
    VEC_PUSH(tables->list, *table);
    return true;
}

static uint32_t add_atom_table(TheoryPlan *plan, const PlannedTable *table, const char *suffix) {
    const KbSymbol *predicate = &plan->kb->predicates.items[table->symbol];
    uint32_t index;
    if (intern(&plan->atoms, table, predicate->arity, &index)) {
        bool ours = strncasecmp(predicate->name + strspn(predicate->name, "_ "), "ltlfc", 5) == 0;
        plan->atoms.list.items[index].name =
            c_identifier(&plan->members, arena_format(&plan->arena, "%s%s %s", ours ? "p " : "",
                                                      predicate->name, suffix));
    }
    return index;
}

static const char *spell_terms(TheoryPlan *plan, const KbSymbol *symbol, const KbTerm *terms) {
    enum { LONGEST = 60 };
    const char *list = "";
    for (uint32_t i = 0; i < symbol->arity; i++) {
        const KbTerm *term = &terms[i];
        const char *text =
            term->kind == KB_VARIABLE ? term->variable->name
            : term->kind == KB_CONSTANT
                ? plan->kb->domains.items[term->domain].constants.list.items[term->index]
                : spell_terms(plan, &plan->kb->functions.items[term->index], term->arguments);
        list = arena_format(&plan->arena, "%s%s%s", list, i ? ", " : "",
                            strlen(text) > LONGEST ? "..." : text);
    }
    return arena_format(&plan->arena, "%s(%s)", symbol->name, list);
}

static Axes shape_table(TheoryPlan *plan, PlannedTable *table, const KbSymbol *symbol,
                        const KbTerm *terms);

/* The rows that hold a term's values, and the loops that run through them, last fastest. */
static Axes place_term(TheoryPlan *plan, const KbTerm *term, bool trained, uint32_t *first) {
    *first = term->kind == KB_CONSTANT ? term->index : 0;
    if (term->kind != KB_APPLICATION)
        return term->variable ? (Axes){1, {term->variable->leader}} : (Axes){0};
    const KbSymbol *function = &plan->kb->functions.items[term->index];
    PlannedTable *table = arena_allocate(&plan->arena, 1, sizeof *table); /* terms nest deeply */
    *table = (PlannedTable){.symbol = term->index, .trained = trained};
    Axes axes = shape_table(plan, table, function, term->arguments);
    uint32_t index;
    if (intern(&plan->terms, table, function->arity, &index)) {
        double *rows = &plan->row_counts[term->domain];
        plan->terms.list.items[index].row = (uint32_t)fmin(*rows, UINT32_MAX);
        *rows += cell_count(table);
    }
    *first = plan->terms.list.items[index].row;
    return axes;
}

static Axes shape_table(TheoryPlan *plan, PlannedTable *table, const KbSymbol *symbol,
                        const KbTerm *terms) {
    Axes axes = {0};
    for (uint32_t i = 0; i < symbol->arity; i++) {
        PlannedArgument *argument = &table->arguments[i];
        Axes own = place_term(plan, &terms[i], table->trained, &argument->first);
        for (uint32_t a = 0; a < own.count; a++)
            axis_of(&axes, own.loops[a]);
        argument->count = 1;
        for (uint32_t a = own.count; a-- > 0;) {
            argument->strides[axis_of(&axes, own.loops[a])] = argument->count;
            argument->count *= range_of(plan, own.loops[a]->domain);
        }
    }
    for (uint32_t a = 0; a < axes.count; a++)
        add_axis(table, range_of(plan, axes.loops[a]->domain), axes.loops[a]->domain);
    return axes;
}

/* A predicate on all that variables range over, or else on all constants. */
static PlannedTable whole_table(const TheoryPlan *plan, uint32_t p, bool ranges) {
    const KbSymbol *predicate = &plan->kb->predicates.items[p];
    PlannedTable table = {.symbol = p, .what = predicate->declaration};
    for (uint32_t i = 0; i < predicate->arity; i++) {
        const KbDomain *domain = &plan->kb->domains.items[predicate->domains[i]];
        uint32_t count = ranges ? domain->range : (uint32_t)domain->constants.list.count;
        table.arguments[i].count = count;
        table.arguments[i].strides[i] = 1;
        add_axis(&table, count, count == domain->range ? predicate->domains[i] : KB_NONE);
    }
    return table;
}

static uint32_t add_listed_table(TheoryPlan *plan, uint32_t p, bool trained) {
    PlannedTable table = whole_table(plan, p, false);
    table.axis_count = 0;
    add_axis(&table, (uint32_t)plan->kb->predicates.items[p].facts.count, KB_NONE);
    table.trained = trained;
    table.listed = true;
    table.what = arena_format(&plan->arena, "the facts of %s", plan->kb->predicates.items[p].name);
    return add_atom_table(plan, &table, "facts");
}

static bool is_plain(const KbSymbol *predicate, const KbTerm *terms) {
    for (uint32_t i = 0; i < predicate->arity; i++)
        if (terms[i].kind == KB_APPLICATION)
            return false;
    return true;
}

/* Adds up, for each predicate, the cells of its atoms that a whole table could serve. */
static void count_demand(const TheoryPlan *plan, const KbFormula *formula, double *demand) {
    if (!formula)
        return;
    count_demand(plan, formula->left, demand);
    count_demand(plan, formula->right, demand);
    if (formula->kind != KB_ATOM)
        return;
    const KbSymbol *predicate = &plan->kb->predicates.items[formula->predicate];
    Axes axes = {0};
    for (uint32_t i = 0; i < predicate->arity; i++)
        if (formula->terms[i].variable)
            axis_of(&axes, formula->terms[i].variable->leader);
    double cells = is_plain(predicate, formula->terms);
    for (uint32_t a = 0; a < axes.count; a++)
        cells *= range_of(plan, axes.loops[a]->domain);
    demand[formula->predicate] += cells;
}

/* The whole table that each predicate trains on, or KB_NONE. */
static uint32_t *choose_whole_tables(TheoryPlan *plan) {
    const KnowledgeBase *kb = plan->kb;
    double *demand = arena_allocate(&plan->arena, kb->predicates.count, sizeof *demand);
    uint32_t *wholes = arena_allocate(&plan->arena, kb->predicates.count, sizeof *wholes);
    for (size_t r = 0; r < kb->rules.count; r++)
        if (!kb->rules.items[r].query)
            count_demand(plan, kb->rules.items[r].formula, demand);
    for (uint32_t p = 0; p < kb->predicates.count; p++) {
        const KbSymbol *predicate = &kb->predicates.items[p];
        size_t facts = predicate->grounding == LTLFC_GIVEN ? 0 : predicate->facts.count;
        PlannedTable whole = whole_table(plan, p, true);
        whole.trained = true;
        double wanted = demand[p] + (double)facts;
        bool worthwhile =
            wanted > 0 && cell_count(&whole) <= fmax(SMALL_TABLE, WORTHWHILE_EXCESS * wanted);
        wholes[p] = worthwhile ? add_atom_table(plan, &whole, "") : KB_NONE;
        plan->fact_tables[p] =
            worthwhile || facts == 0 ? wholes[p] : add_listed_table(plan, p, true);
    }
    return wholes;
}

static void place_atoms(TheoryPlan *plan, const KbFormula *formula, const uint32_t *wholes,
                        bool trained) {
    if (!formula)
        return;
    place_atoms(plan, formula->left, wholes, trained);
    place_atoms(plan, formula->right, wholes, trained);
    if (formula->kind != KB_ATOM)
        return;
    const KbSymbol *predicate = &plan->kb->predicates.items[formula->predicate];
    AtomPlace *place = &plan->places[formula->number];
    *place = (AtomPlace){wholes[formula->predicate], formula->terms};
    if (place->table != KB_NONE && is_plain(predicate, formula->terms))
        return;
    PlannedTable *table = arena_allocate(&plan->arena, 1, sizeof *table);
    *table = (PlannedTable){.symbol = formula->predicate, .trained = trained};
    Axes axes = shape_table(plan, table, predicate, formula->terms);
    table->what = spell_terms(plan, predicate, formula->terms);
    place->table = add_atom_table(plan, table, table->what + strlen(predicate->name));
    place->coordinates = arena_allocate(&plan->arena, axes.count + 1, sizeof(KbTerm));
    for (uint32_t a = 0; a < axes.count; a++)
        place->coordinates[a] = (KbTerm){.kind = KB_VARIABLE, .variable = axes.loops[a]};
}

static void add_unfolding(TheoryPlan *plan, const KbUnfolding *unfolding) {
    const KbSymbol *function = &plan->kb->functions.items[unfolding->function];
    PlannedTable table = {.symbol = unfolding->function, .trained = true, .row = unfolding->place};
    for (uint32_t i = 0; i < function->arity; i++) {
        table.arguments[i] = (PlannedArgument){unfolding->first[i], unfolding->count[i], {0}};
        table.arguments[i].strides[i] = 1;
        add_axis(&table, unfolding->count[i], KB_NONE);
    }
    intern(&plan->terms, &table, function->arity, &(uint32_t){0});
}

static uint32_t choose_shown_table(TheoryPlan *plan, uint32_t p, double *room) {
    PlannedTable whole = whole_table(plan, p, false);
    double cost = whole.axis_count > 1 ? cell_count(&whole) : 0;
    if (cost <= *room) {
        *room -= cost;
        return add_atom_table(plan, &whole, "shown");
    }
    return plan->kb->predicates.items[p].facts.count ? add_listed_table(plan, p, false) : KB_NONE;
}

void theory_plan(TheoryPlan *plan, const KnowledgeBase *kb) {
    *plan = (TheoryPlan){.kb = kb};
    Arena *arena = &plan->arena;
    plan->places = arena_allocate(arena, kb->atom_count + 1, sizeof *plan->places);
    plan->fact_tables = arena_allocate(arena, kb->predicates.count, sizeof(uint32_t));
    plan->shown_tables = arena_allocate(arena, kb->predicates.count, sizeof(uint32_t));
    plan->row_counts = arena_allocate(arena, kb->domains.count + 1, sizeof(double));
    plan->stems = arena_allocate(arena, kb->domains.count + 1, sizeof(char *));
    plan->counts = arena_allocate(arena, kb->domains.count + 1, sizeof(char *));
    for (uint32_t d = 0; d < kb->domains.count; d++) {
        plan->row_counts[d] = range_of(plan, d);
        plan->stems[d] = c_identifier(&plan->globals, kb->domains.items[d].name);
        plan->counts[d] = arena_format(arena, "%s_COUNT", c_capitals(arena, plan->stems[d]));
    }
    for (size_t u = 0; u < kb->unfoldings.count; u++)
        add_unfolding(plan, &kb->unfoldings.items[u]);
    const uint32_t *wholes = choose_whole_tables(plan);
    for (int queries = 0; queries < 2; queries++)
        for (size_t r = 0; r < kb->rules.count; r++)
            if (kb->rules.items[r].query == queries)
                place_atoms(plan, kb->rules.items[r].formula, wholes, !queries);
    double room = MAX_SHOWN_ATOMS;
    for (uint32_t p = 0; p < kb->predicates.count; p++)
        plan->shown_tables[p] = choose_shown_table(plan, p, &room);
}

void theory_plan_free(TheoryPlan *plan) {
    free(plan->terms.list.items);
    free(plan->atoms.list.items);
    names_free(&plan->terms.keys);
    names_free(&plan->atoms.keys);
    names_free(&plan->members);
    names_free(&plan->globals);
    arena_free(&plan->arena);
}

/* The runtime pads each vector to a multiple of sixteen. */
static double padded_width(const KnowledgeBase *kb, uint32_t domain) {
    return 16 * ceil(kb->domains.items[domain].width / 16.0);
}

static double input_width(const KnowledgeBase *kb, const KbSymbol *symbol) {
    double width = 0;
    for (uint32_t i = 0; i < symbol->arity; i++)
        width += padded_width(kb, symbol->domains[i]);
    return width;
}

double theory_weight_count(const KnowledgeBase *kb) {
    double count = 0;
    for (uint32_t d = 0; d < kb->domains.count; d++)
        count += padded_width(kb, d) * (double)kb->domains.items[d].constants.list.count;
    for (size_t f = 0; f < kb->functions.count; f++) {
        const KbSymbol *function = &kb->functions.items[f];
        if (function->grounding == LTLFC_AFFINE)
            count += input_width(kb, function) * padded_width(kb, function->result);
    }
    for (size_t p = 0; p < kb->predicates.count; p++) {
        const KbSymbol *predicate = &kb->predicates.items[p];
        double inputs = input_width(kb, predicate);
        inputs += predicate->grounding == LTLFC_TENSOR ? inputs * inputs : 0;
        for (uint32_t layer = 0; layer < predicate->layer_count; layer++) {
            count += inputs * predicate->layers[layer];
            inputs = predicate->layers[layer];
        }
    }
    return count;
}

static double table_floats(const KnowledgeBase *kb, const PlannedTable *table,
                           const KbSymbol *symbol) {
    double per_cell = 2 + symbol->arity, per_row = symbol->layers[0], rows = 0;
    for (uint32_t layer = 0; layer < symbol->layer_count; layer++)
        per_cell += symbol->layers[layer];
    if (symbol->grounding == LTLFC_TENSOR)
        per_row *= input_width(kb, symbol);
    else if (symbol->grounding == LTLFC_AFFINE)
        per_row = padded_width(kb, symbol->result);
    for (uint32_t i = 0; i < symbol->arity; i++)
        rows += table->arguments[i].count;
    return per_cell * cell_count(table) + per_row * rows;
}

double theory_float_count(const TheoryPlan *plan) {
    enum { FLOATS_PER_WEIGHT = 6 }; /* its value, gradient, two moments, and two for saving it */
    const KnowledgeBase *kb = plan->kb;
    double count = FLOATS_PER_WEIGHT * theory_weight_count(kb);
    for (uint32_t d = 0; d < kb->domains.count; d++)
        count += 2 * plan->row_counts[d] * padded_width(kb, d);
    for (size_t t = 0; t < plan->terms.list.count; t++) {
        const PlannedTable *table = &plan->terms.list.items[t];
        count += table_floats(kb, table, &kb->functions.items[table->symbol]);
    }
    for (size_t t = 0; t < plan->atoms.list.count; t++) {
        const PlannedTable *table = &plan->atoms.list.items[t];
        count += table_floats(kb, table, &kb->predicates.items[table->symbol]);
    }
    return count;
}
