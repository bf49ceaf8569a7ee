/* Functions and types that generated code may need. Each is printed only if the code mentions it,
 * because compilers warn of the others. */
#include "emit/monitor/printer.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const char *name; /* after the prefix */
    const char *template;
} Helper;

/* Each comes before those that it uses. */
static const Helper FUNCTIONS[] = {
    {"retire", "part/requests.c"},
    {"intervals", "part/intervals.c"},
    {"newest", "part/newest.c"},
    {"oldest", "part/oldest.c"},
    {"delay", "part/delay.c"},
    {"remember", "part/history.c"},
    {"until", "part/until.c"},
    {"age", "part/age.c"},
    {"countdown", "part/countdown.c"},
    {"since", "part/since.c"},
    {"previous", "part/previous.c"},
    {"test_guess", "part/guess.c"},
    {"decide_aged", "part/decide_aged.c"},
    {"decide", "part/decide.c"},
    {"earlier", "part/tape.c"},
    {"count", "part/tally.c"},
    {"count_on", "part/tally_next.c"},
    {"dequeue", "part/queue.c"},
    {"elapsed", "part/elapsed.c"},
    {"get", "part/get.c"},
    {"put", "part/put.c"},
    {"pick", "part/pick.c"},
    {"only", "part/only.c"},
    {"copy", "part/copy.c"},
    {"worst", "worst.c"},
    {"clear", "clear.c"},
    {0},
};

static const Helper TYPES[] = {
    {"backlog", "part/requests.h"}, {"spans", "part/spans.h"},
    {"window", "part/window.h"},    {"queue", "part/queue.h"},
    {"stamp", "part/stamp.h"},      {"guess", "part/guess.h"},
    {"tally", "tally.h"},           {0},
};

static bool is_word_character(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

/* Gives what follows the comment or string that starts here, or else this. */
static const char *skip_prose(const char *at) {
    if (at[0] == '/' && at[1] == '*')
        return strstr(at + 2, "*/") + 2;
    if (*at != '"')
        return at;
    for (at++; *at != '"'; at++)
        at += *at == '\\';
    return at + 1;
}

/* The next name that is not a member's, or NULL. */
static const char *next_name(const char *code, const char **at) {
    while (**at) {
        const char *start = *at;
        *at = skip_prose(start);
        if (*at > start)
            continue;
        while (is_word_character(**at))
            ++*at;
        bool is_member = start > code && (start[-1] == '.' || start[-1] == '>');
        if (*at > start && !is_member)
            return start;
        *at += *at == start;
    }
    return NULL;
}

bool code_mentions(const char *code, const char *name) {
    size_t length = strlen(name);
    for (const char *at = code, *start; (start = next_name(code, &at));)
        if ((size_t)(at - start) == length && memcmp(start, name, length) == 0)
            return true;
    return false;
}

void print_function(Text *out, const char *head, const char *optional, const char *body) {
    Text unused = {0}, name = {0};
    for (const char *at = optional, *start; (start = next_name(optional, &at)); text_clear(&name)) {
        text_add_bytes(&name, start, (size_t)(at - start));
        if (!code_mentions(body, text_string(&name)))
            c_line(&unused, 0, "(void)%s;", text_string(&name));
    }
    print_statement(out, 0, "%s {", head);
    template_expand(out, "    ${unused}\n    ${body}\n}\n\n",
                    (Hole[]){{"unused", text_string(&unused)}, {"body", body}, {0}});
    text_free(&unused);
    text_free(&name);
}

static void mark_mentions(const Printer *printer, const char *code, const Helper *helpers,
                          bool *wanted) {
    size_t prefix = strlen(printer->name);
    for (const char *at = code, *start; (start = next_name(code, &at));) {
        if (strncmp(start, printer->name, prefix) != 0 || start[prefix] != '_')
            continue;
        const char *rest = start + prefix + 1;
        for (size_t i = 0; helpers[i].name; i++)
            wanted[i] |= strlen(helpers[i].name) == (size_t)(at - rest) &&
                         strncmp(rest, helpers[i].name, (size_t)(at - rest)) == 0;
    }
}

static void print_wanted(Text *out, Printer *printer, const char *code, const Helper *helpers) {
    const char *hook =
        arena_format(&printer->arena, "%s_ON_COUNT(tally, count, step, time);", printer->capitals);
    const Hole holes[] = {
        {"keep_time", printer->vocabulary->has_clock ? "tally->last.time = time;" : "(void)time;"},
        {"hook", printer->options->announces ? hook : ""},
        {0}};
    bool wanted[COUNT_OF(FUNCTIONS)] = {0};
    Text texts[COUNT_OF(FUNCTIONS)] = {0};
    size_t count = 0;
    mark_mentions(printer, code, helpers, wanted);
    for (; helpers[count].name; count++)
        if (wanted[count]) {
            print_template(&texts[count], printer, helpers[count].template, holes);
            mark_mentions(printer, text_string(&texts[count]), helpers, wanted);
        }
    while (count-- > 0)
        text_add(out, keep(printer, &texts[count]));
}

void print_helper_functions(Text *out, Printer *printer, const char *code) {
    print_wanted(out, printer, code, FUNCTIONS);
}

void print_all_helpers(Text *out, Printer *printer) {
    Text names = {0};
    for (const Helper *helper = TYPES; helper->name; helper++)
        text_format(&names, "%s_%s ", printer->name, helper->name);
    for (const Helper *helper = FUNCTIONS; helper->name; helper++)
        if (has_prefix(helper->template, "part/"))
            text_format(&names, "%s_%s ", printer->name, helper->name);
    print_wanted(out, printer, text_string(&names), TYPES);
    print_wanted(out, printer, text_string(&names), FUNCTIONS);
    text_free(&names);
}

void print_helper_types(Text *out, Printer *printer, const char *code) {
    print_wanted(out, printer, code, TYPES);
}
