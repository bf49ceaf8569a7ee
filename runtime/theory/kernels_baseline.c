#include "theory/network_kernels.h"
