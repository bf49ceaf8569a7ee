/* What predict and eval share: a saved model, run over a table. */
#ifndef COMMANDS_INFERENCE_H
#define COMMANDS_INFERENCE_H

#include "data/source_options.h"
#include "data/table.h"
#include "train/model_file.h"
#include "train/predict.h"
#include "train/recipe.h"

/* Start from zero, with a stay of NAN. */
typedef struct {
    /* From the command line. */
    const char *model_path, *data;
    double stay;
    SourceOptions source_options;
    Compute compute;
    /* Made on the way. */
    ModelFile file;
    InputSource source;
    Table table;
    Model model;
    Predictions predictions;
} Inference;

/* In this order. The second may give way to another source of the table's set. */
bool inference_open(Inference *job, Error *error);
bool inference_read_table(Inference *job, const ltlfc_spec *spec, LabelPolicy labels, Error *error);
bool inference_make_model(Inference *job, const ltlfc_spec *spec, Error *error);
bool inference_run(Inference *job, Request request, Error *error);

void inference_free(Inference *job);

#endif
