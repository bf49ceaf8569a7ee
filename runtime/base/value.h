/* The one rule by which a cell or an attribute is text, a number, a date or missing. */
#ifndef BASE_VALUE_H
#define BASE_VALUE_H

#include <stdbool.h>

typedef struct {
    const char *text;
    /* NaN for plain text. True is 1 and false is 0; a date is in microseconds since 1970. */
    double number;
    bool is_date;
    bool is_code; /* like 007, or quoted in a model: it has an order, but equals only its text */
} Value;

/* Borrows the text. Takes a decimal comma, except in "1,234", which may be either. */
Value value_of(const char *text);
/* As value_of, and dates may also be in this form, which is strptime's or NULL. */
Value value_with_dates(const char *text, const char *date_format);

/* 85 is 85.0, TRUE is true, and two spellings of one moment are one date. */
bool values_equal(Value a, Value b);
/* Whether its number is all that values_equal looks at. */
bool value_equals_by_number(Value value);
/* Whether `number` orders them: both are numbers, or both dates. */
bool values_have_order(Value a, Value b);

/* For NA, NaN, NULL and the other words that programs write in place of a value, a bit of its
 * own; for any other text, 0. */
unsigned missing_mark(const char *text);

/* Whether the text is like "1,234", with this mark. */
bool may_group_thousands(const char *text, char mark);

#endif
