/* A Real Logic theory's constants or facts from a CSV file, read alike by the compiler and by the
 * trainer. A table has key columns, which name constants, and value columns, which hold a vector or
 * a truth. docs/real-logic.md says which they are when the theory does not. */
#ifndef BASE_LOGIC_TABLE_H
#define BASE_LOGIC_TABLE_H

#include "base/csv.h"
#include "base/names.h"
#include "ltlfc_theory.h"

/* Of a number in a fixed vector, so that sums of products stay finite as floats. */
#define MAX_FEATURE 1e12

typedef ltlfc_headings Headings;

typedef struct {
    const char *path;
    Headings keys, values;
    FILE *warnings; /* optional */
    void *context;  /* for the callback, whose errors get the file and line */
    const char *const
        *encoding; /* a trainer's --encoding; NULL for a command with no such option */
} LogicTable;

typedef struct {
    const char *name;
    const float *vector; /* NULL if the row has no features */
    size_t width;
    const CsvRow *row;
    const size_t *other_columns; /* of DomainTable.others; CSV_NO_COLUMN for one that is absent */
} TableConstant;

typedef struct {
    LogicTable table;
    const char *domain;
    Headings others; /* columns that the caller reads itself: no features, unless listed as such */
    bool others_optional;
    bool (*on_constant)(void *context, const TableConstant *constant, Error *error);
    Names *features; /* receives the headings of the features, in order */
} DomainTable;

typedef struct {
    const char *name;
    const Names *constants;
} TableDomain;

typedef struct {
    LogicTable table;
    const char *predicate;
    uint32_t arity;
    TableDomain domains[LTLFC_MAX_ARITY];
    bool (*on_fact)(void *context, const uint32_t *constants, double low, double high,
                    Error *error);
} FactTable;

bool domain_table_read(const DomainTable *request, Error *error);
bool fact_table_read(const FactTable *request, Error *error);

/* A cell as a number up to MAX_FEATURE. Where semicolons separate the cells, a comma is the
 * decimal mark. */
bool cell_number(const CsvRow *row, size_t column, double *number);

#endif
