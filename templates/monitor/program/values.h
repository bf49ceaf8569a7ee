/* From text to the value of one field. */
static int assign(int field, int value) {
    if (session.given[field] != UNSET && (session.given[field] != value || field >= VARIABLE_COUNT))
        return complain("'%s' has one value at each step, and this line gives it two",
                        FIELDS[field].name);
    session.given[field] = value;
    return 0;
}

static int take_other(const char *name) {
    if (session.others++ == 0)
        complain("warning: the model has no activity '%.200s'; it counts as any other", name);
    return assign(0, OTHER);
}

/* A name that differs from a known one only in letter case is a slip, not another activity. */
static int refuse_slip(int place, const char *name) {
    const Spelling *close = find(place, name, compare_loosely);
    if (close && !(close->field == 0 && close->value == OTHER && place != BEFORE_EQUALS))
        return complain("unknown name '%.200s'; did you mean '%s'?", name, close->name);
    return 0;
}

static bool is_missing(const char *text) {
    static const char *const WORDS[] = {"", "na", "n/a", "#n/a", "nan", "null", "none"};
    for (size_t i = 0; i < sizeof WORDS / sizeof *WORDS; i++)
        if (strcasecmp(text, WORDS[i]) == 0)
            return true;
    return false;
}

/* Also "3.0", as programs that hold every number as a real write it. */
static bool read_integer(const char *text, int64_t *value) {
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    if (end == text || errno != 0)
        return false;
    if (*end == '.' || (*end == ',' && strlen(end + 1) != 3))
        end += 1 + strspn(end + 1, "0");
    if (!*end)
        return true;
    double real = strtod(text, &end);
    if (*end || !(real > -0x1p53 && real < 0x1p53))
        return false;
    *value = (int64_t)real;
    return (double)*value == real;
}

static int take_choice(int field, const char *text) {
    bool is_truth = FIELDS[field].kind == BOOLEAN;
    const Spelling *found = find(field, text, is_truth ? compare_loosely : compare_exactly);
    int64_t number;
    if (!found && read_integer(text, &number) && !(field == 0 && OTHER != UNSET)) {
        char plain[24];
        snprintf(plain, sizeof plain, "%lld", (long long)number);
        found = find(field, plain, compare_exactly);
    }
    if (found)
        return assign(field, found->value);
    if (!*text)
        return complain("'%s' has no value here, and it needs one, such as %s", FIELDS[field].name,
                        FIELDS[field].example);
    if (refuse_slip(field, text) != 0)
        return BAD_INPUT;
    if (field == 0 && OTHER != UNSET)
        return take_other(text);
    return complain("'%.200s' is no value of '%s'", text, FIELDS[field].name);
}

static bool may_group_thousands(const char *text, const char *mark) {
    text += *text == '-' || *text == '+';
    return mark && *text != '0' && mark - text >= 1 && mark - text <= 3 && strlen(mark + 1) == 3;
}

/* Where commas may be decimal, 1.234 may be over a thousand. */
static int check_point(int field, const char *text) {
    bool is_doubtful = may_group_thousands(text, strchr(text, '.'));
    if (is_doubtful && session.separator == ';' && !session.has_doubtful_points &&
        !session.has_decimal_commas)
        complain("warning: the point in '%s' is read as a decimal point; if it groups thousands, "
                 "save the numbers without it",
                 text);
    session.has_doubtful_points |= is_doubtful;
    if (session.has_doubtful_points && session.has_decimal_commas)
        return complain("with '%.200s' in '%s', the input has both decimal commas and points that "
                        "may mark thousands; use one decimal mark, and no thousands mark",
                        text, FIELDS[field].name);
    return 0;
}

static void note_missing(int field) {
    if (session.missing++ == 0)
        complain("warning: '%s' has no value here, so no comparison of it holds", FIELDS[field].name);
    session.signals[field - VARIABLE_COUNT].real = NAN;
}

