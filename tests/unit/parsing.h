/* Specs and traces from text, for tests. Each fails the test if the text does not parse. */
#ifndef TESTS_PARSING_H
#define TESTS_PARSING_H

#include "syntax/ltlf.h"

Source source_from(const char *text);
Spec spec_from(const char *text);
Spec spec_with_options(const char *text, LtlfOptions options);
Trace trace_from(const Spec *spec, const char *text);

#endif
