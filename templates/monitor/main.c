/* Feeds the monitor from standard input, one event per line, in constant memory. */
#define _POSIX_C_SOURCE 200809L

#include "monitor.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { ACCEPTED = 0, REJECTED = 1, BAD_INPUT = 2, PAST_LIMIT = 3, SYSTEM_FAILED = 4 };
enum { MAX_LINE = 1 << 20, MAX_RULES_NAMED = 5 };
enum { UNSET = -1, AMBIGUOUS = -2 };
/* Where a name may stand: alone, before '=', or after the '=' of the variable with that number. */
enum { ALONE = -1, BEFORE_EQUALS = -2 };

/* Any name that the spec does not know stands for this value of the first variable. */
static const int OTHER = ${other};

typedef struct {
    const char *name;
    const char *example; /* a value; NULL for a Boolean */
} Variable;

enum { VARIABLE_COUNT = ${variable_count} };
static const Variable VARIABLES[VARIABLE_COUNT + 1] = {
    ${variables}
    {NULL, NULL},
};

typedef struct {
    int place;
    const char *name;
    int variable, value;
} Spelling;

static Spelling spellings[] = {
    ${spellings}
    {BEFORE_EQUALS - 1, "", 0, 0},
};
#define SPELLING_COUNT (sizeof spellings / sizeof *spellings)

${fill}

static const char HELP[] =
    "Reads events from standard input, one per line, and prints the number of each event that\n"
    "changes the verdict. A line names what holds, with commas between: 'a', 'a, x = one', or\n"
    "'-' for nothing. Empty lines are not events.\n"
    "\n"
    "  --rules  also print every change in a rule's verdict\n"
    "  --help   print this\n"
    "\n"
    "Exit status: 0 if the whole trace is accepted, 1 if not, 2 on a line that is no event.\n";

typedef struct {
    const char *program;
    bool each_rule;
    unsigned long long line, events, others;
    monitor_monitor monitor;
    monitor_verdict verdict, rule_verdicts[MONITOR_RULE_COUNT];
    int given[VARIABLE_COUNT + 1];
} Session;

