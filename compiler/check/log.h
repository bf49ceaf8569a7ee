/* Event logs, in XES or CSV, gzipped or not, read one case at a time. */
#ifndef CHECK_LOG_H
#define CHECK_LOG_H

#include "check/log_request.h"

/* Cases come in the order of their first events. Some may have come before a failure. */
bool log_read(const LogOptions *options, LogNeeds *needs, CaseHandler *handle, void *context,
              Error *error);

#endif
