/* Traces become sequences of images. */
#ifndef DATA_RENDER_H
#define DATA_RENDER_H

#include "data/classes.h"
#include "data/traces.h"

/* Deals each class's images in a random order, and repeats none until the class has run out. */
typedef struct {
    const ltlfc_spec *spec;
    const uint32_t *class_of; /* for the symbols of each classifier in turn */
    ImageClass classes[CLASS_COUNT];
    size_t dealt[CLASS_COUNT];
    Random random;
    Dataset *data;      /* holds the classes' images, and receives the sequences */
    ImageLabels *truth; /* receives what the images show; optional */
    bool has_black;
    uint32_t black; /* the image in which no Boolean holds */
} Renderer;

/* Appends one sequence. */
bool render_trace(Renderer *renderer, const Traces *traces, size_t trace, Error *error);

/* Whether some class has had to repeat an image. */
bool renderer_ran_out(const Renderer *renderer);

/* Gives the learner the labels of `count` images of each symbol. */
bool render_given_labels(Renderer *renderer, uint64_t count, Error *error);

/* Adds every image of each exclusive symbol to the truth. That of Booleans is per rendered frame.
 */
void render_class_truth(const Renderer *renderer);

void renderer_free(Renderer *renderer);

#endif
