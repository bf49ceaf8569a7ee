/* Feeds the monitor from standard input, one event per line. */
#define _POSIX_C_SOURCE 200809L

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { MAX_LINE = 1 << 20, DEFAULT_MAX_KEYS = 100000 };

${sections}
static const char USAGE[] =
    "[--rules] [--failures] [--format FORMAT] [--key COLUMN [--max-keys N]] < EVENTS";
static const char HELP[] =
    "Reads events from standard input, one per line, and prints the number of each event that\n"
    "changes the verdict. Empty lines are not events.\n"
    "\n"
    "  --format FORMAT  how events are written (default: as the first line shows)\n"
    "      names        what holds, with commas between: 'a', 'a, x = one', or '-' for nothing\n"
    "      csv          a line that names the columns, then a row for each event\n"
    "      jsonl        an object for each event: {\"a\": true, \"x\": \"one\"}\n"
    "  --key COLUMN     keep a monitor for each value in this column, or of this JSON key\n"
    "  --max-keys N     the most of those (default: 100000)\n"
    "  --rules          also print every change in a rule's verdict\n"
    "  --failures       print every step at which a rule 'G p' fails, and the result at the end;\n"
    "                   always on for csv and jsonl, and for a spec with signals\n"
    "  --help           print this\n"
    "\n"
    "Exit status: 0 if every trace is accepted, 1 if not, 2 on a line that is no event, 3 at a limit.\n";

/* Whether the text starts with a cell that no line of names starts with. */
static bool starts_with_truth(const char *text, const char *end) {
    char word[8] = "";
    size_t length = 0;
    while (text < end && strchr("\r\n \"", *text))
        text++;
    while (text < end && length + 1 < sizeof word && !strchr(",\r\n \"", *text))
        word[length++] = *text++;
    return FIELDS[0].kind == BOOLEAN && find(0, word, compare_loosely) &&
           !find(ALONE, word, compare_exactly);
}

/* "a,b" may be a header or an event. The rest of the input tells, if some has come. */
static Format detect_format(const char *line, const char *rest, const char *rest_end) {
    if (*line == '{' && (OTHER == UNSET || strchr(line, '"')) && !find(ALONE, line, compare_exactly))
        return JSON_LINES;
    Header header = find_header(line);
    bool is_header = header.lacking == UNSET && header.known > 0;
    if (session.key_name || strncasecmp(line, "sep=", strlen("sep=")) == 0 ||
        (HAS_SIGNALS && !strchr(line, '=')))
        return CSV;
    return is_header && (!header.is_an_event || starts_with_truth(rest, rest_end)) ? CSV : NAMES;
}

static int complete_event(uint32_t *values) {
    for (int field = 0; field < FIELD_COUNT; field++) {
        bool is_optional = FIELDS[field].kind == BOOLEAN ||
                           (!FIELDS[field].needed && (session.format != NAMES || field >= VARIABLE_COUNT));
        if (session.given[field] != UNSET)
            values[field] = (uint32_t)session.given[field];
        else if (field == 0 && OTHER != UNSET && session.format == NAMES)
            values[field] = (uint32_t)OTHER;
        else if (is_optional)
            values[field] = 0;
        else if (FIELDS[field].kind == REAL)
            note_missing(field);
        else
            return complain("this line gives '%s' no value, and it needs one, such as %s",
                            FIELDS[field].name, FIELDS[field].example);
    }
    if (session.key_name && !*session.key)
        return complain("this line gives the key '%s' no value", session.key_name);
    return 0;
}

static int read_event(char *line) {
    uint32_t values[FIELD_COUNT + 1];
    for (int field = 0; field < FIELD_COUNT; field++)
        session.given[field] = UNSET;
    session.key = "";
    int status = session.format == NAMES ? take_names(line)
                 : session.format == CSV ? take_row(line)
                                         : take_object(line);
    status = status != 0 ? status : complete_event(values);
    status = status != 0 ? status : choose_object(session.key);
    if (status == 0) {
        monitor_event event = {0};
        monitor_fill(&event, values, session.signals);
        take_event(event);
    }
    return status;
}

/* `rest` is what has been read beyond the line. */
static int take_line(char *start, char *end, const char *rest, const char *rest_end) {
    if (memchr(start, '\0', (size_t)(end - start)))
        return complain("this is not UTF-8 text");
    if (session.line == 1 && end - start >= 3 && memcmp(start, "\xef\xbb\xbf", 3) == 0)
        start += 3;
    *end = '\0';
    if (start[strspn(start, " \t")] == '\0')
        return 0;
    if (session.format == UNKNOWN_FORMAT && (HAS_SIGNALS || session.key_name) && *start == '[')
        return complain("this looks like a JSON array; write one object on each line");
    if (session.format == UNKNOWN_FORMAT)
        session.format = detect_format(start + strspn(start, " "), rest, rest_end);
    session.each_failure |= session.format != NAMES;
    if (session.format != CSV)
        return read_event(trim(start, end));
    if (is_empty_row(start))
        return 0;
    return session.column_count == 0 ? take_header(start) : read_event(start);
}

