/* A network's layers and the kernels specialised to them, as generated code hands them to the
 * runtime. The size of the images and the number of symbols are left open. C99. */
#ifndef LTLFC_NET_H
#define LTLFC_NET_H

#include "ltlfc_runtime.h"

/* One layer, forward and backward; see nn/backend.h. */
typedef struct ltlfc_kernels ltlfc_kernels;

struct ltlfc_net {
    const char *description; /* a net's name or a layer list, as --net takes it */
    /* One for each convolution, in order. With NULL the runtime uses its own, which are specialised
     * to the named nets and take any other shape more slowly. */
    const ltlfc_kernels *const *convolutions;
};

#endif
