/* Plays a recording from standard input through the panel, on a desktop. */
#include "panel.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* False for the header. */
static bool parse_sample(char *line, float sample[EAR_CHANNELS]) {
    char *at = strchr(line, ','); /* past the time */
    for (int c = 0; c < EAR_CHANNELS; c++) {
        char *comma = at;
        if (!comma || *comma != ',')
            return false;
        sample[c] = strtof(comma + 1, &at);
        if (at == comma + 1)
            return false;
    }
    return true;
}

int main(void) {
    static panel machine;
    panel_init(&machine);
    char line[256];
    float sample[EAR_CHANNELS];
    panel_status status;
    while (fgets(line, sizeof line, stdin))
        if (parse_sample(line, sample) && panel_take(&machine, sample, &status))
            printf("%s: finished %.2f, fault %.2f\n", ear_symbol_names[status.phase],
                   status.finished, status.fault);
    return 0;
}
