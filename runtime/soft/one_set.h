/* The runtime's sweep for the instruction set that SIMD_SET names. */
#ifndef SOFT_ONE_SET_H
#define SOFT_ONE_SET_H

#include "soft/sets.h"
#include "soft/sweep.h"

size_t SIMD_NAME(soft_sweep)(const Job *job) {
    return perform(job);
}

#endif
