#include "theory/rows.h"

#include "base/file.h"
#include "data/classes.h"

#include <string.h>

bool rows_add_compiled(Data *data, Domain *domain, Error *error) {
    const ltlfc_domain *spec = domain->spec;
    for (uint32_t c = 0, fixed = 0; c < spec->constant_count; c++) {
        bool is_fixed = fixed < spec->fixed_count && spec->fixed[fixed] == c;
        const float *vector = is_fixed ? spec->values + (size_t)fixed++ * spec->width : NULL;
        if (!domain_add_row(domain, PART_OF_TRAINING, spec->constants[c], error) ||
            (spec->width && !domain_add_vector(data, domain, vector, spec->width, error)))
            return false;
    }
    return true;
}

LogicTable reading_table(const RowReader *reader, const ltlfc_reading *reading, const char *path,
                         void *context) {
    return (LogicTable){path,   reading->keys, reading->values,
                        stderr, context,       .encoding = &reader->encoding};
}

FilePart reader_part_of(const RowReader *reader, const Domain *domain) {
    return domain->names[PART_OF_TEST].list.count > 0 ? reader->part : PART_OF_TRAINING;
}

/* Tables. */

typedef struct {
    RowReader *reader;
    uint32_t domain;
    Rows functions; /* whose columns are read */
} TableRows;

static bool is_column_of(const ltlfc_symbol *function, uint32_t domain) {
    return function->grounding == LTLFC_COLUMN && function->domains[0] == domain;
}

/* Whether the domain's rows are whichever image files the columns name. */
static bool is_named_by_files(const Data *data, uint32_t domain) {
    const ltlfc_theory *theory = data->theory;
    for (uint32_t r = 0; r < theory->reading_count; r++)
        if (theory->readings[r].optional && theory->readings[r].target == domain)
            return !data->domains[domain].has_array;
    return false;
}

/* Cells of numbers make a new row of the function's domain, unless all of them are empty. */
static bool read_value(RowReader *reader, const ltlfc_symbol *function, const CsvRow *row,
                       const size_t *columns, uint32_t *result, Error *error) {
    Domain *values = &reader->data->domains[function->result];
    size_t width = function->columns.count, missing = 0;
    for (size_t i = 0; i < width; i++)
        missing += csv_is_missing(row, columns[i]);
    if (missing == width)
        return true;
    float *vector = allocate(width, sizeof *vector);
    double number = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < width; i++) {
        ok = cell_number(row, columns[i], &number) ||
             fail(error, STATUS_INPUT, "column %s has '%s', where a number up to %g is needed",
                  function->columns.names[i], row->cells[columns[i]], MAX_FEATURE);
        vector[i] = ok ? (float)number : 0;
    }
    *result = domain_size(values);
    ok = ok && domain_add_row(values, reader->part, NULL, error) &&
         domain_add_vector(reader->data, values, vector, width, error);
    if (ok && width == 1)
        values->numbers.items[*result] = number; /* with all its digits */
    free(vector);
    return ok;
}

static bool read_cells(const TableRows *table, const TableConstant *constant, Error *error) {
    RowReader *reader = table->reader;
    Data *data = reader->data;
    const CsvRow *row = constant->row;
    const size_t *columns = constant->other_columns;
    for (size_t i = 0; i < table->functions.count; i++) {
        uint32_t f = table->functions.items[i], result = LTLFC_NONE;
        const ltlfc_symbol *function = &data->theory->functions[f];
        bool wanted = !reader->predicting ||
                      (*columns != CSV_NO_COLUMN && is_named_by_files(data, function->result));
        if (wanted && data->theory->domains[function->result].contents == LTLFC_VALUES) {
            if (!read_value(reader, function, row, columns, &result, error))
                return false;
        } else if (wanted) {
            const char *text =
                arena_copy(&data->arena, row->cells[*columns], strlen(row->cells[*columns]));
            VEC_PUSH(reader->cells, (Cell){f, (uint32_t)data->columns[f].count, text, row->path,
                                           row->line, csv_is_missing(row, *columns)});
        }
        VEC_PUSH(data->columns[f], result);
        columns += function->columns.count;
    }
    return true;
}

