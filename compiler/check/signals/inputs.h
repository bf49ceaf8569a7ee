/* The signals and declared variables that formulas read. */
#ifndef CHECK_SIGNALS_INPUTS_H
#define CHECK_SIGNALS_INPUTS_H

#include "base/text.h"
#include "check/signals/spool.h"
#include "logic/spec.h"

typedef struct {
    bool is_signal;
    uint32_t index;
} RunInput;

/* Signals first, each kind in the spec's order. Release with free(inputs.items). */
typedef struct {
    RunInput *items;
    size_t count, capacity;
    bool reads_earlier; /* through prev */
} RunInputs;

RunInputs run_inputs_of(const Spec *spec, Formula formula);
RunInputs run_inputs_of_spec(const Spec *spec);

static inline bool run_input_is_clock(const Vocabulary *vocabulary, RunInput input) {
    return input.is_signal && vocabulary->has_clock && input.index == vocabulary->clock;
}

const char *run_input_name(const Vocabulary *vocabulary, RunInput input);
/* For a variable, the number of its value. */
Number run_input_value(RunInput input, const Row *row);
/* As a number, a value's name, true or false. */
void run_input_print(Text *out, const Vocabulary *vocabulary, RunInput input, Number value);

#endif
