#include "train/recipe.h"

#include <math.h>
#include <string.h>

enum { MAX_EPOCHS = 1000000, MAX_RESTARTS = 64, MAX_AUGMENTATION = 4, MAX_LIGHTING = 4 };

enum { USUAL_BATCH = 64, SMALL_BATCH = 16, USUAL_EPOCHS = 20 };

/* The robust recipe runs a small data set for more epochs, so as to take enough steps. */
static const double ENOUGH_STEPS = 650;
static const double MOST_EPOCHS = 100;

/* Verdicts say little of any one symbol. Among many, the weakly tied ones part only after thousands
 * of steps, and smaller batches make those cheaper. */
static const double STEPS_BY_SYMBOL_PAIR = 160;
static const double EPOCHS_BEFORE_SMALLER_BATCH = 50;
static const double MOST_VERDICT_EPOCHS = 200;
static const double MOST_VERDICT_FRAMES = 3e6; /* in all epochs together */

/* Where every frame teaches something, a step needs only so many, and a run fewer epochs. */
static const double IMAGES_IN_BATCH = 128;
static const double WINDOWS_IN_BATCH = 512;
static const double IMAGE_EPOCHS = 12;
static const double GIVEN_EPOCHS = 24; /* a sum is right only if all its digits are */
static const double WINDOW_EPOCHS = 16;
static const double ENOUGH_WINDOW_STEPS = 525;
static const double ENOUGH_FRAMES = 200000; /* in all epochs together */

/* Dense windows repeat the same few samples, which a network would learn by heart. */
static const double DENSE_DISTORTION = 2;

/* Past this many parameters the rate falls: a wide layer sums many weights that move at once. */
static const double FEW_PARAMETERS = 8000;

static const char *const NAMES[] = {"robust", "plain", "paper", NULL};

typedef struct {
    uint64_t restarts;
    double rate, decay, augmentation, lighting, balance, self_training, alignment;
} Defaults;

static const Defaults PLAIN = {.restarts = 1, .rate = 0.003},
                      PAPER = {.restarts = 1, .rate = 0.001};

/* The robust recipe, by what there is to learn from. */
static const Defaults FROM_VERDICTS = {4, 0.012, 0.1, 0.8, 1.2, 2, 4, 0};
static const Defaults FROM_ALIGNED_IMAGES = {3, 0.012, 0.1, 0.8, 0, 0, 0, 1};
static const Defaults FROM_ALIGNED_SIGNALS = {3, 0.006, 0.1, 0.8, 0, 0, 0, 1};
static const Defaults FROM_SOME_LABELS = {1, 0.012, 0.1, 0.8, 0, 0, 1, 0};
static const Defaults FROM_ALL_LABELS = {1, 0.012, 0.1, 0.8, 0, 0, 0, 0};

Option stay_option(double *stay) {
    return (Option){"stay", "S", "the prior that a symbol stays for another step, such as 0.95",
                    .real = stay};
}

bool stay_settle(double *stay, Error *error) {
    if (isnan(*stay))
        *stay = 0;
    return (float)*stay < 1 ||
           fail(error, STATUS_INPUT, "--stay takes a probability below 1, such as 0.95, not %g",
                *stay);
}