static int take_real(int field, char *text) {
    if (is_missing(text)) {
        note_missing(field);
        return 0;
    }
    char *comma = strchr(text, ','), *end;
    if (may_group_thousands(text, comma) && !session.has_decimal_commas)
        return complain("in '%s', '%.200s' may have a decimal comma or a thousands mark; write a "
                        "decimal point, and no marks",
                        FIELDS[field].name, text);
    if (comma)
        *comma = '.';
    session.signals[field - VARIABLE_COUNT].real = strtod(text, &end);
    session.has_decimal_commas |= comma != NULL;
    if (comma)
        *comma = ',';
    return *end ? complain("'%s' is a number, and cannot be '%.200s'", FIELDS[field].name, text)
                : check_point(field, text);
}

static int64_t days_since_1970(int year, int month, int day) {
    year -= month <= 2; /* so that a leap day ends the year */
    int into_year = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    return 365 * (int64_t)year + year / 4 - year / 100 + year / 400 + into_year - 719468;
}

static bool is_date(int year, int month, int day) {
    return year >= 1700 && year <= 2200 && month >= 1 && month <= 12 && day >= 1 &&
           days_since_1970(year, month, day) <
               days_since_1970(year + month / 12, month % 12 + 1, 1);
}

/* 2024-01-31T13:45:00.250+01:00, or its beginning; in nanoseconds since 1970. */
static bool read_moment(const char *at, int64_t *moment) {
    int year, month, day, hour = 0, minute = 0, second = 0, east_hours = 0, east_minutes = 0;
    int used = 0;
    if (sscanf(at, "%4d%*1[-/]%2d%*1[-/]%2d%n", &year, &month, &day, &used) != 3)
        return false;
    at += used;
    if (sscanf(at, "%*1[T ]%2d:%2d%n", &hour, &minute, &used) == 2)
        at += used;
    if (sscanf(at, ":%2d%n", &second, &used) == 1)
        at += used;
    int64_t fraction = 0, weight = 1000000000;
    if (*at == '.' || *at == ',')
        for (at++; *at >= '0' && *at <= '9'; at++)
            fraction += (*at - '0') * (weight /= 10);
    int sign = *at == '-' ? -1 : 1;
    if ((*at == '+' || *at == '-') && sscanf(at + 1, "%2d%n", &east_hours, &used) == 1) {
        at += 1 + used + (at[1 + used] == ':');
        if (sscanf(at, "%2d%n", &east_minutes, &used) == 1)
            at += used;
    } else {
        at += *at == 'Z';
    }
    if (*at || !is_date(year, month, day) || (unsigned)hour > 23 || (unsigned)minute > 59 ||
        (unsigned)second > 60)
        return false;
    int64_t minutes = (days_since_1970(year, month, day) * 24 + hour - sign * east_hours) * 60 +
                      minute - sign * east_minutes;
    *moment = (minutes * 60 + second) * 1000000000 + fraction;
    return true;
}

static int take_integer(int field, const char *text) {
    int64_t *value = &session.signals[field - VARIABLE_COUNT].integer;
    const char *name = FIELDS[field].name;
    if (FIELDS[field].kind == INTEGER)
        return read_integer(text, value) && *value >= INT32_MIN && *value <= INT32_MAX
                   ? 0
                   : complain("'%s' is a whole number of 32 bits, and cannot be '%.200s'", name, text);
    if (read_integer(text, value))
        return 0;
    if (!read_moment(text, value))
        return complain("'%s' is a whole number of %s or a date like 2024-01-31T13:45:00, and "
                        "cannot be '%.200s'",
                        name, UNIT, text);
    if (*value % NANOSECONDS_PER_UNIT != 0 && OTHER == UNSET)
        return complain("'%.200s' is finer than the %s in which '%s' counts", text, UNIT, name);
    *value /= NANOSECONDS_PER_UNIT;
    return 0;
}

static int take_value(int field, char *text) {
    if (field < VARIABLE_COUNT)
        return take_choice(field, text);
    int status = FIELDS[field].kind == REAL ? take_real(field, text) : take_integer(field, text);
    return status != 0 ? status : assign(field, 0);
}
