/* The result for a table that is one run, for the terminal and as a page. */
#ifndef CHECK_SIGNALS_REPORT_H
#define CHECK_SIGNALS_REPORT_H

#include "check/outcome.h"
#include "check/signals/table.h"

typedef struct {
    RunTable *table;
    RunRules *rules;
    const Outcome *outcomes; /* by rule */
} RunResult;

void run_report_text(Text *out, RunResult result);
/* `style` is the plots' CSS. */
void run_report_html(Text *page, RunResult result, const char *style);

#endif
