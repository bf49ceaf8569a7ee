#include "base/random.h"

#include <math.h>

double random_normal(Random *random) {
    double radius = sqrt(-2 * log(1 - random_uniform(random))); /* Box and Muller */
    return radius * cos(2 * M_PI * random_uniform(random));
}

void random_shuffle(Random *random, uint32_t *items, uint32_t count) {
    for (uint32_t i = count; i > 1; i--) {
        uint32_t j = random_below(random, i), item = items[j];
        items[j] = items[i - 1];
        items[i - 1] = item;
    }
}
