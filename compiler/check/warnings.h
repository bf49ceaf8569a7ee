/* After reading: what the spec names and the log lacks, or has in a form that cannot match. */
#ifndef CHECK_WARNINGS_H
#define CHECK_WARNINGS_H

#include "check/tally.h"

/* `model` is NULL for a spec that came from none. */
void warn_of_mismatches(const Encoder *encoder, const Model *model, const char *log_path,
                        FILE *warnings);
/* Nothing in a file need show that it has Precedence the other way round, but the log does. */
void warn_of_reversed_precedence(const Tally *tally, const Model *model, FILE *warnings);

#endif
