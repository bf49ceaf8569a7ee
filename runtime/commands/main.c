#include "base/commands.h"
#include "base/file.h"
#include "commands/commands.h"
#include "ltlfc_runtime.h"

static const Command COMMANDS[] = {
    {"train", "learn the symbols from recordings, or from labelled sequences of images",
     train_command},
    {"predict", "give each sequence of a table its probability, verdict and symbols",
     predict_command},
    {"eval", "score a saved model on labelled sequences", eval_command},
    {"export-data", "write drawn sequences as tables and image files", export_data_command},
    {"export-c", "write a saved classifier as C that needs no library", export_c_command},
    {0},
};

int ltlfc_trainer_main(const ltlfc_spec *spec, int argc, char **argv) {
    Text epilogue = {0};
    text_format(&epilogue, "The spec, under %s semantics:\n\n%s", spec->semantics, spec->source);
    if (epilogue.bytes[epilogue.length - 1] != '\n')
        text_add_char(&epilogue, '\n');
    Program program = {
        .name = argc > 0 ? path_base(argv[0]) : spec->name,
        .summary =
            "Learns what images and signals mean from the labels that a temporal spec gives sequences.",
        .commands = COMMANDS,
        .epilogue = epilogue.bytes,
        .context = spec,
    };
    int status = program_run(&program, argc, argv);
    text_free(&epilogue);
    return status;
}
