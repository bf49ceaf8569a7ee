#include "base/value.h"

#include "base/memory.h"
#include "base/timestamp.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"

enum { LONGEST_NUMBER = 64 };

unsigned missing_mark(const char *text) {
    /* From R, pandas, NumPy, Python, spreadsheets and databases. Nan and Na are names. */
    static const char *const MARKS[] = {"NA",  "N/A",  "n/a", "#N/A", "<NA>", "NaN",  "nan",
                                        "NAN", "-nan", "NaT", "NULL", "null", "None", "\\N"};
    if (!*text || !strchr("Nn#<-\\", *text))
        return 0;
    for (size_t i = 0; i < COUNT_OF(MARKS); i++)
        if (strcmp(text, MARKS[i]) == 0)
            return 1u << i;
    return 0;
}

bool may_group_thousands(const char *text, char mark) {
    text += strspn(text, "+-");
    size_t lead = strspn(text, DIGITS);
    return *text != '0' && lead >= 1 && lead <= 3 && text[lead] == mark &&
           strspn(text + lead + 1, DIGITS) == 3 && !text[lead + 4];
}

static double number_of(const char *text) {
    if (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0)
        return tolower((unsigned char)*text) == 't';
    size_t length = strspn(text, DIGITS "+-.,eE");
    if (length == 0 || length > LONGEST_NUMBER || text[length])
        return NAN;
    char copy[LONGEST_NUMBER + 1], *end;
    memcpy(copy, text, length + 1);
    char *comma = strchr(copy, ',');
    if (comma && !may_group_thousands(copy, ','))
        *comma = '.';
    double number = strtod(copy, &end);
    return *end ? NAN : number;
}

Value value_with_dates(const char *text, const char *date_format) {
    Value value = {.text = text, .number = number_of(text)};
    int64_t time;
    if (!isnan(value.number)) {
        value.is_code = text[0] == '0' && isdigit((unsigned char)text[1]);
    } else if ((date_format && parse_timestamp(text, date_format, &time)) ||
               parse_timestamp(text, NULL, &time)) {
        value.number = (double)time;
        value.is_date = true;
    }
    return value;
}

Value value_of(const char *text) {
    return value_with_dates(text, NULL);
}

bool values_have_order(Value a, Value b) {
    return !isnan(a.number) && !isnan(b.number) && a.is_date == b.is_date;
}

/* Past 2^53 a double cannot tell two long identifiers apart. */
bool value_equals_by_number(Value value) {
    return !value.is_code && (value.is_date || fabs(value.number) < 0x1p53);
}

bool values_equal(Value a, Value b) {
    if (value_equals_by_number(a) && value_equals_by_number(b))
        return a.is_date == b.is_date && a.number == b.number;
    return strcmp(a.text, b.text) == 0;
}
