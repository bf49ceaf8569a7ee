/* The monitor, and every way to spell a part of its events. */
#include <stdint.h>

#define HAS_SIGNALS ${has_signals}
#define HAS_CLOCK ${has_clock}
#define TALLIES ${tallies}
#define COUNTS ${counts}
#define CLOSES ${closes}

static void note_count(const void *tally, uint64_t count, uint64_t step, int64_t time);
#define MONITOR_ON_COUNT note_count
#include "monitor.h"

enum { UNSET = -1, AMBIGUOUS = -2 };
/* Where a name may stand: alone, before '=', or after the '=' of the variable with that number. */
enum { ALONE = -1, BEFORE_EQUALS = -2 };

/* Any name that the spec does not know stands for this value of the first variable. */
static const int OTHER = ${other};
static const char UNIT[] = "${unit}";
static const int64_t NANOSECONDS_PER_UNIT = ${nanoseconds};

typedef enum { BOOLEAN, CHOICE, REAL, INTEGER, TIME } Kind;

/* The variables, and then the signals. */
typedef struct {
    const char *name;
    Kind kind;
    const char *example; /* a value */
    bool needed;         /* the rules read it */
} Field;

enum { VARIABLE_COUNT = ${variable_count}, FIELD_COUNT = ${field_count} };
static const Field FIELDS[FIELD_COUNT + 1] = {
    ${fields}
    {NULL, BOOLEAN, NULL, false},
};

typedef struct {
    int place;
    const char *name;
    int field, value;
} Spelling;

static Spelling spellings[] = {
    ${spellings}
    {BEFORE_EQUALS - 1, "", 0, 0},
};
#define SPELLING_COUNT (sizeof spellings / sizeof *spellings)

${fill}
