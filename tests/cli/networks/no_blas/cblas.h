/* For cross-compiled tests, which have no OpenBLAS and use no wide dense layer. */
#include <stdlib.h>

#define cblas_sgemm(...) abort()
#define openblas_set_num_threads(count) abort()
#define openblas_get_num_threads() 1
