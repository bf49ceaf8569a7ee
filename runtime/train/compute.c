#include "train/compute.h"

#include "soft/interpreter.h"

static const char *const ENGINES[] = {"generated", "interpreted", NULL};
static const char *const DEVICES[] = {"cpu", "cuda", NULL};

const Option *compute_option_table(Compute *compute) {
    compute->table[0] = (Option){"threads",
                                 "N",
                                 "to compute with (default: the processors, up to 8)",
                                 .count = &compute->threads,
                                 .least = 1,
                                 .most = MAX_THREADS};
    compute->table[1] =
        (Option){"engine", NULL, "run the automaton as compiled code, or from tables",
                 .choice = &compute->engine_kind, .choices = ENGINES};
    return compute->table;
}

Option device_option(Compute *compute) {
    return (Option){"device", NULL, "where training steps run; cuda needs ltlfc build --cuda",
                    .choice = &compute->device, .choices = DEVICES};
}

bool compute_begin(Compute *compute, const ltlfc_spec *spec, Error *error) {
    compute->gpu = compute->device == DEVICE_CUDA ? spec->cuda : NULL;
    if (compute->device == DEVICE_CUDA && !compute->gpu)
        return fail(error, STATUS_INPUT, "--device cuda needs a trainer from ltlfc build --cuda");
    if (compute->threads == 0)
        compute->threads = default_thread_count();
    compute->engine = compute->engine_kind == ENGINE_GENERATED ? spec->generated
                                                               : soft_interpreter(&spec->automaton);
    compute->pool = thread_pool_new(compute->threads, error);
    return compute->pool != NULL;
}

void compute_end(Compute *compute) {
    if (compute->pool)
        thread_pool_free(compute->pool);
    compute->pool = NULL;
}
