/* Generated files, held in memory until all of them are ready. Zero is empty. */
#ifndef BASE_BUNDLE_H
#define BASE_BUNDLE_H

#include "base/memory.h"
#include "base/text.h"

typedef struct {
    const char *path; /* relative; may have folders */
    Text contents;
} BundleFile;

typedef struct {
    VEC(BundleFile *) files;
    Arena arena;
} Bundle;

/* A new, empty file to write into; it lives as long as the bundle. */
Text *bundle_add(Bundle *bundle, const char *path_format, ...) PRINTF_LIKE(2, 3);
/* Makes the folders if need be, and writes all of the files or none, as base/output.h does. A file
 * without a signature, such as an image, replaces another only in a folder where a file with one
 * shows that this bundle was written before. */
bool bundle_write(const Bundle *bundle, const char *folder, Error *error);
void bundle_free(Bundle *bundle);

#endif
