/* Times, as microseconds since 1970 in UTC. */
#ifndef BASE_TIMESTAMP_H
#define BASE_TIMESTAMP_H

#include "base/text.h"

#include <stdint.h>

/* With no `format`, takes the dates that have one reading, 2024-01-31, 2024/01/31, 31.01.2024, 31
 * Jan 2024, and then perhaps a time of day. A format is strptime's, with Python's .%f. Either way a
 * fraction of a second may follow, and an offset or a well-known zone's name; a time with none is
 * in UTC. */
bool parse_timestamp(const char *text, const char *format, int64_t *time);

/* Whether the format's %Z meets a name that is not well known, and so counts as UTC. */
bool has_unknown_zone(const char *text, const char *format);

/* A date and a time of day from two cells. The format may describe either, or both with a blank
 * between. */
bool parse_date_and_clock(const char *date, const char *clock, const char *format, int64_t *time);

/* Whether the text is a time of day and no more, in this format or like 13:45. */
bool is_time_of_day(const char *text, const char *format);

/* "2024-01-31 13:45:00", in UTC, with a fraction only if there is one. */
void text_add_timestamp(Text *text, int64_t time);
/* "2 d 4 h 30 min", or "0.25 s". */
void text_add_duration(Text *text, int64_t microseconds);

#endif
