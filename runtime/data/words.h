/* How tables spell labels and symbols. */
#ifndef DATA_WORDS_H
#define DATA_WORDS_H

#include "data/dataset.h"

/* 1/0, true/false, yes/no, accepted/rejected and their like, in any letter case. */
bool parse_label(const char *cell, bool *accepted, Error *error);

/* A symbol's name; for Booleans, those that hold joined by commas, or "-" for none. */
bool parse_reading(const ltlfc_classifier *classifier, const char *cell, Reading *reading,
                   Error *error);
void add_reading_text(Text *out, const ltlfc_classifier *classifier, Reading reading);

#endif
