/* What a table says of each step besides its inputs: symbols, verdicts, states, given variables and
 * signals. Each is a track, whose cells come from a column or from a file of lines. */
#ifndef DATA_TRACKS_H
#define DATA_TRACKS_H

#include "data/dataset.h"

typedef enum { TRACK_GIVEN, TRACK_SIGNAL, TRACK_SYMBOL, TRACK_VERDICT, TRACK_STATE } TrackKind;

typedef struct {
    TrackKind kind;
    uint32_t index;      /* of the given, the signal or the stream */
    const char *heading; /* a label's may also end in s */
} Track;

typedef VEC(Track) Tracks;

typedef struct {
    ltlfc_number value; /* a Reading is an integer */
    const char *text;   /* as the table spells it, where a message may need that */
    uint32_t line;      /* in the table */
    bool known;
} Cell;

typedef VEC(Cell) Cells;

/* Labels are optional, and the other tracks have no gaps. */
static inline bool track_is_label(const Track *track) {
    return track->kind >= TRACK_SYMBOL;
}

/* The heading that we write; it lives in the arena. */
const char *symbol_heading(const ltlfc_spec *spec, uint32_t stream, Arena *arena);

/* Release with free(tracks.items). */
Tracks tracks_of(const ltlfc_spec *spec, Arena *arena);

/* Sets the cell's value. The message names neither file nor line. */
bool track_parse(const ltlfc_spec *spec, const Track *track, const char *text, char separator,
                 Cell *cell, Error *error);

/* The lengths that a track may have: a cell for each sample of a signal, or for each step. */
typedef struct {
    size_t rows, steps;
} Extent;

/* Appends a cell for each line of a text file, or each number of a .npy array. */
bool track_read_file(const ltlfc_spec *spec, const Track *track, const char *path, Extent extent,
                     Cells *cells, Error *error);

#endif
