#include "nn/backend_kernels.h"