static bool on_constant(void *context, const TableConstant *constant, Error *error) {
    const TableRows *table = context;
    RowReader *reader = table->reader;
    Domain *domain = &reader->data->domains[table->domain];
    bool has_vectors = domain->spec->contents == LTLFC_VECTORS;
    if (has_vectors && !constant->vector &&
        !(domain->spec->learns && reader->part == PART_OF_TRAINING))
        return fail(error, STATUS_INPUT, "'%s' has no features, and %s", constant->name,
                    domain->spec->learns ? "no vector is learned for a test row"
                                         : "this domain learns no vectors");
    return domain_add_row(domain, reader->part, constant->name, error) &&
           (!has_vectors ||
            domain_add_vector(reader->data, domain, constant->vector, constant->width, error)) &&
           read_cells(table, constant, error);
}

/* Features that were chosen once, by an earlier file or for a model, are found again by name. */
static bool read_table(RowReader *reader, const ltlfc_reading *reading, const char *path,
                       Error *error) {
    const ltlfc_theory *theory = reader->data->theory;
    Domain *domain = &reader->data->domains[reading->target];
    TableRows table = {reader, reading->target, .functions = {0}};
    VEC(const char *) others = {0};
    for (uint32_t f = 0; f < theory->function_count; f++) {
        const ltlfc_symbol *function = &theory->functions[f];
        if (is_column_of(function, reading->target))
            VEC_PUSH(table.functions, f);
        for (size_t i = 0; is_column_of(function, reading->target) && i < function->columns.count;
             i++)
            VEC_PUSH(others, function->columns.names[i]);
    }
    Names features = {0};
    DomainTable request = {reading_table(reader, reading, path, &table),
                           domain->spec->name,
                           {true, others.count, others.items},
                           reader->predicting,
                           on_constant,
                           &features};
    if (domain->spec->contents == LTLFC_NAMES)
        request.table.values = (Headings){.listed = true};
    else if (!reading->values.listed && domain->features.list.count > 0)
        request.table.values =
            (Headings){true, domain->features.list.count, domain->features.list.items};
    bool ok = domain_table_read(&request, error);
    names_free(&domain->features);
    domain->features = features;
    free(others.items);
    free(table.functions.items);
    return ok;
}

/* Images and arrays. */

static bool is_idx(const char *path) {
    return strcasestr(path_base(path), "ubyte") || path_has_extension(path, ".idx") ||
           path_has_extension(path, ".idx.gz");
}

static bool check_samples(const Domain *domain, const char *path, Error *error) {
    const ltlfc_domain *spec = domain->spec;
    Shape shape = domain->samples.shape;
    bool fits = spec->contents == LTLFC_IMAGES
                    ? is_image(shape, domain->samples.floats) &&
                          (!spec->image[0] || shapes_equal(shape, domain->source.image))
                    : domain->samples.floats;
    if (fits)
        return true;
    Text found = {0};
    describe_samples(&found, shape, domain->samples.floats);
    error_set(error, STATUS_INPUT, "%s gives %s, which do not suit `%s`", path, found.bytes,
              spec->declaration);
    text_free(&found);
    return false;
}

/* A folder's files go by their names, and an array's rows by their numbers. */
static bool read_samples(RowReader *reader, Domain *domain, const char *path, Error *error) {
    Names files = {0};
    domain->has_array = true;
    domain->source.encoding = reader->encoding;
    domain->source.files = &files;
    bool ok = (is_idx(path) ? idx_read_images(path, &domain->samples, error)
                            : source_add_recording(&domain->source, path, NULL, &domain->samples,
                                                   NULL, error)) &&
              check_samples(domain, path, error);
    domain->source.files = NULL;
    for (size_t i = 0; ok && domain->rows.count < domain->samples.count; i++) {
        char number[24];
        snprintf(number, sizeof number, "%zu", i + 1);
        ok = domain_add_row(domain, reader->part,
                            i < files.list.count ? files.list.items[i] : number, error);
    }
    names_free(&files);
    return ok;
}

