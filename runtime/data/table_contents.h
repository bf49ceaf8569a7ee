/* What a table of the user's sequences is read into. */
#ifndef DATA_TABLE_CONTENTS_H
#define DATA_TABLE_CONTENTS_H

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

#endif
