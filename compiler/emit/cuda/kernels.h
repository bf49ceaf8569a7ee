/* Printing the device code that a layer and a trainer have in common. */
#ifndef EMIT_CUDA_KERNELS_H
#define EMIT_CUDA_KERNELS_H

#include "base/names.h"
#include "emit/cuda/plan.h"

/* The trellis, the unrolled routines, and all that sweeps a sequence through either. */
void cuda_print_automaton(Text *out, const CudaPlan *plan);

/* As paste_header, with the header's functions made the device's, and no include left. */
void cuda_paste(Text *out, const char *header, Names *pasted);

/* Appends templates that have no holes. The list ends with NULL. */
void cuda_add_templates(Text *out, const char *const *names);

#endif
