#include "cli/input.h"

#include "base/file.h"
#include "syntax/automaton.h"
#include "syntax/minerful.h"
#include "translate/passes.h"

#include <string.h>
#include <unistd.h>

static const char *const NEXT_READINGS[] = {"strong", "weak", NULL};
static const char *const STEPS[] = {"first", "last", NULL};
static const char *const LANGUAGES[] = {"ltlf", "decl", "ltn", "hoa", "json", NULL};
static const char *const DIALECTS[] = {"standard", "alloy", NULL};

void input_init(Input *input) {
    *input =
        (Input){.next = NEXT_UNSTATED,
                .language = LANGUAGE_BY_EXTENSION,
                .dialect = -1,
                .limits = DEFAULT_LIMITS,
                .options = {
                    {"formula", "TEXT", "the spec itself, in place of a file", 'f',
                     .text = &input->formula},
                    {"exclusive", NULL, "exactly one of the atoms holds at each step",
                     .flag = &input->exclusive},
                    {"next", NULL, "how to read a plain X (default: strong)",
                     .choice = &input->next, .choices = NEXT_READINGS},
                    {"at", NULL, "the step at which rules are read (default: first)",
                     .choice = &input->at, .choices = STEPS},
                    {"language", NULL, "the spec's language (default: by its extension, else ltlf)",
                     .choice = &input->language, .choices = LANGUAGES},
                    {"dialect", NULL, "of a .decl file; alloy has Precedence the other way round",
                     .choice = &input->dialect, .choices = DIALECTS},
                    {"max-states", "N", "give up past this many states (default: 4000000)",
                     .count = &input->limits.max_states, .least = 1, .most = 1u << 30},
                    {"max-memory", "MB", "give up past this much memory (default: 1024)",
                     .count = &input->limits.max_memory_mb, .least = 1, .most = 1u << 20},
                    {"dump", "STAGES", "print these to stderr: formula,terms,factors,dfa,plan",
                     .text = &input->stages},
                }};
}

/* No formula starts as an automaton does, so those are known even on standard input. */
static Language language_of(const char *path, const char *text) {
    const char *start = text + strspn(text, " \t\r\n");
    if (*start == '{' && strstr(text, "\"edges\"") && strstr(text, "\"initial\""))
        return LANGUAGE_JSON;
    if (path_has_extension(path, ".decl") || is_minerful_model(text))
        return LANGUAGE_DECL;
    if (path_has_extension(path, ".hoa") || has_prefix(start, "HOA:"))
        return LANGUAGE_HOA;
    if (*start == '{')
        return LANGUAGE_JSON;
    return path_has_extension(path, ".ltn") ? LANGUAGE_LTN : LANGUAGE_LTLF;
}

static bool read_stages(Input *input, Error *error) {
    for (const char *name = input->stages; name;) {
        size_t length = strcspn(name, ","), stage = 0;
        while (STAGE_NAMES[stage] && (strlen(STAGE_NAMES[stage]) != length ||
                                      strncmp(name, STAGE_NAMES[stage], length) != 0))
            stage++;
        if (!STAGE_NAMES[stage])
            return fail(error, STATUS_INPUT,
                        "--dump takes some of formula,terms,factors,dfa,plan, not '%.*s'",
                        (int)length, name);
        input->dumps |= 1u << stage;
        name = name[length] ? name + length + 1 : NULL;
    }
    return true;
}

bool input_read(Input *input, CommandLine *line, Error *error) {
    if (!read_stages(input, error))
        return false;
    const char *path = "<formula>";
    if (input->formula) {
        text_add(&input->text, input->formula);
        if (utf8_prefix(input->formula, input->text.length) < input->text.length)
            return fail(error, STATUS_INPUT, "the formula is not UTF-8 text");
    } else if (line->operand_count == 0) {
        return fail(error, STATUS_INPUT, "no spec: give a file, - or -f 'FORMULA'; usage: %s",
                    line->usage);
    } else {
        path = line->operands[0];
        memmove(line->operands, line->operands + 1, --line->operand_count * sizeof path);
        if (strpbrk(path, "(&|!> ") && !strpbrk(path, "./") && access(path, F_OK) != 0)
            return fail(error, STATUS_INPUT, "there is no file '%s'; a formula goes after -f",
                        path);
        if (!file_read_text(path, MAX_SOURCE_BYTES, &input->text, error))
            return false;
    }
    if (input->language == LANGUAGE_BY_EXTENSION)
        input->language = language_of(path, text_string(&input->text));
    if (input->dialect >= 0 && input->language != LANGUAGE_DECL)
        return fail(error, STATUS_INPUT, "--dialect is for Declare models, and %s is none", path);
    input->source = (Source){.path = strcmp(path, "-") == 0 ? "<stdin>" : path,
                             .text = text_string(&input->text),
                             .length = input->text.length,
                             .warnings = stderr,
                             .dialect = (DeclareDialect)(input->dialect + 1)};
    return true;
}

bool input_read_only(Input *input, CommandLine *line, Error *error) {
    if (input->formula && line->operand_count > 0)
        return fail(error, STATUS_INPUT, "two specs: -f and %s", line->operands[0]);
    return input_read(input, line, error);
}

static bool parse(Input *input, World world, Error *error) {
    if (input->language == LANGUAGE_LTN)
        return fail(error, STATUS_INPUT,
                    "%s is a Real Logic knowledge base, which has no automaton: build or emit "
                    "a trainer from it",
                    input->source.path);
    if (input->at && input->language != LANGUAGE_LTLF)
        return fail(error, STATUS_INPUT,
                    "%s is about whole traces, so --at last does not apply to it",
                    input->source.path);
    if (input->language == LANGUAGE_DECL)
        return parse_decl(&input->source, world, &input->spec, error);
    LtlfOptions options = {.exclusive = input->exclusive,
                           .next = (NextReading)input->next,
                           .at_last = input->at,
                           .range = input->range};
    if (input->language == LANGUAGE_HOA)
        return parse_hoa(&input->source, options, &input->spec, error);
    if (input->language == LANGUAGE_JSON)
        return parse_automaton_json(&input->source, options, &input->spec, error);
    return parse_ltlf(&input->source, options, &input->spec, error);
}

/* A command may need no automaton of all the rules, so it is no failure if there is none to show.
 */
static void dump_stages(const Input *input) {
    const Spec *spec = &input->spec;
    Job job = {spec, spec->rules.items, spec->rules.count, .dump = {stderr, input->dumps}};
    dump_formulas(job.dump, spec, job.rules, job.count);
    if (!(input->dumps & (1u << STAGE_TERMS | 1u << STAGE_FACTORS | 1u << STAGE_DFA)))
        return;
    Dfa dfa;
    Error why;
    if (!translate_job(job, input->limits, &dfa, &why))
        fprintf(stderr, "== no automaton: %s\n", why.message);
    dfa_free(&dfa);
}

bool input_parse(Input *input, World world, Error *error) {
    if (!parse(input, world, error))
        return false;
    dump_stages(input);
    return true;
}

bool input_load(Input *input, CommandLine *line, int argc, char **argv, Error *error) {
    return options_parse(line, argc, argv, error) && input_read_only(input, line, error) &&
           input_parse(input, WORLD_OPEN, error);
}

void input_free(Input *input) {
    spec_free(&input->spec);
    text_free(&input->text);
}
