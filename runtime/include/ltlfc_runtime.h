/* All that a generated trainer knows of the runtime, and all that the runtime knows of a spec:
 * sizes, names, tables and function pointers. C99. */
#ifndef LTLFC_RUNTIME_H
#define LTLFC_RUNTIME_H

#include "ltlfc_circuit.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* One network: a `oneof` line (softmax), or all the Booleans together (sigmoids). */
typedef struct {
    bool exclusive;
    uint32_t symbol_count;
    const char *const *symbols;
} ltlfc_classifier;

/* One image per step: a `oneof` variable, or all the Booleans together. */
typedef struct {
    const char *name;
    uint32_t classifier;
    const uint32_t *variables; /* the one variable, or a Boolean for each symbol */
    const uint32_t *columns;   /* for each symbol, its column in a step's probabilities */
} ltlfc_stream;

typedef struct {
    bool boolean;
    uint32_t size;   /* of the domain; a Boolean's values are 0 and 1 */
    uint32_t column; /* of value 0, the others following; a Boolean has one, for true */
} ltlfc_variable;

typedef struct {
    uint32_t from, to;
    const char *guard;
} ltlfc_edge;

/* The minimal automaton. State 0 is initial. Each state's transition is a decision diagram: an odd
 * reference r is the state r / 2; an even one is the node at words[r / 2], which holds a variable
 * and then a reference for each of its values. Children come before their parents. */
typedef struct {
    uint32_t variable_count, state_count, word_count;
    uint32_t width; /* columns in one step's probabilities */
    const ltlfc_variable *variables;
    const uint8_t *accepting;
    const uint32_t *transitions;
    const uint32_t *words;
    uint32_t edge_count; /* edges are for drawing; 0 when there are too many to draw */
    const ltlfc_edge *edges;
    const ltlfc_circuit *circuit; /* the soft automaton, for the interpreter */
} ltlfc_automaton;

/* The differentiable automaton. probs and grad_probs are [batch][steps][width], lengths are in
 * 1..steps, and log_probs and its gradient are [batch][2]: rejection, then acceptance. backward
 * follows a forward on the same workspace, and overwrites grad_probs. Calls with separate
 * workspaces may run at once. */
typedef struct {
    const void *self; /* handed to each function */
    size_t (*workspace_bytes)(const void *self, size_t batch, size_t steps);
    void (*forward)(const void *self, const float *probs, const int32_t *lengths, size_t batch,
                    size_t steps, float *log_probs, void *workspace);
    void (*backward)(const void *self, const float *probs, const int32_t *lengths, size_t batch,
                     size_t steps, const float *grad_log_probs, float *grad_probs, void *workspace);
} ltlfc_engine;

typedef enum { LTLFC_KEPT, LTLFC_NEGATED, LTLFC_FREE } ltlfc_polarity;

/* What one symbol becomes under a map that keeps every trace's label. A value of a `oneof` may be
 * read as `symbol`. A Boolean may be read from the Boolean `symbol`, kept or negated, or be free.
 */
typedef struct {
    uint32_t symbol; /* within the same classifier */
    ltlfc_polarity polarity;
} ltlfc_renaming;

/* The network's layers and the kernels specialised to them; see ltlfc_net.h. */
typedef struct ltlfc_net ltlfc_net;

typedef struct {
    const char *name;
    const char *source;    /* the spec's text */
    const char *semantics; /* of the generated engine */
    uint32_t classifier_count, stream_count;
    const ltlfc_classifier *classifiers;
    const ltlfc_stream *streams;
    ltlfc_automaton automaton;
    ltlfc_engine generated;
    const ltlfc_net *net;
    /* Maps other than the identity that keep every label: [map][symbols of each classifier in
     * turn]. None when the spec is groundable, or when that is unknown. */
    uint32_t map_count;
    const ltlfc_renaming *maps;
} ltlfc_spec;

/* The whole trainer: a generated main returns this. */
int ltlfc_trainer_main(const ltlfc_spec *spec, int argc, char **argv);

#endif
