/* What all our self-contained HTML reports share. */
#ifndef BASE_HTML_H
#define BASE_HTML_H

#include "base/text.h"

/* Appends users' text, safe in an element or a quoted attribute. */
void html_add_text(Text *page, const char *text);

/* Opens the page and its <h1>. The style sheet covers headings, tables, code and figures, and
 * defines --ink, --muted, --rule, --accent, --good, --bad and the classes number, muted, scroll,
 * cards and card. `style` is more CSS, or NULL. */
void html_begin(Text *page, const char *title, const char *style);
/* One headline figure, inside a <div class="cards">. */
void html_add_card(Text *page, const char *label, const char *format, ...) PRINTF_LIKE(3, 4);
void html_end(Text *page);

/* For an axis: the least of 1, 2, 5, 10, 20 ... times a power of ten that makes at most `ticks`. */
double html_tick_step(double range, int ticks);

#endif
