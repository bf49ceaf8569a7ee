/* The four forms of a check's result. Each has a part that is made case by case, and the rest,
 * which is printed once the whole log has been read. */
#ifndef CHECK_REPORT_H
#define CHECK_REPORT_H

#include "check/tally.h"

enum { WORST_CASES = 5 };

/* The least fit cases so far, as the terminal shows them. Zero is empty. */
typedef struct {
    size_t count;
    struct WorstCase {
        size_t violations;
        Text text;
    } cases[WORST_CASES];
} WorstCases;

void worst_cases_add(WorstCases *worst, const Tally *tally, const CaseResult *result);
void worst_cases_free(WorstCases *worst);

void report_text_case(Text *out, const Tally *tally, const CaseResult *result);
void report_text_table(Text *out, const Tally *tally);
void report_text_worst(Text *out, const Tally *tally, const WorstCases *worst);
/* One sentence on where the case, the activity and the time came from. */
void report_text_columns(Text *out, const Tally *tally);
/* "2 d 4 h late", for a cause that has an answer. */
void report_text_miss(Text *out, Cause cause);
void report_text_summary(Text *out, const Tally *tally);

/* An element of the array "cases". */
void report_json_case(Text *out, const Tally *tally, const CaseResult *result);
/* The object's other members, without its braces. */
void report_json_members(Text *out, const Tally *tally);

void report_csv_header(Text *out, const Tally *tally);
void report_csv_case(Text *out, const Tally *tally, const CaseResult *result);

/* The cases that the page's script lists, up to a size that a browser takes. Zero is empty. */
typedef struct {
    Text data, details;
    size_t count;
} HtmlCases;

typedef struct {
    const char *spec_path, *log_path;
    const char *style, *cases; /* fixed text: CSS, and the markup and script that list cases */
} HtmlPage;

void html_cases_add(HtmlCases *cases, const Tally *tally, const CaseResult *result);
void html_cases_free(HtmlCases *cases);
void report_html(FILE *out, const Tally *tally, const HtmlCases *cases, HtmlPage page);

#endif
