/* Any text is a spec or an error with a message. A spec's formulas and traces print as text that
 * reads back the same. The input is a spec, then optionally a NUL and a trace. */
#include "fuzzing.h"
#include "logic/evaluate.h"
#include "logic/print.h"
#include "syntax/ltlf.h"

enum { LONGEST_REREAD = 5000 }; /* bytes: too few for printed brackets to pass the nesting limit */

static void print_spec(Text *out, const Spec *spec) {
    print_declarations(out, &spec->vocabulary, "\n");
    text_add(out, "\n");
    for (size_t i = 0; i < spec->rules.count && out->length < LONGEST_REREAD; i++) {
        text_add(out, "rule ");
        print_formula_within(out, spec, spec->rules.items[i].formula, LONGEST_REREAD);
        text_add(out, "\n");
    }
}

static void check_spec_reads_back(const Spec *spec) {
    Text first = {0}, second = {0};
    Spec again = {0};
    Error error;
    print_spec(&first, spec);
    if (first.length < LONGEST_REREAD) {
        Source source = source_of(text_string(&first));
        require(parse_ltlf(&source, (LtlfOptions){.next = NEXT_UNSTATED}, &again, &error),
                error.message);
        print_spec(&second, &again);
        require(strcmp(text_string(&first), text_string(&second)) == 0, text_string(&first));
    }
    spec_free(&again);
    text_free(&first);
    text_free(&second);
}

static void check_trace(const Spec *spec, const char *text) {
    Source source = source_of(text);
    Trace trace, again;
    Error error;
    if (!parse_trace(&source, &spec->vocabulary, &trace, &error)) {
        check_failure(&error);
        return;
    }
    Text printed = {0};
    print_trace(&printed, &spec->vocabulary, &trace);
    source = source_of(text_string(&printed));
    require(parse_trace(&source, &spec->vocabulary, &again, &error), error.message);
    size_t bytes = trace.length * spec->vocabulary.variables.count * sizeof *trace.values;
    require(again.length == trace.length && memcmp(again.values, trace.values, bytes) == 0, text);
    spec_holds(spec, &trace);
    free(trace.values);
    free(again.values);
    text_free(&printed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = memcpy(allocate(size + 2, 1), data, size);
    const char *trace = text + strlen(text) + 1;
    if (utf8_prefix(text, strlen(text)) == strlen(text) &&
        utf8_prefix(trace, strlen(trace)) == strlen(trace)) {
        LtlfOptions options = {.exclusive = size % 2, .next = (NextReading)(size / 2 % 3)};
        Source source = source_of(text);
        Spec spec = {0};
        Error error;
        if (parse_ltlf(&source, options, &spec, &error)) {
            check_spec_reads_back(&spec);
            check_trace(&spec, *trace ? trace : "-;-");
        } else {
            check_failure(&error);
        }
        spec_free(&spec);
    }
    free(text);
    return 0;
}
