/* Events' times, as microseconds since 1970 in UTC. */
#ifndef CHECK_TIMESTAMP_H
#define CHECK_TIMESTAMP_H

#include <stdbool.h>
#include <stdint.h>

/* With no `format`, takes the dates that have one reading, 2024-01-31, 2024/01/31 and 31.01.2024,
 * and then perhaps a time of day. A format is strptime's. Either way a fraction of a second and
 * an offset from UTC may follow; a time with no offset is in UTC. */
bool parse_timestamp(const char *text, const char *format, int64_t *time);

#endif
