/* Ctrl-C, or a scheduler's SIGTERM, as a request to stop at the next step. A second one kills. */
#ifndef TRAIN_INTERRUPT_H
#define TRAIN_INTERRUPT_H

#include <stdbool.h>

void interrupt_catch(void);
bool interrupt_arrived(void);

#endif
