/* The user's own sequences: a CSV file with a row for each step, or for each recording. */
#ifndef DATA_TABLE_H
#define DATA_TABLE_H

#include "data/table_contents.h"

/* Fills in an empty table. If its images have a shape already, the inputs must have it too. Release
 * it even after a failure. */
bool table_read(const ltlfc_spec *spec, const char *path, InputSource *source, LabelPolicy labels,
                Table *table, Error *error);
void table_free(Table *table);

#endif
