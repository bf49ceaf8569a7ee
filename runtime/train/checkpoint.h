/* A model file that also holds what `train --resume` needs to go on as if never stopped. */
#ifndef TRAIN_CHECKPOINT_H
#define TRAIN_CHECKPOINT_H

#include "train/model_file.h"
#include "train/training.h"

/* Tells one training set from another: its pixels, sequences and labels. */
uint32_t dataset_fingerprint(const Dataset *data);

/* Call it between epochs. Before the first has ended, the file resumes from the beginning. */
bool checkpoint_save(Training *training, uint32_t fingerprint, const char *path, Error *error);

/* Reads the file, and gives the recipe's open settings the saved values, so that a run goes on as
 * it began whatever the defaults are. Release the file even after a failure. */
bool checkpoint_open(ModelFile *file, const char *path, Recipe *recipe, Error *error);

/* Puts a run that has just begun where the saved one was. Refuses the file of a run that had
 * another spec, other data or other settings. */
bool checkpoint_resume(Training *training, uint32_t fingerprint, const ModelFile *file,
                       Error *error);

#endif