static int complain(const Session *session, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fprintf(stderr, "%s: <stdin>:%llu: ", session->program, session->line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return BAD_INPUT;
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

static int assign(Session *session, int variable, int value) {
    if (session->given[variable] != UNSET && session->given[variable] != value)
        return complain(session, "'%s' has one value at each step, and this line gives it two",
                        VARIABLES[variable].name);
    session->given[variable] = value;
    return 0;
}

static int take_unknown(Session *session, int place, const char *name) {
    const Spelling *close = find(place, name, compare_loosely);
    bool may_be_other = OTHER != UNSET && (place == ALONE || place == 0);
    if (close && !(may_be_other && close->variable == 0 && close->value == OTHER))
        return complain(session, "unknown name '%.200s'; did you mean '%s'?", name, close->name);
    if (may_be_other) {
        if (session->given[0] != UNSET)
            return complain(session,
                            "unknown name '%.200s' after this line's activity; put a name that "
                            "has a comma in quotes",
                            name);
        if (session->others++ == 0)
            complain(session, "warning: the model has no activity '%.200s'; it counts as any other",
                     name);
        return assign(session, 0, OTHER);
    }
    if (place >= 0)
        return complain(session, "'%.200s' is no value of '%s'", name, VARIABLES[place].name);
    if (place == ALONE && find(BEFORE_EQUALS, name, compare_exactly))
        return complain(session, "'%s' needs a value, after '='", name);
    if (place == BEFORE_EQUALS)
        return complain(session, "unknown variable '%.200s'; put a name that has '=' in quotes",
                        name);
    return complain(session, "unknown name '%.200s'; a line names what holds, with commas between",
                    name);
}

static int take_symbol(Session *session, const char *name, const char *value) {
    int place = ALONE;
    if (value) {
        const Spelling *variable = find(BEFORE_EQUALS, name, compare_exactly);
        if (!variable)
            return take_unknown(session, BEFORE_EQUALS, name);
        place = variable->variable;
        name = value;
    }
    bool is_truth = place != ALONE && !VARIABLES[place].example;
    const Spelling *found = find(place, name, is_truth ? compare_loosely : compare_exactly);
    if (!found)
        return take_unknown(session, place, name);
    if (found->value == AMBIGUOUS)
        return complain(session, "'%s' is a value of several variables; say which, as in %s = %s",
                        name, VARIABLES[found->variable].name, name);
    return assign(session, found->variable, found->value);
}

static char *trim(char *start, char *end) {
    while (start < end && (*start == ' ' || *start == '\t'))
        start++;
    while (start < end && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    *end = '\0';
    return start;
}

typedef struct {
    char *text; /* NULL if it is missing, or its quote is never closed */
    bool quoted;
    char ending; /* what follows it */
} Word;

/* Cuts the next word out of the line, in place. */
static Word cut_word(char **cursor) {
    char *at = *cursor + strspn(*cursor, " \t"), *end;
    Word word = {at, *at == '"' || *at == '\'', '\0'};
    if (word.quoted) {
        char quote = *at++;
        for (end = word.text; *at && *at != quote; at++) {
            at += *at == '\\' && (at[1] == '\\' || at[1] == quote);
            *end++ = *at;
        }
        if (!*at)
            return (Word){NULL, true, '\0'};
        at += 1 + strspn(at + 1, " \t");
        word.ending = *at;
        *end = '\0';
    } else {
        at += strcspn(at, ",=;");
        word.ending = *at;
        word.text = *trim(word.text, at) ? word.text : NULL;
    }
    *cursor = at + (word.ending != '\0');
    return word;
}

static int take_symbols(Session *session, char *line) {
    if (strcmp(line, "-") != 0 && find(ALONE, line, compare_exactly))
        return take_symbol(session, line, NULL); /* whatever marks it has in it */
    for (char ending = ','; ending != '\0';) {
        Word name = cut_word(&line), value = {NULL, false, name.ending};
        if (name.ending == '=')
            value = cut_word(&line);
        ending = value.ending;
        if (!name.text || (name.ending == '=' && !value.text))
            return complain(session, "a name is missing, or its quote is never closed");
        if (ending != ',' && ending != '\0')
            return complain(session, "expected ',' and found '%c'; each event has its own line",
                            ending);
        bool is_nothing = !name.quoted && !value.text && strcmp(name.text, "-") == 0;
        int status = is_nothing ? 0 : take_symbol(session, name.text, value.text);
        if (status != 0)
            return status;
    }
    return 0;
}

/* Names the rules to blame: those with the spec's own verdict. */
static void print_culprits(const Session *session) {
    size_t count = 0;
    for (size_t rule = 0; rule < MONITOR_RULE_COUNT; rule++)
        if (monitor_rule_verdict(&session->monitor, rule) == session->verdict &&
            count++ < MAX_RULES_NAMED)
            printf("%s%s", count == 1 ? " (" : "; ", monitor_rule_name(rule));
    if (count > MAX_RULES_NAMED)
        printf("; and %zu more", count - MAX_RULES_NAMED);
    fputs(count > 0 ? ")" : " (the rules conflict)", stdout);
}

static void report(Session *session, monitor_verdict verdict) {
    bool first = session->events == 1;
    for (size_t rule = 0; session->each_rule && rule < MONITOR_RULE_COUNT; rule++) {
        monitor_verdict now = monitor_rule_verdict(&session->monitor, rule);
        if (first || now != session->rule_verdicts[rule])
            printf("%llu: rule %s: %s\n", session->events, monitor_rule_name(rule),
                   monitor_verdict_name(now));
        session->rule_verdicts[rule] = now;
    }
    if (!first && verdict == session->verdict)
        return;
    session->verdict = verdict;
    printf("%llu: %s", session->events, monitor_verdict_name(verdict));
    if (MONITOR_RULE_COUNT > 1 && verdict >= MONITOR_VIOLATED_SO_FAR)
        print_culprits(session);
    putchar('\n');
}

static int take_line(Session *session, char *start, char *end) {
    if (memchr(start, '\0', (size_t)(end - start)))
        return complain(session, "this is not UTF-8 text");
    if (session->line == 1 && end - start >= 3 && memcmp(start, "\xef\xbb\xbf", 3) == 0)
        start += 3;
    char *line = trim(start, end);
    if (!*line)
        return 0;
    for (int v = 0; v < VARIABLE_COUNT; v++)
        session->given[v] = UNSET;
    int status = take_symbols(session, line);
    if (status != 0)
        return status;
    uint32_t values[VARIABLE_COUNT + 1] = {0};
    for (int v = 0; v < VARIABLE_COUNT; v++) {
        if (session->given[v] != UNSET)
            values[v] = (uint32_t)session->given[v];
        else if (v == 0 && OTHER != UNSET)
            values[v] = (uint32_t)OTHER;
        else if (VARIABLES[v].example)
            return complain(session, "this line gives '%s' no value, and it needs one, such as %s",
                            VARIABLES[v].name, VARIABLES[v].example);
    }
    monitor_event event = {0};
    monitor_fill(&event, values);
    session->events++;
    report(session, monitor_step(&session->monitor, event));
    return 0;
}

static int fail_system(const Session *session, const char *action) {
    fprintf(stderr, "%s: cannot %s: %s\n", session->program, action, strerror(errno));
    return SYSTEM_FAILED;
}

/* Output is flushed before each wait for input: verdicts show at once, and files go fast. */
static int take_input(Session *session) {
    static char line[MAX_LINE + 1], chunk[1 << 16];
    size_t length = 0;
    char previous = '\0';
    for (;;) {
        if (fflush(stdout) != 0)
            return fail_system(session, "write the verdicts");
        ssize_t count = read(STDIN_FILENO, chunk, sizeof chunk);
        if (count < 0 && errno != EINTR)
            return fail_system(session, "read the events");
        if (count == 0)
            return take_line(session, line, line + length);
        for (ssize_t i = 0; i < count; previous = chunk[i++]) {
            if (chunk[i] != '\n' && chunk[i] != '\r') {
                if (length == MAX_LINE) {
                    complain(session, "a line has at most %d bytes", MAX_LINE);
                    return PAST_LIMIT;
                }
                line[length++] = chunk[i];
            } else if (chunk[i] == '\r' || previous != '\r') {
                int status = take_line(session, line, line + length);
                if (status != 0)
                    return status;
                session->line++;
                length = 0;
            }
        }
    }
}

int main(int argc, char **argv) {
    static Session session;
    const char *slash = strrchr(argv[0], '/');
    session.program = slash ? slash + 1 : argv[0];
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            printf("Usage: %s [--rules] < EVENTS\n\n%s\nExample:\n  tail -f events.txt | %s\n",
                   session.program, HELP, argv[0]);
            return 0;
        }
        if (strcmp(argv[i], "--rules") != 0) {
            fprintf(stderr, "%s: unknown argument '%s'; usage: %s [--rules] < EVENTS\n",
                    session.program, argv[i], session.program);
            return BAD_INPUT;
        }
        session.each_rule = true;
    }
    qsort(spellings, SPELLING_COUNT, sizeof *spellings, compare_exactly);
    session.line = 1;
    monitor_init(&session.monitor);
    int status = take_input(&session);
    if (status != 0)
        return status;
    if (fflush(stdout) != 0 || ferror(stdout))
        return fail_system(&session, "write the verdicts");
    if (session.others > 1)
        fprintf(stderr, "%s: warning: %llu events had an activity that the model does not name\n",
                session.program, session.others);
    if (session.events == 0)
        fprintf(stderr, "%s: no events, and no spec accepts the empty trace\n", session.program);
    return monitor_current(&session.monitor) <= MONITOR_SATISFIED_SO_FAR ? ACCEPTED : REJECTED;
}
