#include "parsing.h"

#include "testing.h"

#include <string.h>

Source source_from(const char *text) {
    return (Source){.path = "test", .text = text, .length = strlen(text)};
}

Spec spec_with_options(const char *text, LtlfOptions options) {
    Source source = source_from(text);
    Spec spec = {0};
    Error error;
    assert_ok(parse_ltlf(&source, options, &spec, &error), error);
    return spec;
}

Spec spec_from(const char *text) {
    return spec_with_options(text, (LtlfOptions){.next = NEXT_UNSTATED});
}

Trace trace_from(const Spec *spec, const char *text) {
    Source source = source_from(text);
    Trace trace;
    Error error;
    assert_ok(parse_trace(&source, &spec->vocabulary, &trace, &error), error);
    return trace;
}
