/* A table of samples, kept on the device. Windows that overlap on the host overlap there too. */
#ifndef CUDA_RESIDENT_H
#define CUDA_RESIDENT_H

#include "cuda/gpu.h"
#include "data/samples.h"

/* Returns each sample's address, to be released with free; or NULL, and does nothing, if they would
 * take more than `room` bytes. */
DeviceAddress *make_resident(Gpu *gpu, const Samples *samples, size_t room);

#endif
