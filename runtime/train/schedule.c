#include "train/schedule.h"

#include <math.h>

/* In the opening the rate rises and the symbols find their meanings, which self-training can then
 * sharpen but seldom change. The restarts race a little longer, to show what it makes of them. */
static const double OPENING = 0.2;
enum { RACE_PERCENT = 30 };
static const double FIRST_RATE = 0.04; /* of the peak */
static const double FADE_BEGINS = 0.4, FADE_ENDS = 0.8;

/* From `from` to `to` along half a cosine, as `at` goes from `begin` to `end`. */
static double glide(double at, double begin, double end, double from, double to) {
    double along = fmin(1, fmax(0, (at - begin) / (end - begin)));
    return to + (from - to) * (1 + cos(M_PI * along)) / 2;
}

float schedule_rate(const Recipe *recipe, double progress) {
    if (recipe->name != RECIPE_ROBUST)
        return (float)recipe->rate;
    return (float)(recipe->rate * (progress < OPENING ? glide(progress, 0, OPENING, FIRST_RATE, 1)
                                                      : glide(progress, OPENING, 1, 1, 0)));
}

/* The balance term assumes that the symbols are about equally common. The second restart does
 * without it, and wins where the labels contradict that. */
static bool doubts_balance(const Recipe *recipe, uint64_t restart) {
    return recipe->balance > 0 && restart == 1;
}

Objective schedule_objective(const Recipe *recipe, HeadKind head, uint64_t restart,
                             double progress) {
    double balance = doubts_balance(recipe, restart) ? 0 : recipe->balance;
    return (Objective){
        .linear = recipe->name == RECIPE_PAPER && head == HEAD_AUTOMATON,
        .augmentation = (float)recipe->augmentation,
        .balance = (float)glide(progress, FADE_BEGINS, FADE_ENDS, balance, 0),
        .self_training = progress < OPENING ? 0 : (float)recipe->self_training,
        .alignment = balance > 0 ? 1 : 0.5f,
    };
}

/* Giving up on some symbols lowers the loss quickly at first, so a small lead means nothing. */
double schedule_handicap(const Recipe *recipe, uint64_t restart) {
    return doubts_balance(recipe, restart) ? 1.5 : 1;
}

uint64_t schedule_race_epochs(const Recipe *recipe) {
    return (recipe->epochs * RACE_PERCENT + 99) / 100;
}
