/* A trainer's network. */
#ifndef EMIT_NET_H
#define EMIT_NET_H

#include "emit/target.h"

/* Adds net.c, which defines `const ltlfc_net trainer_net` for options->net, and the templates that
 * it points to. Fails if that is neither NULL, a net's name nor a layer list. */
bool emit_net(const EmitOptions *options, Bundle *bundle, Error *error);

#endif
