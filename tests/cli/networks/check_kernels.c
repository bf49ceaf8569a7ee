/* Prints how far this machine's kernels are from plain loops, on an image and on a signal. */
#include "../../unit/plain_net.h"

#include <stdio.h>

/* Windows and channel counts that leave remainders in every direction of every tile. */
static const struct {
    const char *layers;
    Shape input;
    Trial trial;
} CASES[] = {
    {"conv 7x7x5 pad 3, relu, pool 2, conv 3x3x7 stride 2 pad 1, relu, dense 6",
     {3, 9, 14},
     {2, 2, false}},
    {"conv1d 5x7 stride 2, elu, dropout 0.3, conv1d 3x5, global mean, tanh",
     {3, 1, 21},
     {19, 19, true}},
};

int main(void) {
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        Error error;
        Net *net = net_new(&(ltlfc_net){CASES[i].layers, NULL}, CASES[i].input, 3, &error);
        if (!net)
            return error_finish("check_kernels", error.status, &error);
        NetErrors errors = compare_with_plain_net(net, CASES[i].trial, 1);
        printf("%g %g\n", errors.logits, errors.gradient);
        net_free(net);
    }
    return 0;
}
