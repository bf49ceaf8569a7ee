/* What the parts of the .ltlf reader share. The text is scanned once and parsed twice: first for
 * its declarations, which may stand anywhere and decide what `+`, `*` and `=` mean, then for its
 * rules.
 */
#ifndef SYNTAX_LTLF_READER_H
#define SYNTAX_LTLF_READER_H

#include "base/text.h"
#include "logic/nfa_builder.h"
#include "syntax/ltlf.h"
#include "syntax/symbols.h"

typedef struct {
    Span span;
    uint32_t word;   /* of a name or a number: its text, in Reader.words */
    int16_t kind;    /* the parser's */
    uint8_t detail;  /* an Operator, an ExprOp or a SignalKind */
    bool is_operand; /* a name or number in a formula, not in its bounds */
} Token;

/* What the brackets after an operator say: [!], [2], [2!], [1..3], [1..], [1:3!], [0..2s]. */
typedef struct {
    uint64_t from, to;
    bool numbered, ranged, colon, strong, timed;
} Bounds;

/* One end of a window; `number.text` is NULL where there is none. */
typedef struct {
    Word number, unit;
} Bound;

typedef enum {
    PHRASE_FORMULA,
    PHRASE_TERM,
    PHRASE_WORD, /* a name or a whole number, whose use will say which of those it is */
    PHRASE_PATTERN,
} PhraseKind;

typedef struct {
    PhraseKind kind;
    Span span;
    Formula formula;
    Expr term;        /* also the right side of a comparison, which the next one may share */
    ExprOp compared;  /* that comparison's operator, unless brackets hide it */
    uint32_t pattern; /* in Reader.patterns */
    Word word;
    bool bracketed;
    Operator unbracketed; /* the outermost binary operator if no brackets hide it, else OP_FALSE */
    Span blind;           /* an operator that looks off the trace from where a rule is read */
    const char *title;    /* its text, if it is just a template */
    Activations activations; /* likewise */
} Phrase;

/* The formula of a rule, or what a `let` names. */
typedef struct {
    Span span;
    bool is_let;
} Body;

/* An item of `in { ... }`. */
typedef struct {
    Phrase from, to;
    bool is_range;
} Member;

typedef struct {
    uint32_t depth;
    bool temporal;
} FormulaShape;

typedef struct {
    const Source *source;
    LtlfOptions options;
    Spec *spec;
    Error *error;
    Arena arena;
    uint32_t warning_count;

    /* Scanning. */
    VEC(Token) tokens; /* up to the end, or the first that is wrong */
    Names words;
    uint32_t open_squares, open_patterns;
    bool in_braces;

    /* The place of the scanner, and then of the parser. */
    size_t next_token;
    Span token, previous;
    int kind, previous_kind;
    uint32_t open_brackets;

    /* The first parse. */
    bool declaring;
    Names variable_names, let_names; /* the first has all declared names */
    VEC(Body) bodies;
    bool line_is_given;
    SignalKind line_kind;
    VEC(Word) line_variables; /* of the `oneof` line being read */
    Names line_values;

    /* The second. */
    Symbols symbols;
    VEC(Phrase) lets;
    VEC(FormulaShape) shapes; /* of each formula */
    VEC(Member) members;
    VEC(Pattern) patterns;
    PatternBuilder pattern_builder;
    Span plain_next, marked_next; /* a plain X and an X[!]; empty if there is none */
    Names rule_names;
    uint32_t line, line_counted_to;
} Reader;

#define reject(reader, span, ...) fail_at((reader)->source, span, (reader)->error, __VA_ARGS__)
#define reject_past_limit(reader, span, ...) \
    (source_error((reader)->source, span, (reader)->error, STATUS_LIMIT, __VA_ARGS__), false)

/* Each warning costs a pass over the source, and nobody reads hundreds. */
enum { MAX_WARNINGS = 20 };

#define caution(reader, span, ...)                                                               \
    ((reader)->warning_count++ < MAX_WARNINGS ? source_warn((reader)->source, span, __VA_ARGS__) \
                                              : (void)0)

/* For "%.*s". */
#define SPAN_TEXT(reader, span) \
    (int)((span).end - (span).start), (reader)->source->text + (span).start

/* Spot's constants, unless they are declared as values. */
static inline bool is_truth_digit(Word word) {
    return !word.quoted && (word.text[0] == '0' || word.text[0] == '1') && !word.text[1];
}

static inline bool has_name(const Names *names, const char *name) {
    return names_find(names, name) != NAME_ABSENT;
}

/* ltlf_scanner.l. A wrong token is not a failure until the parser comes to it. */
bool scan_tokens(Reader *reader);

