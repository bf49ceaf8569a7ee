#include "train/schedule.h"

#include <math.h>

/* In the opening the rate rises and the symbols find their meanings, which self-training can then
 * sharpen but seldom change. The restarts race a little longer, to show what it makes of them. */
static const double OPENING = 0.2;
static const double RACE = 0.3;
static const double FIRST_RATE = 0.04; /* of the peak */
static const double FADE_BEGINS = 0.4;
static const double FADE_ENDS = 0.8;

/* Alignment starts from the spec alone, and trusts the network by degrees. Trusted at once, a
 * network locks onto its first guess. */
static const double FIRST_SHARPNESS = 0.01;
static const double SHARPNESS = 0.3;
static const double SHARP_AT = 0.4;
static const double LAST_SHARPNESS = 0.3;
static const double ALIGNMENT_RARITY = 0.5;
static const double ALIGNED_LIKELIHOOD = 0;

static const double LABEL_WEIGHT = 1;
static const double LEAST_LABELS = 32;
static const double LABELS_LEAD = 0.2;
static const double MARK_WEIGHT = 3;

/* How the restarts differ, as multiples of the recipe's strengths. */
typedef struct {
    double augmentation, balance, self_training;
    double handicap;
} Variant;

static const Variant VARIANTS[] = {
    {1, 1, 1, 1},
    /* Balance assumes that the symbols are about equally common. Giving up on some lowers the loss
     * quickly at first, so a small lead means nothing. */
    {1, 0, 1, 1.5},
    {1, 1, 1, 1},
    {0.25, 1, 1, 1},
};

static Variant variant_of(const Recipe *recipe, uint64_t restart) {
    Variant variant = VARIANTS[recipe->alignment > 0 ? 0 : restart % COUNT_OF(VARIANTS)];
    if (recipe->balance == 0)
        variant.handicap = 1;
    return variant;
}

static double along(double at, double begin, double end) {
    return fmin(1, fmax(0, (at - begin) / (end - begin)));
}

/* From `from` to `to` along half a cosine, as `at` goes from `begin` to `end`. */
static double glide(double at, double begin, double end, double from, double to) {
    return to + (from - to) * (1 + cos(M_PI * along(at, begin, end))) / 2;
}

double schedule_one_cycle(double progress) {
    return progress < OPENING ? glide(progress, 0, OPENING, FIRST_RATE, 1)
                              : glide(progress, OPENING, 1, 1, 0);
}

float schedule_rate(const Recipe *recipe, double progress) {
    return (float)(recipe->rate *
                   (recipe->name == RECIPE_ROBUST ? schedule_one_cycle(progress) : 1));
}

static double sharpness_at(double progress) {
    return FIRST_SHARPNESS + (SHARPNESS - FIRST_SHARPNESS) * along(progress, 0, SHARP_AT) +
           (LAST_SHARPNESS - SHARPNESS) * along(progress, SHARP_AT, FADE_ENDS);
}

Objective schedule_objective(Course course, uint64_t restart, double progress) {
    const Recipe *recipe = course.recipe;
    Variant variant = variant_of(recipe, restart);
    double balance = recipe->balance * variant.balance;
    /* Labels of images come first, so that weaker evidence can only refine what they teach. */
    bool led = recipe->name == RECIPE_ROBUST && course.situation->labels > 0;
    double weak = led ? glide(progress, LABELS_LEAD / 2, LABELS_LEAD + 1e-9, 0, 1) : 1;
    return (Objective){
        .augmentation = (float)(recipe->augmentation * variant.augmentation),
        .lighting = (float)recipe->lighting,
        .stay = (float)recipe->stay,
        .likelihood = (float)(weak * (recipe->alignment > 0 ? ALIGNED_LIKELIHOOD : 1)),
        .linear = recipe->name == RECIPE_PAPER && course.head == HEAD_AUTOMATON,
        .marks = (float)MARK_WEIGHT,
        .alignment = (float)(weak * recipe->alignment),
        .sharpness = (float)sharpness_at(progress),
        .alignment_rarity = (float)ALIGNMENT_RARITY,
        .labels = (float)LABEL_WEIGHT,
        .balance = (float)(weak * glide(progress, FADE_BEGINS, FADE_ENDS, balance, 0)),
        .self_training =
            progress < OPENING ? 0 : (float)(recipe->self_training * variant.self_training),
        .self_training_rarity = balance > 0 ? 1 : 0.5f,
    };
}

Objective schedule_widest(Course course) {
    return schedule_objective(course, 0, FADE_BEGINS);
}

double schedule_handicap(const Recipe *recipe, uint64_t restart) {
    return variant_of(recipe, restart).handicap;
}

uint64_t schedule_race_epochs(const Recipe *recipe) {
    return (uint64_t)ceil((double)recipe->epochs * RACE - 1e-9);
}

size_t schedule_labels(const Situation *situation, size_t steps) {
    double unseen = fmax(0, (double)situation->labels - (double)situation->known_frames);
    double least = is_supervised(situation) ? 0 : LEAST_LABELS;
    return (size_t)fmin((double)situation->labels, fmax(least, ceil(unseen / (double)steps)));
}
