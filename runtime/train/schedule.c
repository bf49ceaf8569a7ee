#include "train/schedule.h"

#include "train/cycle.h"

/* The restarts race for this share of the run, but no longer than they need to differ. */
static const double RACE = 0.3;
static const double RACE_STEPS = 750;

/* In the opening the rate rises and the symbols find their meanings. Self-training can sharpen
 * those but seldom change them, so it comes in by degrees. */
static const double SELF_TRAINED_AT = 0.5;
static const double FADE_BEGINS = 0.4;
static const double FADE_ENDS = 0.8;

/* Alignment starts from the spec alone, and trusts the network by degrees. Trusted at once, a
 * network locks onto its first guess. */
static const double FIRST_SHARPNESS = 0.01;
static const double SHARP_AT = 0.4;

/* Where neighbouring steps are alike, each is only this much of a witness. */
static const double SOFT_SHARPNESS = 0.3;
static const double SOFT_RARITY = 0.5;
static const double STAY_RARITY = 1;
static const double GIVEN_RARITY = 0;

/* Beside labels that teach, a sequence's label counts as much as this many of its frames'. */
static const double VERDICT_WORTH = 2;
static const double LABELS_IN_BATCH = 64;
static const double MARK_WEIGHT = 3;

/* How the restarts that learn from verdicts differ. */
typedef struct {
    double distortion, balance; /* as multiples of the recipe's */
    double handicap; /* an early loss is noisy, so the first gives way only to a clear lead */
} Variant;

static const Variant VARIANTS[] = {
    {1, 1, 1},
    /* Balance assumes that the symbols are about equally common. Giving up on some lowers the loss
     * quickly at first, so a small lead means nothing. */
    {1, 0, 1.4},
    /* Among many symbols, some are found only under a firm pull. */
    {1, 3, 1.3},
    /* For classes that differ by as little as a distortion does. It too starts quickly. */
    {0, 1, 1.8},
};

/* A training loss would favour the variant with no distortion. */
static Variant variant_of(Course course, uint64_t restart) {
    const Recipe *recipe = course.recipe;
    Variant variant = VARIANTS[restart % COUNT_OF(VARIANTS)];
    bool distorts = recipe->augmentation > 0 || recipe->lighting > 0;
    bool differs =
        variant.distortion == 0 ? distorts && can_hold_back(course.situation) : recipe->balance > 0;
    return recipe->name == RECIPE_ROBUST && recipe->alignment == 0 && differs ? variant
                                                                              : VARIANTS[0];
}

/* How far alignment trusts the network, and how strongly it corrects for common symbols. */
typedef struct {
    double sharpness, rarity;
} Temper;

/* The second restart makes the other assumption about neighbouring steps. */
static bool doubts_temper(const Recipe *recipe, uint64_t restart) {
    return recipe->alignment > 0 && restart == 1;
}

static Temper temper_of(Course course, uint64_t restart) {
    const Situation *situation = course.situation;
    bool stay = course.recipe->stay > 0, windows = situation->windows;
    if ((stay || windows) != doubts_temper(course.recipe, restart))
        return (Temper){SOFT_SHARPNESS, stay && !windows ? STAY_RARITY : SOFT_RARITY};
    return (Temper){1, situation->givens ? GIVEN_RARITY : 1};
}

float schedule_rate(const Recipe *recipe, double progress) {
    return (float)(recipe->rate *
                   (recipe->name == RECIPE_ROBUST ? schedule_one_cycle(progress) : 1));
}

static double likelihood_weight(Course course) {
    const Situation *situation = course.situation;
    if (course.recipe->alignment > 0)
        return 0;
    if (course.recipe->name != RECIPE_ROBUST || !has_teaching_labels(situation))
        return 1;
    return fmin(1, VERDICT_WORTH * (double)situation->sequences / (double)situation->frames);
}

/* Labels that teach have the opening to themselves, so that weaker evidence only refines. */
static double weak_weight(Course course, double progress) {
    bool led = course.recipe->name == RECIPE_ROBUST && has_teaching_labels(course.situation);
    return led ? glide(progress, OPENING / 2, OPENING, 0, 1) : 1;
}

Objective schedule_objective(Course course, uint64_t restart, double progress) {
    const Recipe *recipe = course.recipe;
    Variant variant = variant_of(course, restart);
    Temper temper = temper_of(course, restart);
    double balance = variant.balance * recipe->balance, weak = weak_weight(course, progress);
    double sharpness =
        FIRST_SHARPNESS + (temper.sharpness - FIRST_SHARPNESS) * along(progress, 0, SHARP_AT);
    return (Objective){
        .augmentation = (float)(variant.distortion * recipe->augmentation),
        .lighting = (float)(variant.distortion * recipe->lighting),
        .stay = (float)recipe->stay,
        .likelihood = (float)(weak * likelihood_weight(course)),
        .linear = recipe->name == RECIPE_PAPER && course.head == HEAD_AUTOMATON,
        .marks = (float)MARK_WEIGHT,
        .alignment = (float)(weak * recipe->alignment),
        .sharpness = (float)sharpness,
        .alignment_rarity = (float)temper.rarity,
        .labels = 1,
        .balance = (float)(weak * glide(progress, FADE_BEGINS, FADE_ENDS, balance, 0)),
        .self_training = (float)(recipe->self_training * along(progress, OPENING, SELF_TRAINED_AT)),
        .self_training_rarity = balance > 0 ? 1 : 0.5f,
    };
}

Objective schedule_widest(Course course) {
    return schedule_objective(course, 0, FADE_BEGINS);
}

/* An aligned restart's loss is negative. Sharper alignment scores higher even when it is worse, so
 * the doubter wins only where the others have failed. */
double schedule_handicap(Course course, uint64_t restart) {
    return doubts_temper(course.recipe, restart) ? 0.4 : variant_of(course, restart).handicap;
}

uint64_t schedule_race_epochs(const Recipe *recipe, const Situation *situation) {
    double steps = ceil((double)situation->sequences / (double)recipe->batch);
    return (uint64_t)ceil(fmin((double)recipe->epochs * RACE, RACE_STEPS / steps) - 1e-9);
}

size_t schedule_labels(const Situation *situation, size_t steps) {
    double unseen = fmax(0, (double)situation->labels - (double)situation->known_frames);
    double least = is_supervised(situation) ? 0 : LABELS_IN_BATCH;
    return (size_t)fmin((double)situation->labels, fmax(least, ceil(unseen / (double)steps)));
}
