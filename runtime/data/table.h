/* The user's own sequences: a CSV file with a row for each step, or for each recording. */
#ifndef DATA_TABLE_H
#define DATA_TABLE_H

#include "data/dataset.h"
#include "data/sources.h"

typedef enum {
    LABELS_AS_WRITTEN,
    LABELS_ASSUMED, /* a sequence that has none is accepted */
    LABELS_IGNORED, /* for predicting: they need not be there, and are not read */
} LabelPolicy;

/* Zero is empty. The set's truth is the table's image labels. */
typedef struct {
    TestSet set;
    Names names;     /* of the sequences */
    bool recordings; /* the steps are not image files named one by one */
} Table;

/* Fills in an empty table. If its images have a shape already, the inputs must have it too. Release
 * it even after a failure. */
bool table_read(const ltlfc_spec *spec, const char *path, InputSource *source, LabelPolicy labels,
                Table *table, Error *error);
void table_free(Table *table);

#endif
