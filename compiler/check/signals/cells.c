#include "check/signals/cells.h"

#include "base/timestamp.h"
#include "base/value.h"

#include <string.h>

enum { LONGEST_NUMBER = 400, EXACT_DIGITS = 15, WHOLE_DIGITS = 18 };

/* Digits with a sign and a point at most, as nearly every cell is. */
typedef struct {
    uint64_t digits;
    int count, decimals;
    bool negative;
} Plain;

static bool read_plain(const char *text, Plain *plain) {
    *plain = (Plain){.negative = *text == '-'};
    const char *point = NULL, *at = text + plain->negative;
    for (;; at++) {
        unsigned digit = (unsigned char)*at - (unsigned)'0';
        if (digit < 10) {
            plain->digits = plain->digits * 10 + digit;
            plain->count++;
        } else if (*at == '.' && !point) {
            point = at;
        } else {
            break;
        }
    }
    plain->decimals = point ? (int)(at - point) - 1 : 0;
    return !*at && plain->count > 0;
}

/* Both sides of the division are exact doubles, so this rounds as strtod does, in a fifth of the
 * time. */
static double plain_real(Plain plain) {
    static const double POWERS[EXACT_DIGITS + 1] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    double size = (double)(int64_t)plain.digits / POWERS[plain.decimals];
    return plain.negative ? -size : size;
}

static void note_first(size_t *first, size_t line) {
    *first = *first ? *first : line;
}

/* With a 64-bit mantissa, so that a time in nanoseconds is exact. */
static bool read_any(CellReader *reader, const char *text, size_t line, bool whole,
                     long double *number) {
    char copy[LONGEST_NUMBER + 1], *end;
    size_t length = strlen(text);
    if (length > LONGEST_NUMBER)
        return false;
    char *comma = strchr(memcpy(copy, text, length + 1), ',');
    if (comma) {
        NumberHabits *habits = &reader->habits;
        bool doubtful = may_group_thousands(text, ',');
        note_first(doubtful ? &habits->doubtful_comma : &habits->decimal_comma, line);
        *comma = '.';
    }
    *number = whole ? strtold(copy, &end) : strtod(copy, &end);
    if (!*end && end > copy)
        return true;
    Value truth = value_of(text);
    *number = truth.number;
    return !isnan(truth.number) && !truth.is_date;
}

static bool refuse(const CellReader *reader, uint32_t signal, const char *text, size_t line,
                   const char *cause, Error *error) {
    return fail(error, STATUS_INPUT, "%s:%zu: %s is '%.80s', %s", reader->path, line,
                reader->vocabulary->signals.items[signal].name, text, cause);
}

bool moment_to_clock(const CellReader *reader, int64_t moment, size_t line, Number *value,
                     Error *error) {
    static const int64_t MICROSECONDS[] = {[UNIT_S] = 1000000, [UNIT_MS] = 1000, [UNIT_US] = 1};
    TimeUnit unit = reader->vocabulary->unit;
    if (unit == UNIT_NS)
        return !__builtin_mul_overflow(moment, 1000, &value->integer) ||
               fail(error, STATUS_INPUT, "%s:%zu: this date does not fit 64 bits of ns; use us",
                    reader->path, line);
    value->integer = moment / MICROSECONDS[unit];
    return moment % MICROSECONDS[unit] == 0 ||
           fail(error, STATUS_INPUT,
                "%s:%zu: this time is finer than the clock's unit, %s; declare a finer one",
                reader->path, line, time_unit_name(unit));
}

static bool read_integer(CellReader *reader, uint32_t signal, const char *text, size_t line,
                         Number *value, Error *error) {
    bool is_clock = reader->vocabulary->signals.items[signal].kind == SIGNAL_TIME;
    long double number;
    int64_t moment;
    if (is_clock && parse_timestamp(text, reader->time_format, &moment))
        return moment_to_clock(reader, moment, line, value, error);
    if (!read_any(reader, text, line, true, &number) || isnan(number))
        return refuse(reader, signal, text, line,
                      is_clock ? "which is no number or date; --time-format reads other dates"
                               : "which is no number",
                      error);
    if (is_clock ? fabsl(number) > (long double)INT64_MAX
                 : number < INT32_MIN || number > INT32_MAX)
        return refuse(reader, signal, text, line,
                      is_clock ? "which is past 64 bits" : "past 32 bits; declare it double",
                      error);
    value->integer = (int64_t)number;
    return (long double)value->integer == number ||
           refuse(reader, signal, text, line,
                  is_clock ? "but a clock counts whole units; write the times in a finer unit"
                           : "which is not whole; declare it double",
                  error);
}

static bool read_missing(CellReader *reader, const Signal *signal, size_t line, Number *value,
                         Error *error) {
    value->real = NAN;
    reader->missing++;
    note_first(&reader->first_missing_line, line);
    return signal_type(signal) == TYPE_REAL ||
           fail(error, STATUS_INPUT, "%s:%zu: %s has no value%s", reader->path, line, signal->name,
                signal->kind == SIGNAL_INT ? "; declare it double to allow that" : "");
}

bool cell_to_signal(CellReader *reader, uint32_t signal, const char *text, size_t line,
                    Number *value, Error *error) {
    const Signal *declared = &reader->vocabulary->signals.items[signal];
    if (!text)
        return read_missing(reader, declared, line, value, error);
    Plain plain;
    bool is_plain = read_plain(text, &plain);
    if (is_plain && plain.decimals == 3 && !reader->habits.doubtful_point &&
        may_group_thousands(text, '.'))
        reader->habits.doubtful_point = line;
    if (signal_type(declared) == TYPE_INTEGER) {
        bool fits = declared->kind == SIGNAL_INT ? plain.digits <= INT32_MAX : !reader->time_format;
        if (!is_plain || plain.decimals > 0 || plain.count > WHOLE_DIGITS || !fits)
            return read_integer(reader, signal, text, line, value, error);
        value->integer = plain.negative ? -(int64_t)plain.digits : (int64_t)plain.digits;
        return true;
    }
    long double number;
    if (is_plain && plain.count <= EXACT_DIGITS)
        value->real = plain_real(plain);
    else if (read_any(reader, text, line, false, &number))
        value->real = (double)number;
    else
        return refuse(reader, signal, text, line, "which is no number", error);
    if (declared->kind == SIGNAL_FLOAT)
        value->real = (float)value->real;
    return true;
}

bool cells_finish(const CellReader *reader, FILE *warnings, Error *error) {
    if (reader->missing > 0 && warnings)
        fprintf(warnings,
                "%s:%zu: warning: a signal has no value (%zu cell%s in all), so no comparison of "
                "it holds there\n",
                reader->path, reader->first_missing_line, reader->missing, plural(reader->missing));
    NumberHabits habits = reader->habits;
    if (habits.doubtful_comma && !habits.decimal_comma)
        return fail(
            error, STATUS_INPUT,
            "%s:%zu: the comma in a number like 1,234 may mark decimals or thousands, and "
            "no other number settles it; write decimals with a point, and no thousands mark",
            reader->path, habits.doubtful_comma);
    if (habits.doubtful_point && habits.decimal_comma)
        return fail(error, STATUS_INPUT,
                    "%s:%zu: the point in a number like 1.234 may mark thousands, since line %zu "
                    "has a decimal comma; use one decimal mark, and no thousands mark",
                    reader->path, habits.doubtful_point, habits.decimal_comma);
    return true;
}
