/* The source of a trainer's kernels. ltlfc writes all of it but the shapes, which wait for data. */
#ifndef CUDA_PROGRAM_H
#define CUDA_PROGRAM_H

#include "train/stepper.h"

typedef struct {
    const char *before_shapes, *after_shapes;
    uint32_t threads, shared_bytes; /* of a block that takes a sequence */
    uint32_t cells, stay_cells;     /* of 8 bytes, for a step of the layer; 0 if it cannot be had */
} CudaProgram;

/* Where a block keeps one input's way through a net. Sizes count floats. */
typedef struct {
    size_t symbols; /* of the largest classifier, whose net stands for all */
    size_t values, gradients;
    bool shares_gradients;
    size_t shared_floats;
    unsigned threads;
} NetLayout;

static inline bool uses_marks(const StepperSetup *setup) {
    return setup->widest.marks > 0 && setup->data->marks.count > 0;
}

/* Appends the whole source, for blocks that may have this much shared memory. */
NetLayout program_source(Text *out, const CudaProgram *program, const StepperSetup *setup,
                         size_t shared_bytes);

#endif