/* ltlf_tokens.c: words that are keywords only where no name could stand. */
void add_token(Reader *reader, Token token);
/* The kind of the token that many from the end, 1 being the latest; TOKEN_END before the first. */
int kind_back(const Reader *reader, size_t back);
bool ends_operand(int kind);
void settle_given(Reader *reader);
Word token_word(const Reader *reader, const Token *token);

/* ltlf_signs.c: turns each `+` and `*` between terms from a connective into arithmetic. */
void settle_signs(Reader *reader);
bool is_equality(int kind); /* of a token */

/* ltlf_declarations.c: variables and signals. */
bool declare_boolean(Reader *reader, Word name);
bool declare_signal(Reader *reader, Word name);
bool declare_clock(Reader *reader, Word name, Word unit);
bool declare_value(Reader *reader, Word value);
bool declare_range(Reader *reader, Word from, Word to);
/* Ends the line whose variables and values have been collected. `like` may be NULL. */
bool declare_oneof(Reader *reader, const Word *like);
bool declare_let(Reader *reader, Word name, Span body);
bool find_time_unit(const char *name, TimeUnit *unit);

/* ltlf_undeclared.c: the variables of a spec that declares none. */
bool declare_mentioned(Reader *reader);

/* ltlf_rules.c */
bool add_rule(Reader *reader, const Word *name, Span span, Phrase phrase);
bool define_let(Reader *reader, Word name, Phrase phrase);
void name_rules(Reader *reader);

/* ltlf_names.c: what a word means. These leave a formula or a term as it is. */
bool as_formula(Reader *reader, Phrase *phrase);
bool as_term(Reader *reader, Phrase *phrase);
/* A numeral, a signal, a `oneof` of integers or a `let` of a term. */
bool is_number(const Reader *reader, Word word);
/* NULL unless the word names a declared variable. */
const Variable *variable_named(const Reader *reader, Word word);
bool atom_of(Reader *reader, Mention mention, Formula *atom);

/* ltlf_phrases.c: formulas. */
/* Checks a new formula against the limits. */
bool admit(Reader *reader, Span span, Phrase phrase, Phrase *result);
Phrase read_constant(Reader *reader, Operator op, Span span);
Phrase read_brackets(Phrase inner);
bool read_prefix(Reader *reader, Operator op, Bounds bounds, Span span, Phrase operand,
                 Phrase *result);
bool read_run(Reader *reader, Span run, Bounds bounds, Phrase operand, Phrase *result);
bool read_infix(Reader *reader, Phrase left, Operator op, Bounds bounds, Span span, Phrase right,
                Phrase *result);
/* `second` is NULL when there is one argument. */
bool read_template(Reader *reader, Span name, Span whole, Phrase first, const Phrase *second,
                   Phrase *result);

/* ltlf_bounds.c: windows. */
/* `to` is NULL for a single step. */
bool read_bounds(Reader *reader, Bound from, const Bound *to, Span span, Bounds *bounds);
/* A number with its unit, such as 1.5s, in the clock's unit. */
bool read_duration(Reader *reader, Bound bound, uint64_t *ticks);
/* A prefix or infix operator with its bounds; `right` is used only by the latter. */
bool apply_operator(Reader *reader, Operator op, Bounds bounds, Span span, Formula left,
                    Formula right, Formula *result);

/* ltlf_terms.c: terms and comparisons. */
bool read_number(Reader *reader, Word word, Phrase *result);
/* `right` is NULL for one operand. */
bool read_arithmetic(Reader *reader, ExprOp op, Span span, Phrase left, const Phrase *right,
                     Phrase *result);
bool read_comparison(Reader *reader, Phrase left, ExprOp op, Span span, Phrase right,
                     Phrase *result);
bool read_isnan(Reader *reader, Phrase term, Span span, Phrase *result);
/* Takes the members from `first` on. */
bool read_membership(Reader *reader, Phrase subject, size_t first, Span span, Phrase *result);

/* ltlf_patterns.c: `matches`. */
bool read_sequence(Reader *reader, Phrase left, PatternJoin *join, Span span, Phrase right,
                   Phrase *result);
/* A connective with a pattern on either side. */
bool read_pattern_infix(Reader *reader, Phrase left, Operator op, Span span, Phrase right,
                        Phrase *result);
bool read_repeat(Reader *reader, Phrase operand, Span span, Bounds count, Phrase *result);
bool read_matches(Reader *reader, Phrase pattern, Span span, Phrase *result);

/* ltlf_messages.c: says what is wrong with the current token. */
typedef struct {
    bool operand, infix;
    const char *tokens[4]; /* those that could have come, if they are few; ends with NULL */
} Expected;

void reject_token(Reader *reader, const Expected *expected);
void reject_nesting(Reader *reader, Span span);

#endif
