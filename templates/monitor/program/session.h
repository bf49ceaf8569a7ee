/* What the program knows, and how it complains. */
enum { ACCEPTED = 0, REJECTED = 1, BAD_INPUT = 2, PAST_LIMIT = 3, SYSTEM_FAILED = 4 };

typedef enum { NAMES, CSV, JSON_LINES, UNKNOWN_FORMAT } Format;
enum { KEY_FIELD = FIELD_COUNT }; /* beside the spec's fields */

/* One trace. */
typedef struct {
    monitor_monitor monitor;
    unsigned long long events;
    monitor_verdict verdict, rule_verdicts[MONITOR_RULE_COUNT];
    bool overflowed;
    char key[];
} Object;

typedef struct {
    const char *program, *key_name;
    Format format;
    bool each_rule, each_failure;
    unsigned long long most_objects;

    unsigned long long line, others, missing, backwards;
    /* The event at hand. */
    int given[FIELD_COUNT + 1];
    monitor_number signals[FIELD_COUNT - VARIABLE_COUNT + 1];
    const char *key;

    /* A table's separator, and the field in each of its columns. */
    char separator;
    int *columns;
    size_t column_count, key_column;
    int titles, title_lacks; /* lines above the header, and a field that the first does not name */
    unsigned long long title_line;
    bool has_decimal_commas, has_doubtful_points, has_strange_keys;

    Object **objects, **slots; /* in order of arrival, and by hash */
    size_t object_count, slot_count;
    Object *current;
    bool ended;
    uint64_t told[MONITOR_RULE_COUNT]; /* its failures that have been printed */
} Session;

/* The monitor's hook has no other way to it. */
static Session session;

static int complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fprintf(stderr, "%s: <stdin>:%llu: ", session.program, session.line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return BAD_INPUT;
}

static int fail_system(const char *action) {
    fprintf(stderr, "%s: cannot %s: %s\n", session.program, action, strerror(errno));
    return SYSTEM_FAILED;
}

static char *trim(char *start, char *end) {
    while (start < end && (*start == ' ' || *start == '\t'))
        start++;
    while (start < end && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    *end = '\0';
    return start;
}

static int compare_loosely(const void *a, const void *b) {
    const Spelling *left = a, *right = b;
    return left->place != right->place ? left->place - right->place
                                       : strcasecmp(left->name, right->name);
}

static int compare_exactly(const void *a, const void *b) {
    int order = compare_loosely(a, b);
    return order ? order : strcmp(((const Spelling *)a)->name, ((const Spelling *)b)->name);
}

static const Spelling *find(int place, const char *name, int (*compare)(const void *, const void *)) {
    Spelling wanted = {place, name, 0, 0};
    return bsearch(&wanted, spellings, SPELLING_COUNT, sizeof wanted, compare);
}

/* The field of a column or a JSON key, or UNSET. */
static int field_named(const char *name) {
    const Spelling *found = find(BEFORE_EQUALS, name, compare_exactly);
    if (!found)
        found = find(BEFORE_EQUALS, name, compare_loosely);
    return found ? found->field : UNSET;
}

static bool is_key(const char *name) {
    return session.key_name && strcasecmp(name, session.key_name) == 0;
}
