/* Any text is an automaton, in HOA or JSON, or an error with a message. */
#include "fuzzing.h"
#include "syntax/automaton.h"
#include "translate/translate.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = memcpy(allocate(size + 1, 1), data, size);
    if (utf8_prefix(text, strlen(text)) == strlen(text)) {
        Source source = source_of(text);
        LtlfOptions options = {.exclusive = size % 2};
        Spec spec = {0};
        Dfa dfa = {0};
        Error error;
        if (!(*text == '{' ? parse_automaton_json : parse_hoa)(&source, options, &spec, &error) ||
            !translate_spec(&spec, (Limits){.max_states = 1000, .max_memory_mb = 16}, &dfa, &error))
            check_failure(&error);
        dfa_free(&dfa);
        spec_free(&spec);
    }
    free(text);
    return 0;
}
