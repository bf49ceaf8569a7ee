/* ltlfc equiv: whether two specs accept the same traces. */
#include "analysis/compare.h"
#include "base/json.h"
#include "cli/commands.h"
#include "cli/input.h"
#include "logic/print.h"
#include "syntax/align.h"

#include <string.h>

static const char *const ORDINALS[] = {"first", "second"};

/* Reads the spec that an operand gives, with the options that both specs share. */
static bool load(Input *input, const Input *shared, const CommandLine *line, size_t which,
                 Error *error) {
    static const char *const FORMULA_PATHS[] = {"<first formula>", "<second formula>"};
    CommandLine one = {.operands = {line->operands[which]}, .operand_count = 1};
    input->formula = line->from_option[which] ? line->operands[which] : NULL;
    input->exclusive = shared->exclusive;
    input->next = shared->next;
    input->language = shared->language;
    if (!input_read(input, &one, error))
        return false;
    if (input->formula)
        input->source.path = FORMULA_PATHS[which];
    return input_parse(input, WORLD_OPEN, error);
}

static void print_difference(const Spec *both, size_t split, const Difference *difference,
                             bool json) {
    size_t rejecting = difference->rule >= split;
    const Rule *rule = &both->rules.items[difference->rule];
    Text trace = {0};
    print_trace(&trace, &both->vocabulary, &difference->trace);
    if (json) {
        json_print(json_pack("{sb ss sb ss ss}", "equivalent", false, "trace", trace.bytes,
                             "shortest", !difference->may_be_long, "accepted_by",
                             ORDINALS[!rejecting], "broken_rule", rule->name));
    } else {
        printf("not equivalent: a %strace on which they differ is '%s'\n",
               difference->may_be_long ? "" : "shortest ", trace.bytes);
        printf("the %s spec accepts it, and the %s rejects it", ORDINALS[!rejecting],
               ORDINALS[rejecting]);
        if ((rejecting ? both->rules.count - split : split) > 1)
            printf(" by %s (line %u)", rule->name, rule->line);
        putchar('\n');
    }
    text_free(&trace);
}

static void print_agreement(bool json) {
    if (json)
        json_print(json_pack("{sb sn sn sn sn}", "equivalent", true, "trace", "shortest",
                             "accepted_by", "broken_rule"));
    else
        puts("equivalent: the specs accept the same traces");
}

static Status compare(const Input *shared, const CommandLine *line, bool json, Error *error) {
    Input inputs[2];
    input_init(&inputs[0]);
    input_init(&inputs[1]);
    Spec both = {0};
    Difference difference = {0};
    bool ok = load(&inputs[0], shared, line, 0, error) &&
              load(&inputs[1], shared, line, 1, error) &&
              align_specs(&inputs[0].spec, &inputs[1].spec, shared->exclusive ? NULL : stderr,
                          &both, error) &&
              compare_rules(&both, inputs[0].spec.rules.count, shared->limits, &difference, error);
    if (ok && difference.trace.length == 0)
        print_agreement(json);
    else if (ok)
        print_difference(&both, inputs[0].spec.rules.count, &difference, json);
    free(difference.trace.values);
    spec_free(&both);
    input_free(&inputs[0]);
    input_free(&inputs[1]);
    return !ok ? error->status : difference.trace.length ? STATUS_VIOLATED : STATUS_OK;
}

static bool check_operands(const CommandLine *line, Error *error) {
    if (line->operand_count < 2)
        return fail(error, STATUS_INPUT,
                    "give two specs, each a file, - or -f 'FORMULA'; usage: %s", line->usage);
    return strcmp(line->operands[0], "-") != 0 || strcmp(line->operands[1], "-") != 0 ||
           fail(error, STATUS_INPUT, "only one of the specs can come from standard input");
}

Status run_equiv(const void *context, int argc, char **argv, Error *error) {
    (void)context;
    bool json = false;
    const Option options[] = {{"json", NULL, "print one JSON object", .flag = &json}, {0}};
    Input shared;
    input_init(&shared);
    for (Option *option = shared.options; option->name; option++)
        option->operand = option->text == &shared.formula;
    CommandLine line = {
        .usage = "ltlfc equiv SPEC SPEC [options]",
        .summary =
            "Says that two specs accept the same traces, or gives a shortest trace on which they\n"
            "differ and exits with 1. Their variables and values are matched by name.",
        .examples = "ltlfc equiv -f '!X a' -f 'WX !a'\n"
                    "ltlfc equiv old.decl new.decl --json\n"
                    "ltlfc equiv door.ltlf -f 'G(open -> F closed)'\n",
        .tables = {options, shared.options},
        .max_operands = 2,
    };
    if (!options_parse(&line, argc, argv, error) || !check_operands(&line, error))
        return error->status;
    return compare(&shared, &line, json, error);
}
