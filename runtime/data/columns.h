/* The columns of a sequence table, which also say what one of its rows is. */
#ifndef DATA_COLUMNS_H
#define DATA_COLUMNS_H

#include "data/channels.h"
#include "data/tracks.h"

typedef enum {
    ROWS_NAME_FILES,      /* one of the next two; the first row tells which */
    ROWS_NAME_IMAGES,     /* a row is a step */
    ROWS_NAME_RECORDINGS, /* a row is a sequence */
    ROWS_HOLD_NUMBERS,    /* a row is a step, or a sample of a signal */
} RowKind;

/* Positions in a row; CSV_NO_COLUMN where an optional one is absent. */
typedef struct {
    RowKind rows;
    size_t sequence, label;
    size_t *files;      /* by stream */
    Positions *numbers; /* by stream, in place of files */
    size_t *tracks;     /* by track */
    size_t stream_count;
} Columns;

/* The heading that we write for a stream; it lives in the arena. */
const char *image_heading(const ltlfc_spec *spec, uint32_t stream, Arena *arena);

/* Whether a row near the top of a table is its header. */
bool columns_are_named(const ltlfc_spec *spec, const CsvRow *row);

/* Warns of columns that nothing reads. Release the result even after a failure. */
bool columns_find(const ltlfc_spec *spec, const Tracks *tracks, const CsvRow *header,
                  Channels *channels, Columns *columns, Error *error);
void columns_free(Columns *columns);

/* The track's column among those not yet `used`, which it joins. */
size_t take_track_column(const CsvRow *header, const Track *track, bool *used);

#endif
