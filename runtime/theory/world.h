/* A theory's terms and atoms under some weights. Its use goes round: clear it, need what is wanted
 * (ltlfc_world.h), prepare it, and then run it forward and backward as often as wished. */
#ifndef THEORY_WORLD_H
#define THEORY_WORLD_H

#include "theory/lists.h"
#include "theory/table.h"

/* The rows that variables range over. A domain with no held-out rows is whole on either side. */
typedef enum { SIDE_TRAINING, SIDE_HELD_OUT } Side;

typedef struct {
    ltlfc_world shown; /* first, so that the rules' pointer leads back here */
    const ltlfc_theory *theory;
    Workshop shop;
    Side side;
    Rows *side_rows; /* by domain */
    size_t table_count;
    Table *tables; /* the terms', as the theory numbers them, and then the predicates' */
    Table *predicates;
    Table **order; /* each after those that it reads */
    Lists *lists;
    Index *indexes;
    Index *numbering; /* by domain: its constants by the numbers that they stand for */
    double clauses, scanned;
    bool exhausted; /* a limit on those has stopped the collecting */
    Arena arena;
} World;

/* On the training side. The world must not move. */
void world_init(World *world, Data *data, Weights *weights, size_t threads);
void world_free(World *world);

/* Lets variables range over all rows of the side, until a batch replaces some `shown` rows. */
void world_turn(World *world, Side side);
void world_clear(World *world);
/* Fails if more was needed than the limits allow. */
bool world_prepare(World *world, Error *error);
void world_forward(World *world);
/* Zeroes the gradients of atoms and rows; then passes those back, adding to the weights'. */
void world_start_backward(World *world);
void world_backward(World *world);

/* An atom that has been needed, by all of its rows. */
ltlfc_atom *world_atom(const World *world, uint32_t predicate, const uint32_t *rows);

/* Lets a domain take rows from world_add_row, until the world is freed. Clears the world. */
void world_open_domain(World *world, uint32_t domain);
/* A row until the next clearing. Write its vector at space_term, once the world is prepared. */
uint32_t world_add_row(World *world, uint32_t domain);

#endif
