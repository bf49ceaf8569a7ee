/* Training and test sets from the user's own tables. */
#ifndef DATA_OWN_DATA_H
#define DATA_OWN_DATA_H

#include "data/source_options.h"
#include "data/table.h"

typedef struct {
    const char *data, *test;
    uint64_t hold_out;
    bool assume_accepted;
    bool given; /* whether any of these options besides --data appeared */
    Option table[5];
    SourceOptions source;
} OwnDataOptions;

/* Sets the defaults, and gives the table that fills in `options` but for its source. */
const Option *own_data_option_table(OwnDataOptions *options);

Option assume_accepted_option(bool *flag);

typedef struct {
    InputSource *source;
    Dataset *train; /* its images may have a shape already, which the inputs must then have */
    TestSet *test;
    Names *test_names;
} OwnData;

/* Without a test table the test set is whole sequences held out, and borrows its images from the
 * training set. Release all the parts even after a failure. */
bool own_data_load(const ltlfc_spec *spec, const OwnDataOptions *options, uint64_t seed,
                   OwnData own, Error *error);

#endif
