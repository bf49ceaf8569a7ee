#include "check/timestamp.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <time.h>

static bool take(const char **at, char wanted) {
    bool found = **at == wanted;
    *at += found;
    return found;
}

static bool take_word(const char **at, const char *word) {
    const char *start = *at + (**at == ' ');
    if (*start < 'A' || strncasecmp(start, word, strlen(word)) != 0)
        return false;
    *at = start + strlen(word);
    return true;
}

static bool take_number(const char **at, int least_digits, int most_digits, int *number) {
    int digits = 0;
    for (*number = 0; digits < most_digits && **at >= '0' && **at <= '9'; digits++)
        *number = 10 * *number + (*(*at)++ - '0');
    return digits >= least_digits;
}

static bool take_date(const char **at, struct tm *when) {
    const char *start = *at;
    int first, last;
    if (!take_number(at, 1, 4, &first))
        return false;
    bool year_first = *at - start == 4;
    char separator = **at;
    if (separator != '.' && !(year_first && (separator == '-' || separator == '/')))
        return false;
    bool ok = take(at, separator) && take_number(at, 1, 2, &when->tm_mon) && take(at, separator) &&
              take_number(at, year_first ? 1 : 4, year_first ? 2 : 4, &last);
    if (ok) {
        when->tm_year = (year_first ? first : last) - 1900;
        when->tm_mon--;
        when->tm_mday = year_first ? last : first;
    }
    return ok;
}

static bool take_time_of_day(const char **at, struct tm *when) {
    if (!take(at, 'T') && !take(at, ' '))
        return true;
    return take_number(at, 1, 2, &when->tm_hour) && take(at, ':') &&
           take_number(at, 2, 2, &when->tm_min) &&
           (!take(at, ':') || take_number(at, 2, 2, &when->tm_sec));
}

static int64_t take_fraction(const char **at) {
    int64_t microseconds = 0;
    if (take(at, '.') || take(at, ','))
        for (int64_t unit = 100000; isdigit((unsigned char)**at); unit /= 10)
            microseconds += unit * (*(*at)++ - '0');
    return microseconds;
}

static bool take_half_of_day(const char **at, struct tm *when) {
    bool is_afternoon = take_word(at, "PM");
    if (!is_afternoon && !take_word(at, "AM"))
        return true;
    bool valid = when->tm_hour <= 12;
    when->tm_hour = when->tm_hour % 12 + (is_afternoon ? 12 : 0);
    return valid;
}

static bool take_offset(const char **at, struct tm *when) {
    if (take_word(at, "Z"))
        return true;
    if (!take_word(at, "UTC") && !take_word(at, "GMT"))
        take(at, ' ');
    int sign = take(at, '+') ? 1 : take(at, '-') ? -1 : 0, hours, minutes;
    if (sign == 0)
        return true;
    bool ok = take_number(at, 2, 2, &hours) && take_number(at, take(at, ':') ? 2 : 0, 2, &minutes);
    if (ok)
        when->tm_gmtoff = sign * (3600L * hours + 60L * minutes);
    return ok && hours < 24 && minutes < 60;
}

/* In place of timegm, which takes 30 February and is slow beside reading a log. */
static bool days_since_1970(const struct tm *when, int64_t *days) {
    static const int BEFORE[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    int64_t year = when->tm_year + 1900L, past = year - 1;
    int month = when->tm_mon;
    bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    if (year < 1 || year > 9999 || month < 0 || month > 11 || when->tm_mday < 1 ||
        when->tm_mday > BEFORE[month + 1] - BEFORE[month] + (leap && month == 1))
        return false;
    *days = 365 * past + past / 4 - past / 100 + past / 400 - 719162 + BEFORE[month] +
            (leap && month > 1) + when->tm_mday - 1;
    return true;
}

bool parse_timestamp(const char *text, const char *format, int64_t *time) {
    struct tm when = {.tm_year = 70, .tm_mday = 1};
    if (format ? !(text = strptime(text, format, &when))
               : !take_date(&text, &when) || !take_time_of_day(&text, &when))
        return false;
    int64_t fraction = take_fraction(&text), days;
    if (!take_half_of_day(&text, &when) || !take_offset(&text, &when) || *text ||
        when.tm_hour > 24 || when.tm_min > 59 || when.tm_sec > 60 || !days_since_1970(&when, &days))
        return false;
    int64_t seconds = ((days * 24 + when.tm_hour) * 60 + when.tm_min) * 60 + when.tm_sec;
    *time = (seconds - when.tm_gmtoff) * 1000000 + fraction;
    return true;
}
