#include "emit/net.h"

#include "base/c_text.h"
#include "base/layers.h"
#include "emit/embedded.h"
#include "emit/template.h"

#include <string.h>

static void add_template(Text *out, const char *name, const char *text) {
    text_format(out, "{\"%s\",\n    ", name);
    c_add_lines(out, text);
    text_add(out, "},\n");
}

/* The '-' keeps the file apart from any spec's name. */
static void add_export_templates(Bundle *bundle) {
    static const char FOLDER[] = "templates/export/";
    Text list = {0};
    for (const EmbeddedFile *file = EMBEDDED_FILES; file->path; file++)
        if (has_prefix(file->path, FOLDER))
            add_template(&list, file->path + strlen(FOLDER), file->start);
    template_fill(bundle_add(bundle, "export-templates.c"), "net/export-templates.c",
                  (Hole[]){{"templates", text_string(&list)}, {0}});
    text_free(&list);
}

bool emit_net(const EmitOptions *options, Bundle *bundle, Error *error) {
    Text list = {0}, literal = {0};
    if (options->net) {
        Layers layers;
        if (!layers_parse(options->net, &layers, error))
            return false;
        layers_describe(&list, &layers);
        c_add_string(&literal, text_string(&list));
    }
    template_fill(
        bundle_add(bundle, "net.c"), "net/net.c",
        (Hole[]){{"summary", options->net ? "as --net gave it" : "whichever suits the inputs"},
                 {"description", options->net ? text_string(&literal) : "NULL"},
                 {0}});
    add_export_templates(bundle);
    text_free(&list);
    text_free(&literal);
    return true;
}
