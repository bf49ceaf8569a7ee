/* What a run came to, for people and for programs. */
#ifndef TRAIN_RESULTS_H
#define TRAIN_RESULTS_H

#include "train/diagnosis.h"

/* To standard output, a line for each accuracy that was measured. */
void accuracy_print(Accuracy accuracy, double decoded);
/* An object with a key for each accuracy that was measured. */
json_t *accuracy_json(Accuracy accuracy, double decoded);

typedef struct {
    Accuracy accuracy;
    double decoded; /* from score_decoded */
    const Diagnosis *diagnosis;
    double seconds; /* of the whole command */
    bool synthetic;
} Result;

void result_print(const Training *training, Result result, bool as_json);

/* Writes metrics.csv in the folder: a row for each epoch done. */
bool write_metrics(const Training *training, const char *folder, Error *error);

#endif
