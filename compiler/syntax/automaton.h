/* Automata as specs: HOA, and the JSON that `show` writes. The spec has one rule, an OP_MATCHES. */
#ifndef SYNTAX_AUTOMATON_H
#define SYNTAX_AUTOMATON_H

#include "logic/nfa_builder.h"
#include "syntax/ltlf.h"

enum { MAX_IMPORTED_STATES = 1000000 };

/* In HOA that we write: the header item that declares the variables, and the start of the names of
 * the aliases that say that a `oneof` has one value. */
#define HOA_DECLARATIONS "ltlfc-declarations:"
#define HOA_ANY_VALUE "@any"

/* These fill in an empty spec, which the caller frees even on failure. */
bool parse_hoa(const Source *source, LtlfOptions options, Spec *spec, Error *error);
bool parse_automaton_json(const Source *source, LtlfOptions options, Spec *spec, Error *error);

/* What the two readers share. */

/* Makes a spec with no rules from declarations in the spec language, and sets `formulas` to what
 * each of `texts` says in that language. */
bool import_vocabulary(const Source *source, LtlfOptions options, const char *declarations,
                       const char *const *texts, size_t count, Spec *spec, Formula *formulas,
                       Error *error);

/* An automaton as it is read. State 0 is ours and starts it; the file's state q is q + 1. */
typedef struct {
    VEC(bool) accepting;
    VEC(uint32_t) starts;
    Moves moves;
} Import;

/* Returns our number for the file's state, which is below MAX_IMPORTED_STATES. */
uint32_t import_state(Import *import, uint32_t state);
/* Adds the spec's rule. */
void import_finish(Import *import, uint32_t line, Spec *spec);
void import_free(Import *import);

#endif
