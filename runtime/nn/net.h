/* A network from images, signals or vectors to logits. A Net is only a plan and never changes: the
 * caller owns the parameters and gradients, and each thread has its own workspace. */
#ifndef NN_NET_H
#define NN_NET_H

#include "base/error.h"
#include "base/random.h"
#include "ltlfc_net.h"
#include "nn/tensors.h"

typedef struct Net Net;
typedef struct NetWorkspace NetWorkspace;

/* A design with no description gets the named net that suits the input's shape. Inputs too small
 * for the layers get a border of zeros. */
Net *net_new(const ltlfc_net *design, Shape input, uint32_t outputs, Error *error);
void net_free(Net *net);

/* The layer list in its standard spelling: equal for equal nets. */
const char *net_description(const Net *net);
uint32_t net_outputs(const Net *net);
size_t net_parameter_count(const Net *net);
/* The tensors follow one another with no gaps. */
const Tensor *net_tensors(const Net *net, size_t *count);

/* PyTorch's default: uniform within 1 / sqrt(a unit's inputs). */
void net_initialise(const Net *net, float *parameters, Random *random);

/* A pass may have any number of inputs. The workspace keeps the activations of `expected_inputs`,
 * within a fixed budget of memory, and the backward pass computes the rest again. */
NetWorkspace *net_workspace_new(const Net *net, size_t expected_inputs, Error *error);
void net_workspace_free(NetWorkspace *workspace);

/* logits is [count][outputs]. */
void net_run(NetWorkspace *workspace, const float *parameters, NetBatch batch, float *logits);

/* Adds to `gradient`, which is laid out like the parameters. It belongs to the workspace's latest
 * net_run, whose parameters, and all that its batch points to, must be as they were. */
void net_backward(NetWorkspace *workspace, const float *grad_logits, float *gradient);
/* Also sets grad_inputs, which is [count] floats laid out like an input before it is scaled. */
void net_backward_to_inputs(NetWorkspace *workspace, const float *grad_logits, float *gradient,
                            float *grad_inputs);

#endif
