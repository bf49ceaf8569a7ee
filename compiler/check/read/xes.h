/* A log in XES. */
#ifndef CHECK_READ_XES_H
#define CHECK_READ_XES_H

#include "check/read/collector.h"

bool read_xes(Collector *collector, Error *error);

#endif
