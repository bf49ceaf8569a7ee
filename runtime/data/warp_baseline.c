#include "data/warp_kernels.h"
