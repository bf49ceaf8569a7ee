/* A run's report: one HTML file that needs nothing else. */
#ifndef TRAIN_REPORT_REPORT_H
#define TRAIN_REPORT_REPORT_H

#include "base/text.h"
#include "train/results.h"

/* After training_test. `data` says where the images came from. */
bool report_write(const Training *training, Result result, const char *data, const char *path,
                  Error *error);

/* Its parts, each of which appends to the page. */
void report_add_curves(Text *page, const Epoch *history, size_t epochs);
void report_add_confusion(Text *page, const Training *training, uint32_t classifier);
void report_add_samples(Text *page, const Training *training, uint32_t classifier);
void report_add_timelines(Text *page, const Training *training);
void report_add_automaton(Text *page, const ltlfc_automaton *automaton);

/* One image as a data URL. */
void report_add_picture(Text *page, const Samples *images, uint32_t image);

#endif
