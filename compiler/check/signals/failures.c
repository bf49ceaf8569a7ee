#include "check/signals/failures.h"

#include <inttypes.h>

void failure_print(Text *out, const Vocabulary *vocabulary, const RunRule *rule,
                   const Failure *failure) {
    if (failure->case_name)
        text_format(out, "case %s, ", failure->case_name);
    text_format(out, "step %zu (line %zu", failure->step, failure->line);
    if (vocabulary->has_clock)
        text_format(out, ", %s = %" PRId64 " %s", vocabulary->signals.items[vocabulary->clock].name,
                    failure->time, time_unit_name(vocabulary->unit));
    text_add(out, ")");
    for (size_t i = 0; i < rule->inputs.count; i++) {
        RunInput input = rule->inputs.items[i];
        Reading reading = failure->readings[i];
        text_format(out, "%s%s = ", i ? ", " : ": ", run_input_name(vocabulary, input));
        run_input_print(out, vocabulary, input, reading.value);
        if (rule->inputs.reads_earlier && reading.earlier.integer != reading.value.integer) {
            text_add(out, " (was ");
            run_input_print(out, vocabulary, input, reading.earlier);
            text_add(out, ")");
        }
    }
}

void failures_print(Text *out, const RunRules *rules) {
    Text line = {0};
    for (size_t i = 0; i < rules->spec->rules.count; i++) {
        const RunRule *rule = &rules->rules[i];
        if (rule->failure_count == 0)
            continue;
        text_add_plain(out, rules->spec->rules.items[i].name);
        text_format(out, " fails at %zu step%s:\n", rule->failure_count,
                    plural(rule->failure_count));
        for (size_t k = 0; k < rule->first_failures.count; k++) {
            text_clear(&line);
            failure_print(&line, &rules->spec->vocabulary, rule, &rule->first_failures.items[k]);
            text_add(out, "    ");
            text_add_plain(out, text_string(&line));
            text_add(out, "\n");
        }
        if (rule->failure_count > rule->first_failures.count)
            text_format(out, "    and %zu more\n",
                        rule->failure_count - rule->first_failures.count);
        text_add(out, "\n");
    }
    text_free(&line);
}

/* JSON has no NaN or infinity: the first is null, and the second a string. */
static json_t *value_json(const Vocabulary *vocabulary, RunInput input, Number value) {
    if (!input.is_signal) {
        const char *const *names = vocabulary->variables.items[input.index].values;
        return names ? json_string(names[value.integer]) : json_boolean(value.integer);
    }
    if (signal_type(&vocabulary->signals.items[input.index]) == TYPE_INTEGER)
        return json_integer(value.integer);
    if (isinf(value.real))
        return json_string(value.real > 0 ? "inf" : "-inf");
    return isnan(value.real) ? json_null() : json_real(value.real);
}

static json_t *failure_json(const Vocabulary *vocabulary, const RunRule *rule,
                            const Failure *failure) {
    json_t *values = json_object();
    for (size_t i = 0; i < rule->inputs.count; i++)
        json_object_set_new(
            values, run_input_name(vocabulary, rule->inputs.items[i]),
            value_json(vocabulary, rule->inputs.items[i], failure->readings[i].value));
    return json_pack("{ss* sI sI so? so}", "case", failure->case_name, "step",
                     (json_int_t)failure->step, "line", (json_int_t)failure->line, "time",
                     vocabulary->has_clock ? json_integer(failure->time) : NULL, "values", values);
}

void failures_add_json(json_t *constraint, const RunRules *rules, size_t number) {
    const RunRule *rule = &rules->rules[number];
    json_t *first = json_array();
    for (size_t i = 0; i < rule->first_failures.count; i++)
        json_array_append_new(
            first, failure_json(&rules->spec->vocabulary, rule, &rule->first_failures.items[i]));
    json_object_set_new(constraint, "failures",
                        rule->is_invariant ? json_integer((json_int_t)rule->failure_count)
                                           : json_null());
    json_object_set_new(constraint, "first_failures", first);
}
