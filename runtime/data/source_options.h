/* The options that say how files become inputs, for every command that reads a table. */
#ifndef DATA_SOURCE_OPTIONS_H
#define DATA_SOURCE_OPTIONS_H

#include "base/options.h"
#include "data/sources.h"

enum { SOURCE_OPTION_COUNT = 6 };

/* Zero gives the defaults. */
typedef struct {
    const char *size, *columns, *encoding;
    uint64_t channels, window, hop;
    bool given; /* whether any of these options appeared */
    Option table[SOURCE_OPTION_COUNT + 1];
} SourceOptions;

/* The table that fills in `options`, for a CommandLine. */
const Option *source_option_table(SourceOptions *options);

/* What the options leave open is as in `saved`, a model's source, where that is not zero. Release
 * the source even after a failure. */
bool source_choose(const SourceOptions *options, const InputSource *saved, InputSource *source,
                   Error *error);

/* Once the first table is read: refuses options that its inputs cannot follow, and makes later
 * images like these. */
bool source_settle(const SourceOptions *options, const Samples *samples, InputSource *source,
                   Error *error);

#endif
