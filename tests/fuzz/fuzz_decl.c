/* Any text is a model or an error that names the file. A model that is also a spec has a rule for
 * each constraint. */
#include "fuzzing.h"
#include "syntax/decl.h"

static void check_spec(const Source *source, World world, const Model *model) {
    Spec spec = {0};
    Error error;
    if (parse_decl(source, world, &spec, &error))
        require(model && spec.rules.count == model->constraints.count, "a constraint was dropped");
    else
        check_failure(&error);
    spec_free(&spec);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = text_of(data, size);
    Source source = source_of(text);
    Model model = {0};
    Error error;
    bool parsed = parse_model(&source, &model, &error);
    if (!parsed)
        check_failure(&error);
    check_spec(&source, size % 2 ? WORLD_OPEN : WORLD_CLOSED, parsed ? &model : NULL);
    declare_model_free(&model);
    free(text);
    return 0;
}
