/* The --out folder of a training run. */
#ifndef BASE_RUN_FOLDER_H
#define BASE_RUN_FOLDER_H

#include "base/memory.h"

/* Zero is closed. */
typedef struct {
    const char *path;
    const char *model; /* path/model.safetensors */
    int lock;
    bool model_kept;
    Arena arena;
} RunFolder;

/* Makes the folder and locks it until it is closed. Refuses one that another run holds, or where
 * the model or one of `results` (names, ending with NULL) could not be written. */
bool run_folder_open(RunFolder *folder, const char *path, const char *const *results, Error *error);
/* Call before saving, unless the run resumes. The first call copies an earlier model to
 * model-N.safetensors, with the first N that is free, and says so. */
bool run_folder_keep_model(RunFolder *folder, Error *error);
/* The path of a file in the folder, valid until it is closed. */
const char *run_folder_file(RunFolder *folder, const char *name);
void run_folder_close(RunFolder *folder);

#endif
