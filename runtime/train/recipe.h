/* How to train: the named recipes, and the options that adjust them. */
#ifndef TRAIN_RECIPE_H
#define TRAIN_RECIPE_H

#include "base/options.h"
#include "train/situation.h"

#include <jansson.h>

typedef enum { RECIPE_ROBUST, RECIPE_PLAIN, RECIPE_PAPER } RecipeName;

enum { RECIPE_OPTION_COUNT = 13 };

typedef struct {
    int name; /* a RecipeName */
    uint64_t seed, epochs, batch, restarts;
    double rate;  /* Adam's; the peak, if there is a schedule */
    double decay; /* of the weights, as in AdamW */
    double augmentation, lighting, balance, self_training, alignment; /* strengths; 0 is off */
    double stay;                                                      /* 0 for none */
    Option table[RECIPE_OPTION_COUNT + 1];
} Recipe;

/* Marks every setting as open, and gives the table that fills them in, for a CommandLine. */
const Option *recipe_option_table(Recipe *recipe);

/* The option that train, predict and eval share. Start with NAN; stay_settle makes that 0. */
Option stay_option(double *stay);
bool stay_settle(double *stay, Error *error);

/* Gives the settings that are still open the values of an earlier run, from its recipe_json. */
void recipe_adopt(Recipe *recipe, const json_t *saved);

/* Gives the settings that are still open the named recipe's values in this situation. */
bool recipe_complete(Recipe *recipe, const Situation *situation, Error *error);

const char *recipe_name(const Recipe *recipe);

/* Every setting, keyed by its option's name. */
json_t *recipe_json(const Recipe *recipe);

#endif
