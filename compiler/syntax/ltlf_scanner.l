/* The tokens of .ltlf, with the other tools' spellings. */
%option reentrant bison-bridge bison-locations prefix="ltlf_" extra-type="Reader *"
%option 8bit batch never-interactive nodefault noinput nounput noyywrap warn

%top{
#include "syntax/ltlf_parser.h"
}

%{
#include "logic/words.h"

#include <string.h>

#define YYSTYPE LTLF_STYPE
#define YYLTYPE LTLF_LTYPE
#define YY_DECL int ltlf_scan(YYSTYPE *yylval_param, YYLTYPE *yylloc_param, yyscan_t yyscanner)
YY_DECL;

#define YY_USER_ACTION \
    yyextra->token = (Span){yyextra->token.end, yyextra->token.end + (uint32_t)yyleng};
#define KEEP_ONLY(length) \
    do { \
        yyextra->token.end = yyextra->token.start + (uint32_t)(length); \
        yyless((int)(yyextra->token.end - yyextra->token.start)); \
    } while (0)
#define OPERATOR(token, operator) return (yylval->op = (operator), (token))
#define REFUSE(...) return ((void)reject(yyextra, yyextra->token, __VA_ARGS__), TOKEN_LTLF_error)

static const char WORD_ENDS[] = " \t[";

static Word bare_word(Reader *reader) {
    Span span = reader->token;
    return (Word){arena_format(&reader->arena, "%.*s", SPAN_TEXT(reader, span)), span, false};
}

/* No word is reserved where only a name can stand: as a value, or as the name of a rule. */
static bool expects_name(const Reader *reader) {
    const char *rest = reader->source->text + reader->token.end;
    return reader->in_braces || reader->kind == TOKEN_EQUALS || reader->kind == TOKEN_DIFFERS ||
           (reader->kind == TOKEN_RULE && rest[strspn(rest, " \t")] == ':');
}

static int operator_token(Operator op) {
    if (op == OP_XOR)
        return TOKEN_XOR;
    return operator_arity(op) == 2 ? TOKEN_INFIX : operator_arity(op) ? TOKEN_PREFIX : TOKEN_CONSTANT;
}

static int word_token(Reader *reader, const char *word, size_t length, LTLF_STYPE *value) {
    switch (expects_name(reader) ? WORD_NAME : classify_word(word, length, &value->op)) {
    case WORD_OPERATOR:
        return operator_token(value->op);
    case WORD_RUN:
        return TOKEN_RUN;
    case WORD_RULE:
        return TOKEN_RULE;
    case WORD_ONEOF:
        return TOKEN_ONEOF;
    case WORD_BOOL:
        return TOKEN_BOOL;
    default:
        value->word = bare_word(reader);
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

/* Beyond ASCII, anything but the blocks of punctuation and symbols is a letter. */
TAIL    [\x80-\xbf]
LETTER  [A-Za-z_]|\xc2\xb5|[\xc3-\xdf]{TAIL}|[\xe0\xe1\xe4-\xee]{TAIL}{2}|\xe3[\x81-\xbf]{TAIL}|[\xf0-\xf4]{TAIL}{3}
INNER   {LETTER}|[0-9]
WORD    {LETTER}([-.]?{INNER})*
BLANK   [ \t]
SPACE   [ \t\r\n\f\v]|\xc2\xa0|\xe2\x80[\x80-\x8b\xaf]|\xe3\x80\x80|\xef\xbb\xbf

%%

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
".."                              return TOKEN_DOTS;
[\[\],:;]                         return *yytext;
[{}]                              { yyextra->in_braces = *yytext == '{'; return *yytext; }
"("                               { yyextra->open_brackets++; return '('; }
")"                               { yyextra->open_brackets -= yyextra->open_brackets > 0; return ')'; }

[0-9]+                            { yylval->word = bare_word(yyextra); return TOKEN_NUMBER; }
[0-9]+{LETTER}{INNER}*            REFUSE("a name that starts with a digit needs quotes");
{WORD}                            return word_token(yyextra, yytext, yyleng, yylval);

{WORD}({BLANK}+({WORD}|[0-9]+)){0,4}{BLANK}*"[" {
    if (names_template(yytext)) {
        KEEP_ONLY(yyleng - 1);
        return TOKEN_TEMPLATE;
    }
    KEEP_ONLY(strcspn(yytext, WORD_ENDS));
    return word_token(yyextra, yytext, yyleng, yylval);
}

\"\"|''                           REFUSE("a name cannot be empty");
\"([^"\\\r\n]|\\[^\r\n])+\" |
'([^'\\\r\n]|\\[^\r\n])+' {
    yylval->word = (Word){unquote(&yyextra->arena, yytext, yyleng), yyextra->token, true};
    return TOKEN_NAME;
}
["']                              REFUSE("this quote is not closed on its line");
"“"|"”"|"‘"|"’"                   REFUSE("%s is a typographic quote; use \"", yytext);
"//"|"/*"|"%"                     REFUSE("unexpected '%s'; a comment starts with #", yytext);
[\x00-\x1f\x7f]                   REFUSE("unexpected control character 0x%02x", *yytext);
.{TAIL}*                          REFUSE("unexpected character '%s'", yytext);

%%

/* The end of the text stands right after the last token, where a message is of most use. */
int ltlf_next_token(LTLF_STYPE *value, Span *span, void *scanner) {
    Reader *reader = ltlf_get_extra(scanner);
    reader->previous = reader->token;
    reader->previous_kind = reader->kind;
    reader->kind = ltlf_scan(value, span, scanner);
    if (reader->kind == TOKEN_END)
        reader->token = (Span){reader->previous.end, reader->previous.end};
    *span = reader->token;
    if (reader->open_brackets > MAX_NESTING) {
        ltlf_error(span, scanner, reader, NULL);
        return TOKEN_LTLF_error;
    }
    return reader->kind;
}

bool ltlf_read_draft(Reader *reader) {
    yyscan_t scanner;
    if (ltlf_lex_init_extra(reader, &scanner) != 0)
        return fail(reader->error, STATUS_SYSTEM, "no memory for the scanner");
    ltlf__scan_bytes(reader->source->text, (int)reader->source->length, scanner);
    bool ok = ltlf_parse(scanner, reader) == 0;
    ltlf_lex_destroy(scanner);
    return ok;
}
