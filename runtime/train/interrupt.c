#include "train/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

/* Our only global: a signal handler has nowhere else to write. */
static atomic_bool arrived;

static void note_signal(int number) {
    (void)number;
    arrived = true;
}

void interrupt_catch(void) {
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool interrupt_arrived(void) {
    return arrived;
}
