/* A trainer's network, as generated code hands it to the runtime. The shape of the inputs and the
 * number of symbols are left open. C99. */
#ifndef LTLFC_NET_H
#define LTLFC_NET_H

#include "ltlfc_runtime.h"

typedef struct {
    const char *name, *text;
} ltlfc_template;

struct ltlfc_net {
    /* A net's name or a layer list, as --net takes it; NULL leaves it to the inputs' shape. */
    const char *description;
    /* What export-c fills, since a trainer runs without ltlfc. The last has no name. */
    const ltlfc_template *export_templates;
};

#endif
