/* The compositional translation: Boolean operators at the top of a term become products of minimal
 * automata, and what lies below them is expanded directly. */
#ifndef TRANSLATE_COMPOSE_H
#define TRANSLATE_COMPOSE_H

#include "translate/order.h"
#include "translate/piece.h"

/* The conjunction of one scheduled factor or more. It borrows the order. */
Piece compose_cluster(Terms *terms, const Order *order, const Factor *factors, size_t count);

#endif
