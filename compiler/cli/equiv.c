/* ltlfc equiv: whether two specs accept the same traces. */
#include "analysis/compare.h"
#include "analysis/witness.h"
#include "cli/commands.h"
#include "cli/explain.h"
#include "cli/input.h"
#include "logic/evaluate.h"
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
    input->at = shared->at;
    input->stages = shared->stages;
    input->limits = shared->limits;
    input->dialect = shared->dialect;
    input->language = shared->language;
    if (!input_read(input, &one, error))
        return false;
    if (input->formula)
        input->source.path = FORMULA_PATHS[which];
    return input_parse(input, WORLD_OPEN, error);
}

/* Two specs as one, and what tells them apart. */
typedef struct {
    Spec both;
    size_t split;
    Difference difference;
    bool has_values; /* the trace is real, and does not only suit the free comparisons */
    Text trace;
} Contrast;

static Formula conjunction(Spec *spec, size_t from, size_t to) {
    Formula all = formula_constant(&spec->formulas, OP_TRUE);
    for (size_t i = from; i < to; i++)
        all = formula_binary(&spec->formulas, OP_AND, all, spec->rules.items[i].formula);
    return all;
}

/* For when no signals make the difference that was found: looks for any other. */
static bool explore_differences(Contrast *contrast) {
    static const Limits MODEST = {.max_states = 50000, .max_memory_mb = 64};
    Spec *both = &contrast->both;
    Formula first = conjunction(both, 0, contrast->split);
    Formula second = conjunction(both, contrast->split, both->rules.count);
    Rule differ = {.name = "differ",
                   .formula = formula_binary(&both->formulas, OP_XOR, first, second)};
    Dfa dfa;
    Error too_large;
    Difference other = {0};
    bool found = translate_rules(both, &differ, 1, MODEST, &dfa, &too_large) &&
                 explore_with_signals(&dfa, true, &other.trace);
    dfa_free(&dfa);
    if (!found)
        return false;
    while (formula_holds(both, both->rules.items[other.rule].formula, &other.trace))
        other.rule++;
    other.may_be_long =
        contrast->difference.may_be_long || other.trace.length > contrast->difference.trace.length;
    trace_free(&contrast->difference.trace);
    contrast->difference = other;
    return true;
}

static bool contrast_specs(const Input *inputs, const Input *shared, SignalRange range,
                           Contrast *contrast, Error *error) {
    Spec *both = &contrast->both;
    size_t split = contrast->split = inputs[0].spec.rules.count;
    FILE *warnings = shared->exclusive || range == SIGNALS_MAY_BE_NAN ? NULL : stderr;
    if (!align_specs(&inputs[0].spec, &inputs[1].spec, range, warnings, both, error) ||
        !compare_rules(both, split, shared->limits, &contrast->difference, error))
        return false;
    const Rule *rules = both->rules.items;
    Trace *trace = &contrast->difference.trace;
    if (trace->length == 0)
        return true;
    bool second_rejects = contrast->difference.rule >= split;
    const Claim claims[] = {{second_rejects ? rules : rules + split,
                             second_rejects ? split : both->rules.count - split, true},
                            {&rules[contrast->difference.rule], 1, false}};
    contrast->has_values =
        find_signal_values(both, claims, COUNT_OF(claims), trace) || explore_differences(contrast);
    print_trace(&contrast->trace, &both->vocabulary, trace);
    return true;
}

static void contrast_free(Contrast *contrast) {
    trace_free(&contrast->difference.trace);
    text_free(&contrast->trace);
    spec_free(&contrast->both);
}

static void print_json(const Contrast *contrast, const Contrast *with_nan,
                       const char **comparisons) {
    const Difference *difference = &contrast->difference;
    json_t *object;
    if (contrast->has_values)
        object = json_pack("{sb ss sb ss ss}", "equivalent", false, "trace", contrast->trace.bytes,
                           "shortest", !difference->may_be_long, "accepted_by",
                           ORDINALS[difference->rule < contrast->split], "broken_rule",
                           contrast->both.rules.items[difference->rule].name);
    else
        object = json_pack("{so sn sn sn sn}", "equivalent",
                           difference->trace.length ? json_string("unknown") : json_true(), "trace",
                           "shortest", "accepted_by", "broken_rule");
    if (contrast->both.vocabulary.signals.count > 0) {
        json_object_set_new(object, "free_comparisons", strings_json(comparisons));
        json_object_set_new(object, "nan_trace",
                            with_nan->has_values ? json_string(with_nan->trace.bytes)
                                                 : json_null());
    }
    json_print(object);
}

static void print_difference(const Contrast *contrast) {
    const Difference *difference = &contrast->difference;
    size_t rejecting = difference->rule >= contrast->split;
    const Rule *rule = &contrast->both.rules.items[difference->rule];
    printf("not equivalent: a %strace on which they differ is '%s'\n",
           difference->may_be_long ? "" : "shortest ", contrast->trace.bytes);
    printf("the %s spec accepts it, and the %s rejects it", ORDINALS[!rejecting],
           ORDINALS[rejecting]);
    if ((rejecting ? contrast->both.rules.count - contrast->split : contrast->split) > 1)
        printf(" by %s (line %u)", rule->name, rule->line);
    putchar('\n');
}

static void print_text(const Contrast *contrast, const Contrast *with_nan,
                       const char **comparisons) {
    if (contrast->has_values)
        print_difference(contrast);
    else if (contrast->difference.trace.length)
        printf(
            "unknown: they differ on '%s' if comparisons are free, but no values were found that "
            "make such a trace\n",
            contrast->trace.bytes);
    else if (with_nan->has_values)
        printf("equivalent: the specs accept the same traces, unless a signal is NaN, as in '%s'\n",
               with_nan->trace.bytes);
    else
        printf("equivalent: the specs accept the same traces%s\n",
               with_nan->difference.trace.length ? ", if no signal is NaN" : "");
    for (; *comparisons; comparisons++)
        printf("%s was taken as a free Boolean\n", *comparisons);
}

/* Nobody who writes !(x <= 5) for x > 5 means a NaN, so that case is only mentioned. */
static Status judge(const Input *inputs, const Input *shared, bool json, Error *error) {
    Contrast contrast = {0}, with_nan = {0};
    bool ok = contrast_specs(inputs, shared, SIGNALS_ARE_NUMBERS, &contrast, error);
    bool agree = contrast.difference.trace.length == 0;
    if (ok && agree && contrast.both.vocabulary.signals.count > 0)
        ok = contrast_specs(inputs, shared, SIGNALS_MAY_BE_NAN, &with_nan, error);
    if (ok)
        (json ? print_json
              : print_text)(&contrast, &with_nan,
                            list_free_comparisons(&contrast.both.arena, &contrast.both.vocabulary));
    if (ok && !agree && !contrast.has_values)
        ok = fail(error, STATUS_LIMIT, "cannot tell whether the specs are equivalent");
    contrast_free(&contrast);
    contrast_free(&with_nan);
    return !ok ? error->status : agree ? STATUS_OK : STATUS_VIOLATED;
}

static Status compare(const Input *shared, const CommandLine *line, bool json, Error *error) {
    Input inputs[2];
    input_init(&inputs[0]);
    input_init(&inputs[1]);
    bool ok = load(&inputs[0], shared, line, 0, error) && load(&inputs[1], shared, line, 1, error);
    Status status = ok ? judge(inputs, shared, json, error) : error->status;
    input_free(&inputs[0]);
    input_free(&inputs[1]);
    return status;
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
