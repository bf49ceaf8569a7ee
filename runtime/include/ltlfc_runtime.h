/* All that a generated trainer knows of the runtime, and all that the runtime knows of a spec:
 * sizes, names, tables and function pointers. C99. */
#ifndef LTLFC_RUNTIME_H
#define LTLFC_RUNTIME_H

#include "ltlfc_circuit.h"
#include "ltlfc_engine.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LTLFC_MAX_BOOLEANS = 64 }; /* that are learned: a reading has a bit for each */

/* One network: a `oneof` line (softmax), or all the Booleans together (sigmoids). */
typedef struct {
    bool exclusive;
    uint32_t symbol_count;
    const char *const *symbols;
} ltlfc_classifier;

/* In a stream's columns: a symbol that its variable, declared `like` another, does not have. */
#define LTLFC_NO_COLUMN UINT32_MAX

/* One image per step: a `oneof` variable, or all the Booleans together. */
typedef struct {
    const char *name;
    uint32_t classifier;
    const uint32_t *variables; /* the one variable, or a Boolean for each symbol */
    const uint32_t *columns;   /* for each symbol, its column in a step's probabilities */
} ltlfc_stream;

typedef enum { LTLFC_KEPT, LTLFC_NEGATED, LTLFC_FREE } ltlfc_polarity;

/* What one symbol becomes under a map that keeps every trace's label. A value of a `oneof` may be
 * read as `symbol`. A Boolean may be read from the Boolean `symbol`, kept or negated, or be free.
 */
typedef struct {
    uint32_t symbol; /* within the same classifier */
    ltlfc_polarity polarity;
} ltlfc_renaming;

/* A variable that is known, not learned. */
typedef struct {
    const char *name; /* NULL if it is derived from signals */
    uint32_t variable;
    const char *const *values; /* NULL for a Boolean */
} ltlfc_given;

typedef enum { LTLFC_DOUBLE, LTLFC_FLOAT, LTLFC_INT, LTLFC_TIME } ltlfc_signal_kind;

typedef struct {
    const char *name;
    ltlfc_signal_kind kind;
} ltlfc_signal;

/* The first two kinds of signal are real. */
typedef union {
    int64_t integer;
    double real;
} ltlfc_number;

/* Takes training steps on some hardware; see train/stepper.h. */
typedef struct ltlfc_stepper ltlfc_stepper;

/* The network's layers; see ltlfc_net.h. */
typedef struct ltlfc_net ltlfc_net;

typedef struct {
    const char *name;
    const char *source;    /* the spec's text */
    const char *semantics; /* of the generated engine */
    uint32_t classifier_count, stream_count;
    const ltlfc_classifier *classifiers;
    const ltlfc_stream *streams;
    uint32_t given_count, signal_count, memory_count;
    const ltlfc_given *givens;
    const ltlfc_signal *signals;
    /* Sets the derived ones among a step's givens. `memory` carries `prev` to the next step. */
    void (*derive)(const ltlfc_number *signals, ltlfc_number *memory, bool first, uint32_t *givens);
    ltlfc_automaton automaton;
    ltlfc_engine generated;
    const ltlfc_net *net;
    const ltlfc_stepper *cuda; /* NULL unless built with --cuda */
    /* Maps other than the identity that keep every label: [map][symbols of each classifier in
     * turn]. None when the spec is groundable, or when that is unknown. */
    uint32_t map_count;
    const ltlfc_renaming *maps;
} ltlfc_spec;

/* The whole trainer: a generated main returns this. */
int ltlfc_trainer_main(const ltlfc_spec *spec, int argc, char **argv);

#endif
