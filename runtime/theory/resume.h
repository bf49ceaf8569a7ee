/* What `train --resume` needs to go on from any step with the same bits as if never stopped. */
#ifndef THEORY_RESUME_H
#define THEORY_RESUME_H

#include "theory/training.h"

#define RESUME_FILE "resume.safetensors"

bool resume_save(Descent *descent, const char *path, Error *error);
/* Puts a run that has just begun where the saved one was. Refuses the file of a run that had
 * another theory, other data or other settings; only its length may change. */
bool resume_load(Descent *descent, const char *path, Error *error);

#endif
