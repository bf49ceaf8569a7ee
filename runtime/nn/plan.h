/* The inside of a Net, for whatever runs or prints its layers. */
#ifndef NN_PLAN_H
#define NN_PLAN_H

#include "ltlfc_net.h"
#include "nn/backend.h"

typedef struct Net Net;

struct Net {
    const Backend *backend;
    Text description;
    Shape input;
    Stage stages[MAX_LAYERS + 1]; /* the last gives the logits */
    size_t stage_count;
    Tensor tensors[2 * (MAX_LAYERS + 1)];
    size_t tensor_count, parameter_count;
};

/* As net_new, with a backend that this processor can run. */
Net *net_new_on(const Backend *backend, const ltlfc_net *design, Shape input, uint32_t outputs,
                Error *error);

#endif
