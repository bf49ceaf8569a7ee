/* Predicates and functions that are a net of nn/: perceptrons, affine maps and layer lists. */
#ifndef THEORY_NETS_H
#define THEORY_NETS_H

#include "theory/table.h"

extern const Grounding NET_GROUNDING;

#endif
