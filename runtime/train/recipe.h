/* How to train: the named recipes, and the options that adjust them. */
#ifndef TRAIN_RECIPE_H
#define TRAIN_RECIPE_H

#include "base/options.h"

#include <jansson.h>

typedef enum { RECIPE_ROBUST, RECIPE_PLAIN, RECIPE_PAPER } RecipeName;

enum { RECIPE_OPTION_COUNT = 9 };

typedef struct {
    int name; /* a RecipeName */
    uint64_t seed, epochs, batch, restarts;
    double rate;                                 /* Adam's; the peak, if there is a schedule */
    double augmentation, balance, self_training; /* strengths; 0 is off */
    Option table[RECIPE_OPTION_COUNT + 1];
} Recipe;

/* Marks every setting as open, and gives the table that fills them in, for a CommandLine. */
const Option *recipe_option_table(Recipe *recipe);

/* Gives the settings that are still open the named recipe's values, for this many training
 * sequences and parameters of the largest network. */
bool recipe_complete(Recipe *recipe, size_t sequence_count, size_t parameter_count, Error *error);

const char *recipe_name(const Recipe *recipe);

/* Every setting, keyed by its option's name. */
json_t *recipe_json(const Recipe *recipe);

#endif
