/* Training and test sets from the user's own tables. */
#ifndef DATA_OWN_DATA_H
#define DATA_OWN_DATA_H

#include "base/options.h"
#include "data/dataset.h"

typedef struct {
    const char *data, *test, *size;
    uint64_t channels, hold_out;
    bool given; /* whether any option besides --data appeared */
    Option table[6];
} OwnDataOptions;

/* Sets the defaults, and gives the table that fills in `options`, for a CommandLine. */
const Option *own_data_option_table(OwnDataOptions *options);

/* `fixed`, optional, is the input of a model that is already trained. Without a test table the
 * test set is whole sequences held out, and borrows its pixels from `train`. Release both sets
 * even after a failure. */
bool own_data_load(const ltlfc_spec *spec, const OwnDataOptions *options, const Shape *fixed,
                   uint64_t seed, Dataset *train, TestSet *test, Error *error);

#endif
