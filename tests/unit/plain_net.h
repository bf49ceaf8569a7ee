/* The slow, obvious twin of a Net: nested loops over doubles, and finite differences. */
#ifndef TESTS_PLAIN_NET_H
#define TESTS_PLAIN_NET_H

#include "nn/net.h"

/* Relative errors, as the length of the difference over the length of the twin's answer. */
typedef struct {
    double logits;
    double gradient; /* of the worst tensor, or of the inputs if they are floats */
} NetErrors;

typedef struct {
    size_t count, expected; /* inputs in the pass, and in the workspace */
    bool floats;
} Trial;

/* Runs both in training, on random inputs with random parameters. */
NetErrors compare_with_plain_net(const Net *net, Trial trial, uint64_t seed);

#endif
