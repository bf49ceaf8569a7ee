/* The user's own sequences: a CSV file with one row per step, which names the images. */
#ifndef DATA_TABLE_H
#define DATA_TABLE_H

#include "base/names.h"
#include "data/dataset.h"

typedef struct {
    Shape shape;     /* with 0 channels: three if any image has colour, else one */
    bool unlabelled; /* for predicting: labels need not be there, and are not read */
} TableOptions;

/* Fills in an empty set; its truth is the table's image labels. `names`, optional, gets the
 * sequences' names. Release both even after a failure. */
bool table_read(const ltlfc_spec *spec, const char *path, TableOptions options, TestSet *set,
                Names *names, Error *error);

#endif
