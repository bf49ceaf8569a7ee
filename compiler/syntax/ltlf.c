#include "syntax/ltlf.h"

#include "syntax/ltlf_parser.h"

#include <string.h>

static bool parse(Reader *reader, bool declaring) {
    reader->declaring = declaring;
    reader->next_token = reader->open_brackets = 0;
    reader->token = (Span){0};
    reader->kind = TOKEN_END;
    return ltlf_parse(reader) == 0;
}

static bool settle_vocabulary(Reader *reader) {
    const Vocabulary *vocabulary = &reader->spec->vocabulary;
    if (vocabulary->variables.count == 0 && vocabulary->signals.count == 0)
        return declare_mentioned(reader);
    if (reader->options.exclusive && vocabulary->has_booleans)
        return fail(reader->error, STATUS_INPUT,
                    "%s: --exclusive is for undeclared atoms, and this spec declares Booleans; "
                    "list exclusive symbols in a oneof",
                    reader->source->path);
    return true;
}

static bool read_rules(Reader *reader) {
    symbols_init(&reader->symbols, &reader->spec->vocabulary);
    settle_signs(reader);
    bool ok = parse(reader, false);
    symbols_free(&reader->symbols);
    return ok;
}

static bool check_rules(Reader *reader) {
    if (reader->spec->rules.count == 0)
        return fail(reader->error, STATUS_INPUT, "%s: the spec has no formula or rule",
                    reader->source->path);
    if (reader->options.next == NEXT_UNSTATED && reader->plain_next.end && reader->marked_next.end)
        return reject(reader, reader->plain_next,
                      "the spec has both %.*s and %.*s, as in Spot and Lydia, where the first is "
                      "weak; here it is strong. Say which: --next weak or --next strong",
                      SPAN_TEXT(reader, reader->plain_next),
                      SPAN_TEXT(reader, reader->marked_next));
    return true;
}

static void reader_free(Reader *reader) {
    arena_free(&reader->arena);
    free(reader->tokens.items);
    names_free(&reader->words);
    names_free(&reader->variable_names);
    names_free(&reader->let_names);
    free(reader->bodies.items);
    free(reader->line_variables.items);
    names_free(&reader->line_values);
    free(reader->lets.items);
    free(reader->shapes.items);
    free(reader->members.items);
    for (size_t i = 0; i < reader->patterns.count; i++)
        pattern_free(&reader->patterns.items[i]);
    free(reader->patterns.items);
    names_free(&reader->rule_names);
}

bool parse_ltlf(const Source *source, LtlfOptions options, Spec *spec, Error *error) {
    if (source->length > MAX_SOURCE_BYTES)
        return fail(error, STATUS_LIMIT, "%s is past the limit of %d MB", source->path,
                    MAX_SOURCE_BYTES >> 20);
    spec->path = arena_copy(&spec->arena, source->path, strlen(source->path));
    spec->text = arena_copy(&spec->arena, source->text, source->length);
    spec->at_last = options.at_last;
    Reader reader = {.source = source,
                     .options = options,
                     .spec = spec,
                     .error = error,
                     .pattern_builder.pool = &spec->formulas};
    bool ok = scan_tokens(&reader) && parse(&reader, true) && settle_vocabulary(&reader) &&
              read_rules(&reader) && check_rules(&reader);
    if (ok)
        spec_derive_variables(spec, options.range);
    name_rules(&reader);
    if (reader.warning_count > MAX_WARNINGS && source->warnings)
        fprintf(source->warnings, "%s: and %u more warning%s\n", source->path,
                reader.warning_count - MAX_WARNINGS, plural(reader.warning_count - MAX_WARNINGS));
    reader_free(&reader);
    return ok;
}
