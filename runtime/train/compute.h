/* What a command computes with: threads, one of the two engines, and for training a device. */
#ifndef TRAIN_COMPUTE_H
#define TRAIN_COMPUTE_H

#include "base/options.h"
#include "ltlfc_runtime.h"
#include "nn/thread_pool.h"

typedef enum { ENGINE_GENERATED, ENGINE_INTERPRETED } EngineKind;

typedef enum { DEVICE_CPU, DEVICE_CUDA } Device;

/* Zero gives the defaults. */
typedef struct {
    uint64_t threads;
    int engine_kind; /* an EngineKind */
    int device;      /* a Device */
    Option table[3];
    /* compute_begin makes these. */
    ThreadPool *pool;
    ltlfc_engine engine;
    const ltlfc_stepper *gpu; /* NULL on the CPU */
} Compute;

/* The table of --threads and --engine, for a CommandLine. */
const Option *compute_option_table(Compute *compute);

/* --device, which only training has. */
Option device_option(Compute *compute);

/* Call compute_end even after a failure. */
bool compute_begin(Compute *compute, const ltlfc_spec *spec, Error *error);
void compute_end(Compute *compute);

#endif
