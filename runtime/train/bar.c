#include "train/bar.h"

#include "base/clock.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_CELLS = 16 };

static const double SECONDS_BETWEEN_BARS = 0.05;

Bar bar_begin(void) {
    const char *terminal = getenv("TERM");
    bool dumb = terminal && strcmp(terminal, "dumb") == 0;
    return (Bar){.terminal = isatty(STDERR_FILENO) && !dumb};
}

bool bar_is_due(const Bar *bar) {
    return bar->terminal && clock_seconds() - bar->shown_at >= SECONDS_BETWEEN_BARS;
}

void bar_draw(Bar *bar, double filled, const char *text) {
    bar->shown_at = clock_seconds();
    Text line = {0};
    text_add_char(&line, '[');
    for (int cell = 0; cell < BAR_CELLS; cell++)
        text_add_char(&line, cell + 0.5 < filled * BAR_CELLS ? '#' : '.');
    text_format(&line, "] %s", text);
    struct winsize window; /* a line that wraps cannot be drawn over */
    bool sized = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
    fprintf(stderr, "\r%.*s\033[K", sized ? window.ws_col - 1 : 79, text_string(&line));
    text_free(&line);
}

void bar_end(const Bar *bar) {
    if (bar->terminal)
        fputs("\r\033[K", stderr);
}
