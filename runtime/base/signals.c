#include "base/signals.h"

#include "base/memory.h"

sigset_t signals_that_end(void) {
    static const int ENDING[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(ENDING); i++) {
        struct sigaction action;
        if (sigaction(ENDING[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&set, ENDING[i]);
    }
    return set;
}

sigset_t signals_hold(void) {
    sigset_t ending = signals_that_end(), before;
    pthread_sigmask(SIG_BLOCK, &ending, &before);
    return before;
}

void signals_release(const sigset_t *before) {
    pthread_sigmask(SIG_SETMASK, before, NULL);
}
