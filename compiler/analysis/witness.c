#include "analysis/witness.h"

#include "analysis/nudge.h"
#include "logic/evaluate.h"

#include <string.h>

/* The work is counted in nodes evaluated, so every machine finds the same values. */
enum { TRIES_PER_STEP = 4000, MAX_WORK = 20000000 };

typedef struct {
    const Spec *spec;
    const Claim *claims;
    size_t claim_count;
    Trace trace; /* has no signals, so that the claims are judged by its variables */
    Random random;
    int64_t work_left;
} Search;

static bool claims_hold(Search *search) {
    const Spec *spec = search->spec;
    search->work_left -= (int64_t)(search->trace.length * spec->formulas.nodes.count +
                                   spec->vocabulary.exprs.nodes.count);
    for (const Claim *claim = search->claims; claim < search->claims + search->claim_count; claim++)
        if (rules_hold(spec, claim->rules, claim->count, &search->trace, NULL) != claim->holds)
            return false;
    return true;
}

/* Any values will do that keep the claims true, with the later steps as they were. */
static bool settle_step(Search *search, Guess *guess) {
    guess_begin(guess);
    for (int tries = 0; guess->wrong > 0 && !claims_hold(search); tries++) {
        if (tries == TRIES_PER_STEP || search->work_left < 0)
            return false;
        guess_again(guess, &search->random);
    }
    return true;
}

bool find_signal_values(const Spec *spec, const Claim *claims, size_t count, Trace *trace) {
    const Vocabulary *vocabulary = &spec->vocabulary;
    size_t width = vocabulary->variables.count, signals = vocabulary->signals.count;
    if (signals == 0)
        return true;
    Trace found = {trace->length, allocate(trace->length * width, sizeof(uint32_t)),
                   allocate((trace->length + 1) * signals, sizeof(Number))};
    memcpy(found.values, trace->values, trace->length * width * sizeof(uint32_t));
    Search search = {spec,
                     claims,
                     count,
                     {.length = found.length, .values = found.values},
                     random_seeded(0, 0),
                     MAX_WORK};
    Deriver deriver = deriver_new(vocabulary);
    bool ok = true;
    for (size_t t = 0; ok && t < trace->length; t++) {
        Guess guess = {&deriver,
                       t ? &found.signals[(t - 1) * signals] : NULL,
                       &trace->values[t * width],
                       &found.signals[t * signals],
                       &found.signals[trace->length * signals],
                       .letter = &found.values[t * width]};
        ok = settle_step(&search, &guess);
        deriver_step(&deriver, guess.signals, guess.letter);
    }
    deriver_free(&deriver);
    trace_free(ok ? trace : &found);
    if (ok)
        *trace = found;
    return ok;
}

const char **list_free_comparisons(Arena *arena, const Vocabulary *vocabulary) {
    const char **names = arena_allocate(arena, vocabulary->variables.count + 1, sizeof *names);
    for (size_t i = 0, count = 0; i < vocabulary->variables.count; i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        bool is_clock = vocabulary->has_clock && variable->signal == vocabulary->clock;
        if (variable_is_derived(variable) && variable_is_boolean(variable))
            names[count++] = variable->name;
        else if (variable_is_derived(variable) && is_clock)
            names[count++] = arena_format(arena, "%s against its thresholds", variable->name);
    }
    return names;
}
