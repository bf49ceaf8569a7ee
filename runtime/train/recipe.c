#include "train/recipe.h"

#include <math.h>
#include <string.h>

enum { MAX_EPOCHS = 1000000, MAX_RESTARTS = 64, MAX_AUGMENTATION = 4 };

/* By default the robust recipe runs a small data set for more epochs, so as to take enough steps.
 */
enum { USUAL_EPOCHS = 20, ENOUGH_STEPS = 650, MOST_DEFAULT_EPOCHS = 100 };

/* Past this many parameters its rate falls: a wide layer sums many weights that all move at once.
 */
enum { FEW_PARAMETERS = 8000 };

static const char *const NAMES[] = {"robust", "plain", "paper", NULL};

static const struct {
    uint64_t restarts;
    double rate, augmentation, balance, self_training;
} DEFAULTS[] = {
    [RECIPE_ROBUST] = {3, 0.012, 0.8, 5, 3},
    [RECIPE_PLAIN] = {1, 0.003, 0, 0, 0},
    [RECIPE_PAPER] = {1, 0.001, 0, 0, 0},
};

const Option *recipe_option_table(Recipe *recipe) {
    *recipe = (Recipe){.seed = 1, .batch = 64};
    recipe->rate = recipe->augmentation = recipe->balance = recipe->self_training = NAN;
    const Option table[RECIPE_OPTION_COUNT] = {
        {"recipe", NULL, "what grounds best (default), bare Adam, or the paper's settings",
         .choice = &recipe->name, .choices = NAMES},
        {"seed", "N", "decides the drawing and the training (default 1)", .count = &recipe->seed,
         .most = INT64_MAX},
        {"epochs", "N", "passes over the training set (default 20; robust: more if it is small)",
         .count = &recipe->epochs, .least = 1, .most = MAX_EPOCHS},
        {"batch", "N", "sequences in a step (default 64)", .count = &recipe->batch, .least = 1},
        {"rate", "X", "Adam's learning rate", .real = &recipe->rate},
        {"augmentation", "X", "strength of the random distortions; 0 for none",
         .real = &recipe->augmentation},
        {"balance", "X", "weight of the early pull to even use of the symbols",
         .real = &recipe->balance},
        {"self-training", "X", "weight of learning from its own confident readings",
         .real = &recipe->self_training},
        {"restarts", "N", "starts to try; the one with the least training loss goes on",
         .count = &recipe->restarts, .least = 1, .most = MAX_RESTARTS},
    };
    memcpy(recipe->table, table, sizeof table);
    return recipe->table;
}

static void settle(double *setting, double usual) {
    if (isnan(*setting))
        *setting = usual;
}

bool recipe_complete(Recipe *recipe, size_t sequence_count, size_t parameter_count, Error *error) {
    bool robust = recipe->name == RECIPE_ROBUST;
    double damping = robust ? fmin(1, sqrt(FEW_PARAMETERS / (double)parameter_count)) : 1;
    settle(&recipe->rate, damping * DEFAULTS[recipe->name].rate);
    settle(&recipe->augmentation, DEFAULTS[recipe->name].augmentation);
    settle(&recipe->balance, DEFAULTS[recipe->name].balance);
    settle(&recipe->self_training, DEFAULTS[recipe->name].self_training);
    if (recipe->restarts == 0)
        recipe->restarts = DEFAULTS[recipe->name].restarts;
    if (recipe->epochs == 0) {
        size_t steps = (sequence_count + recipe->batch - 1) / recipe->batch;
        size_t enough = robust ? ENOUGH_STEPS / steps : 0;
        recipe->epochs = (uint64_t)fmax(USUAL_EPOCHS, fmin((double)enough, MOST_DEFAULT_EPOCHS));
    }
    return recipe->augmentation <= MAX_AUGMENTATION ||
           fail(error, STATUS_INPUT, "--augmentation takes a strength from 0 to %d, not %g",
                MAX_AUGMENTATION, recipe->augmentation);
}

const char *recipe_name(const Recipe *recipe) {
    return NAMES[recipe->name];
}

json_t *recipe_json(const Recipe *recipe) {
    return json_pack("{ss sI sI sI sf sf sf sf sI}", "recipe", recipe_name(recipe), "seed",
                     (json_int_t)recipe->seed, "epochs", (json_int_t)recipe->epochs, "batch",
                     (json_int_t)recipe->batch, "rate", recipe->rate, "augmentation",
                     recipe->augmentation, "balance", recipe->balance, "self-training",
                     recipe->self_training, "restarts", (json_int_t)recipe->restarts);
}
