/* The aggregators of Real Logic's quantifiers. C99.
 *
 * Start from a zeroed aggregate, `add` each instance's truth, and `end` it with the truth to give
 * if there were none. Then `slope`, called on the same instances in the same order, is the
 * derivative of the result by each. */
#ifndef LTLFC_AGGREGATE_H
#define LTLFC_AGGREGATE_H

#include <stdbool.h>
#include <stdint.h>

/* Not from <math.h>, whose macros could collide with the names of a theory. */
double pow(double, double); /* NOLINT(readability-redundant-declaration): only in the runtime */
double log(double);         /* NOLINT(readability-redundant-declaration) */
double exp(double);         /* NOLINT(readability-redundant-declaration) */

typedef struct {
    float truth;     /* the result */
    float share;     /* 1 / count */
    double total;    /* of whatever the aggregator sums */
    uint32_t count;  /* of instances */
    uint32_t winner; /* min and max: the instances still to pass before the one that decided */
} ltlfc_aggregate;

static inline ltlfc_aggregate ltlfc_end(ltlfc_aggregate all, double truth, float empty) {
    all.truth = all.count ? (float)truth : empty;
    all.share = all.count ? 1.0f / (float)all.count : 0;
    return all;
}

/* min and max. Of equal instances, the first takes the gradient. */

static inline void ltlfc_min_add(ltlfc_aggregate *all, float truth) {
    if (all->count == 0 || truth < all->truth) {
        all->truth = truth;
        all->winner = all->count;
    }
    all->count++;
}

static inline ltlfc_aggregate ltlfc_min_end(ltlfc_aggregate all, float empty) {
    return ltlfc_end(all, all.truth, empty);
}

static inline float ltlfc_min_slope(ltlfc_aggregate *all, float truth) {
    (void)truth;
    return all->winner-- == 0 ? 1.0f : 0.0f;
}

static inline void ltlfc_max_add(ltlfc_aggregate *all, float truth) {
    if (all->count == 0 || truth > all->truth) {
        all->truth = truth;
        all->winner = all->count;
    }
    all->count++;
}

static inline ltlfc_aggregate ltlfc_max_end(ltlfc_aggregate all, float empty) {
    return ltlfc_min_end(all, empty);
}

static inline float ltlfc_max_slope(ltlfc_aggregate *all, float truth) {
    return ltlfc_min_slope(all, truth);
}

/* The arithmetic mean. */

static inline void ltlfc_mean_add(ltlfc_aggregate *all, float truth) {
    all->total += truth;
    all->count++;
}

static inline ltlfc_aggregate ltlfc_mean_end(ltlfc_aggregate all, float empty) {
    return ltlfc_end(all, all.count ? all.total / all.count : 0, empty);
}

static inline float ltlfc_mean_slope(ltlfc_aggregate *all, float truth) {
    (void)truth;
    return all->share;
}

/* The harmonic mean, shifted so that one false instance leaves the others a gradient. */

#define LTLFC_HARMONIC_SHIFT 1e-4f

static inline void ltlfc_harmonic_add(ltlfc_aggregate *all, float truth) {
    all->total += 1 / (truth + LTLFC_HARMONIC_SHIFT);
    all->count++;
}

static inline ltlfc_aggregate ltlfc_harmonic_end(ltlfc_aggregate all, float empty) {
    double mean = all.count ? all.count / all.total - LTLFC_HARMONIC_SHIFT : 0;
    return ltlfc_end(all, mean < 0 ? 0 : mean, empty);
}

static inline float ltlfc_harmonic_slope(ltlfc_aggregate *all, float truth) {
    float ratio = (all->truth + LTLFC_HARMONIC_SHIFT) / (truth + LTLFC_HARMONIC_SHIFT);
    return all->share * ratio * ratio;
}

/* The geometric mean, which under product logic makes training maximise a likelihood. A false
 * instance keeps its say here, where the p-means let it go. */

#define LTLFC_GEOMETRIC_SHIFT 1e-12

static inline void ltlfc_geometric_add(ltlfc_aggregate *all, float truth) {
    all->total += log((truth < 0 ? 0 : truth) + LTLFC_GEOMETRIC_SHIFT);
    all->count++;
}

static inline ltlfc_aggregate ltlfc_geometric_end(ltlfc_aggregate all, float empty) {
    return ltlfc_end(all, all.count ? exp(all.total / all.count) : 0, empty);
}

static inline float ltlfc_geometric_slope(ltlfc_aggregate *all, float truth) {
    return (float)(all->share * all->truth / ((truth < 0 ? 0 : truth) + LTLFC_GEOMETRIC_SHIFT));
}

/* The p-mean, for p of 1 or more, which leans towards max as p grows. */

static inline double ltlfc_power(double base, double p) {
    if (p != (int)p)
        return pow(base > 0 ? base : 0, p);
    double result = 1;
    for (int i = 0; i < (int)p; i++)
        result *= base;
    return result;
}

static inline void ltlfc_pmean_add(ltlfc_aggregate *all, float truth, double p) {
    all->total += ltlfc_power(truth, p);
    all->count++;
}

/* Leaves the root's inverse in `total`, so that no slope needs a division. */
static inline ltlfc_aggregate ltlfc_end_root(ltlfc_aggregate all, float empty, double p,
                                             bool of_errors) {
    double root = all.total > 0 ? pow(all.total / all.count, 1 / p) : all.total < 0 ? 0 : all.total;
    all.total = root > 0 ? 1 / root : 0;
    return ltlfc_end(all, of_errors ? 1 - root : root, empty);
}

static inline ltlfc_aggregate ltlfc_pmean_end(ltlfc_aggregate all, float empty, double p) {
    return ltlfc_end_root(all, empty, p, false);
}

static inline float ltlfc_pmean_slope(ltlfc_aggregate *all, float truth, double p) {
    return all->share * (all->total > 0 ? (float)ltlfc_power(truth * all->total, p - 1) : 1);
}

/* One minus the p-mean of the errors, which leans towards min. */

static inline void ltlfc_pmean_error_add(ltlfc_aggregate *all, float truth, double p) {
    ltlfc_pmean_add(all, 1 - truth, p);
}

static inline ltlfc_aggregate ltlfc_pmean_error_end(ltlfc_aggregate all, float empty, double p) {
    return ltlfc_end_root(all, empty, p, true);
}

static inline float ltlfc_pmean_error_slope(ltlfc_aggregate *all, float truth, double p) {
    return ltlfc_pmean_slope(all, 1 - truth, p);
}

#endif
