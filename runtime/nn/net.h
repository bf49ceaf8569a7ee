/* A convolutional network from images to logits. A Net is only a plan and never changes: the
 * caller owns the parameters and gradients, and each thread has its own workspace. */
#ifndef NN_NET_H
#define NN_NET_H

#include "base/error.h"
#include "base/random.h"
#include "ltlfc_net.h"
#include "nn/image.h"

typedef struct Net Net;
typedef struct NetWorkspace NetWorkspace;

/* Part of a block of parameters, named and laid out as in PyTorch's state_dict. */
typedef struct {
    char name[32]; /* "0.weight" */
    uint32_t rank, shape[4];
    size_t offset, count; /* in floats */
} Tensor;

/* Each of our threads makes its own calls to OpenBLAS, whose threads would only compete with them.
 * net_new sees to this, but a program that calls it first saves the time that they spin at start.
 */
void dismiss_blas_threads(void);

/* Images too small for the layers get a border of zeros. */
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

/* A pass may have any number of images. The workspace keeps the activations of `expected_images`,
 * within a fixed budget of memory, and net_backward computes the rest again. */
NetWorkspace *net_workspace_new(const Net *net, size_t expected_images, Error *error);
void net_workspace_free(NetWorkspace *workspace);

/* logits is [count][outputs]. */
void net_forward(NetWorkspace *workspace, const float *parameters, const uint8_t *const *images,
                 size_t count, PixelScale pixels, float *logits);

/* Adds to `gradient`, which is laid out like the parameters. It belongs to the workspace's latest
 * net_forward, whose parameters, array of pointers and images must be as they were. */
void net_backward(NetWorkspace *workspace, const float *grad_logits, float *gradient);

#endif
