/* What a word means where a formula is wanted, and where a term is. */
#include "logic/words.h"
#include "syntax/ltlf_reader.h"

#include <string.h>

enum { LONGEST_QUOTED_TERM = 60 };

const Variable *variable_named(const Reader *reader, Word word) {
    uint32_t index = names_find(&reader->symbols.variables, word.text);
    return index == NAME_ABSENT ? NULL : &reader->spec->vocabulary.variables.items[index];
}

static bool is_literal(Word word) {
    return !word.quoted && is_numeral(word.text);
}

bool is_number(const Reader *reader, Word word) {
    const Variable *variable = variable_named(reader, word);
    uint32_t let = names_find(&reader->let_names, word.text);
    return is_literal(word) || has_name(&reader->symbols.signals, word.text) ||
           (variable && variable->numbers) ||
           (let < reader->lets.count && reader->lets.items[let].kind == PHRASE_TERM);
}

bool atom_of(Reader *reader, Mention mention, Formula *atom) {
    FormulaPool *pool = &reader->spec->formulas;
    const Symbols *symbols = &reader->symbols;
    if (!mention.value.text && is_truth_digit(mention.name) &&
        !has_name(&symbols->bare, mention.name.text)) {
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

static bool reject_unknown(Reader *reader, Word word) {
    const Symbols *symbols = &reader->symbols;
    const Names *lists[] = {&symbols->signals, &symbols->bare, &reader->let_names,
                            &symbols->variables};
    Names known = {0};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (size_t j = 0; j < lists[i]->list.count; j++)
            names_intern(&known, lists[i]->list.items[j]);
    Word head = {arena_copy(&reader->arena, word.text, strcspn(word.text, "-")), word.span, false};
    if (!word.quoted && strchr(word.text, '-') && is_number(reader, head))
        (void)reject(reader, word.span,
                     "'%s' is read as one name; to subtract, put spaces round the -", word.text);
    else
        fail_unknown(reader->source, word, "name", &known, reader->error);
    names_free(&known);
    return false;
}

/* Replaces the name of a `let` by what it names. */
static bool expand_let(Reader *reader, Phrase *phrase) {
    uint32_t let = phrase->kind == PHRASE_WORD ? names_find(&reader->let_names, phrase->word.text)
                                               : NAME_ABSENT;
    if (let == NAME_ABSENT)
        return true;
    if (let >= reader->lets.count)
        return reject(reader, phrase->span,
                      "'%s' is used before its let is complete; define it above",
                      phrase->word.text);
    Span span = phrase->span;
    *phrase = reader->lets.items[let];
    phrase->span = span;
    return true;
}

static const char *quoted(Reader *reader, Span span) {
    bool fits = span.end - span.start <= LONGEST_QUOTED_TERM;
    const char *text = fits ? arena_format(&reader->arena, "'%.*s'", SPAN_TEXT(reader, span)) : "";
    return fits && !strpbrk(text, "\r\n") ? text : "this";
}

static bool reject_pattern(Reader *reader, Span span) {
    return reject(reader, span, "%s is a pattern; only ; : | & && and repeats apply to one",
                  quoted(reader, span));
}

static bool reject_number(Reader *reader, Span span) {
    return reject(reader, span,
                  "%s is a number, and a formula is needed here; compare it, as with > 0",
                  quoted(reader, span));
}

/* As in C, `x - y` says that they differ, and some of FRET's requirements are written so. A term
 * of one signal is only a comparison left unfinished. */
static bool truth_of_term(Reader *reader, Phrase *phrase) {
    ExprPool *exprs = &reader->spec->vocabulary.exprs;
    ExprNode node = expr_node(exprs, phrase->term);
    Span span = phrase->span;
    if (node.op < EXPR_ADD || node.op > EXPR_MULTIPLY ||
        !(expr_node(exprs, node.left).reads & expr_node(exprs, node.right).reads & READS_SIGNAL))
        return reject_number(reader, span);
    caution(reader, span,
            "%s is a number, so it is read as != 0; write the comparison that is meant",
            quoted(reader, span));
    Phrase zero = {PHRASE_TERM, .term = expr_integer(exprs, 0)};
    bool ok = read_comparison(reader, *phrase, EXPR_UNEQUAL, span, zero, phrase);
    phrase->span = span;
    return ok;
}

bool as_formula(Reader *reader, Phrase *phrase) {
    if (!expand_let(reader, phrase))
        return false;
    if (phrase->kind == PHRASE_TERM)
        return truth_of_term(reader, phrase);
    if (phrase->kind != PHRASE_WORD)
        return phrase->kind == PHRASE_FORMULA || reject_pattern(reader, phrase->span);
    Word word = phrase->word;
    if (!has_name(&reader->symbols.bare, word.text) && !is_truth_digit(word) &&
        !variable_named(reader, word))
        return has_name(&reader->symbols.signals, word.text) ? reject_number(reader, word.span)
                                                             : reject_unknown(reader, word);
    Phrase atom = {.span = phrase->span};
    return atom_of(reader, (Mention){.name = word}, &atom.formula) &&
           admit(reader, word.span, atom, phrase);
}

static bool term_of_word(Reader *reader, Word word, Expr *term) {
    Vocabulary *vocabulary = &reader->spec->vocabulary;
    const Variable *variable = variable_named(reader, word);
    uint32_t signal = names_find(&reader->symbols.signals, word.text);
    if (signal != NAME_ABSENT)
        *term = signal_expr(vocabulary, signal);
    else if (variable && variable->numbers)
        *term = variable_expr(vocabulary, (uint32_t)(variable - vocabulary->variables.items));
    else if (variable)
        return reject(reader, word.span, "a number is needed here, and '%s' %s", word.text,
                      variable_is_boolean(variable) ? "is a Boolean"
                                                    : "has values that are not integers");
    else if (has_name(&reader->symbols.bare, word.text))
        return reject(reader, word.span, "a number is needed here, and '%s' is a oneof's value",
                      word.text);
    else
        return reject_unknown(reader, word);
    return true;
}

bool as_term(Reader *reader, Phrase *phrase) {
    Span span = phrase->span;
    if (!expand_let(reader, phrase))
        return false;
    if (phrase->kind == PHRASE_FORMULA)
        return reject(reader, span, "a number is needed here, and %s is true or false",
                      quoted(reader, span));
    if (phrase->kind != PHRASE_WORD)
        return phrase->kind == PHRASE_TERM || reject_pattern(reader, span);
    Word word = phrase->word;
    *phrase = (Phrase){.kind = PHRASE_TERM};
    bool ok = is_literal(word) ? read_number(reader, word, phrase)
                               : term_of_word(reader, word, &phrase->term);
    phrase->span = span;
    return ok;
}