const Option *recipe_option_table(Recipe *recipe) {
    *recipe = (Recipe){.seed = 1};
    const Option table[RECIPE_OPTION_COUNT] = {
        {"recipe", NULL, "what grounds best (default), bare Adam, or the paper's settings",
         .choice = &recipe->name, .choices = NAMES},
        {"seed", "N", "decides the drawing and the training (default 1)", .count = &recipe->seed,
         .most = INT64_MAX},
        {"epochs", "N", "passes over the training set (default 20; robust: as suits the data)",
         .count = &recipe->epochs, .least = 1, .most = MAX_EPOCHS},
        {"batch", "N", "sequences in a step (default 64; robust: as suits the data)",
         .count = &recipe->batch, .least = 1},
        {"rate", "X", "Adam's learning rate", .real = &recipe->rate},
        {"decay", "X", "AdamW's decay of the weights; 0 for none", .real = &recipe->decay},
        {"augmentation", "X", "strength of the random distortions; 0 for none",
         .real = &recipe->augmentation},
        {"lighting", "X", "strength of random brightening and darkening of images",
         .real = &recipe->lighting},
        {"balance", "X", "weight of the early pull to even use of the symbols",
         .real = &recipe->balance},
        {"self-training", "X", "weight of learning from its own confident readings",
         .real = &recipe->self_training},
        {"alignment", "X", "weight of learning each step's symbol given the label",
         .real = &recipe->alignment},
        stay_option(&recipe->stay),
        {"restarts", "N", "starts to try; the best after the first epochs goes on",
         .count = &recipe->restarts, .least = 1, .most = MAX_RESTARTS},
    };
    memcpy(recipe->table, table, sizeof table);
    for (const Option *option = recipe->table; option->name; option++)
        if (option->real)
            *option->real = NAN;
    return recipe->table;
}

static void settle(double *setting, double usual) {
    if (isnan(*setting))
        *setting = usual;
}

/* A setting that the run did not have yet was off. */
void recipe_adopt(Recipe *recipe, const json_t *saved) {
    for (const Option *option = recipe->table; option->name; option++) {
        const json_t *value = json_object_get(saved, option->name);
        uint64_t count = (uint64_t)json_integer_value(value);
        if (option->real)
            settle(option->real, fmax(0, json_number_value(value)));
        else if (option->least == 1 && *option->count == 0 &&
                 count <= (option->most ? option->most : UINT32_MAX))
            *option->count = count;
    }
}

/* A verdict teaches little where nearly all are alike, or where one misread step turns it. */
static bool should_align(const Recipe *recipe, const Situation *situation) {
    if (!isnan(recipe->alignment))
        return recipe->alignment > 0;
    return situation->can_align && situation->accepted > 0 &&
           (recipe->stay > 0 || mostly_labelled(situation, true) || has_long_sequences(situation));
}

static const Defaults *choose_defaults(const Recipe *recipe, const Situation *situation) {
    if (recipe->name != RECIPE_ROBUST)
        return recipe->name == RECIPE_PLAIN ? &PLAIN : &PAPER;
    if (is_supervised(situation))
        return &FROM_ALL_LABELS;
    if (should_align(recipe, situation))
        return situation->images ? &FROM_ALIGNED_IMAGES : &FROM_ALIGNED_SIGNALS;
    return has_teaching_labels(situation) ? &FROM_SOME_LABELS : &FROM_VERDICTS;
}

static void settle_epochs(Recipe *recipe, const Situation *situation, double steps, double least,
                          double most) {
    double enough = steps / ceil((double)situation->sequences / (double)recipe->batch);
    if (recipe->epochs == 0)
        recipe->epochs = (uint64_t)fmax(least, fmin(enough, most));
}

static void size_by_verdicts(Recipe *recipe, const Situation *situation) {
    double symbols = (double)situation->most_symbols, sequences = (double)situation->sequences;
    double steps = fmax(ENOUGH_STEPS, STEPS_BY_SYMBOL_PAIR * symbols * symbols);
    double most = steps > ENOUGH_STEPS
                      ? fmin(MOST_VERDICT_EPOCHS, MOST_VERDICT_FRAMES / (double)situation->frames)
                      : MOST_EPOCHS;
    uint64_t batch = USUAL_BATCH;
    while (batch > SMALL_BATCH && steps > ENOUGH_STEPS &&
           EPOCHS_BEFORE_SMALLER_BATCH * sequences / (double)batch < steps)
        batch /= 2;
    if (recipe->batch == 0)
        recipe->batch = batch;
    settle_epochs(recipe, situation, steps, USUAL_EPOCHS, most);
}

