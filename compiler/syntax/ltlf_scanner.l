/* The tokens of .ltlf, with the other tools' spellings. */
%option reentrant prefix="ltlf_" extra-type="Reader *"
%option 8bit batch never-interactive nodefault noinput nounput noyywrap warn

%top{
#include "syntax/ltlf_parser.h"
}

%{
#include "logic/words.h"

#include <string.h>

#define YY_DECL int ltlf_scan(Token *found, yyscan_t yyscanner)
YY_DECL;

#define YY_USER_ACTION \
    yyextra->token = (Span){yyextra->token.end, yyextra->token.end + (uint32_t)yyleng};
#define KEEP_ONLY(length) \
    do { \
        yyextra->token.end = yyextra->token.start + (uint32_t)(length); \
        yyless((int)(yyextra->token.end - yyextra->token.start)); \
    } while (0)
#define OPERATOR(token, operator) return (found->detail = (operator), (token))
#define SPELT(token, text) return (found->word = names_intern(&yyextra->words, text), (token))
#define REFUSE(...) return ((void)reject(yyextra, yyextra->token, __VA_ARGS__), TOKEN_LTLF_error)

static const char WORD_ENDS[] = " \t[";

/* No word is reserved where only a name can stand: as a value, or as the name of a rule. */
static bool expects_name(const Reader *reader) {
    const char *rest = reader->source->text + reader->token.end;
    int before = kind_back(reader, 1);
    return reader->in_braces || before == TOKEN_DIFFERS ||
           (before == TOKEN_EQUALS && kind_back(reader, 3) != TOKEN_LET) ||
           (before == TOKEN_RULE && rest[strspn(rest, " \t")] == ':');
}

static int operator_token(Operator op) {
    if (op == OP_XOR)
        return TOKEN_XOR;
    return operator_arity(op) == 2 ? TOKEN_INFIX : operator_arity(op) ? TOKEN_PREFIX : TOKEN_CONSTANT;
}

static int word_token(Reader *reader, const char *word, size_t length, Token *found) {
    Operator op;
    switch (expects_name(reader) ? WORD_NAME : classify_word(word, length, &op)) {
    case WORD_OPERATOR:
        found->detail = (uint8_t)op;
        return operator_token(op);
    case WORD_RUN:
        return TOKEN_RUN;
    case WORD_RULE:
        return TOKEN_RULE;
    case WORD_ONEOF:
        return TOKEN_ONEOF;
    case WORD_BOOL:
        return TOKEN_BOOL;
    default:
        found->word = names_intern(&reader->words, word);
        return TOKEN_NAME;
    }
}

/* Words before a square bracket name a template, unless one of them is reserved. */
static bool names_template(const char *words) {
    while (*words != '[') {
        size_t length = strcspn(words, WORD_ENDS);
        Operator op;
        if (classify_word(words, length, &op) != WORD_NAME)
            return false;
        words += length + strspn(words + length, " \t");
    }
    return true;
}
%}

%s PATTERN

/* Beyond ASCII, anything but the blocks of punctuation and symbols is a letter. */
TAIL    [\x80-\xbf]
LETTER  [A-Za-z_]|\xc2\xb5|[\xc3-\xdf]{TAIL}|[\xe0\xe1\xe4-\xee]{TAIL}{2}|\xe3[\x81-\xbf]{TAIL}|[\xf0-\xf4]{TAIL}{3}
INNER   {LETTER}|[0-9]
WORD    {LETTER}([-.]?{INNER})*
DIGITS  [0-9]+
AMOUNT  ({DIGITS}?\.)?{DIGITS}
BLANK   [ \t]
SPACE   [ \t\r\n\f\v]|\xc2\xa0|\xe2\x80[\x80-\x8b\xaf]|\xe3\x80\x80|\xef\xbb\xbf

%%

    BEGIN(yyextra->open_patterns && !yyextra->in_braces ? PATTERN : INITIAL);

<PATTERN>{
"##"[0-9[][^\r\n]*                REFUSE("## is not read; write ; between steps, and [*n] for a gap");
";"                               return TOKEN_THEN;
":"                               return yyextra->open_squares ? ':' : TOKEN_OVERLAP;
"["{BLANK}*("*"|"->"|"=")         return TOKEN_REPEAT;
"["{BLANK}*"+"{BLANK}*"]"         return TOKEN_REPEATED;
[*+]/{SPACE}*[;:})|&]             return TOKEN_REPEATED;
}

{SPACE}+ |
"#"[^\r\n]*                       ;

