/* A sequence while its table is read, and how it joins a data set. */
#ifndef DATA_DRAFT_H
#define DATA_DRAFT_H

#include "data/channels.h"
#include "data/tracks.h"

typedef struct {
    size_t first_line, label_line; /* the second is 0 until a row gives the label */
    bool accepted;
    size_t rows, steps;   /* the first counts samples where windows are cut */
    VEC(uint32_t) frames; /* [step][stream] */
    Floats *numbers;      /* by stream: the rows of a table of numbers, until they become frames */
    Cells *tracks;        /* each has no cell, one for all steps, or one for each row or step */
} Draft;

/* An image's label, with the line that gave it. */
typedef struct {
    ImageLabel label;
    const char *text;
    uint32_t line, order;
} Claim;

/* A data set in the making. */
typedef struct {
    const ltlfc_spec *spec;
    Tracks tracks;
    Windowing windowing;
    Dataset *data;
    VEC(Claim) claims;
} Assembly;

Draft draft_new(const Assembly *assembly, size_t line);

/* Appends the sequence to the data set. The message names neither the table nor its line. */
bool draft_commit(Assembly *assembly, const Draft *draft, Error *error);

/* Releases all but the lines and the label. */
void draft_clear(const Assembly *assembly, Draft *draft);

#endif
