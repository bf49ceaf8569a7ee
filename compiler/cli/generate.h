/* What `emit` and `build` share: their options, and the way from a spec to a bundle of C. */
#ifndef CLI_GENERATE_H
#define CLI_GENERATE_H

#include "base/names.h"
#include "cli/input.h"
#include "emit/target.h"

typedef enum {
    TARGET_TRAINER,
    TARGET_MONITOR,
    TARGET_LAYER,
    TARGET_MONITOR_PROGRAM,
    TARGET_PYTHON,
} Target;

/* Points into itself: do not copy one. */
typedef struct {
    Option options[10]; /* a table for the command's CommandLine */
    Input input;
    EmitOptions emit;
    int semantics, style, failures;
    Names scope; /* owns the name */
    Bundle bundle;
} Generation;

void generation_init(Generation *generation);
/* Reads the spec and fills the bundle. Without --name, the name comes from the file `namesake`,
 * which may be NULL for the spec's own. */
bool generate(Generation *generation, CommandLine *line, Target target, const char *namesake,
              Error *error);
void generation_free(Generation *generation);

#endif
