/* What every command that computes starts from: the data, the weights and the world over them. */
#ifndef THEORY_SESSION_H
#define THEORY_SESSION_H

#include "theory/loading.h"
#include "theory/world.h"

/* Zero gives the defaults, apart from the seed. */
typedef struct {
    DataRequest request;
    const char *model;
    double hold_out;
    uint64_t seed, threads;
} SessionOptions;

/* Zero is empty. */
typedef struct {
    Data data;
    Weights weights;
    World world;
} Session;

/* The weights are the model's, or else random. The session must not move; close it either way. */
bool session_open(Session *session, const ltlfc_theory *theory, const SessionOptions *options,
                  Error *error);
void session_close(Session *session);

#endif
