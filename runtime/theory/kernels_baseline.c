#include "theory/tensor_kernels.h"
