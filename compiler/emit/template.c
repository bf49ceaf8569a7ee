#include "emit/template.h"

#include "emit/embedded.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *find_template(const char *path) {
    static const char FOLDER[] = "templates/";
    for (const EmbeddedFile *file = EMBEDDED_FILES; file->path; file++)
        if (has_prefix(file->path, FOLDER) && strcmp(file->path + strlen(FOLDER), path) == 0)
            return file->start;
    fprintf(stderr, "ltlfc: bug: no template %s\n", path);
    abort();
}

void template_fill(Text *out, const char *path, const Hole *holes) {
    template_expand(out, find_template(path), holes);
}