/* A batch's means should not be those of one sequence. */
static void size_by_frames(Recipe *recipe, const Situation *situation) {
    bool windows = situation->windows;
    double frames = (double)situation->frames,
           wanted = windows ? WINDOWS_IN_BATCH : IMAGES_IN_BATCH;
    double epochs = situation->givens ? GIVEN_EPOCHS : IMAGE_EPOCHS;
    double sequences = ceil(wanted * (double)situation->sequences / frames);
    if (recipe->batch == 0)
        recipe->batch = (uint64_t)fmin(USUAL_BATCH, fmax(2, sequences));
    settle_epochs(recipe, situation, windows ? ENOUGH_WINDOW_STEPS : ENOUGH_STEPS,
                  windows ? WINDOW_EPOCHS : epochs, fmax(MOST_EPOCHS, ENOUGH_FRAMES / frames));
}

static void settle_size(Recipe *recipe, const Situation *situation, const Defaults *usual) {
    if (usual == &FROM_VERDICTS) {
        size_by_verdicts(recipe, situation);
    } else if (recipe->name == RECIPE_ROBUST) {
        size_by_frames(recipe, situation);
    } else {
        recipe->batch = recipe->batch ? recipe->batch : USUAL_BATCH;
        recipe->epochs = recipe->epochs ? recipe->epochs : USUAL_EPOCHS;
    }
}

static double usual_rate(const Recipe *recipe, const Situation *situation, const Defaults *usual) {
    if (recipe->name != RECIPE_ROBUST)
        return usual->rate;
    double rate = usual->rate * fmin(1, sqrt(FEW_PARAMETERS / (double)situation->parameters));
    double batch = fmin(USUAL_BATCH, fmax(SMALL_BATCH, (double)recipe->batch));
    return usual == &FROM_VERDICTS ? rate * sqrt(batch / USUAL_BATCH) : rate;
}

bool recipe_complete(Recipe *recipe, const Situation *situation, Error *error) {
    if (!stay_settle(&recipe->stay, error))
        return false;
    const Defaults *usual = choose_defaults(recipe, situation);
    settle_size(recipe, situation, usual);
    settle(&recipe->rate, usual_rate(recipe, situation, usual));
    settle(&recipe->decay, usual->decay);
    settle(&recipe->augmentation, usual->augmentation * (situation->dense ? DENSE_DISTORTION : 1));
    settle(&recipe->lighting, situation->bytes && recipe->augmentation > 0 ? usual->lighting : 0);
    settle(&recipe->balance, usual->balance);
    settle(&recipe->self_training, usual->self_training);
    settle(&recipe->alignment, usual->alignment);
    /* An alignment that labels or given values anchor seldom goes astray. */
    bool anchored = usual->alignment > 0 && (has_teaching_labels(situation) || situation->givens);
    if (recipe->restarts == 0)
        recipe->restarts = anchored ? 1 : usual->restarts;
    if (recipe->decay * recipe->rate >= 1 && recipe->decay > usual->decay)
        return fail(error, STATUS_INPUT,
                    "--decay times --rate must be below 1, or a step erases the weights");
    if (recipe->lighting > MAX_LIGHTING)
        return fail(error, STATUS_INPUT, "--lighting takes a strength from 0 to %d, not %g",
                    MAX_LIGHTING, recipe->lighting);
    return recipe->augmentation <= MAX_AUGMENTATION ||
           fail(error, STATUS_INPUT, "--augmentation takes a strength from 0 to %d, not %g",
                MAX_AUGMENTATION, recipe->augmentation);
}

const char *recipe_name(const Recipe *recipe) {
    return NAMES[recipe->name];
}

json_t *recipe_json(const Recipe *recipe) {
    json_t *settings = json_pack("{ss}", "recipe", recipe_name(recipe));
    for (const Option *option = recipe->table; option->name; option++)
        if (!option->choice)
            json_object_set_new(settings, option->name,
                                option->real ? json_real(*option->real)
                                             : json_integer((json_int_t)*option->count));
    return settings;
}
