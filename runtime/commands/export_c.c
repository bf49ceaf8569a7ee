#include "base/bundle.h"
#include "base/options.h"
#include "commands/commands.h"
#include "nn/export.h"
#include "train/model_file.h"

#include <stdio.h>

/* Several classifiers are NAME_1, NAME_2 ... in declaration order. */
static bool export_one(const Model *model, uint32_t c, const char *name, Bundle *bundle,
                       Error *error) {
    Arena arena = {0};
    ExportedClassifier classifier = {
        .name =
            model->spec->classifier_count > 1 ? arena_format(&arena, "%s_%u", name, c + 1) : name,
        .net = model->nets[c],
        .parameters = model->parameters + model->offsets[c],
        .format = model->input.format,
        .templates = model->spec->net->export_templates,
        .classifier = &model->spec->classifiers[c],
    };
    Text *header = bundle_add(bundle, "%s.h", classifier.name);
    bool ok =
        export_classifier(&classifier, header, bundle_add(bundle, "%s.c", classifier.name), error);
    arena_free(&arena);
    return ok;
}

Status export_c_command(const void *context, int argc, char **argv, Error *error) {
    const ltlfc_spec *spec = context;
    const char *model_path = NULL, *folder = NULL, *name = "classifier";
    const Option options[] = {
        {"model", "FILE", "a model.safetensors from train --out", .text = &model_path},
        {"out", "DIR", "the folder to write into", 'o', .text = &folder},
        {"name", "NAME", "names the files, and prefixes all in them (default: classifier)",
         .text = &name},
        {0},
    };
    CommandLine line = {
        .usage = "TRAINER export-c --model FILE --out DIR [options]",
        .summary = "Writes a trained classifier as NAME.h and NAME.c: C99 with no library and no\n"
                   "heap. Several classifiers are NAME_1, NAME_2 and so on.",
        .examples = "./trainer export-c --model run/model.safetensors --name eye --out src\n",
        .tables = {options},
    };
    ModelFile file = {0};
    Model model = {0};
    Bundle bundle = {0};
    bool ok = options_parse(&line, argc, argv, error) &&
              (folder || fail(error, STATUS_INPUT, "say where to write: --out DIR")) &&
              model_file_open(&file, model_path, error);
    Samples inputs = model_file_samples(&file);
    ok = ok && model_restore(&model, spec, &file, &file.input.source, &inputs, error);
    for (uint32_t c = 0; ok && c < spec->classifier_count; c++)
        ok = export_one(&model, c, name, &bundle, error);
    ok = ok && bundle_write(&bundle, folder, error);
    for (size_t i = 0; ok && i < bundle.files.count; i += 2)
        fprintf(stderr, "wrote %s/%s and %s/%s\n", folder, bundle.files.items[i]->path, folder,
                bundle.files.items[i + 1]->path);
    bundle_free(&bundle);
    model_free(&model);
    model_file_close(&file);
    return ok ? STATUS_OK : error->status;
}
