/* The soft automaton as the runtime sees it: generated, and as tables for the interpreter. */
#ifndef EMIT_LAYER_ENGINES_H
#define EMIT_LAYER_ENGINES_H

#include "emit/target.h"

/* Adds layer_sweep.h and layer.c, whatever name the options give. The latter defines
 *     const ltlfc_automaton spec_automaton;
 *     const ltlfc_engine generated_engine;
 * Sets *unrolled, unless that is NULL, to whether the layer is code rather than tables. */
bool emit_engines(const Spec *spec, const Dfa *dfa, const EmitOptions *options, Bundle *bundle,
                  bool *unrolled, Error *error);

#endif
