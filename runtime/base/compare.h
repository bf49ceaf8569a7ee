/* Comparing numbers, and orders for qsort and bsearch. */
#ifndef BASE_COMPARE_H
#define BASE_COMPARE_H

#include <stdint.h>

static inline uint64_t smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static inline int compare_numbers(uint32_t a, uint32_t b) {
    return (a > b) - (a < b);
}

/* Of an array of uint32_t. */
static inline int ascending_numbers(const void *a, const void *b) {
    return compare_numbers(*(const uint32_t *)a, *(const uint32_t *)b);
}

#endif
