#include "theory/sheet.h"

typedef struct {
    const Results *results;
    size_t most_rows, most_columns;
    Sheets made;
} Maker;

static Sheet *open_sheet(Maker *maker, const char *title, size_t rows, size_t columns) {
    Arena *arena = &maker->made.arena;
    size_t most_rows = columns > maker->most_columns ? maker->most_columns : maker->most_rows;
    Sheet sheet = {.title = title,
                   .row_count = rows < most_rows ? rows : most_rows,
                   .column_count = columns < maker->most_columns ? columns : maker->most_columns};
    sheet.rows = arena_allocate(arena, sheet.row_count + 1, sizeof *sheet.rows);
    sheet.columns = arena_allocate(arena, sheet.column_count, sizeof *sheet.columns);
    sheet.atoms = arena_allocate(arena, sheet.row_count * sheet.column_count + 1, sizeof(Atom));
    if (sheet.row_count < rows || sheet.column_count < columns)
        sheet.note =
            arena_format(arena, "The first %zu of %zu atoms; --json and atoms.csv have all.",
                         sheet.row_count * sheet.column_count, rows * columns);
    VEC_PUSH(maker->made.sheets, sheet);
    return &maker->made.sheets.items[maker->made.sheets.count - 1];
}

static bool is_column(const Results *results, uint32_t predicate) {
    const Shown *shown = &results->shown[predicate];
    return shown->grid.arity == 1 && shown->complete && shown->tuples.count > 0;
}

static void add_unary(Maker *maker, uint32_t domain_index) {
    const ltlfc_theory *theory = maker->results->theory;
    const Domain *domain = &maker->results->data->domains[domain_index];
    VEC(uint32_t) members = {0};
    for (uint32_t p = 0; p < theory->predicate_count; p++)
        if (is_column(maker->results, p) && theory->predicates[p].domains[0] == domain_index)
            VEC_PUSH(members, p);
    if (members.count == 0)
        return;
    Sheet *sheet = open_sheet(maker, domain->spec->name, domain_own_size(domain), members.count);
    for (size_t column = 0; column < sheet->column_count; column++) {
        sheet->columns[column] = theory->predicates[members.items[column]].name;
        for (size_t row = 0; row < sheet->row_count; row++) {
            sheet->rows[row] = domain_row_name(domain, (uint32_t)row);
            sheet->atoms[row * sheet->column_count + column] =
                results_atom(maker->results, members.items[column], row);
        }
    }
    free(members.items);
}

static const char *join_constants(Maker *maker, const ltlfc_symbol *predicate, const Atom *atom,
                                  uint32_t count) {
    const char *list = "";
    for (uint32_t i = 0; i < count; i++) {
        const Domain *domain = &maker->results->data->domains[predicate->domains[i]];
        list = arena_format(&maker->made.arena, "%s%s%s", list, i ? ", " : "",
                            domain_row_name(domain, atom->constants[i]));
    }
    return list;
}

static void add_relation(Maker *maker, uint32_t p) {
    const ltlfc_theory *theory = maker->results->theory;
    const ltlfc_symbol *predicate = &theory->predicates[p];
    const Shown *shown = &maker->results->shown[p];
    bool complete = shown->complete;
    if (complete && shown->tuples.count == 0)
        return;
    const Domain *across =
        complete && predicate->arity > 0
            ? &maker->results->data->domains[predicate->domains[predicate->arity - 1]]
            : NULL;
    size_t columns = across ? domain_own_size(across) : 1;
    Sheet *sheet = open_sheet(maker, predicate->name, shown->tuples.count / columns, columns);
    for (size_t column = 0; column < sheet->column_count; column++) {
        sheet->columns[column] = across ? domain_row_name(across, (uint32_t)column) : "truth";
        for (size_t row = 0; row < sheet->row_count; row++)
            sheet->atoms[row * sheet->column_count + column] =
                results_atom(maker->results, p, row * columns + column);
    }
    for (size_t row = 0; row < sheet->row_count; row++)
        sheet->rows[row] =
            join_constants(maker, predicate, &sheet->atoms[row * sheet->column_count],
                           predicate->arity - (across != NULL));
    if (!complete)
        sheet->note = arena_format(&maker->made.arena,
                                   "Too many atoms to complete, so only facts are listed; a query "
                                   "or `predict` can ask for others. %s",
                                   sheet->note ? sheet->note : "");
}

Sheets sheets_make(const Results *results, size_t most_rows, size_t most_columns) {
    Maker maker = {.results = results, .most_rows = most_rows, .most_columns = most_columns};
    for (uint32_t d = 0; d < results->theory->domain_count; d++)
        add_unary(&maker, d);
    for (uint32_t p = 0; p < results->theory->predicate_count; p++)
        if (!is_column(results, p))
            add_relation(&maker, p);
    return maker.made;
}

void sheets_free(Sheets *sheets) {
    free(sheets->sheets.items);
    arena_free(&sheets->arena);
}
