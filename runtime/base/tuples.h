/* Distinct tuples of numbers, all of one width, numbered from 0 in order of arrival. */
#ifndef BASE_TUPLES_H
#define BASE_TUPLES_H

#include "base/intern.h"

/* Empty with only `width` set. */
typedef struct {
    size_t width;
    uint32_t count;
    uint32_t *items; /* [count][width] */
    size_t capacity;
    InternTable table;
} Tuples;

/* The tuple's number; a new one is copied, which moves the others. */
uint32_t tuples_intern(Tuples *tuples, const uint32_t *tuple);
/* The tuple's number, or INTERN_ABSENT. */
uint32_t tuples_find(const Tuples *tuples, const uint32_t *tuple);
/* For an owner that finds its tuples itself: numbers a new one without hashing it. */
uint32_t tuples_append(Tuples *tuples, const uint32_t *tuple);
/* Takes time for the tuples that it held, not for the most that it ever did. */
void tuples_clear(Tuples *tuples);
void tuples_free(Tuples *tuples);

static inline const uint32_t *tuples_at(const Tuples *tuples, uint32_t number) {
    return tuples->items + number * tuples->width;
}

#endif
