/* A progress bar on standard error, where that is a terminal. */
#ifndef TRAIN_BAR_H
#define TRAIN_BAR_H

#include <stdbool.h>

typedef struct {
    bool terminal;
    double shown_at; /* when it was last drawn */
} Bar;

Bar bar_begin(void);
/* Whether it is worth drawing now. */
bool bar_is_due(const Bar *bar);
/* `filled` is from 0 to 1. */
void bar_draw(Bar *bar, double filled, const char *text);
/* Clears it. */
void bar_end(const Bar *bar);

#endif