bool rows_read(RowReader *reader, const ltlfc_reading *reading, const char *path, Error *error) {
    Domain *domain = &reader->data->domains[reading->target];
    if (domain->spec->classes)
        return fail(error, STATUS_INPUT,
                    "the constants of %s are a net's classes, so %s cannot replace them",
                    domain->spec->name, path);
    if (reader->part == PART_OF_TRAINING)
        domain->path = path;
    return domain->spec->contents >= LTLFC_IMAGES ? read_samples(reader, domain, path, error)
                                                  : read_table(reader, reading, path, error);
}

/* Cells. */

static uint32_t first_row_of(const Domain *domain, FilePart part) {
    return part == PART_OF_TEST ? domain_own_size(domain) : 0;
}

/* Its path is relative to the table, and each file is read once. */
static bool read_image_cell(RowReader *reader, Domain *images, const Cell *cell, uint32_t *row,
                            Error *error) {
    *row = names_find(&images->names[reader->part], cell->text);
    if (*row != NAME_ABSENT) {
        *row += first_row_of(images, reader->part);
        return true;
    }
    Text path = {0};
    path_beside(&path, cell->path, cell->text);
    *row = domain_size(images);
    if (reader->part == PART_OF_TRAINING)
        images->path = cell->path;
    bool ok = source_add_one(&images->source, path.bytes, &images->samples, error) &&
              check_samples(images, path.bytes, error) &&
              domain_add_row(images, reader->part, cell->text, error);
    text_free(&path);
    return ok;
}

/* Programs write 3.0 for 3 in a column that has gaps. */
static uint32_t find_name(const Names *names, const char *text) {
    uint32_t row = names_find(names, text);
    const char *mark = strpbrk(text, ".,");
    if (row != NAME_ABSENT || !mark || mark[1 + strspn(mark + 1, "0")])
        return row;
    Text whole = {0};
    text_add_bytes(&whole, text, (size_t)(mark - text));
    row = names_find(names, text_string(&whole));
    text_free(&whole);
    return row;
}

static bool refuse_cell(const ltlfc_symbol *function, const Domain *domain, const Names *names,
                        const char *text, Error *error) {
    const char *close =
        strlen(text) > 2 ? suggest_name(text, names->list.items, names->list.count) : NULL;
    bool from_zero = strcmp(text, "0") == 0 && domain->spec->late;
    return fail(error, STATUS_INPUT, "column %s has '%s', but %s has no such constant%s%s%s",
                function->columns.names[0], text, domain->spec->name,
                from_zero ? "; rows are numbered from 1"
                : close   ? "; did you mean "
                          : "",
                close ? close : "", close ? "?" : "");
}

static bool resolve_cell(RowReader *reader, const Cell *cell, Error *error) {
    Data *data = reader->data;
    const ltlfc_symbol *function = &data->theory->functions[cell->function];
    Domain *domain = &data->domains[function->result];
    uint32_t *result = &data->columns[cell->function].items[cell->row];
    if (is_named_by_files(data, function->result))
        return cell->missing || read_image_cell(reader, domain, cell, result, error);
    FilePart part = reader_part_of(reader, domain);
    uint32_t row = find_name(&domain->names[part], cell->text);
    if (row == NAME_ABSENT)
        return cell->missing ||
               refuse_cell(function, domain, &domain->names[part], cell->text, error);
    *result = first_row_of(domain, part) + row;
    return true;
}

bool rows_resolve_cells(RowReader *reader, Error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < reader->cells.count; i++) {
        const Cell *cell = &reader->cells.items[i];
        ok = resolve_cell(reader, cell, error);
        if (!ok)
            error_prefix(error, "%s:%zu: ", cell->path, cell->line);
    }
    reader->cells.count = 0;
    return ok;
}
