/* Reads a draft of the spec, settles its vocabulary, then puts real atoms in the formulas. */
#include "syntax/ltlf.h"

#include "syntax/ltlf_parser.h"

#include <string.h>

static bool check_draft(Reader *reader) {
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

static bool settle_vocabulary(Reader *reader) {
    const Vocabulary *vocabulary = &reader->spec->vocabulary;
    if (vocabulary->variables.count == 0)
        return declare_mentioned(reader);
    if (reader->options.exclusive && vocabulary->has_booleans)
        return fail(reader->error, STATUS_INPUT,
                    "%s: --exclusive is for undeclared atoms, and this spec declares Booleans; "
                    "list exclusive symbols in a oneof",
                    reader->source->path);
    return true;
}

static bool resolve_atom(Reader *reader, const Symbols *symbols, Mention mention, Formula *atom) {
    FormulaPool *pool = &reader->spec->formulas;
    bool declared = names_find(&symbols->bare, mention.name.text) != NAME_ABSENT;
    if (!mention.value.text && is_truth_digit(mention.name) && !declared) {
        *atom = formula_constant(pool, *mention.name.text == '1' ? OP_TRUE : OP_FALSE);
        return true;
    }
    Symbol symbol;
    if (!symbols_resolve(symbols, reader->source, mention, &symbol, reader->error))
        return false;
    bool boolean = variable_is_boolean(&symbols->vocabulary->variables.items[symbol.variable]);
    *atom = formula_atom(pool, symbol.variable, boolean ? 1 : symbol.value);
    if (boolean && symbol.value == 0)
        *atom = formula_unary(pool, OP_NOT, *atom);
    return true;
}

static bool resolve_formulas(Reader *reader) {
    Spec *spec = reader->spec;
    Symbols symbols;
    symbols_init(&symbols, &spec->vocabulary);
    Formula *resolved = allocate(reader->draft.nodes.count, sizeof *resolved);
    bool ok = true;
    for (Formula draft = 0; ok && draft < reader->draft.nodes.count; draft++) {
        FormulaNode node = formula_node(&reader->draft, draft);
        if (node.op == OP_ATOM)
            ok = resolve_atom(reader, &symbols, reader->mentions.items[node.variable],
                              &resolved[draft]);
        else
            resolved[draft] = formula_copy(&spec->formulas, node, resolved);
    }
    for (size_t i = 0; i < spec->rules.count; i++) {
        Rule *rule = &spec->rules.items[i];
        rule->formula = resolved[rule->formula];
        for (uint32_t j = 0; j < rule->activations.count; j++)
            rule->activations.formulas[j] = resolved[rule->activations.formulas[j]];
    }
    free(resolved);
    symbols_free(&symbols);
    return ok;
}

static void name_rules(Reader *reader) {
    Spec *spec = reader->spec;
    for (size_t i = 0; i < spec->rules.count; i++) {
        Rule *rule = &spec->rules.items[i];
        if (rule->name)
            continue;
        rule->name = arena_format(&spec->arena, "rule_%zu", i + 1);
        for (size_t n = 2; names_find(&reader->rule_names, rule->name) != NAME_ABSENT; n++)
            rule->name = arena_format(&spec->arena, "rule_%zu_%zu", i + 1, n);
    }
}

static void reader_free(Reader *reader) {
    arena_free(&reader->arena);
    formula_pool_free(&reader->draft);
    free(reader->depths.items);
    names_free(&reader->mention_keys);
    free(reader->mentions.items);
    names_free(&reader->variable_names);
    names_free(&reader->rule_names);
    free(reader->line_variables.items);
    names_free(&reader->line_values);
}

bool parse_ltlf(const Source *source, LtlfOptions options, Spec *spec, Error *error) {
    if (source->length > MAX_SOURCE_BYTES)
        return fail(error, STATUS_LIMIT, "%s is past the limit of %d MB", source->path,
                    MAX_SOURCE_BYTES >> 20);
    spec->path = arena_copy(&spec->arena, source->path, strlen(source->path));
    spec->text = arena_copy(&spec->arena, source->text, source->length);
    Reader reader = {.source = source, .options = options, .spec = spec, .error = error};
    bool ok = ltlf_read_draft(&reader) && check_draft(&reader) && settle_vocabulary(&reader) &&
              resolve_formulas(&reader);
    name_rules(&reader);
    if (reader.warning_count > MAX_WARNINGS && source->warnings)
        fprintf(source->warnings, "%s: and %u more warning%s\n", source->path,
                reader.warning_count - MAX_WARNINGS, plural(reader.warning_count - MAX_WARNINGS));
    reader_free(&reader);
    return ok;
}
