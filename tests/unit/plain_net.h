/* The slow, obvious twin of a Net: nested loops over doubles, and finite differences. */
#ifndef TESTS_PLAIN_NET_H
#define TESTS_PLAIN_NET_H

#include "nn/net.h"

/* Relative errors, as the length of the difference over the length of the twin's answer. */
typedef struct {
    double logits;
    double gradient; /* of the worst tensor */
} NetErrors;

/* Runs both on `count` random images with random parameters, in a workspace for `expected`. */
NetErrors compare_with_plain_net(const Net *net, size_t count, size_t expected, uint64_t seed);

#endif
