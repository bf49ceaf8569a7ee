/* Linked with a generated net: prints how far it is from plain loops on a few shapes of image. */
#include "../../unit/plain_net.h"

#include "nn/plan.h"

#include <assert.h>
#include <stdio.h>

extern const ltlfc_net trainer_net;

int main(void) {
    static const Shape shapes[] = {{1, 20, 22}, {3, 9, 14}, {1, 5, 5}};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        Error error;
        Net *net = net_new(&trainer_net, shapes[i], 3, &error);
        if (!net)
            return error_finish("check_kernels", error.status, &error);
        assert(net->backend != &FAST_BACKEND ||
               net->stages[0].kernels == *trainer_net.convolutions);
        size_t count = i == 2 ? 9 : 1;
        NetErrors errors = compare_with_plain_net(net, count, count, 1);
        printf("%g %g\n", errors.logits, errors.gradient);
        net_free(net);
    }
    return 0;
}
