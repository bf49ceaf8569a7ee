/* Predicates that are the paper's tensor network. */
#ifndef THEORY_TENSOR_H
#define THEORY_TENSOR_H

#include "theory/table.h"

extern const Grounding TENSOR_GROUNDING;

#endif
