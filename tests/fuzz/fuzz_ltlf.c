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

/* The first reading may still simplify, as by rounding a constant. */
static void check_spec_reads_back(const Spec *spec) {
    Text texts[3] = {0};
    print_spec(&texts[0], spec);
    for (size_t i = 1; i < COUNT_OF(texts) && texts[0].length < LONGEST_REREAD; i++) {
        Source source = source_of(text_string(&texts[i - 1]));
        Spec again = {0};
        Error error;
        require(parse_ltlf(&source, (LtlfOptions){.next = NEXT_UNSTATED}, &again, &error),
                error.message);
        print_spec(&texts[i], &again);
        spec_free(&again);
    }
    if (texts[0].length < LONGEST_REREAD)
        require(strcmp(text_string(&texts[spec->vocabulary.exprs.nodes.count > 0]),
                       text_string(&texts[2])) == 0,
                text_string(&texts[0]));
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        text_free(&texts[i]);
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
    trace_free(&trace);
    trace_free(&again);
    text_free(&printed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = memcpy(allocate(size + 2, 1), data, size);
    const char *trace = text + strlen(text) + 1;
    if (utf8_prefix(text, strlen(text)) == strlen(text) &&
        utf8_prefix(trace, strlen(trace)) == strlen(trace)) {
        LtlfOptions options = {
            .exclusive = size % 2, .next = (NextReading)(size / 2 % 3), .at_last = size % 7 == 0};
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
