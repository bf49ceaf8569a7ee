#include "soft/one_set.h"
