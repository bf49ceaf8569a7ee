/* Fills a theory's data from what is compiled in and from the files that a command names. */
#ifndef THEORY_LOADING_H
#define THEORY_LOADING_H

#include "base/options.h"
#include "theory/data.h"

typedef struct {
    OptionValues files[2]; /* by FilePart: --data and --test */
    const char *encoding;
    bool predicting; /* only the rows of --data are wanted: no labels, facts or other files */
} DataRequest;

bool data_load(Data *data, const DataRequest *request, Error *error);

/* Holds out this share of the rows of the largest table, with all facts about them. */
bool data_hold_out(Data *data, double share, uint64_t seed, Error *error);

/* Measures each domain's format on its training rows. */
void data_standardise(Data *data);

#endif
