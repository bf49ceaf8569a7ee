/* Models as safetensors files; docs/models.md gives the format. */
#ifndef TRAIN_MODEL_FILE_H
#define TRAIN_MODEL_FILE_H

#include "base/safetensors.h"
#include "train/model.h"

enum { MODEL_FORMAT_VERSION = 1 };

/* Adds the model's tensors and metadata. The tensors' names live in the arena. */
void model_store(const Model *model, TensorFile *file, Arena *arena);

/* Reads a file and checks its format. Release it even after a failure. */
bool model_file_read(TensorFile *file, const char *path, Error *error);

/* Makes a model for `spec` from a file, which may come from another spec over the same symbols,
 * in any order. Release the model even after a failure. */
bool model_restore(Model *model, const ltlfc_spec *spec, const TensorFile *file, Error *error);

/* Both of the above. A path of NULL is refused as a missing --model. */
bool model_load(Model *model, const ltlfc_spec *spec, const char *path, Error *error);

/* Refuses images of another shape than the model's input. */
bool model_fits(const Model *model, Shape images, const char *path, Error *error);

/* Metadata that is itself JSON. Setting releases the value; getting gives NULL if it is absent. */
void set_json_entry(TensorFile *file, const char *key, json_t *value);
json_t *get_json_entry(const TensorFile *file, const char *key);

#endif
