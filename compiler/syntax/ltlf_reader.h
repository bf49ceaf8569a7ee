/* What the scanner and the parser of .ltlf share. They build a draft of the spec whose atoms are
 * only mentions of names, because a name's number is not known before all names have been seen. */
#ifndef SYNTAX_LTLF_READER_H
#define SYNTAX_LTLF_READER_H

#include "base/text.h"
#include "syntax/ltlf.h"
#include "syntax/symbols.h"

/* What the brackets after X, WX, F or G say: [!], [2], [2!], [1..3], [1:3], [1:3!]. */
typedef struct {
    uint32_t from, to;
    bool numbered, ranged, colon, strong;
} Bounds;

typedef struct {
    Formula formula;      /* in the draft */
    Operator unbracketed; /* the outermost binary operator if no brackets hide it, else OP_FALSE */
    const char *title;    /* its text, if it is just a template */
    Activations activations; /* likewise */
} Phrase;

typedef struct {
    const Source *source;
    LtlfOptions options;
    Spec *spec;
    Error *error;
    Arena arena;
    uint32_t warning_count;

    /* The scanner's place. */
    Span token, previous;
    int kind, previous_kind;
    uint32_t open_brackets;
    bool in_braces;

    /* The draft: an atom's `variable` is an index into `mentions`. */
    FormulaPool draft;
    VEC(uint32_t) depths; /* of each node */
    Names mention_keys;
    VEC(Mention) mentions;
    Span plain_next, marked_next; /* a plain X and an X[!]; empty if there is none */

    Names variable_names, rule_names;
    VEC(Word) line_variables; /* of the `oneof` line being read */
    Names line_values;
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

/* ltlf_phrases.c: formulas. */
/* `to` is NULL for a single step. */
bool read_steps(Reader *reader, Word from, const Word *to, Bounds *bounds);
bool read_atom(Reader *reader, Mention mention, Phrase *result);
Phrase read_constant(Reader *reader, Operator op, Span span);
bool read_prefix(Reader *reader, Operator op, Bounds bounds, Span span, Phrase operand,
                 Phrase *result);
bool read_run(Reader *reader, Span run, Bounds bounds, Phrase operand, Phrase *result);
bool read_infix(Reader *reader, Phrase left, Operator op, Span span, Phrase right, Phrase *result);
/* `second` is NULL when there is one argument. */
bool read_template(Reader *reader, Span name, Span whole, Phrase first, const Phrase *second,
                   Phrase *result);

/* ltlf_declarations.c: variables and rules. */
bool declare_boolean(Reader *reader, Word name);
bool declare_value(Reader *reader, Word value);
bool declare_range(Reader *reader, Word from, Word to);
/* Ends the line whose variables and values have been collected. */
bool declare_oneof(Reader *reader);
/* For a spec that declares nothing. */
bool declare_mentioned(Reader *reader);
bool add_rule(Reader *reader, const Word *name, Span span, Phrase phrase);

/* ltlf_messages.c: says what is wrong with the current token. */
typedef struct {
    bool operand, infix;
    const char *tokens[4]; /* those that could have come, if they are few; ends with NULL */
} Expected;

void reject_token(Reader *reader, const Expected *expected);
void reject_nesting(Reader *reader, Span span);

#endif
