/* From CUDA source to a module's image, through NVRTC, which is loaded on demand. */
#ifndef CUDA_COMPILE_H
#define CUDA_COMPILE_H

#include "base/text.h"
#include "cuda/gpu.h"

/* Appends the image. Images are cached, and one that is there needs no NVRTC. */
bool cuda_compile(const char *source, GpuTraits traits, Text *image, Error *error);

#endif
