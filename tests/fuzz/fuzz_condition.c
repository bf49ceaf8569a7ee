/* Any text is a condition or an error that names the file, and likewise a time window. */
#include "fuzzing.h"
#include "syntax/decl_condition.h"

static void check_tree(const Condition *condition, const Model *model, int depth) {
    require(depth <= 2 * (MAX_CONDITION_DEPTH + 1), "the tree is too deep");
    for (const Condition *operand = condition->first; operand; operand = operand->next)
        check_tree(operand, model, depth + 1);
    if (condition->kind != CONDITION_COMPARISON)
        return;
    const Comparison *comparison = &condition->comparison;
    Text printed = {0};
    print_comparison(&printed, comparison, &model->attributes);
    if (comparison->value_count > 0 && !comparison_orders(comparison))
        require(comparison_holds(comparison, comparison->values, NULL) ==
                    (comparison->relation == RELATION_IS),
                printed.bytes);
    text_free(&printed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = text_of(data, size);
    Source source = source_of(text);
    Slice whole = {text, text + source.length};
    Model model = {0};
    Error error;
    const Condition *condition = parse_condition(&source, whole, NULL, &model, &error);
    if (condition)
        check_tree(condition, &model, 0);
    else
        check_failure(&error);
    const Window *window = parse_window(&source, whole, &model, &error);
    if (window)
        require(window->least >= 0 && window->least <= window->most, text);
    else
        check_failure(&error);
    declare_model_free(&model);
    free(text);
    return 0;
}
