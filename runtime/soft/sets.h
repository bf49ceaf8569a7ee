/* The sweep, as the runtime compiles it for each instruction set. */
#ifndef SOFT_SETS_H
#define SOFT_SETS_H

#include "soft/job.h"

/* Returns the bytes of workspace that the job takes, or 0 if it cannot be done. */
typedef size_t SoftSweep(const Job *job);

SoftSweep SIMD_NAMES(soft_sweep);
/* Whichever of those suits the job. */
SoftSweep soft_sweep;

#endif
