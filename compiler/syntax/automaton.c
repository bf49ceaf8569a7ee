#include "syntax/automaton.h"

#include <string.h>

bool import_vocabulary(const Source *source, LtlfOptions options, const char *declarations,
                       const char *const *texts, size_t count, Spec *spec, Formula *formulas,
                       Error *error) {
    Text text = {0}, path = {0};
    text_format(&text, "%s\nrule true", declarations);
    for (size_t i = 0; i < count; i++)
        text_format(&text, "\nrule (%s)", texts[i]);
    text_format(&path, "%s, its variables", source->path);
    Source inner = {.path = path.bytes, .text = text.bytes, .length = text.length};
    bool ok = parse_ltlf(&inner, (LtlfOptions){.range = options.range}, spec, error);
    if (ok && spec->rules.count != count + 1)
        ok = fail(error, STATUS_INPUT, "%s: there is a rule among its variables", source->path);
    for (size_t i = 0; ok && i < count; i++)
        formulas[i] = spec->rules.items[i + 1].formula;
    spec->rules.count = 0;
    spec->path = arena_copy(&spec->arena, source->path, strlen(source->path));
    spec->text = arena_copy(&spec->arena, source->text, source->length);
    text_free(&text);
    text_free(&path);
    return ok;
}

uint32_t import_state(Import *import, uint32_t state) {
    while (import->accepting.count < state + 2)
        VEC_PUSH(import->accepting, false);
    return state + 1;
}

void import_finish(Import *import, uint32_t line, Spec *spec) {
    uint32_t count = import->accepting.count ? (uint32_t)import->accepting.count : 1;
    bool *accepting = arena_allocate(&spec->arena, count, sizeof *accepting);
    for (size_t i = 0; i < import->starts.count; i++)
        accepting[import->starts.items[i]] = true; /* for now, whether it starts */
    for (size_t i = 0, end = import->moves.count; i < end; i++) {
        Move move = import->moves.items[i];
        if (accepting[move.from])
            VEC_PUSH(import->moves, (Move){0, move.to, move.guard});
    }
    for (size_t state = 0; state < import->accepting.count; state++)
        accepting[state] = import->accepting.items[state];
    Nfa nfa = nfa_of_moves(&spec->arena, count, accepting, &import->moves);
    nfa.text = arena_format(&spec->arena, "the automaton in %s", spec->path);
    VEC_PUSH(spec->rules,
             (Rule){.name = "automaton", .formula = spec_add_nfa(spec, nfa), .line = line});
}

void import_free(Import *import) {
    free(import->accepting.items);
    free(import->starts.items);
    free(import->moves.items);
}
