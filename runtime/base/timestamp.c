#include "base/timestamp.h"

#include "base/memory.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <time.h>

enum { LONGEST_TIME = 256 };

static const int64_t SECOND = 1000000, DAY = 86400000000;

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

/* English names, in full or of three letters. */
static bool take_named_date(const char **at, struct tm *when) {
    static const char *const FORMATS[] = {"%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%b %d %Y"};
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        const char *end = strptime(*at, FORMATS[i], when);
        if (end && when->tm_year >= 1000 - 1900) {
            *at = end;
            return true;
        }
    }
    return false;
}

static bool take_any_date(const char **at, struct tm *when) {
    const char *start = *at;
    if (take_date(at, when))
        return true;
    *at = start;
    return take_named_date(at, when);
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

/* strptime passes over a zone's name, and would lose the hour of a change to summer time. The
 * American names mean what RFC 822 says; IST and others with several meanings are not read. */
static void take_zone(const char **at, struct tm *when) {
    static const struct {
        const char *name;
        int hours;
    } ZONES[] = {{"Z", 0},    {"UTC", 0},   {"GMT", 0},   {"WET", 0},   {"WEST", 1},  {"BST", 1},
                 {"CET", 1},  {"CEST", 2},  {"MEZ", 1},   {"MESZ", 2},  {"EET", 2},   {"EEST", 3},
                 {"MSK", 3},  {"EST", -5},  {"EDT", -4},  {"CST", -6},  {"CDT", -5},  {"MST", -7},
                 {"MDT", -6}, {"PST", -8},  {"PDT", -7},  {"HKT", 8},   {"JST", 9},   {"KST", 9},
                 {"AWST", 8}, {"AEST", 10}, {"AEDT", 11}, {"NZST", 12}, {"NZDT", 13}, {"SAST", 2}};
    for (size_t i = 0; i < COUNT_OF(ZONES) && (*at)[**at == ' '] >= 'A'; i++) {
        if (take_word(at, ZONES[i].name)) {
            when->tm_gmtoff = 3600L * ZONES[i].hours;
            return;
        }
    }
}

static bool take_offset(const char **at, struct tm *when) {
    take_zone(at, when);
    if (**at == ' ' && ((*at)[1] == '+' || (*at)[1] == '-'))
        ++*at;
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

/* What follows a fraction is read anyway, so a format ends at Python's name for one. */
static bool take_formatted(const char **at, const char *format, struct tm *when) {
    char copy[LONGEST_TIME];
    snprintf(copy, sizeof copy, "%s", format);
    char *fraction = strstr(copy, "%f");
    if (fraction && fraction > copy && strchr(".,", fraction[-1]))
        fraction[-1] = '\0';
    char *zone = strstr(copy, "%z") ? NULL : strstr(copy, "%Z");
    if (zone)
        *zone = '\0';
    *at = strptime(*at, copy, when);
    if (!*at || !zone || (!zone[2] && !isalpha((unsigned char)**at)))
        return *at != NULL;
    const char *name = *at, *end = name + strcspn(name, " ");
    if (!take_offset(at, when) || *at != end) {
        when->tm_gmtoff = 0;
        when->tm_zone = name;
    }
    *at = strptime(end, zone + 2, when);
    return *at != NULL;
}

bool has_unknown_zone(const char *text, const char *format) {
    struct tm when = {0};
    return format && strstr(format, "%Z") && take_formatted(&text, format, &when) && when.tm_zone;
}

bool parse_timestamp(const char *text, const char *format, int64_t *time) {
    struct tm when = {.tm_year = 70, .tm_mday = 1};
    if (format ? !take_formatted(&text, format, &when)
               : !take_any_date(&text, &when) || !take_time_of_day(&text, &when))
        return false;
    int64_t fraction = take_fraction(&text), days;
    if (!take_half_of_day(&text, &when) || !take_offset(&text, &when) || *text ||
        when.tm_hour > 24 || when.tm_min > 59 || when.tm_sec > 60 || !days_since_1970(&when, &days))
        return false;
    int64_t seconds = ((days * 24 + when.tm_hour) * 60 + when.tm_min) * 60 + when.tm_sec;
    *time = (seconds - when.tm_gmtoff) * SECOND + fraction;
    return true;
}

static bool format_has_date(const char *format) {
    for (; (format = strchr(format, '%')) && format[1]; format += 2)
        if (strchr("bBcCdDeFhjmsxyY", format[1 + (strchr("-EO", format[1]) && format[2])]))
            return true;
    return false;
}

/* As the time since midnight in UTC. */
static bool parse_clock(const char *text, const char *format, int64_t *time) {
    char dated[LONGEST_TIME];
    if (format && !format_has_date(format))
        return parse_timestamp(text, format, time);
    snprintf(dated, sizeof dated, "1970-01-01 %s", text);
    return parse_timestamp(dated, NULL, time);
}

bool is_time_of_day(const char *text, const char *format) {
    int64_t time;
    return parse_clock(text, format, &time);
}

bool parse_date_and_clock(const char *date, const char *clock, const char *format, int64_t *time) {
    char both[LONGEST_TIME];
    bool of_date = format && format_has_date(format);
    if (of_date && snprintf(both, sizeof both, "%s %s", date, clock) < LONGEST_TIME &&
        parse_timestamp(both, format, time))
        return true;
    int64_t midnight, since;
    if (!parse_timestamp(date, of_date ? format : NULL, &midnight) || midnight % DAY != 0 ||
        !parse_clock(clock, format, &since))
        return false;
    *time = midnight + since;
    return true;
}

static void add_fraction(Text *text, int64_t microseconds) {
    int digits = 6;
    for (; microseconds > 0 && microseconds % 10 == 0; microseconds /= 10)
        digits--;
    if (microseconds > 0)
        text_format(text, ".%0*d", digits, (int)microseconds);
}

void text_add_timestamp(Text *text, int64_t time) {
    int64_t fraction = (time % SECOND + SECOND) % SECOND;
    time_t seconds = (time - fraction) / SECOND;
    struct tm when = {0};
    gmtime_r(&seconds, &when);
    text_format(text, "%04d-%02d-%02d %02d:%02d:%02d", when.tm_year + 1900, when.tm_mon + 1,
                when.tm_mday, when.tm_hour, when.tm_min, when.tm_sec);
    add_fraction(text, fraction);
}

void text_add_duration(Text *text, int64_t microseconds) {
    const int64_t sizes[] = {DAY, 3600 * SECOND, 60 * SECOND};
    static const char *const UNITS[] = {"d", "h", "min"};
    const char *blank = "";
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        if (microseconds >= sizes[i]) {
            text_format(text, "%s%lld %s", blank, (long long)(microseconds / sizes[i]), UNITS[i]);
            blank = " ";
        }
        microseconds %= sizes[i];
    }
    if (microseconds > 0 || !*blank) {
        text_format(text, "%s%d", blank, (int)(microseconds / SECOND));
        add_fraction(text, microseconds % SECOND);
        text_add(text, " s");
    }
}
