/* The order of some variables in the diagrams, from the root down. */
#ifndef TRANSLATE_ORDER_H
#define TRANSLATE_ORDER_H

#include "translate/schedule.h"

typedef enum {
    ORDER_WRITTEN, /* people write related variables close together */
    ORDER_REVERSED,
    ORDER_AWAITED_FIRST, /* those that settle obligations, above those that raise them */
    ORDER_KINDS,
} OrderKind;

/* Zero is empty. */
typedef struct {
    Numbers variables, arities; /* by level; the variables as the vocabulary numbers them */
    PairMap levels;             /* by the terms' number for a variable */
} Order;

/* Of the variables of these factors. */
Order order_of(Terms *terms, const Factor *factors, size_t count, OrderKind kind);

uint32_t order_level(const Order *order, uint32_t variable);
void order_free(Budget *budget, Order *order);

#endif
