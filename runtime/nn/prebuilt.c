/* The named nets' kernels: what ltlfc would generate for their layer lists, compiled once so that
 * building a trainer need not. */
#define VECTOR_SPECIALISED
#include "nn/convolution.h"

#include <string.h>

DEFINE_CONVOLUTION(paper_1, .size = 7, .outputs = 3)
DEFINE_CONVOLUTION(paper_2, .size = 7, .inputs = 3, .outputs = 6)
DEFINE_CONVOLUTION(small_1, .size = 5, .outputs = 8)
DEFINE_CONVOLUTION(small_2, .size = 5, .inputs = 8, .outputs = 16)
DEFINE_CONVOLUTION(lenet_1, .size = 5, .outputs = 32)
DEFINE_CONVOLUTION(lenet_2, .size = 5, .inputs = 32, .outputs = 64)

#define FIRST(name)                                  \
    &(const Kernels) {                               \
        name##_forward, name##_weight_gradient, NULL \
    }
#define LATER(name)                                                   \
    &(const Kernels) {                                                \
        name##_forward, name##_weight_gradient, name##_input_gradient \
    }

static const struct {
    const char *name;
    const Kernels *convolutions[2];
} NETS[] = {
    {"paper", {FIRST(paper_1), LATER(paper_2)}},
    {"small", {FIRST(small_1), LATER(small_2)}},
    {"lenet", {FIRST(lenet_1), LATER(lenet_2)}},
};

const Kernels *const *prebuilt_convolutions(const Layers *layers) {
    const char *name = layers_name(layers);
    for (size_t i = 0; name && i < sizeof NETS / sizeof *NETS; i++)
        if (strcmp(name, NETS[i].name) == 0)
            return NETS[i].convolutions;
    return NULL;
}
