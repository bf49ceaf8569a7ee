/* A log as a table with a row per event. */
#ifndef CHECK_READ_TABLE_H
#define CHECK_READ_TABLE_H

#include "check/read/collector.h"

bool read_csv_log(Collector *collector, Error *error);

#endif
