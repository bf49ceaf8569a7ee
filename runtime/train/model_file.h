/* Models as safetensors files; docs/models.md gives the format. */
#ifndef TRAIN_MODEL_FILE_H
#define TRAIN_MODEL_FILE_H

#include "base/safetensors.h"
#include "train/model.h"

enum { MODEL_FORMAT_VERSION = 2 };

/* Adds the model's tensors and metadata. The tensors' names live in the arena. */
void model_store(const Model *model, TensorFile *file, Arena *arena);

/* One of our models, or a plain PyTorch state_dict. Zero is none. */
typedef struct {
    TensorFile tensors;
    bool plain;
    Preprocessing input; /* zero if the file is plain */
} ModelFile;

/* Reads a file and checks its format. A path of NULL is refused as a missing --model. Release it
 * even after a failure. */
bool model_file_open(ModelFile *file, const char *path, Error *error);
void model_file_close(ModelFile *file);

/* An empty table of images that takes only what the model does. */
Samples model_file_samples(const ModelFile *file);

/* Makes a model for `spec` from a file, which may come from another spec over the same symbols, in
 * any order. It must fit the images, which came through `source`. Release the model even after a
 * failure. */
bool model_restore(Model *model, const ltlfc_spec *spec, const ModelFile *file,
                   const InputSource *source, const Samples *images, Error *error);

/* The stay that the model was trained under, or 0. */
double model_file_stay(const ModelFile *file);

/* The layers that a trainer with no --net takes from the file, or NULL. */
const char *model_file_net(const TensorFile *file);

#endif
