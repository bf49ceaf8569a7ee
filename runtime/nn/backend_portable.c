#define VECTOR_PORTABLE
#include "nn/backend_kernels.h"

const Backend PORTABLE_BACKEND = {BACKEND_FIELDS};
