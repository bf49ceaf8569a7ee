/* The kernels and tiles of AVX-512, in vectors that any processor can emulate. */
#define LANES 16
#define REGISTERS 32
#define nn_backend_baseline generic_backend
#pragma GCC diagnostic ignored "-Wpsabi"
#include "nn/backend_kernels.h"
