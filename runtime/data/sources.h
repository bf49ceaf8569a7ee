/* Files and folders as samples: .npy arrays, CSV signals, images and video. */
#ifndef DATA_SOURCES_H
#define DATA_SOURCES_H

#include "data/channels.h"
#include "data/image_file.h"
#include "data/samples.h"

/* How files become samples. A model keeps it. Release with input_source_free. */
typedef struct {
    Shape image; /* that image files and video are stretched to; with 0 channels, three if any has
                    colour, else one */
    Windowing windowing;
    Channels channels;
    const char *encoding; /* of CSV files; optional */
    ImageRules rules;
    Names *files; /* optional: receives the names of those that are read from a folder */
} InputSource;

InputSource input_source_copy(const InputSource *source);
void input_source_free(InputSource *source);

/* Whether it is a folder, or is named like an array, a table or a video. */
bool looks_like_recording(const char *path);

/* Adds one sample: an image file, or the whole of a .npy array. */
bool source_add_one(InputSource *source, const char *path, Samples *samples, Error *error);

/* Adds a sample for each step: of a .npy array with steps first, a CSV of numbers, a folder of
 * images or of .npy arrays in natural order, or a video. `rows` gets the length before windows are
 * cut. It and `side` are optional. */
bool source_add_recording(InputSource *source, const char *path, const SideColumns *side,
                          Samples *samples, size_t *rows, Error *error);

#endif
