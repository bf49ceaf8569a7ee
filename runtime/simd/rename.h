/* For a single source file that holds the code of several instruction sets, as a generated layer
 * does: the names in vector.h and shuffle.h take the suffix of whichever SIMD_SET is current. */
#ifndef SIMD_RENAME_H
#define SIMD_RENAME_H

#include "simd/dispatch.h"

#define lanes SIMD_NAME(lanes)
#define int_lanes SIMD_NAME(int_lanes)
#define splat SIMD_NAME(splat)
#define splat_int SIMD_NAME(splat_int)
#define load SIMD_NAME(load)
#define store SIMD_NAME(store)
#define to_bits SIMD_NAME(to_bits)
#define from_bits SIMD_NAME(from_bits)
#define to_floats SIMD_NAME(to_floats)
#define to_integers SIMD_NAME(to_integers)
#define choose_int SIMD_NAME(choose_int)
#define choose SIMD_NAME(choose)
#define keep_where SIMD_NAME(keep_where)
#define maximum SIMD_NAME(maximum)
#define minimum SIMD_NAME(minimum)
#define transpose_fours SIMD_NAME(transpose_fours)
#define deal_fours SIMD_NAME(deal_fours)
#define transpose SIMD_NAME(transpose)
#define sum_lanes SIMD_NAME(sum_lanes)

#endif
