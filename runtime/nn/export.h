/* Trained classifiers as C99 that needs no library and no heap. */
#ifndef NN_EXPORT_H
#define NN_EXPORT_H

#include "base/text.h"
#include "nn/net.h"

typedef struct {
    const char *name; /* a C identifier; prefixes every name in the output */
    const Net *net;
    const float *parameters;
    InputFormat format;
    const ltlfc_classifier *classifier; /* the symbols, and whether they are exclusive */
    const ltlfc_template *templates;
} ExportedClassifier;

/* Appends the text of NAME.h and NAME.c. Fails if the name is no identifier or a parameter is not
 * finite. */
bool export_classifier(const ExportedClassifier *model, Text *header, Text *source, Error *error);

#endif
