/* One run as a table: a row for each step, and a column for each signal and variable. */
#ifndef CHECK_SIGNALS_TABLE_H
#define CHECK_SIGNALS_TABLE_H

#include "check/encoder.h"
#include "check/read/doubts.h"
#include "check/signals/cells.h"
#include "check/signals/rules.h"

typedef struct {
    RunInput input;
    size_t column;
    Names values; /* of a `oneof` */
} RunColumn;

typedef struct {
    const LogOptions *options;
    const Encoder *encoder;
    VEC(RunColumn) columns; /* of what the rules read, but for the clock */
    TimeColumns clock;
    CellReader cells;
    Row row;
    Names missing; /* the words of --missing */
    RecordedRun run;
    Spool spool;

    VEC(const char *) headings;
    TimeDoubts time_doubts;
    bool points_may_group, may_lack_all; /* each holds until it has had its warning */
    Arena arena;
} RunTable;

/* The encoder is the spec's. */
RunTable run_table_new(const Spec *spec, const Encoder *encoder, const LogOptions *options);
/* For a CSV that has no column for the case. Its header is a row that names every input. */
CsvReader run_table_reader(RunTable *table);
/* After the last row. */
bool run_table_finish(const RunTable *table, Error *error);
void run_table_free(RunTable *table);

#endif