"!"|"~"|"¬"                       OPERATOR(TOKEN_NOT, OP_NOT);
"&"|"&&"|"/\\"|"*"|"∧"            OPERATOR(TOKEN_AND, OP_AND);
"|"|"||"|"\\/"|"+"|"∨"            OPERATOR(TOKEN_OR, OP_OR);
"^"|"⊕"                           OPERATOR(TOKEN_XOR, OP_XOR);
"->"|"=>"|"-->"|">>"|"→"|"⇒"      OPERATOR(TOKEN_IMPLIES, OP_IMPLIES);
"<->"|"<=>"|"<-->"|"↔"|"⇔"        OPERATOR(TOKEN_IFF, OP_IFF);
"<>"|"◇"|"◊"|"⋄"                  OPERATOR(TOKEN_PREFIX, OP_EVENTUALLY);
"[]"|"□"|"◻"                      OPERATOR(TOKEN_PREFIX, OP_ALWAYS);
"○"|"◯"                           OPERATOR(TOKEN_PREFIX, OP_NEXT);
"⊤"                               OPERATOR(TOKEN_CONSTANT, OP_TRUE);
"⊥"                               OPERATOR(TOKEN_CONSTANT, OP_FALSE);

"="|"=="                          return TOKEN_EQUALS;
"!="|"≠"                          return TOKEN_DIFFERS;
"<"                               OPERATOR(TOKEN_ORDER, EXPR_LESS);
"<="|"≤"                          OPERATOR(TOKEN_ORDER, EXPR_AT_MOST);
">"                               OPERATOR(TOKEN_ORDER, EXPR_GREATER);
">="|"≥"                          OPERATOR(TOKEN_ORDER, EXPR_AT_LEAST);
"-"|"−"                           return TOKEN_MINUS;
".."                              return TOKEN_DOTS;
[\[\],:;{}()/%]                   return *yytext;

{DIGITS}                          SPELT(TOKEN_NUMBER, yytext);
{AMOUNT}([eE][-+]?{DIGITS})?      SPELT(TOKEN_DECIMAL, yytext);
{AMOUNT}(s|ms|us|µs|ns)           SPELT(TOKEN_DURATION, yytext);
{AMOUNT}{LETTER}{INNER}* {
    if (kind_back(yyextra, 1) == TOKEN_DOTS)
        REFUSE("a unit of time is s, ms, us or ns");
    REFUSE("a name that starts with a digit needs quotes, and a product needs its *");
}
{WORD}                            return word_token(yyextra, yytext, yyleng, found);

<INITIAL>{WORD}({BLANK}+({WORD}|[0-9]+)){0,4}{BLANK}*"[" {
    if (names_template(yytext)) {
        KEEP_ONLY(yyleng - 1);
        return TOKEN_TEMPLATE;
    }
    KEEP_ONLY(strcspn(yytext, WORD_ENDS));
    return word_token(yyextra, yytext, yyleng, found);
}

\"\"|''                           REFUSE("a name cannot be empty");
\"([^"\\\r\n]|\\[^\r\n])+\" |
'([^'\\\r\n]|\\[^\r\n])+' {
    SPELT(TOKEN_NAME, unquote(&yyextra->arena, yytext, yyleng));
}
["']                              REFUSE("this quote is not closed on its line");
"“"|"”"|"‘"|"’"                   REFUSE("%s is a typographic quote; use \"", yytext);
"//"|"/*"                         REFUSE("unexpected '%s'; a comment starts with #", yytext);
[\x00-\x1f\x7f]                   REFUSE("unexpected control character 0x%02x", *yytext);
.{TAIL}*                          REFUSE("unexpected character '%s'", yytext);

%%

bool scan_tokens(Reader *reader) {
    yyscan_t scanner;
    if (ltlf_lex_init_extra(reader, &scanner) != 0)
        return fail(reader->error, STATUS_SYSTEM, "no memory for the scanner");
    ltlf__scan_bytes(reader->source->text, (int)reader->source->length, scanner);
    do {
        Token token = {0};
        uint32_t end = reader->token.end;
        token.kind = (int16_t)ltlf_scan(&token, scanner);
        /* The end of the text stands right after the last token, where a message is of most use. */
        token.span = token.kind == TOKEN_END ? (Span){end, end} : reader->token;
        add_token(reader, token);
    } while (kind_back(reader, 1) != TOKEN_END && kind_back(reader, 1) != TOKEN_LTLF_error);
    ltlf_lex_destroy(scanner);
    settle_given(reader);
    return true;
}