/* Output is flushed before each wait for input: verdicts show at once, and files go fast. */
static int take_input(void) {
    static char line[MAX_LINE + 1], chunk[1 << 16];
    size_t length = 0;
    char previous = '\0';
    for (;;) {
        if (fflush(stdout) != 0)
            return fail_system("write the verdicts");
        ssize_t count = read(STDIN_FILENO, chunk, sizeof chunk);
        if (count < 0 && errno != EINTR)
            return fail_system("read the events");
        if (count == 0)
            return take_line(line, line + length, chunk, chunk);
        for (ssize_t i = 0; i < count; previous = chunk[i++]) {
            if (chunk[i] != '\n' && chunk[i] != '\r') {
                if (length == MAX_LINE) {
                    complain("a line has at most %d bytes", MAX_LINE);
                    return PAST_LIMIT;
                }
                line[length++] = chunk[i];
            } else if (chunk[i] == '\r' || previous != '\r') {
                int status = take_line(line, line + length, chunk + i, chunk + count);
                if (status != 0)
                    return status;
                session.line++;
                length = 0;
            }
        }
    }
}

static int refuse_usage(const char *problem, const char *argument) {
    fprintf(stderr, "%s: %s '%s'; usage: %s %s\n", session.program, problem, argument,
            session.program, USAGE);
    return BAD_INPUT;
}

static bool is_option(const char *argument, const char *name) {
    size_t length = strlen(name);
    return strncmp(argument, name, length) == 0 && (!argument[length] || argument[length] == '=');
}

static int take_option(const char *option, const char *value) {
    static const char *const FORMATS[] = {[NAMES] = "names", [CSV] = "csv", [JSON_LINES] = "jsonl"};
    int64_t number;
    if (is_option(option, "--key")) {
        session.key_name = value;
    } else if (is_option(option, "--format")) {
        for (session.format = NAMES; strcmp(value, FORMATS[session.format]) != 0;)
            if (++session.format == UNKNOWN_FORMAT)
                return refuse_usage("--format is names, csv or jsonl, not", value);
    } else if (read_integer(value, &number) && number > 0) {
        session.most_objects = (unsigned long long)number;
    } else {
        return refuse_usage("--max-keys takes a number above 0, not", value);
    }
    return 0;
}

static int take_arguments(char **arguments) {
    for (int status; *arguments; arguments++) {
        const char *option = *arguments, *equals = strchr(option, '=');
        if (strcmp(option, "--rules") == 0)
            session.each_rule = true;
        else if (strcmp(option, "--failures") == 0)
            session.each_failure = true;
        else if (!is_option(option, "--key") && !is_option(option, "--format") &&
                 !is_option(option, "--max-keys"))
            return refuse_usage("unknown argument", option);
        else if (!equals && !arguments[1])
            return refuse_usage("no value follows", option);
        else if ((status = take_option(option, equals ? equals + 1 : *++arguments)) != 0)
            return status;
    }
    if (session.key_name && session.format == NAMES)
        return refuse_usage("--key needs csv or jsonl, not", "names");
    return 0;
}

/* One that is rejected counts for more than one that is not known. */
static int end_all(void) {
    if (session.titles > 0 && session.column_count == 0)
        return refuse_titles();
    int status = session.object_count > 0 ? ACCEPTED : REJECTED;
    for (size_t i = 0; i < session.object_count; i++) {
        int own = end_object(session.objects[i]);
        status = own == ACCEPTED || status == REJECTED ? status : own;
    }
    if (fflush(stdout) != 0 || ferror(stdout))
        return fail_system("write the verdicts");
    if (session.others > 1)
        fprintf(stderr, "%s: warning: %llu events had an activity that the model does not name\n",
                session.program, session.others);
    if (session.missing > 1)
        fprintf(stderr, "%s: warning: %llu values were missing\n", session.program, session.missing);
    if (session.each_failure && !COUNTS)
        fprintf(stderr, "%s: note: failures are counted only if it is built with --failures all\n",
                session.program);
    if (session.object_count == 0)
        fprintf(stderr, "%s: no events, and no spec accepts the empty trace\n", session.program);
    return status;
}

int main(int argc, char **argv) {
    const char *slash = strrchr(argv[0], '/');
    session.program = slash ? slash + 1 : argv[0];
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            printf("Usage: %s %s\n\n%s\nExample:\n  tail -f events.txt | %s\n", session.program,
                   USAGE, HELP, argv[0]);
            return 0;
        }
    session.format = UNKNOWN_FORMAT;
    session.most_objects = DEFAULT_MAX_KEYS;
    session.each_failure = HAS_SIGNALS;
    session.line = 1;
    qsort(spellings, SPELLING_COUNT, sizeof *spellings, compare_exactly);
    int status = take_arguments(argv + 1);
    status = status != 0 ? status : take_input();
    return status != 0 ? status : end_all();
}
